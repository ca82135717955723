import { type Policy, userWordsReader } from "@longthread/engine";
import { flattened, type Shown } from "./shown";

/** Shorter lines, such as "ok", would be found anywhere. */
const LEAST_LINE_CHARACTERS = 12;

/** Each line that the user has written so far. */
export class UserLines {
  private readonly all = new Set<string>();
  private readonly ofOriginal = new Map<Shown, readonly string[]>();
  /** Lets one pass over a text find every line in it. */
  private readonly lengthsByOpening = new Map<string, Set<number>>();

  constructor(private readonly policy: Policy) {}

  get size(): number {
    return this.all.size;
  }

  add(message: Shown): void {
    const { words } = userWordsReader(this.policy.injectedPatterns)(
      message.item,
    );
    const lines = words
      .split("\n")
      .map(flattened)
      .filter(({ length }) => length >= LEAST_LINE_CHARACTERS);
    this.ofOriginal.set(message, lines);
    for (const line of lines) {
      const opening = line.slice(0, LEAST_LINE_CHARACTERS);
      const lengths = this.lengthsByOpening.get(opening) ?? new Set();
      this.lengthsByOpening.set(opening, lengths.add(line.length));
      this.all.add(line);
    }
  }

  /** Those that an original brought, or that a method's own message quotes. */
  shownBy(message: Shown): readonly string[] {
    return message.isOriginal
      ? (this.ofOriginal.get(message) ?? [])
      : this.quotedIn(message.text);
  }

  private quotedIn(text: string): string[] {
    const quoted = new Set<string>();
    for (let at = 0; at + LEAST_LINE_CHARACTERS <= text.length; at++) {
      const opening = text.slice(at, at + LEAST_LINE_CHARACTERS);
      for (const length of this.lengthsByOpening.get(opening) ?? []) {
        if (at + length > text.length) continue;
        const stretch = text.slice(at, at + length);
        if (this.all.has(stretch)) quoted.add(stretch);
      }
    }
    return [...quoted];
  }
}
