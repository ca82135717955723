import type { CallPart, Part } from "../history/item";
import { memoize } from "../memoize";
import { stripAnsi } from "../reducers/strip-ansi";
import { trimmed } from "../trimmed";
import { senseOf } from "./calls";
import { isEncoded } from "./encoded";
import { piecesOf } from "./sentences";

/** A few lines that belong together: the unit in which evicted text is quoted. */
export interface Passage {
  /** As they stand in the file or the message: without a viewer's line numbers or a patch's signs. */
  readonly lines: readonly string[];
  readonly characters: number;
  /** The file that a patch names for these lines. */
  readonly file?: string;
}

export interface PartText {
  readonly passages: readonly Passage[];
  /** Lines that a call takes out of a file. */
  readonly removed: readonly string[];
}

const MOST_READ_AT_EACH_END = 250_000;
const LONGEST_LINE = 1000;
/** A passage ends at the first blank line past the least size, and at the most size in any case. */
const LEAST_CHARACTERS = 160;
const MOST_CHARACTERS = 480;
/** A time of day is no line number. */
const LINE_NUMBER = /^(?!\d\d:\d\d) {0,8}\d{1,7}(?:\t|→|: ?|\| ?)/;
const REPLACED_FIELD = /^old_?(?:str|string|text)$/i;
const PATCH_FILE = /^(?:\*\*\* (?:Update|Add) File: |\+\+\+ b\/)(.+)$/;
const PATCH_SYNTAX = /^(?:\*\*\* |@@|--- |diff --git |index [\da-f]+\.\.)/;
const PATCH_START = /^(?:\*\*\* Begin Patch|@@ -\d)/m;

export const textOf = memoize((part: Part): PartText => {
  const cutter = new Cutter();
  if (part.kind === "call") readCall(part, cutter);
  else if (part.kind === "text" || part.kind === "result")
    cutter.addText(stripAnsi(part.text));
  return { passages: trimmed(cutter.finish()), removed: cutter.removed };
});

function readCall(call: CallPart, cutter: Cutter): void {
  for (const { name, text } of senseOf(call).fields) {
    if (REPLACED_FIELD.test(name))
      cutter.removed = cutter.removed.concat(text.split("\n"));
    else cutter.addText(text);
  }
}

/** No prompt can quote more than a sliver of such a text. Its middle stays within reach of `expand`. */
function bothEnds(text: string): string {
  if (text.length <= MOST_READ_AT_EACH_END * 2) return text;
  return `${text.slice(0, MOST_READ_AT_EACH_END)}\n…\n${text.slice(-MOST_READ_AT_EACH_END)}`;
}

class Cutter {
  removed: string[] = [];
  private readonly passages: Passage[] = [];
  private readonly lines: string[] = [];
  private characters = 0;
  private file?: string;

  addText(text: string): void {
    const isPatch = PATCH_START.test(text);
    for (const line of bothEnds(text).split("\n")) {
      if (!isPatch) this.add(line.replace(LINE_NUMBER, ""));
      else this.addPatched(line);
    }
    this.finish();
  }

  finish(): Passage[] {
    const { lines, characters, file } = this;
    if (lines.length > 0)
      this.passages.push({ lines: trimmed(lines), characters, file });
    lines.length = 0;
    this.characters = 0;
    return this.passages;
  }

  private addPatched(line: string): void {
    const file = PATCH_FILE.exec(line)?.[1];
    if (file !== undefined || PATCH_SYNTAX.test(line)) {
      this.finish();
      this.file = file ?? this.file;
    } else if (line.startsWith("-")) this.removed.push(line.slice(1));
    else this.add(line.replace(/^[+ ]/, ""));
  }

  private add(rawLine: string): void {
    const line = rawLine.trimEnd();
    if (line === "" && this.lines.length === 0) return;
    const endsParagraph = line !== "" && this.lines.at(-1) === "";
    if (endsParagraph && this.characters >= LEAST_CHARACTERS) this.finish();
    for (const piece of line.length > LONGEST_LINE
      ? piecesOf(line, MOST_CHARACTERS)
      : [line]) {
      if (piece.length > MOST_CHARACTERS / 2 && isEncoded(piece)) continue;
      if (piece && this.characters + piece.length > MOST_CHARACTERS)
        this.finish();
      this.lines.push(piece);
      this.characters += piece.length + 1;
    }
  }
}
