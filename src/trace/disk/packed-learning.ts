import { Names } from "../../support/names.js";
import type { LearnedCache } from "../types.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import { TemporaryFile } from "./temporary-file.js";

type HitRates = LearnedCache["otherHitRates"];

/** Fixed, so that what is learned later can be written in place. */
export const LEARNED_BYTES = 84;

const TABLES_REMEMBERED = 4096;
const BYTES_A_WRITE = 2 ** 15;

const NO_RATES: HitRates = new Map();

const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

/** A table is read from disk only if a replay asks for another model's rate. */
class StoredHitRates implements HitRates {
  private table: HitRates | undefined;

  constructor(
    private readonly owner: PackedLearning,
    private readonly position: number,
    private readonly size: number,
  ) {}

  get(name: string): number | undefined {
    this.table ??= this.owner.tableAt(this.position, this.size);
    return this.table.get(name);
  }
}

/** Writes and reads the `learned` of turns on disk. */
export class PackedLearning {
  private readonly names = new Names();
  private readonly file = new TemporaryFile();
  private readonly unwritten = new ByteWriter();
  private readonly tables = new Map<number, HitRates>();
  private lastTable: { rates: HitRates; position: number; size: number } | undefined;

  write(view: DataView, at: number, learned: LearnedCache): void {
    const { position, size } = this.placeOf(learned.otherHitRates);
    view.setUint32(at, this.names.numberOf(learned.model), true);
    view.setUint32(at + 4, this.names.numberOf(learned.provider), true);
    view.setFloat64(at + 8, learned.idleMs, true);
    view.setFloat64(at + 16, learned.busyPrefix ?? Number.NaN, true);
    view.setFloat64(at + 24, learned.idlePrefix ?? Number.NaN, true);
    view.setFloat64(at + 32, learned.hitRate, true);
    view.setFloat64(at + 40, learned.shorterHitRate, true);
    view.setFloat64(at + 48, learned.lateHitRate, true);
    view.setFloat64(at + 56, learned.writtenShare, true);
    view.setFloat64(at + 64, learned.smallestRead, true);
    view.setFloat64(at + 72, position, true);
    view.setUint32(at + 80, size, true);
  }

  /** Null while the bytes are still zeros. */
  read(view: DataView, at: number): LearnedCache | null {
    const model = this.names.at(view.getUint32(at, true));
    if (model === null) return null;
    return {
      model,
      provider: this.names.at(view.getUint32(at + 4, true)) ?? "",
      idleMs: view.getFloat64(at + 8, true),
      busyPrefix: orNull(view.getFloat64(at + 16, true)),
      idlePrefix: orNull(view.getFloat64(at + 24, true)),
      hitRate: view.getFloat64(at + 32, true),
      shorterHitRate: view.getFloat64(at + 40, true),
      lateHitRate: view.getFloat64(at + 48, true),
      writtenShare: view.getFloat64(at + 56, true),
      smallestRead: view.getFloat64(at + 64, true),
      otherHitRates: new StoredHitRates(this, view.getFloat64(at + 72, true), view.getUint32(at + 80, true)),
    };
  }

  tableAt(position: number, size: number): HitRates {
    // An empty table has the position of the next one.
    if (size === 0) return NO_RATES;
    const known = this.tables.get(position);
    if (known !== undefined) return known;
    if (this.tables.size >= TABLES_REMEMBERED) this.tables.clear();
    this.file.write(this.unwritten.take());
    const reader = new ByteReader(this.file.read(position, size));
    const table = new Map<string, number>();
    while (reader.left > 0) table.set(this.names.at(reader.number()) ?? "", reader.number());
    this.tables.set(position, table);
    return table;
  }

  private placeOf(rates: HitRates): { position: number; size: number } {
    if (this.lastTable?.rates === rates) return this.lastTable;
    const { file, unwritten } = this;
    if (unwritten.length > BYTES_A_WRITE) file.write(unwritten.take());
    const start = unwritten.length;
    for (const [name, rate] of rates as ReadonlyMap<string, number>) {
      unwritten.number(this.names.numberOf(name));
      unwritten.number(rate);
    }
    this.lastTable = { rates, position: file.size + start, size: unwritten.length - start };
    return this.lastTable;
  }
}
