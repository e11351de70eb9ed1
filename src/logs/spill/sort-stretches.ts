import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { sqlText, withDuckDb } from "../../support/duckdb.js";
import { InputError } from "../../support/errors.js";
import { noRoom } from "../../trace/disk/temporary-file.js";

function table(files: string, ...columns: string[]): string {
  const types = columns.map((name) => `${name}: 'BIGINT'`).join(", ");
  return `(FROM read_csv(${sqlText(files)}, header = false, auto_detect = false, buffer_size = 4000000, columns = {${types}}))`;
}

/** For each session that is tied to others, the one that stands for them all. */
async function rootsOf(database: DuckDBConnection, links: string): Promise<[owner: number, root: number][]> {
  const ties = await database.stream(`
    WITH shared AS (SELECT link, min(owner) AS least FROM ${links} GROUP BY link HAVING min(owner) <> max(owner))
    SELECT DISTINCT owner::DOUBLE, least::DOUBLE FROM ${links} JOIN shared USING (link) WHERE owner <> least`);
  const parents = new Map<number, number>();
  const rootOf = (owner: number): number => {
    let root = owner;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) {
      // Halves the path for the next search.
      const above = parents.get(parent) ?? parent;
      parents.set(root, above);
      root = above;
    }
    return root;
  };
  for await (const chunk of ties) {
    for (const tie of chunk.getRows() as [number, number][]) {
      const [a, b] = [rootOf(tie[0]), rootOf(tie[1])];
      if (a !== b) parents.set(Math.max(a, b), Math.min(a, b));
    }
  }
  return [...parents.keys()].map((owner) => [owner, rootOf(owner)]);
}

/**
 * Writes the stretches to a file of lines `family,thread,position,size`. A family is the sessions that are tied together,
 * and its stretches are adjacent.
 */
export async function sortStretches(folder: string): Promise<string> {
  const path = (name: string): string => join(folder, name);
  await withDuckDb("an input this large", path("sorting"), async (database) => {
    const roots = await rootsOf(database, table(path("links-*"), "link", "owner"));
    writeFileSync(path("roots"), roots.map((row) => `${row}\n`).join(""));
    await database.run(`
      COPY (
        SELECT coalesce(root, owner) AS family, thread, start, size
        FROM ${table(path("stretches-*"), "owner", "thread", "start", "size")}
        LEFT JOIN ${table(path("roots"), "owner", "root")} USING (owner)
        ORDER BY family, thread, start
      ) TO ${sqlText(path("sorted"))} (FORMAT csv, HEADER false)`);
  }).catch((error: unknown) => {
    throw error instanceof InputError ? error : noRoom(error);
  });
  return path("sorted");
}
