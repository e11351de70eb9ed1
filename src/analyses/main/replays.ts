import type { Reducer } from "../../replay/events.js";
import type { RunTotals } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import { cheap, cheapUnpinned, sameKeyChance, strong, strongUnpinned } from "../../routing/policies/fixed.js";
import type { RunContext } from "../../run/context.js";
import { at } from "../../support/collections.js";
import { combine, type Findings } from "../../tables/findings.js";
import { censusOf } from "../../trace/census.js";
import { describeError } from "../calibrate/accuracy.js";
import { inputWarnings, shortSpanNote } from "../input/caveats.js";
import { upperBoundWarning, whatIfNote } from "../input/what-if.js";
import { asLoggedOn } from "./as-logged.js";
import { auditWarnings } from "./audit.js";
import { costliestRows } from "./costliest.js";
import { archetypeRows, latencyRows, PeakDifficulty } from "./escalations.js";
import { replayPolicies } from "./policy-replays.js";
import { asLoggedRows, policyRow } from "./policy-rows.js";

export interface MainFindings extends Findings {
  /** Each policy that was replayed, in the order of the table. */
  runs: Map<PolicyDefinition, RunTotals>;
  runOf(policy: PolicyDefinition): RunTotals;
  simulatedBill: RunTotals;
}

/** Returns further reducers that receive the events of a policy in the table. */
export type MoreReducers = (policy: PolicyDefinition) => Reducer[];

/** With one key a pin changes nothing, so there are no unpinned rows. */
function standardPolicies({ settings }: RunContext): PolicyDefinition[] {
  const spread = (model: string): boolean => sameKeyChance(settings, model) < 1;
  return [
    ...(spread(settings.cheap) ? [cheapUnpinned] : []),
    cheap,
    escalation,
    strong,
    ...(spread(settings.strong) ? [strongUnpinned] : []),
  ];
}

/** Makes the tables of `main` that need no resampling. */
export async function runMain(
  context: RunContext,
  extra: PolicyDefinition[] = [],
  more: MoreReducers = () => [],
): Promise<MainFindings> {
  const { trace, settings } = context;
  const peaks = new PeakDifficulty(context);
  const logged = asLoggedOn(context);
  const lineup = [...new Set([...standardPolicies(context), ...extra])];
  const results = await replayPolicies(context, lineup, (policy) => [
    ...(policy === cheap ? [peaks, logged.reducer] : []),
    ...more(policy),
  ]);
  const runs = new Map(lineup.map((policy, index) => [policy, at(results, index).run]));
  const runOf = (policy: PolicyDefinition): RunTotals => runs.get(policy) as RunTotals;
  const asLogged = logged.result();
  const yardsticks = {
    ...asLogged,
    cheap: runOf(cheap),
    strong: runOf(strong),
    escalation: runOf(escalation),
  };
  const hasBill = settings.cost_model === "providers" && censusOf(trace).billed > 0;
  const policies = [
    ...results.map(({ run, moved }) => policyRow(context, run, yardsticks, moved)),
    ...(hasBill ? asLoggedRows(context, asLogged) : []),
  ];
  const { calibration } = asLogged;
  const findings = combine(
    {
      tables: {
        policies,
        archetypes: archetypeRows(context, runOf(escalation), peaks),
        latency: latencyRows(context, runOf(escalation)),
        costliest: costliestRows(trace, yardsticks),
        audit: results.flatMap(({ audit }) => audit.rows),
      },
      notes: {
        policies: [whatIfNote(context), ...shortSpanNote(context)],
        costliest: [
          "To see one of these sessions turn by turn, run orca-replay explain SESSION with the same inputs and flags.",
        ],
      },
      warnings: [
        ...inputWarnings(context),
        ...upperBoundWarning(context, policies),
        ...auditWarnings(results.map(({ audit }) => audit)),
      ],
    },
    calibration === null
      ? {}
      : {
          tables: { calibration },
          notes: {
            policies: [
              `Savings are against the simulated bill (as-logged-simulated). On this input the simulator's error is ${describeError(calibration)}.`,
            ],
          },
        },
  );
  return { ...findings, runs, runOf, simulatedBill: asLogged.simulated };
}
