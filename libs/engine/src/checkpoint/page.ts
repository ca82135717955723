import { namesWithin, visitNames } from "../memory/names";
import type { Loss } from "../receipt/receipt";
import { countText } from "../tokens/count-text";
import { defused, section } from "./markup";

export interface Heading {
  readonly tag: string;
  readonly about: string;
  /** Put between entries whose orders are not consecutive. */
  readonly gap?: string;
}

/** Text under construction, within a budget. Sections claim space in order of importance, and are laid out afterwards. */
export class Page {
  readonly losses: Loss[] = [];
  /** Positions of messages with words on the page, and of those with only a step line. */
  readonly quoted = new Set<number>();
  readonly listed = new Set<number>();
  private readonly shownLines = new Set<string>();
  private readonly shownNames = new Set<string>();
  private readonly entries = new Map<Heading, Map<number, string[]>>();
  private spent = 0;

  constructor(
    readonly maxTokens: number,
    /** Lines that the prompt shows elsewhere. */
    private readonly isShownElsewhere: (line: string) => boolean = () => false,
  ) {}

  get tokensLeft(): number {
    return this.maxTokens - this.spent;
  }

  /** A limit for `add`: the page's total once `tokens` more are spent. */
  limitAfter(tokens: number): number {
    return Math.min(this.spent + tokens, this.maxTokens);
  }

  /** Adds an entry if the page stays within `limit`. Entries of a section are laid out by `order`. */
  add(
    heading: Heading,
    order: number,
    rawText: string,
    limit = this.maxTokens,
  ): boolean {
    if (this.spent >= limit) return false;
    const text = defused(rawText);
    const entries = this.entries.get(heading);
    const cost =
      countText(`${text}\n${heading.gap ?? ""}`) +
      (entries ? 0 : countText(section(heading.tag, heading.about, "")) + 1);
    if (this.spent + cost > limit) return false;

    this.spent += cost;
    const byOrder = entries ?? new Map<number, string[]>();
    const texts = byOrder.get(order);
    if (texts) texts.push(text);
    else byOrder.set(order, [text]);
    this.entries.set(heading, byOrder);
    for (const line of text.split("\n")) this.shownLines.add(line.trim());
    visitNames(text, (name) => this.markName(name));
    return true;
  }

  holds(heading: Heading, order: number): boolean {
    return this.entries.get(heading)?.has(order) ?? false;
  }

  markLine(line: string): void {
    this.shownLines.add(line);
  }

  markName(name: string): void {
    if (this.shownNames.has(name)) return;
    for (const within of namesWithin(name)) this.shownNames.add(within);
  }

  showsLine(line: string): boolean {
    return this.shownLines.has(line) || this.isShownElsewhere(line);
  }

  showsName(name: string): boolean {
    return this.shownNames.has(name);
  }

  layOut(headings: readonly Heading[]): string[] {
    return headings.flatMap((heading) => {
      const entries = [...(this.entries.get(heading) ?? [])]
        .sort(([a], [b]) => a - b)
        .flatMap(([order, texts]) => texts.map((text) => ({ order, text })));
      if (entries.length === 0) return [];
      const lines = entries.flatMap(({ order, text }, index) => {
        const follows = order - (entries[index - 1]?.order ?? order) <= 1;
        const marksGap =
          heading.gap === undefined ||
          text.startsWith(heading.gap) ||
          entries[index - 1]?.text.endsWith(heading.gap);
        return heading.gap && !follows && !marksGap
          ? [heading.gap, text]
          : [text];
      });
      return section(heading.tag, heading.about, lines.join("\n"));
    });
  }
}
