import type * as O200k from "gpt-tokenizer/encoding/o200k_base";
import type { Steps } from "../steps";
import { wordEnd } from "./word-breaks";
import { cachedCount } from "./word-cache";

export const COUNTER_NAME = "o200k_base";

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

const STEP_CHARACTERS = 16_000;

/** How far a text has been counted. */
interface Tally {
  end: number;
  tokens: number;
}

let tokenizer: typeof O200k | undefined;

export function countText(text: string): number {
  return countUpTo(text, Infinity);
}

/** The count if it is at most `limit`, and otherwise some larger number, found without reading on. */
export function countUpTo(text: string, limit: number): number {
  const tally = { end: 0, tokens: 0 };
  countOn(text, tally, text.length, limit);
  return tally.tokens;
}

/** The same count as `countText` gives, with pauses in a long text. */
export function* countTextInSteps(text: string): Steps<number> {
  const tally = { end: 0, tokens: 0 };
  while (tally.end < text.length) {
    countOn(text, tally, tally.end + STEP_CHARACTERS, Infinity);
    yield;
  }
  return tally.tokens;
}

/** Adds whole words to the tally until it reaches the place `until`, or exceeds `limit`. */
function countOn(text: string, tally: Tally, until: number, limit: number) {
  const last = Math.min(until, text.length);
  let { end, tokens } = tally;
  while (end < last && tokens <= limit) {
    const start = end;
    end = wordEnd(text, start);
    tokens += cachedCount(text, start, end, countWord);
  }
  tally.end = end;
  tally.tokens = tokens;
}

function countWord(word: string): number {
  tokenizer ??= loadTokenizer();
  return tokenizer.countTokens(word, AS_PLAIN_TEXT);
}

/** It takes 100 ms, which a command that counts nothing should not pay. */
function loadTokenizer(): typeof O200k {
  const loaded = module.require(
    "gpt-tokenizer/encoding/o200k_base",
  ) as typeof O200k;
  // Its own cache is bounded by entries, not bytes, and its keys keep whole messages alive.
  loaded.setMergeCacheSize(0);
  return loaded;
}
