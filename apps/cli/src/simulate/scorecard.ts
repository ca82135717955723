import type { Prompt, Shown } from "./shown";
import type { UserLines } from "./user-lines";

/** Prices of a cached and a newly cached token, in ordinary input tokens. */
const CACHE_PRICE = { read: 0.1, write: 1.25 };

export const NO_SCORE = {
  tokens: 0,
  cost: 0,
  rewrites: 0,
  tooLong: 0,
  userLines: 0,
  userLinesShown: 0,
  names: 0,
  namesShown: 0,
};
export type Score = typeof NO_SCORE;

export function addScores(a: Score, b: Score): Score {
  const fields = Object.keys(NO_SCORE) as (keyof Score)[];
  return Object.fromEntries(
    fields.map((field) => [field, a[field] + b[field]]),
  ) as Score;
}

/** How often a prompt shows each text. */
class Showings extends Map<string, number> {
  change(texts: Iterable<string>, by: 1 | -1): void {
    for (const text of texts) {
      const count = (this.get(text) ?? 0) + by;
      if (count > 0) this.set(text, count);
      else this.delete(text);
    }
  }
}

interface Sent {
  readonly message: Shown;
  readonly lines: readonly string[];
  /** Of the prompt up to and including it. */
  readonly tokens: number;
}

/** Scores one method's prompts, in the order that they would be sent. It works only on what changes between them. */
export class Scorecard {
  readonly score = { ...NO_SCORE };
  private floorTokens?: number;
  private readonly sent: Sent[] = [];
  private readonly lines = new Showings();
  private readonly names = new Showings();

  constructor(
    private readonly roomTokens: number,
    private readonly userLines: UserLines,
  ) {}

  /** What a prompt keeps is scored only if given `neededNames`, which the real next answer took from the history. */
  add(
    { floorTokens, repeated, rest }: Prompt,
    neededNames?: readonly string[],
  ): void {
    const { score, sent } = this;
    let same = 0;
    while (same < rest.length && sent[repeated + same]?.message === rest[same])
      same++;
    // Added tools come before everything else in the provider's cache.
    const hasSameFloor = floorTokens === this.floorTokens;
    const isRewrite = hasSameFloor
      ? repeated + same < sent.length
      : this.floorTokens !== undefined;
    this.floorTokens = floorTokens;
    this.keepFirst(repeated + same);
    const cached = hasSameFloor ? floorTokens + this.sentTokens : 0;
    for (const message of rest.slice(same)) this.append(message);

    const tokens = floorTokens + this.sentTokens;
    score.tokens += tokens;
    score.cost +=
      cached * CACHE_PRICE.read + (tokens - cached) * CACHE_PRICE.write;
    score.rewrites += Number(isRewrite);
    score.tooLong += Number(tokens > this.roomTokens);
    if (!neededNames) return;
    score.userLines += this.userLines.size;
    score.userLinesShown += this.lines.size;
    score.names += neededNames.length;
    score.namesShown += neededNames.filter((name) =>
      this.names.has(name),
    ).length;
  }

  private get sentTokens(): number {
    return this.sent.at(-1)?.tokens ?? 0;
  }

  private keepFirst(count: number): void {
    for (const { message, lines } of this.sent.splice(count)) {
      this.lines.change(lines, -1);
      this.names.change(message.names, -1);
    }
  }

  private append(message: Shown): void {
    const lines = this.userLines.shownBy(message);
    const tokens = this.sentTokens + message.tokens;
    this.sent.push({ message, lines, tokens });
    this.lines.change(lines, 1);
    this.names.change(message.names, 1);
  }
}
