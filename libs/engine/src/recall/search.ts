import MiniSearch from "minisearch";
import { memoize } from "../memoize";
import type { Quote, Source, WorkingSet } from "../memory/working-set";
import { atOnce, type Steps } from "../steps";
import { filterRecallCandidate, type RecallCandidate } from "./quality";
import { keyOf, termsIn, visitTerms } from "./terms";

export interface Hit {
  readonly quote: Quote;
  readonly score: number;
  /** The query's terms that it holds, and their share of the query by rarity. */
  readonly terms: readonly string[];
  readonly coverage: number;
}

const MOST_QUERY_TERMS = 24;
const SHORTLIST = 24;
const QUOTES_PER_STEP = 16;
/** Of a term that is everywhere, only the latest uses can tell passages apart. */
const MOST_POSTINGS_READ = 400;

const AUTHORS: Record<Source["kind"], RecallCandidate["from"]> = {
  user: "user",
  file: "tool",
  output: "tool",
  written: "tool",
  command: "assistant",
  answer: "assistant",
};

/** Which passages hold each term. A full-text index of the whole history would cost several times as much to keep up. */
class Postings {
  private readonly byKey = new Map<number, Quote[]>();
  private indexed = 0;

  constructor(private readonly set: WorkingSet) {}

  *catchUp(): Steps {
    for (let quote; (quote = this.set.quotes[this.indexed]);) {
      this.add(quote);
      if (++this.indexed % QUOTES_PER_STEP === 0) yield;
    }
  }

  holding(term: string): readonly Quote[] {
    return this.byKey.get(keyOf(term)) ?? [];
  }

  /** A term that no passage holds counts as one that a single passage does. */
  rarity(term: string): number {
    return Math.log(1 + this.indexed / Math.max(this.holding(term).length, 1));
  }

  private add(quote: Quote): void {
    visitTerms(searchedText(quote), (text, start, end) => {
      const key = keyOf(text, start, end);
      const quotes = this.byKey.get(key);
      if (!quotes) this.byKey.set(key, [quote]);
      else if (quotes[quotes.length - 1] !== quote) quotes.push(quote);
    });
  }
}

const postingsOf = memoize((set: WorkingSet) => new Postings(set));

export const indexAhead = (set: WorkingSet) => postingsOf(set).catchUp();

const searchedText = ({ file, passage }: Quote) =>
  [file?.key, ...passage.lines].join("\n");

/** The passages that hold most of the query's rare terms, best first. `rank` orders them properly, at more cost. */
export function shortlist(
  set: WorkingSet,
  query: string,
  admits: (quote: Quote) => boolean,
): Hit[] {
  const postings = postingsOf(set);
  atOnce(postings.catchUp());
  const terms = [...new Set(termsIn(query))];
  const rarest = terms
    .filter((term) => postings.holding(term).length > 0)
    .sort((a, b) => postings.rarity(b) - postings.rarity(a))
    .slice(0, MOST_QUERY_TERMS);
  const whole = terms.reduce((sum, term) => sum + postings.rarity(term), 0);

  const matches = new Map<Quote, { score: number; terms: string[] }>();
  for (const term of rarest) {
    const rarity = postings.rarity(term);
    for (const quote of postings.holding(term).slice(-MOST_POSTINGS_READ)) {
      const match = matches.get(quote) ?? { score: 0, terms: [] };
      match.score += rarity;
      match.terms.push(term);
      matches.set(quote, match);
    }
  }
  const standing = ({ quote, score }: Hit) =>
    score * (quote.source.kind === "user" ? 1.5 : 1);
  return [...matches]
    .filter(([quote]) => admits(quote))
    .map(([quote, match]) => ({
      quote,
      ...match,
      coverage: match.score / whole,
    }))
    .sort((a, b) => standing(b) - standing(a) || b.quote.order - a.quote.order)
    .slice(0, SHORTLIST);
}

/** Orders a shortlist by BM25 and by quality, and drops noise. */
export function rank(set: WorkingSet, hits: readonly Hit[]): Hit[] {
  const postings = postingsOf(set);
  const wanted = new Set(hits.flatMap(({ terms }) => terms));
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ["text"],
    tokenize: termsIn,
    processTerm: (term) => wanted.has(term) && term,
  });
  index.addAll(
    hits.map(({ quote }, id) => ({ id, text: searchedText(quote) })),
  );

  const weights = hits.map(
    ({ quote }) =>
      filterRecallCandidate({
        text: quote.passage.lines.join("\n"),
        from: AUTHORS[quote.source.kind],
      }).weight,
  );
  const results = index.search([...wanted].join(" "), {
    tokenize: (terms) => terms.split(" "),
    // Within a shortlist the telling terms are common, so their rarity comes from the whole history.
    boostTerm: (term) => postings.rarity(term),
    boostDocument: (id: number) => weights[id] ?? 0,
  });
  return results.flatMap(({ id, score }) => {
    const hit = hits[id as number];
    return hit ? [{ ...hit, score }] : [];
  });
}
