import { checkRouter } from "../routing/engine/settings.js";
import { checked } from "../support/schema.js";
import { withModels } from "./ladder.js";
import { type Layer, merge } from "./layers.js";
import { type Config, configSchema } from "./schema.js";

export type Source = "corpus" | "logs";

const EXPERIMENT = { escalation_mode: "auto", canary_percent: 100, share_cap: null };
const DEFAULTS: Record<Source | "gateway", Layer> = {
  corpus: { ...EXPERIMENT, cost_model: "report", report_cache_minutes: 5, keys: 3 },
  logs: EXPERIMENT,
  gateway: {},
};

export function resolveConfig(source: Source | "gateway", own: Layer): Config {
  const config = checked(configSchema, merge(DEFAULTS[source], withModels(own)));
  checkRouter(config);
  return config;
}
