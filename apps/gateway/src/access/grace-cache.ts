import { LRUCache } from "lru-cache";

const MAX_ENTRIES = 50_000;
const FRESH_MS = 30_000;
/** From this share of its life on, an answer in use is confirmed in the background, so that no request waits for that. */
const RENEWED_FROM = 2 / 3;

interface Entry<Value> {
  readonly value: Value;
  readonly confirmedAtMs: number;
  readonly generation: number;
  isBeingRenewed?: boolean;
}

/** Null says that there is no such thing, and undefined that the source could not be asked. */
type Answer<Value> = Value | null | undefined;

/** Trusts an answer for a short while, and for a grace period beyond that only while its source is unreachable. */
export class GraceCache<Value> {
  private readonly entries = new LRUCache<string, Entry<Value>>({
    max: MAX_ENTRIES,
  });
  private generation = 0;

  constructor(private readonly graceMs: number) {}

  async get(
    key: string,
    ask: (isKnown: boolean) => Promise<Answer<Value>>,
  ): Promise<Answer<Value>> {
    const known = this.entries.get(key);
    const ageMs = Date.now() - (known?.confirmedAtMs ?? 0);
    const freshMs = Math.min(FRESH_MS, this.graceMs);
    if (known?.generation === this.generation && ageMs < freshMs) {
      if (ageMs > freshMs * RENEWED_FROM && !known.isBeingRenewed) {
        known.isBeingRenewed = true;
        this.confirm(key, () => ask(true)).catch(() => undefined);
      }
      return known.value;
    }

    const fallback = ageMs < this.graceMs ? known : undefined;
    const value = await this.confirm(key, () => ask(fallback !== undefined));
    return value === undefined ? fallback?.value : value;
  }

  /** Has each entry confirmed again before its next use, answers that are on their way included. */
  doubtAll(): void {
    this.generation++;
  }

  private async confirm(key: string, ask: () => Promise<Answer<Value>>) {
    const { generation } = this;
    const value = await ask();
    if (value === null) this.entries.delete(key);
    else if (value !== undefined)
      this.entries.set(key, { value, confirmedAtMs: Date.now(), generation });
    return value;
  }
}
