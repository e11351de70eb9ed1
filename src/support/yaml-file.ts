import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { causeOf, InputError } from "./errors.js";
import { readText } from "./read-text.js";
import { describeIssue } from "./schema.js";

export type KeyPath = readonly PropertyKey[];

/** A YAML file that a user wrote. Each refusal names its line. */
export class YamlFile {
  readonly value: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(readonly path: string) {
    this.document = parseDocument(readText(path), { lineCounter: this.lines, prettyErrors: false });
    const [fault] = this.document.errors;
    if (fault !== undefined) throw this.refusalAt(fault.pos[0], fault.message);
    try {
      // The round trip through JSON refuses an alias that contains itself.
      this.value = JSON.parse(JSON.stringify(this.document.toJS()));
    } catch (error) {
      throw new InputError(`${path}: ${causeOf(error).split("\n")[0]}`);
    }
  }

  /** Parses the file's value, or one that was derived from it, and refuses the first fault. */
  checked<Schema extends z.ZodType>(schema: Schema, value: unknown = this.value): z.output<Schema> {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return result.data;
    // A mistyped key also leaves the right one missing, and the typo is the cause.
    const { issues } = result.error;
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
    const unknown = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    throw this.refusal([...issue.path, ...unknown], describeIssue(issue, "key", "the file"));
  }

  /** Points at the deepest part of the path that the file has. */
  refusal(keys: KeyPath, message: string): InputError {
    let [node, offset]: [unknown, number] = [this.document.contents, 0];
    for (const key of keys) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      const marker: unknown = isSeq(node) ? node.items[Number(key)] : pair?.key;
      if (!isNode(marker)) break;
      [node, offset] = [pair ? pair.value : marker, marker.range?.[0] ?? offset];
    }
    return this.refusalAt(offset, message);
  }

  private refusalAt(offset: number, message: string): InputError {
    return new InputError(`${this.path}:${this.lines.linePos(offset).line}: ${message}`);
  }
}
