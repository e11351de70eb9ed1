import { setImmediate } from "node:timers/promises";
import type { Config } from "../config/schema.js";
import { isServed } from "../engine/types.js";
import { type Incoming, readRequest } from "../library/exchange.js";
import type { SafeRoute, SafeRouter } from "../library/open-router.js";
import { describeRoute } from "../library/router.js";
import { billedTokens } from "../trace/usage.js";
import { armOf, hasCanary, isSideCall, Lineage } from "./arms.js";
import type { OnFault } from "./faults.js";
import { type Api, fitted, type Payload } from "./fit.js";
import type { Metrics } from "./metrics.js";
import type { Recorder } from "./recorder.js";
import { BAD_GATEWAY, CLIENT_LEFT, type Relayed } from "./relay.js";
import type { ReadReply } from "./reply-reader.js";

const TOKEN_KINDS = {
  input: "input",
  cacheRead: "cache_read",
  cacheWrite: "cache_write",
  output: "output",
} as const;
const UNREAD: ReadReply = { reply: null, failed: false };

export interface Call {
  api: Api;
  time: number;
  received: Payload;
  sent: Payload;
  /** To add to the reply. */
  headers: Record<string, string>;
  /** Absent until it is needed. Null for a body that is no model call. */
  incoming?: Incoming | null;
  /** Of a call that goes where the router says. */
  route?: SafeRoute;
  /** It was to be routed, but a fault sent it on unchanged. */
  degraded?: boolean;
  /** The upstream refused it as rewritten, so it was sent again unchanged. */
  refused?: { status: number; sent: Payload };
}

/** What is done with a model call before it is sent on, and after its reply. Neither step rejects. */
export class Calls {
  private readonly lineage = new Lineage();
  /** By session: the last turn's commit, which the next turn must not overtake. */
  private readonly commits = new Map<string, Promise<unknown>>();

  constructor(
    private readonly settings: Config,
    private readonly router: SafeRouter,
    private readonly recorder: Recorder | null,
    private readonly metrics: Metrics,
    private readonly onFault: OnFault,
  ) {}

  async begin(api: Api, received: Payload): Promise<Call> {
    const call: Call = { api, time: Date.now(), received, sent: received, headers: {} };
    if (!hasCanary(this.settings)) return call;
    let route: SafeRoute | undefined;
    try {
      const incoming = this.read(call);
      if (!incoming || armOf(incoming.identity, this.settings) !== "canary" || !this.isRoutable(incoming))
        return call;
      await this.commits.get(incoming.identity.session);
      route = await this.router.resolve(incoming);
      if (route.degraded) return { ...call, degraded: true };
      const { model, headers } = describeRoute(route);
      return { ...call, route, headers, sent: fitted(api, received, incoming.body, model) };
    } catch (fault) {
      this.onFault("routing", fault);
      await route?.commit({ status: CLIENT_LEFT, reply: null });
      return { ...call, incoming: call.incoming ?? null, degraded: true };
    }
  }

  /** The call as the client sent it, to be tried in place of a rewriting that the upstream refused. */
  async unchanged({ route, ...call }: Call, status: number): Promise<Call> {
    await route?.commit({ status, reply: null });
    const message = `the upstream answered ${status} for ${route?.target.model}, so the request was sent again unchanged`;
    this.onFault("routing", new Error(message));
    const refused = { status, sent: call.sent };
    return { ...call, sent: call.received, headers: {}, degraded: true, refused };
  }

  async end(call: Call, relayed: Relayed): Promise<void> {
    const committing = this.commit(call, relayed);
    const session = call.route?.incoming.identity.session;
    if (session !== undefined) this.commits.set(session, committing);
    const outcome = await committing;
    if (session !== undefined && this.commits.get(session) === committing) this.commits.delete(session);
    // The reply's last bytes go out first.
    await setImmediate();
    await this.record(call, outcome).catch((fault: unknown) => this.onFault("trace", fault));
  }

  private read(call: Call): Incoming | null {
    if (call.incoming !== undefined) return call.incoming;
    const { headers, bytes } = call.received;
    if (!/^(?:identity)?$/i.test(headers["content-encoding"] ?? "")) {
      this.onFault(
        "routing",
        new Error("a compressed request was sent on, and is neither routed nor traced"),
      );
      call.incoming = null;
      return null;
    }
    const incoming = readRequest({ headers, body: bytes.toString(), time: call.time });
    call.incoming =
      incoming.model === null ? null : { ...incoming, identity: this.lineage.identityOf(incoming, headers) };
    return call.incoming;
  }

  private isRoutable(incoming: Incoming): boolean {
    const { pricing } = this.router.live;
    return incoming.identity.idSource !== "none" && !isSideCall(incoming, this.settings.cheap, pricing);
  }

  private async commit(call: Call, { status: relayed, reader }: Relayed): Promise<Outcome> {
    const { reply, failed } =
      (await reader?.end().catch((fault: unknown) => this.onFault("reply", fault))) ?? UNREAD;
    // Some clients hang up on a stream's last event, and a reply that was stopped is billed all the same.
    const status = failed ? BAD_GATEWAY : relayed === CLIENT_LEFT && reply?.usage ? 200 : relayed;
    if (call.incoming) this.link(call, call.incoming, reply);
    await call.route?.commit({ status, reply });
    return { status, reply };
  }

  private link({ api }: Call, { identity }: Incoming, reply: ReadReply["reply"]): void {
    if (api === "responses" && reply?.id) this.lineage.remember(reply.id, identity);
  }

  private async record(call: Call, { status, reply }: Outcome): Promise<void> {
    const { route, degraded, refused } = call;
    const incoming = this.read(call);
    const arm = incoming ? armOf(incoming.identity, this.settings) : undefined;
    const routed = route ? describeRoute(route).tier : degraded ? "degraded" : "unchanged";
    this.metrics.calls.inc({ arm: arm ?? "none", route: routed, status });
    if (incoming === null) return;
    this.link(call, incoming, reply);
    for (const [kind, label] of Object.entries(TOKEN_KINDS) as [keyof typeof TOKEN_KINDS, string][])
      if (reply?.usage)
        this.metrics.tokens.inc({ arm: arm ?? "none", kind: label }, billedTokens(reply.usage, kind));

    const marks = { arm, shadowModel: await this.shadow(incoming, { status, reply }) };
    if (this.recorder === null) return;
    const logged = { incoming, sent: call.sent, reply };
    // A request that fails unchanged too is the client's fault, and counts once, as it would in the control.
    if (refused && isServed({ status }))
      this.recorder.failed({ ...logged, sent: refused.sent }, marks, refused.status);
    if (isServed({ status }) || reply?.usage) this.recorder.served(logged, marks);
    if (!isServed({ status })) this.recorder.failed(logged, marks, status);
  }

  /** The model that routing would have used. It is worked out after the reply, so that it delays nothing. */
  private async shadow(incoming: Incoming, outcome: Outcome): Promise<string | undefined> {
    if (this.settings.escalation_mode !== "shadow") return undefined;
    if (!this.isRoutable(incoming)) return incoming.model ?? undefined;
    const route = await this.router.resolve(incoming);
    await route.commit(outcome);
    return route.degraded ? undefined : route.target.model;
  }
}

interface Outcome {
  status: number;
  reply: ReadReply["reply"];
}
