import { Memo } from "./memo.js";

/** A number for each of a few names, such as those of models. Null is 0. */
export class Names {
  private readonly names: (string | null)[] = [null];
  private readonly numbers = new Memo((name: string) => this.names.push(name) - 1);

  numberOf(name: string | null): number {
    return name === null ? 0 : this.numbers.get(name);
  }

  at(number: number): string | null {
    return this.names[number] ?? null;
  }
}
