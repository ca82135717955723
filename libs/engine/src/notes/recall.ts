import type { Page } from "../checkpoint/page";
import { Excerpts } from "../checkpoint/sections/excerpts";
import type { Draft } from "../edits/draft";
import { lastAnswerEnd, newestRoundStart } from "../history/rounds";
import { userWordsReader } from "../history/user-words";
import { failureOf } from "../memory/activity";
import type { Ledger } from "../memory/ledger";
import { namesIn } from "../memory/names";
import { leastWorth, Outlook } from "../memory/outlook";
import type { Quote } from "../memory/working-set";
import type { Policy } from "../policy";
import { Presenter } from "../recall/present";
import { type Hit, rank, shortlist } from "../recall/search";
import type { Room } from "../room";
import { atOnce } from "../steps";

const NOTE_SHARE = 0.04;
const LEAST_NOTE_TOKENS = 300;
const MOST_NOTE_TOKENS = 3000;
/** A note is an interruption, so its passages must be likelier than a checkpoint's, and more than one. */
const NOTE_BAR = 1.3;
const LEAST_PASSAGES = 2;

const QUERY_CHARACTERS = 2000;
const MOST_HITS = 4;
const LEAST_COVERAGE = 0.5;
const LEAST_USER_COVERAGE = 0.35;
const LEAST_SHARE_OF_BEST = 0.35;
/** A name that comes up more often than this is part of the scenery, not a clue. */
const MOST_SIGHTINGS = 3;

/** Brings back evicted passages that the newest round points at: by its words, its errors, or the files it works on. */
export function addRecall(
  page: Page,
  draft: Draft,
  policy: Policy,
  room: Room,
  ledger: Ledger,
): void {
  const { history } = draft.turn;
  const outlook = new Outlook(history);
  const isEvicted = ({ source }: Quote) =>
    source.position < draft.state.cut && source.position >= policy.protectFirst;
  const limit = page.limitAfter(
    Math.min(
      Math.max(room.share(NOTE_SHARE), LEAST_NOTE_TOKENS),
      MOST_NOTE_TOKENS,
    ),
  );
  const isHidden = (quote: Quote) =>
    isEvicted(quote) &&
    (quote.lines.length > 0
      ? quote.lines.some(
          (usage) => isEvicted(usage.quote) && !page.showsLine(usage.text),
        )
      : !quote.passage.lines.every((line) => page.showsLine(line.trim())));

  const presenter = new Presenter(page, outlook.set, ledger);
  for (const quote of [
    ...askedAbout(draft, policy, outlook, isHidden),
    ...namedInErrors(draft, outlook).filter(isHidden),
  ].slice(0, MOST_HITS)) {
    presenter.add(quote, limit);
  }

  const bar = leastWorth(room.tokens) * NOTE_BAR;
  const likely = [
    ...outlook.set.touchedSince(newestRoundStart(history)),
  ].filter(
    (quote) =>
      isEvicted(quote) &&
      outlook.ofQuote(quote, (line) => page.showsLine(line)) >= bar,
  );
  if (likely.length < LEAST_PASSAGES) return;
  const excerpts = new Excerpts(page, outlook.set, ledger);
  atOnce(excerpts.addLikeliest(likely, outlook, bar, limit));
}

/** Passages that match the user's new words, unless something in plain sight matches far better. */
function askedAbout(
  { turn: { history } }: Draft,
  policy: Policy,
  { set }: Outlook,
  isHidden: (quote: Quote) => boolean,
): Quote[] {
  const wordsOf = userWordsReader(policy.injectedPatterns);
  const query = history
    .slice(lastAnswerEnd(history))
    .map(({ item }) => wordsOf(item).words)
    .join("\n")
    .slice(0, QUERY_CHARACTERS);
  if (query.trim() === "") return [];

  const rareNames = [...namesIn(query)].filter(
    (name) => (set.names.get(name)?.seen ?? Infinity) <= MOST_SIGHTINGS,
  );
  const isTelling = ({ quote, terms, coverage }: Hit) =>
    (quote.source.kind === "user"
      ? coverage >= LEAST_USER_COVERAGE
      : coverage >= LEAST_COVERAGE && terms.length > 1) ||
    quote.names.some(({ text }) => rareNames.includes(text));
  const hits = shortlist(set, query, () => true).filter(isTelling);
  if (!hits.some(({ quote }) => isHidden(quote))) return [];

  const ranked = rank(set, hits);
  const least = (ranked[0]?.score ?? 0) * LEAST_SHARE_OF_BEST;
  return ranked
    .slice(0, MOST_HITS)
    .filter(({ quote, score }) => score >= least && isHidden(quote))
    .map(({ quote }) => quote);
}

/** Where a rare name in a new error last appeared in a file. */
function namedInErrors(
  { turn: { history } }: Draft,
  { set }: Outlook,
): Quote[] {
  const results = history
    .slice(lastAnswerEnd(history))
    .flatMap(({ item }) => item.parts.filter((part) => part.kind === "result"));
  const usages = results
    .flatMap((result) => [
      ...namesIn(failureOf(result)?.slice(0, QUERY_CHARACTERS) ?? ""),
    ])
    .flatMap((name) => set.names.get(name) ?? []);
  return [
    ...new Set(
      usages
        .filter(({ seen, quote }) => seen <= MOST_SIGHTINGS && quote.file)
        .map(({ quote }) => quote),
    ),
  ];
}
