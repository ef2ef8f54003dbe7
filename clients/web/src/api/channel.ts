/** A queue for one reader, who takes from it with `for await`. */
export class Channel<T> implements AsyncIterable<T> {
  #items: T[] = [];
  #end?: { error?: Error };
  #wake?: () => void;

  push(item: T): void {
    if (this.#end) return;
    this.#items.push(item);
    this.#wake?.();
  }

  /** The reader gets what is queued, and then the end or `error`. Only the first close counts. */
  close(error?: Error): void {
    this.#end ??= { error };
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T> {
    for (;;) {
      if (this.#items.length > 0) yield* this.#items.splice(0);
      else if (this.#end?.error) throw this.#end.error;
      else if (this.#end) return;
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }
}
