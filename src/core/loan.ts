/** Puts a value in an object's property for a while. */
export class Loan<Value> {
  readonly value: Value;
  readonly #key: string;
  #holder: Record<string, unknown> | undefined;
  #own: unknown;

  constructor(key: string, value: Value) {
    this.#key = key;
    this.value = value;
  }

  lend(holder: object): void {
    this.#holder = holder as Record<string, unknown>;
    this.#own = this.#holder[this.#key];
    this.#holder[this.#key] = this.value;
  }

  /** What the owner has put there meanwhile stays. */
  recall(): void {
    if (this.#holder?.[this.#key] === this.value) this.#holder[this.#key] = this.#own;
    this.#holder = undefined;
  }
}
