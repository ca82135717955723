import { memoize } from "../memoize";
import type { Item } from "./item";

export interface UserWords {
  /** What the user typed or pasted. Empty for any message that is not the user's. */
  readonly words: string;
  /** What a harness added to the message. */
  readonly injected: readonly string[];
}

export type UserWordsReader = (item: Item) => UserWords;

const NO_WORDS: UserWords = { words: "", injected: [] };
const NAME_CHARACTERS = 40;
const MOST_READERS = 64;
const readers = new Map<string, UserWordsReader>();

/** The only source of text that may speak for the user. Equal patterns give the same reader, which caches are keyed by. */
export const userWordsReader = memoize(
  (injectedPatterns: readonly string[]): UserWordsReader => {
    const key = JSON.stringify(injectedPatterns);
    const reader = readers.get(key) ?? createReader(injectedPatterns);
    if (readers.size > MOST_READERS) readers.clear();
    readers.set(key, reader);
    return reader;
  },
);

function createReader(injectedPatterns: readonly string[]): UserWordsReader {
  const patterns = injectedPatterns.map((source) => new RegExp(source, "gm"));

  const read = memoize((item: Item): UserWords => {
    const injected: string[] = [];
    const setAside = (match: string) => {
      injected.push(match.trim());
      return "";
    };
    const words = item.parts
      .filter((part) => part.kind === "text")
      .map(({ text }) =>
        patterns.reduce(
          (rest, pattern) => rest.replace(pattern, setAside),
          text,
        ),
      )
      .join("\n")
      .trim();
    return { words, injected };
  });
  return (item) => (mayHoldWords(item) ? read(item) : NO_WORDS);
}

function mayHoldWords({ role, parts }: Item): boolean {
  return (
    (role === "user" || role === "tool") &&
    parts.some(({ kind }) => kind === "text")
  );
}

/** An injected block's tag, or else how it begins. */
export function nameOfBlock(block: string): string {
  return /^[^>\n]*>?/.exec(block.slice(0, NAME_CHARACTERS))?.[0] ?? "";
}
