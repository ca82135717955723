interface Batch<Item, Result> {
  readonly items: Item[];
  readonly done: Promise<Result>;
}

/** Works on one batch at a time. Items of one key that come meanwhile share the next. */
export class Batcher<Item, Result> {
  private readonly waiting = new Map<string, Batch<Item, Result>>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly work: (items: Item[]) => Promise<Result>) {}

  /** Resolves with the result of the item's whole batch. */
  add(item: Item, key = ""): Promise<Result> {
    const batch = this.waiting.get(key) ?? this.open(key);
    batch.items.push(item);
    return batch.done;
  }

  private open(key: string): Batch<Item, Result> {
    const items: Item[] = [];
    const done = this.last.then(() => {
      this.waiting.delete(key);
      return this.work(items);
    });
    this.last = done.catch(() => undefined);
    this.waiting.set(key, { items, done });
    return { items, done };
  }
}
