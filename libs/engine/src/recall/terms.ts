const UNSEEN = 0;
const SEEN = 1 << 0;
const IN_WORD = 1 << 1;
/** Scripts that put no spaces between words, or that join particles to them, are indexed as overlapping pairs. */
const UNSPACED = 1 << 2;
const LETTER = 1 << 3;

const CLASS_PATTERNS = [
  [
    IN_WORD,
    /[\w\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{M}]/u,
  ],
  [
    UNSPACED,
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u,
  ],
  [LETTER, /\p{L}/u],
] as const;

const LONGEST_WORD = 60;
/** Longest first. An ending is dropped only after this many letters. */
const ENDINGS = ["ing", "ed", "es", "s", "e"];
const STEM_LETTERS = 3;

/** In a conversation that is mostly code these are rare enough to pass for clues. */
const COMMON_WORDS = new Set(
  `about after again all also and any are as at be because been before but by can could did do does don down for from get go good had
   has have he her here him his how if in into is it its just know let like ll look make many me more much my need no not now of ok okay
   on one only or other our out please re see she should so some still sure tell than thanks that the their them then there these they
   think this those to too up us use ve very want was way we well were what when where which while who why will with would yes you your`
    .split(/\s+/)
    .map((word) => keyOf(word)),
);

const classByCode = new Uint8Array(0x110000);

type Visit = (lowered: string, start: number, end: number) => void;

/** The words by which a text is found. */
export function termsIn(text: string): string[] {
  const terms: string[] = [];
  visitTerms(text, (lowered, start, end) =>
    terms.push(lowered.slice(start, end)),
  );
  return terms;
}

/** A number that stands for a term. Two terms rarely share one. */
export function keyOf(text: string, start = 0, end = text.length): number {
  let key = 0x811c9dc5;
  for (let at = start; at < end; at++)
    key = Math.imul(key ^ text.charCodeAt(at), 0x01000193);
  return key;
}

/** Every character of a history passes through here, and a pattern would make a string of each word. */
export function visitTerms(text: string, visit: Visit): void {
  const lowered = text.toLowerCase();
  for (let start = 0, end: number; start < lowered.length; start = end) {
    const first = classAt(lowered, start);
    if (first & UNSPACED) {
      end = runEnd(lowered, start, UNSPACED, lowered.length);
      for (let at = start; at < Math.max(end - 1, start + 1); at++)
        visit(lowered, at, Math.min(at + 2, end));
    } else if (first & IN_WORD) {
      end = runEnd(lowered, start, IN_WORD, start + LONGEST_WORD);
      if (end - start > 1 && !COMMON_WORDS.has(keyOf(lowered, start, end)))
        visit(lowered, start, stemEnd(lowered, start, end));
    } else end = start + 1;
  }
}

function runEnd(text: string, start: number, kind: number, limit: number) {
  const last = Math.min(limit, text.length);
  let end = start;
  while (end < last && classAt(text, end) & kind)
    end += (text.charCodeAt(end) & 0xfc00) === 0xd800 ? 2 : 1;
  return end;
}

function stemEnd(text: string, start: number, end: number): number {
  for (const ending of ENDINGS) {
    const cut = end - ending.length;
    const from = cut - STEM_LETTERS;
    const isEnding =
      from >= start &&
      text.charCodeAt(cut) === ending.charCodeAt(0) &&
      text.startsWith(ending, cut) &&
      runEnd(text, from, LETTER, cut) === cut;
    if (isEnding) return cut;
  }
  return end;
}

function classAt(text: string, at: number): number {
  const code = text.codePointAt(at) ?? 0;
  const known = classByCode[code] ?? UNSEEN;
  return known === UNSEEN ? classify(code) : known;
}

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  return (classByCode[code] = CLASS_PATTERNS.filter(([, pattern]) =>
    pattern.test(character),
  ).reduce((all, [flag]) => all | flag, SEEN));
}
