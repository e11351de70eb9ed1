// A general serialiser takes ten times as long a turn, and a replay decodes every turn on every pass.

const WORD = 4;
const NULL = -1;
const FLOAT = -2;
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;

const viewOf = ({ buffer, byteOffset, length }: Buffer): DataView => new DataView(buffer, byteOffset, length);
const wordsOf = ({ buffer, byteOffset, length }: Buffer): Int32Array =>
  new Int32Array(buffer, byteOffset, Math.floor(length / WORD));
const wordsFor = (bytes: number): number => (bytes + WORD - 1) >> 2;

/** A count takes one word of four bytes. Any other number, and any text, comes back exactly. */
export class ByteWriter {
  bytes: Buffer = Buffer.allocUnsafe(1 << 16);
  view: DataView = viewOf(this.bytes);
  private words = wordsOf(this.bytes);
  private next = 0;

  get length(): number {
    return WORD * this.next;
  }

  /** Gives where the bytes start, for the caller to fill. */
  reserve(size: number): number {
    const start = this.length;
    this.next += wordsFor(size);
    if (this.next > this.words.length) this.grow();
    return start;
  }

  number(value: number | null): void {
    if (value !== null && (value & 0x7fffffff) === value && this.next < this.words.length)
      this.words[this.next++] = value;
    else this.anyNumber(value);
  }

  text(value: string): void {
    const wide = value !== "" && BEYOND_LATIN_1.test(value);
    this.number(2 * value.length + +wide);
    if (value === "") return;
    const start = this.reserve(wide ? 2 * value.length : value.length);
    // The padding would otherwise keep whatever that memory held before.
    this.words[this.next - 1] = 0;
    this.bytes.write(value, start, wide ? "utf16le" : "latin1");
  }

  /** All that was written, which is good only until the next write. */
  take(): Buffer {
    const written = this.bytes.subarray(0, this.length);
    this.next = 0;
    return written;
  }

  private anyNumber(value: number | null): void {
    const isCount = value !== null && (value & 0x7fffffff) === value;
    const start = this.reserve(value === null || isCount ? WORD : WORD + 8);
    this.words[start / WORD] = isCount ? value : value === null ? NULL : FLOAT;
    if (value !== null && !isCount) this.view.setFloat64(start + WORD, value, true);
  }

  private grow(): void {
    this.bytes = Buffer.concat([this.bytes], 2 * this.length);
    this.view = viewOf(this.bytes);
    this.words = wordsOf(this.bytes);
  }
}

export class ByteReader {
  readonly view: DataView;
  private readonly words: Int32Array;
  private next = 0;

  /** The bytes must start at a multiple of four in their memory, as those of a new buffer do. */
  constructor(readonly bytes: Buffer) {
    this.view = viewOf(bytes);
    this.words = wordsOf(bytes);
  }

  get position(): number {
    return WORD * this.next;
  }

  get left(): number {
    return this.bytes.length - this.position;
  }

  /** Gives where the bytes start. */
  skip(size: number): number {
    const start = this.position;
    this.next += wordsFor(size);
    return start;
  }

  number(): number {
    const word = this.words[this.next++] as number;
    return word >= 0 ? word : this.float();
  }

  numberOrNull(): number | null {
    const word = this.words[this.next++] as number;
    return word >= 0 ? word : word === NULL ? null : this.float();
  }

  text(): string {
    const code = this.number();
    if (code === 0) return "";
    const wide = code % 2 === 1;
    const size = wide ? code - 1 : code >> 1;
    const start = this.skip(size);
    return this.bytes.toString(wide ? "utf16le" : "latin1", start, start + size);
  }

  private float(): number {
    return this.view.getFloat64(this.skip(8), true);
  }
}
