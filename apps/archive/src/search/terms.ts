// Terms are made here, not by Postgres, whose parser keeps a path as one word, cannot split Japanese or Chinese,
// and depends on the server's locale. A term holds only letters, digits and emoji, so none needs escaping.

import { hash } from "node:crypto";
import type { Scope } from "@longthread/database";

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`;
const TOKEN = new RegExp(
  String.raw`(${UNSPACED}+)|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+|\p{Extended_Pictographic}`,
  "gu",
);
const CAMEL_HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
const INNER_CAPITAL = /.\p{Lu}/u;
const ENGLISH_ENDING = /(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$/;
const TERM_CHARACTERS = 64;
const POSITIONS_PER_TERM = 16;
const LAST_POSITION = 16_383;

const FILLER = new Set(
  "a an and are at did do does for how i in is it of on or that the to was we were what when where which who why with".split(
    " ",
  ),
);

/** A `tsvector` literal. A word is indexed whole and by its humps, and unspaced script by pairs of letters. */
export function toTermVector(text: string): string {
  const positions = new Map<string, number[]>();
  let position = 0;
  const placesOf = (term: string) => {
    const places = positions.get(term) ?? [];
    positions.set(term, places);
    return places;
  };
  // Most words come up again, and are taken apart only once.
  const byToken = new Map<string, number[][]>();
  for (const [token, unspaced] of tokensOf(text)) {
    let terms = byToken.get(token);
    if (!terms) {
      const own = unspaced
        ? pairsOf(unspaced)
        : [termOf(token), ...humpsOf(token)];
      byToken.set(token, (terms = own.map(placesOf)));
    }
    for (const places of terms) {
      position = Math.min(position + 1, LAST_POSITION);
      if (places.length < POSITIONS_PER_TERM) places.push(position);
    }
  }
  return [...positions]
    .map(([term, seen]) => `'${term}':${seen.join()}`)
    .join(" ");
}

/** A term that no text yields. Indexed beside a message's words, it lets the index skip other owners' messages. */
export function ownerTerm({ tenant, principal }: Scope): string {
  return `'@${hash("sha256", JSON.stringify([tenant, principal])).slice(0, 12)}'`;
}

/** The words of a query, less any filler. A path or an identifier is one word. */
export function wordsOf(query: string): string[] {
  const words = query
    .split(/\s+/)
    .filter((word) => !tokensOf(word).next().done);
  const telling = words.filter((word) => !FILLER.has(word.toLowerCase()));
  return telling.length > 0 ? telling : words;
}

/** A `tsquery` literal that needs every part of the word. */
export function toTermQuery(word: string): string {
  const clauses = [...tokensOf(word)].map(([token, unspaced]) => {
    if (unspaced) {
      const pairs = pairsOf(unspaced).slice(0, -1);
      return pairs.length > 0 ? allOf(pairs) : `'${unspaced}':*`;
    }
    const humps = humpsOf(token);
    const whole = `'${termOf(token)}'`;
    return humps.length > 0 ? `(${whole} | ${allOf(humps)})` : whole;
  });
  return `(${clauses.join(" & ")})`;
}

/** The beginnings that a match of the word shares with it, to find the match in a text. */
export function stemsOf(word: string): string[] {
  return [...tokensOf(word)].flatMap(
    ([token, unspaced]) => unspaced ?? [termOf(token), ...humpsOf(token)],
  );
}

function tokensOf(text: string) {
  return text.normalize("NFKC").matchAll(TOKEN);
}

function termOf(word: string): string {
  return word
    .slice(0, TERM_CHARACTERS)
    .toWellFormed()
    .toLowerCase()
    .replace(ENGLISH_ENDING, "");
}

function humpsOf(word: string): string[] {
  if (word.length > TERM_CHARACTERS || !INNER_CAPITAL.test(word)) return [];
  const humps = word.split(CAMEL_HUMP);
  return humps.length > 1 ? humps.map(termOf) : [];
}

/** The last letter stands alone, so that every letter begins some term. */
function pairsOf(run: string): string[] {
  const letters = Array.from(run);
  return letters.map((letter, index) => letter + (letters[index + 1] ?? ""));
}

function allOf(terms: readonly string[]): string {
  return terms.map((term) => `'${term}'`).join(" & ");
}
