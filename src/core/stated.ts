/** What a scene's features have stated of one thing. Each may take its word back, in any order. */
export class Stated<Value> {
  /** Oldest first. */
  readonly all: Value[] = [];

  get latest(): Value | undefined {
    return this.all[this.all.length - 1];
  }

  readonly #tokens: object[] = [];

  /** Returns the way back. */
  state(value: Value): () => void {
    const token = {};
    this.all.push(value);
    this.#tokens.push(token);
    return () => {
      const index = this.#tokens.indexOf(token);
      if (index >= 0) for (const list of [this.all, this.#tokens]) list.splice(index, 1);
    };
  }
}
