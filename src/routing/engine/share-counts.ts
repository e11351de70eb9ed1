import { DAY_MS } from "../../support/durations.js";
import type { Add, Counts, Store } from "../store/types.js";
import { DayBuckets } from "./day-buckets.js";
import type { RouterSettings } from "./settings.js";

const USUAL_WARMUP = 20;
const BALANCE_DAYS = 30;

/** A few large requests can be most of a day's spend, so a cap on spend has no warm-up by default. */
export const warmupOf = ({ share_warmup_requests, share_basis }: RouterSettings): number =>
  share_warmup_requests ?? (share_basis === "requests" ? USUAL_WARMUP : 0);

export const lessCounts = (counts: Counts, less: Counts): Counts =>
  Object.fromEntries(
    Object.keys({ ...counts, ...less }).map((field) => [field, (counts[field] ?? 0) - (less[field] ?? 0)]),
  );

/** A period over which a cap must hold. Only its first key is added to. */
interface Period {
  cap: number;
  keys(now: number): string[];
  ttl: number;
}

/** The counters of the router's cap and the workspace's. A scope whose cap is off is not counted. */
export class ShareCounts {
  private readonly periods: Period[];

  constructor(private readonly settings: RouterSettings) {
    const { workspace, router, share_cap, workspace_share_cap, share_basis } = settings;
    this.periods = [
      { cap: share_cap, stem: `${workspace}:${router}:share` },
      { cap: workspace_share_cap, stem: `${workspace}:*:share` },
    ].flatMap(({ cap, stem }) => {
      if (cap === null) return [];
      const buckets = new DayBuckets(stem);
      const recent = { cap, keys: (now: number) => buckets.keys(now), ttl: 2 * DAY_MS };
      // Daily counts alone would forget each burst's overshoot, so a cap on spend also keeps a running balance.
      return share_basis === "spend"
        ? [recent, { cap, keys: () => [`${stem}:at:${cap}`], ttl: BALANCE_DAYS * DAY_MS }]
        : recent;
    });
  }

  get isOn(): boolean {
    return this.periods.length > 0;
  }

  adds(add: Counts, now: number): Add[] {
    return this.periods.map(({ keys, ttl }) => ({ key: keys(now)[0] ?? "", add, ttl }));
  }

  /** Reads the counts of every key of every period. */
  read(store: Store, now: number): Promise<Counts[][]> {
    return Promise.all(this.periods.map(({ keys }) => store.totals(keys(now))));
  }

  exceeded(counts: Counts[][]): boolean {
    const basis = this.settings.share_basis;
    return this.periods.some(({ cap }, period) => {
      const total = (field: string): number =>
        (counts[period] ?? []).reduce((all, part) => all + (part[field] ?? 0), 0);
      // Another process can add between two fields of a counter, which must not make the share pass 100%.
      const share = Math.min(1, total(`strong_${basis}`) / total(basis));
      return total("requests") >= warmupOf(this.settings) && (cap === 0 || share > cap);
    });
  }
}
