import { z } from "zod";
import { InputError } from "./errors.js";

export const fraction = z.number().min(0).max(1);
export const positive = z.number().positive();
export const amount = z.number().min(0);
export const wholeFrom = (least: number): z.ZodNumber => z.number().int().min(least);

/** A list of names, where a single one needs no brackets. */
export const oneOrMore = z
  .preprocess((names) => (typeof names === "string" ? [names] : names), z.array(z.string().min(1)))
  .default([]);

/** A group of settings that may be left out, whole or in part. */
export function group<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> {
  return z.strictObject(shape).prefault({} as z.input<z.ZodObject<Shape, z.core.$strict>>);
}

export function describeIssue(issue: z.core.$ZodIssue, noun = "setting", whole = "settings"): string {
  const path = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const hint = key.includes(".") ? `; in a file, nest it under ${key.split(".")[0]}` : "";
    return `unknown ${noun} "${[...issue.path, key].join(".")}"${hint}`;
  }
  const found =
    typeof issue.input === "object" || issue.input === undefined
      ? ""
      : ` (found ${JSON.stringify(issue.input)})`;
  return `${path || whole}: ${issue.message.replace(/^(?:Invalid \w+|Too \w+): /, "")}${found}`;
}

/** Parses a value with a schema, and names the setting at fault if it is refused. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new InputError(result.error.issues.map((issue) => describeIssue(issue)).join("; "));
}
