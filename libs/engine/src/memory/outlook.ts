import { entryAt, type History } from "../history/history";
import { lastAnswerEnd } from "../history/rounds";
import { visitNames } from "./names";
import { textOf } from "./passages";
import {
  type Quote,
  type Source,
  type Usage,
  type WorkingSet,
  workingSetOf,
} from "./working-set";

/** How much more often a model quotes a line of each kind than a line of some tool's output. */
const KIND_ODDS: Record<Source["kind"], number> = {
  written: 6,
  command: 6,
  file: 3,
  answer: 1.5,
  user: 1,
  output: 1,
};
const BASE_RATE = 0.02;
const RECENT_TOKENS = 4000;
const CHARACTERS_PER_TOKEN = 3.6;
const PASSAGE_OVERHEAD_TOKENS = 4;
const FOCUS_ODDS = 50;
const USE_ODDS = 18;
const NEXT_PASSAGE_ODDS = 3;
const NEAR_PASSAGES = 4;
const NAME_MEMORY_TOKENS = 12_000;
/** One quoted line for every 1,700 tokens, in a room of the usual size. */
const LEAST_WORTH = 5.9e-4;
const USUAL_ROOM_TOKENS = 30_000;
/** A smaller room asks no more than this one, or the file being edited would not make the bar. */
const SMALL_ROOM_TOKENS = 20_000;

/** Below this, a passage costs more than it is likely to give. A larger room keeps it for longer, so it asks for less. */
export function leastWorth(roomTokens: number): number {
  const room = Math.max(roomTokens, SMALL_ROOM_TOKENS);
  return LEAST_WORTH * (room / USUAL_ROOM_TOKENS) ** -1.25;
}

/** Estimates how likely the model is to need a passage or a name again, from what it has been doing lately. */
export class Outlook {
  readonly set: WorkingSet;
  /** The names and lines that have arrived since the model last spoke. */
  readonly newNames = new Set<string>();
  private readonly newLines = new Set<string>();
  private readonly now: number;

  constructor(
    private readonly history: History,
    private readonly focus: readonly string[] = [],
    atLeast = 0,
  ) {
    const learned = Math.max(lastAnswerEnd(history), atLeast);
    this.set = workingSetOf(history, learned);
    this.now = entryAt(history, history.length - 1).through.tokens;
    for (const passage of history
      .slice(learned)
      .flatMap(({ item }) =>
        item.parts.flatMap((part) => textOf(part).passages),
      )) {
      for (const line of passage.lines) {
        visitNames(line, (name) => this.newNames.add(name));
        this.newLines.add(line.trim());
      }
    }
  }

  /** The lines that the model can be expected to quote from this passage soon, for each token that it takes. */
  ofQuote(quote: Quote, isShown: (line: string) => boolean): number {
    let lines = 0;
    let uses = 0;
    for (const usage of quote.lines) {
      if (
        usage.quote !== quote ||
        usage.removed ||
        this.newLines.has(usage.text) ||
        isShown(usage.text)
      )
        continue;
      lines++;
      uses += usage.used;
    }
    if (lines === 0) return 0;

    const { source, file } = quote;
    const messagesAgo = this.history.length - source.position;
    const fileIdleTokens =
      this.now -
      (file
        ? entryAt(this.history, file.lastTouched).through.tokens
        : source.time);
    const recency =
      (1 + messagesAgo) ** -0.6 * (1 + fileIdleTokens / RECENT_TOKENS) ** -0.3;
    const rate =
      BASE_RATE *
      KIND_ODDS[source.kind] *
      recency *
      (1 + uses / lines) *
      this.copying(quote) *
      this.relatedness(quote);
    return (
      (rate * lines * this.focusOn(quote)) /
      (quote.passage.characters / CHARACTERS_PER_TOKEN +
        PASSAGE_OVERHEAD_TOKENS)
    );
  }

  /** The same for a name. What the model has used itself counts for far more than what it has only seen. */
  ofName({ text, quote, used, seen, lastUse }: Usage): number {
    const freshness = ({ time }: Source) =>
      (1 + (this.now - time) / NAME_MEMORY_TOKENS) ** -1.5;
    const use = lastUse ? USE_ODDS * Math.sqrt(used) * freshness(lastUse) : 0;
    const sight =
      KIND_ODDS[quote.source.kind] * Math.sqrt(seen) * freshness(quote.source);
    return (
      ((use + sight) * this.focusOn(quote)) /
      (text.length + PASSAGE_OVERHEAD_TOKENS)
    );
  }

  /** A model that is copying from a source goes on where it left off; once it has stopped, it is done with it. */
  private copying({ source: { lastReused, reuse }, order }: Quote): number {
    if (!lastReused) return 1;
    const warmth = reuse.at(this.now);
    const ahead = order - lastReused.order;
    const next =
      ahead >= 0
        ? (NEXT_PASSAGE_ODDS * Math.min(warmth, 1)) /
          (1 + ahead / NEAR_PASSAGES)
        : 0;
    return (Math.sqrt(1 + warmth) / 2) * (1 + next);
  }

  /** Sharing a rare name with what the model just wrote, or with what it is about to read. */
  private relatedness({ names, source }: Quote): number {
    let shared = 0;
    for (const { text, seen, lastUse } of names) {
      const written =
        lastUse && lastUse !== source
          ? 0.5 ** ((this.now - lastUse.time) / RECENT_TOKENS)
          : 0;
      shared += (written + Number(this.newNames.has(text))) / Math.sqrt(seen);
    }
    return Math.sqrt(1 + shared);
  }

  private focusOn({ passage, file }: Quote): number {
    if (this.focus.length === 0) return 1;
    const text = [file?.key, ...passage.lines].join("\n").toLowerCase();
    return this.focus.some((word) => text.includes(word)) ? FOCUS_ODDS : 1;
  }
}
