import { anthropicUsage, assistantMessage, chatMessages } from "../../messages/chat.js";
import type { ToolMessage } from "../../messages/types.js";
import { entryOf } from "../../support/collections.js";
import { BadRecord } from "../../support/errors.js";
import { hashKey } from "../../support/hash.js";
import { asId, asObject, asText, isObject, type JsonObject } from "../../support/json.js";
import type { CallRecord } from "../../trace/call.js";
import type { Usage } from "../../trace/usage.js";
import { Conversation } from "../conversation.js";
import { UnreadField } from "../files/skip-field.js";
import { projectOf } from "../project.js";
import type { FileReader, Reader, Sink } from "../reader.js";
import { asTime } from "../time.js";
import { continues, DistinctKeys, type LoggedCall, type OpenCall } from "./claude-code-ids.js";

/** The main conversation or one subagent's. Each has its own cache. */
interface Thread {
  conversation: Conversation;
  session: string;
  open: (OpenCall & Omit<LoggedCall, "record">) | null;
  /** The tool calls that started a subagent. */
  tasks: Set<string>;
}

const TASK_TOOLS = new Set(["Task", "Agent"]);

/** Lines that are no message, and a field that shows each to be Claude Code's. */
const BOOKKEEPING = new Map([
  ["summary", "leafUuid"],
  ["file-history-snapshot", "snapshot"],
  ["queue-operation", "operation"],
]);
const SESSION_NOTE =
  /^(?:(?:ai|custom)-title|last-prompt|permission-mode|pr-link|agent-[a-z]+|[a-z]+-(?:state|snapshot|replacement)|mode|tag)$/;

const billingFacts = (usage: Usage | null): number =>
  usage?.billing ? JSON.stringify(usage.billing).length : "{}".length;

class ClaudeCodeFile implements FileReader {
  private readonly threads = new Map<string, Map<string | null, Thread>>();
  private readonly sidechainRoots = new Map<string, string>();

  /** From a session's first folder: it may move into a subfolder later. */
  private readonly projects = new Map<string, string | undefined>();

  private readonly calls = new DistinctKeys();

  constructor(private readonly sink: Sink) {}

  read(line: JsonObject): void {
    const progress = asObject(line.data);
    if (line.type === "progress" && progress.type === "agent_progress") {
      // Some subagents are logged nowhere but inside their parent's progress lines.
      const agent = asId(progress.agentId ?? line.parentToolUseID);
      this.readEntry(asObject(progress.message), this.threadOf(line, agent));
    } else if (line.type === "user" || line.type === "assistant" || line.type === "system") {
      this.readEntry(line, this.threadOf(line, this.agentOf(line)));
    }
  }

  end(): void {
    for (const family of this.threads.values()) for (const thread of family.values()) this.endCall(thread);
    for (const record of this.calls.records()) this.sink.call(record);
  }

  /** Early versions give a subagent no id; its lines chain back to a first one. */
  private agentOf(line: JsonObject): string | null {
    if (line.isSidechain !== true) return null;
    if (line.agentId !== undefined) return asId(line.agentId);
    const root = this.sidechainRoots.get(asText(line.parentUuid)) ?? asText(line.parentUuid ?? line.uuid);
    this.sidechainRoots.set(asText(line.uuid), root);
    return root || "sidechain";
  }

  private threadOf(line: JsonObject, agent: string | null): Thread {
    const parent = asId(line.sessionId) ?? this.sink.fileName.replace(/\.jsonl(?:\.gz)?$/, "");
    const family = entryOf(this.threads, parent, () => new Map());
    return entryOf(family, agent, () => {
      const identity =
        agent === null
          ? { session: parent, run: null }
          : { session: `agent-${agent}`, run: hashKey(parent), subagent: true, parent };
      const project = entryOf(this.projects, parent, () => projectOf(line.cwd));
      const start = {
        ...identity,
        project,
        format: "claude-code",
        hasTools: true,
        omitsSystem: true,
      } as const;
      const call = (record: CallRecord): void => {
        this.calls.push({
          record,
          stamp: thread.open?.stamp ?? "",
          repeatsId: thread.open?.repeatsId ?? false,
        });
      };
      const conversation = new Conversation(start, { ...this.sink, call });
      const thread: Thread = { conversation, session: parent, open: null, tasks: new Set() };
      return thread;
    });
  }

  private readEntry(entry: JsonObject, thread: Thread): void {
    if (entry.type === "assistant") this.readReply(entry, thread);
    else if (entry.subtype === "compact_boundary" || entry.isCompactSummary === true)
      thread.conversation.compact();
    else if (entry.type === "user" && entry.isMeta !== true) {
      const time = asTime(entry.timestamp);
      for (const message of chatMessages({ role: "user", content: asObject(entry.message).content })) {
        // Claude Code flags every failure, so a result without the flag succeeded.
        if (message.role === "tool") message.isError ??= false;
        if (message.role === "tool" && thread.tasks.has(message.callId))
          this.readTask(message, entry, thread);
        if (thread.open && thread.open.since !== "user")
          thread.open.since = message.role === "tool" ? "results" : "user";
        thread.conversation.add(message, time);
      }
    }
  }

  private readTask({ text, callId, isError }: ToolMessage, entry: JsonObject, thread: Thread): void {
    // A teammate is spawned as a session of its own.
    if (isError || text.startsWith("Spawned")) return;
    const agent =
      [...text.matchAll(/^agentId: ([\w-]+)/gm)].at(-1)?.[1] ?? asId(asObject(entry.toolUseResult).agentId);
    this.sink.delegated({ parent: thread.session, toolCall: callId, session: agent && `agent-${agent}` });
  }

  private readReply(entry: JsonObject, thread: Thread): void {
    const message = asObject(entry.message);
    if (message.model === "<synthetic>") return;
    const id = asId(message.id ?? entry.requestId ?? entry.uuid);
    if (id === null) throw new BadRecord("a reply with no message id");
    const usage = isObject(message.usage) ? anthropicUsage(message.usage) : null;
    const requestId = asId(entry.requestId);
    const repeatsId = thread.open?.id === id;
    if (thread.open === null || !repeatsId || !continues(thread.open, requestId, message, usage)) {
      const time = asTime(entry.timestamp);
      this.endCall(thread);
      thread.open = {
        id,
        requestId,
        repeatsId,
        since: "nothing",
        stamp: `${time ?? asId(entry.uuid) ?? this.calls.length} ${requestId}`,
        call: { key: hashKey(id), time, model: asId(message.model), usage, truncated: false },
      };
    }
    const { call } = thread.open;
    thread.open.since = "nothing";
    // The speed, searches and iterations come with the last line, whose output may be no larger.
    const lead =
      (usage?.output ?? -1) - (call.usage?.output ?? -1) || billingFacts(usage) - billingFacts(call.usage);
    if (lead > 0) call.usage = usage;
    call.truncated ||= message.stop_reason === "max_tokens";
    const said = assistantMessage(message);
    for (const { id, name } of said.calls) if (TASK_TOOLS.has(name)) thread.tasks.add(id);
    thread.conversation.add(said);
  }

  private endCall(thread: Thread): void {
    if (thread.open !== null) thread.conversation.endCall(thread.open.call);
    thread.open = null;
  }
}

function recognises(line: JsonObject): boolean {
  const type = asText(line.type);
  if (type !== "" && "parentUuid" in line && "uuid" in line) return true;
  const field = BOOKKEEPING.get(type);
  if (field !== undefined) return field in line;
  if (typeof line.sessionId !== "string" && !("parentUuid" in line)) return false;
  if (type === "user" || type === "assistant")
    return "content" in asObject(line.message) || "usage" in asObject(line.message);
  if (type === "progress") return "type" in asObject(line.data);
  return type === "system" ? "subtype" in line : SESSION_NOTE.test(type);
}

export const claudeCode: Reader = {
  // A second copy of each tool result, often with the whole file that was edited: two fifths of a log's bytes.
  unread: new UnreadField("toolUseResult"),
  recognises,
  open: (sink) => new ClaudeCodeFile(sink),
};
