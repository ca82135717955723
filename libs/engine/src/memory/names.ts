const LEAST_CHARACTERS = 6;
/** Anything longer is encoded data. */
const MOST_CHARACTERS = 200;

const BACKSLASH = 0x5c;

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const UNDERSCORE = 8;
const SLASH = 16;
const DOT = 32;
const DASH = 64;
const WORD = LOWER | UPPER | DIGIT | UNDERSCORE;

const CLASS_PATTERNS = [/[a-z]/, /[A-Z]/, /\d/, /_/, /\//, /\./, /-/];
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  const index = CLASS_PATTERNS.findIndex((pattern) => pattern.test(character));
  return index < 0 ? 0 : 1 << index;
});

/** For each class, what may follow it to set a path, a symbol or an id apart from a word of prose. */
const SIGNS_AFTER = new Uint8Array(DASH + 1).fill(UNDERSCORE);
SIGNS_AFTER[LOWER] = UNDERSCORE | UPPER | DIGIT;
SIGNS_AFTER[UPPER] = UNDERSCORE | DIGIT;
SIGNS_AFTER[DIGIT] = UNDERSCORE | LOWER | UPPER;
SIGNS_AFTER[SLASH] = SIGNS_AFTER[DOT] = WORD;

/** The paths, symbols and ids in a text: what a model cannot guess once it is out of sight. */
export function namesIn(text: string): Set<string> {
  const names = new Set<string>();
  visitNames(text, (name) => names.add(name));
  return names;
}

/** Every character of a history passes through here, and a pattern would make a string of each word of prose. */
export function visitNames(text: string, visit: (name: string) => void): void {
  let start = -1;
  let end = 0;
  let previous = 0;
  let isName = false;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const current = code < 128 ? (CLASSES[code] ?? 0) : 0;
    // The `n` of an escaped line break is no part of the next word.
    if (code === BACKSLASH && text[at + 1] === "n") at++;
    if (current & WORD) {
      const signs = start < 0 ? UNDERSCORE : (SIGNS_AFTER[previous] ?? 0);
      if (signs & current) isName = true;
      if (start < 0) start = at;
      end = at + 1;
    } else if (current === 0 && start >= 0) {
      const length = end - start;
      if (isName && length >= LEAST_CHARACTERS && length <= MOST_CHARACTERS)
        visit(text.slice(start, end));
      start = -1;
      isName = false;
    }
    previous = current;
  }
}

/** The shorter names that a reader of `name` has also seen: `src/a/b.ts` shows `a/b.ts`, and `store.load` shows `store`. */
export function namesWithin(name: string): string[] {
  const names = [name];
  for (let at = 0; at < name.length; at++) {
    if (name[at] === "." || name[at] === "/")
      names.push(name.slice(0, at), name.slice(at + 1));
  }
  return names.filter(({ length }) => length >= LEAST_CHARACTERS);
}
