import { amount, nullable, signedShare, text } from "../columns.js";
import { shown } from "../display.js";
import { MEASURES, type Measure } from "../measures.js";
import { defineTable } from "../table.js";

const ERRORS = {
  error: nullable(signedShare()),
  set_aside_error: nullable(signedShare("error on the half set aside")),
  between_halves: nullable(signedShare("one real half against the other")),
};

export const likeness = defineTable({
  name: "likeness",
  description: "The traffic that a fitted recipe generates, beside that of the logs.",
  columns: { measure: text<Measure>(), real: nullable(amount()), generated: nullable(amount()), ...ERRORS },
  views: [
    {
      title: "Generated traffic beside the real",
      layout: (rows) => [
        {
          heading: "measure",
          numeric: false,
          cells: rows.map(({ measure }) => MEASURES[measure].heading ?? measure),
        },
        ...(["real", "generated"] as const).map((side) => ({
          heading: side,
          numeric: true,
          cells: rows.map(({ measure, [side]: value }) =>
            value === null ? null : MEASURES[measure].format(value),
          ),
        })),
        ...Object.entries(ERRORS).map(([name, column]) =>
          shown(
            name,
            column,
            rows.map((row) => row[name as keyof typeof ERRORS]),
          ),
        ),
      ],
    },
  ],
});
