import { anyFailed } from "../../trace/signals.js";
import type { PolicyDefinition } from "./definition.js";

/** This policy follows FrugalGPT, with the next turn's tool results in place of its answer scorer. */
export const cascade: PolicyDefinition = {
  name: "cascade",
  needs: ["tools"],
  redoes: true,
  create: () => ({
    decide({ toolResults }, { cheap, strong }) {
      const failed = anyFailed(toolResults);
      return failed
        ? { model: cheap, reason: "last turn redone", rebillOn: strong }
        : { model: cheap, reason: "base" };
    },
  }),
};
