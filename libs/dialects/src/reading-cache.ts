import { LRUCache } from "lru-cache";
import type { Reading } from "./dialect";
import { OPEN_ARRAY } from "./json/scan";

export interface CachedReading<Value> {
  readonly reading: Reading;
  readonly value: Value;
}

interface Shelved<Value> extends CachedReading<Value> {
  readonly scope: string;
  readonly key: Buffer;
}

/** A reading holds its body, and the body's text as strings of up to two bytes a character. */
const BYTES_PER_BODY_BYTE = 3;
const BYTES_PER_ITEM = 600;
const BYTES_PER_READING = 2_048;
/** Dropping a huge conversation would free nothing for long: its next request builds it all again, at great cost. */
const MOST_SHARE_OF_VALUE = 0.5;

/**
 * The latest reading of each live conversation, found by its bytes alone.
 *
 * @example
 * const found = cache.find(scope, body);
 * const reading = dialect.read(body, found?.reading);
 * if (reading.kind === "history") cache.store(scope, reading, value, found);
 */
export class ReadingCache<Value> {
  /** Each scope's entries in byte order, where the longest shared prefix is always a neighbour's. */
  private readonly shelves = new Map<string, Shelved<Value>[]>();
  private readonly recency: LRUCache<Reading, { entry: Shelved<Value> }>;

  constructor({ maxBytes }: { maxBytes: number }) {
    this.recency = new LRUCache({
      maxSize: maxBytes,
      noDisposeOnSet: true,
      dispose: ({ entry }) => this.unshelve(entry),
    });
  }

  get size(): number {
    return this.recency.size;
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    return this.recency.calculatedSize;
  }

  /** The entry of `scope` that shares the longest prefix with `body`. It may be another conversation's. */
  find(scope: string, body: Buffer): CachedReading<Value> | undefined {
    const shelf = this.shelves.get(scope) ?? [];
    const key = keyOf(body);
    const place = placeOf(key, shelf);
    const [below, above] = [shelf[place - 1], shelf[place]];
    if (!below || !above) return below ?? above;
    // All three agree for as long as the neighbours do, so the next byte decides, unless it matches neither.
    const fork = sharedLength(below.key, above.key);
    return key[fork] === above.key[fork] ? above : below;
  }

  /**
   * `found` is what `find` gave for this body. It is dropped if `reading` continues it, and otherwise stays:
   * it is then a fork's parent, a sub-agent's caller or a stranger.
   */
  store(
    scope: string,
    reading: Reading,
    value: Value,
    found?: CachedReading<Value>,
  ): void {
    if (found && continues(reading, found.reading))
      this.recency.delete(found.reading);
    const entry = { scope, key: keyOf(reading.body), reading, value };
    this.recency.set(reading, { entry }, { size: bytesOf(reading) });
    if (!this.recency.has(reading)) return;

    const shelf = this.shelves.get(scope) ?? [];
    shelf.splice(placeOf(entry.key, shelf), 0, entry);
    this.shelves.set(scope, shelf);
  }

  /** False once it is evicted, or a later reading has continued it. */
  holds(reading: Reading): boolean {
    return this.recency.has(reading);
  }

  /** Says how much more memory a stored reading keeps alive through its value. */
  reweigh(reading: Reading, valueBytes: number): void {
    const held = this.recency.peek(reading);
    if (!held) return;
    const most = Math.floor(this.recency.maxSize * MOST_SHARE_OF_VALUE);
    const own = bytesOf(reading);
    const size = Math.max(own, Math.min(own + valueBytes, most));
    // The cache measures a value again only if it is a new object.
    this.recency.set(reading, { ...held }, { size });
  }

  /** Forgets the entries that `matches`, as erasure requires. */
  deleteWhere(matches: (value: Value, scope: string) => boolean): void {
    for (const { entry } of [...this.recency.values()])
      if (matches(entry.value, entry.scope)) this.recency.delete(entry.reading);
  }

  private unshelve(entry: Shelved<Value>): void {
    const shelf = this.shelves.get(entry.scope) ?? [];
    const place = shelf.indexOf(entry);
    if (place >= 0) shelf.splice(place, 1);
    if (shelf.length === 0) this.shelves.delete(entry.scope);
  }
}

function bytesOf({ body, items }: Reading): number {
  return (
    BYTES_PER_READING +
    body.length * BYTES_PER_BODY_BYTE +
    items.length * BYTES_PER_ITEM
  );
}

/** Skips the settings before the first array, since some clients change their output limit with every request. */
function keyOf(body: Buffer): Buffer {
  return body.subarray(Math.max(body.indexOf(OPEN_ARRAY), 0));
}

/** The index of the first entry that does not sort below `key`. */
function placeOf(key: Buffer, shelf: readonly { key: Buffer }[]): number {
  let [low, high] = [0, shelf.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (shelf[middle]?.key.compare(key) === -1) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sharedLength(a: Buffer, b: Buffer): number {
  let [low, high] = [0, Math.min(a.length, b.length)];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (a.compare(b, low, middle, low, middle) === 0) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Clients often rewrite their last message once it is no longer the last. */
function continues({ items }: Reading, { items: earlier }: Reading): boolean {
  const hasGrown = items.length > earlier.length && earlier.length > 1;
  return earlier.every(
    (item, position) =>
      item === items[position] ||
      item.hash === items[position]?.hash ||
      (hasGrown && position === earlier.length - 1),
  );
}
