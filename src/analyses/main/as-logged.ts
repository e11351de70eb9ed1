import { LoggedReplay } from "../../replay/as-logged.js";
import type { Reducer } from "../../replay/events.js";
import { BySession } from "../../replay/reducers/by-session.js";
import type { RunTotals } from "../../replay/totals.js";
import type { RunContext } from "../../run/context.js";
import { SIMULATED_BILL } from "../../run/lineup.js";
import { type InputCost, InputCosts } from "../calibrate/accuracy.js";

/** The bill and its simulation. A session's totals hold only its turns that have a bill. */
export interface AsLogged {
  billed: RunTotals;
  simulated: RunTotals;
  /** Empty when no turn has a bill. */
  inputCosts: InputCost[];
}

/** `result` is for when `rider` has had every event of some replay. */
export function asLoggedOn(context: RunContext): { rider: Reducer; result(): AsLogged } {
  const { sessions } = context.trace;
  const [billed, simulated] = [new BySession(sessions), new BySession(sessions)];
  const costs = new InputCosts(sessions.length);
  return {
    rider: new LoggedReplay(context, {
      billed: [billed, costs.billed],
      simulated: [simulated, costs.simulated],
    }),
    result: () => ({
      billed: { policy: "as-logged", labelAssisted: false, sessions: billed.sessions },
      simulated: { policy: SIMULATED_BILL, labelAssisted: false, sessions: simulated.sessions },
      inputCosts: costs.all(),
    }),
  };
}
