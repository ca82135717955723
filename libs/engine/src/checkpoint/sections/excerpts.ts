import type { Ledger } from "../../memory/ledger";
import type { Outlook } from "../../memory/outlook";
import type { Quote, Source, WorkingSet } from "../../memory/working-set";
import { CHEAP, mapInSteps, type Steps } from "../../steps";
import { EXCERPTS } from "../headings";
import { oneLine, pointer } from "../markup";
import type { Page } from "../page";

/** A passage that does not fit may be followed by a smaller one that does, but not for long. */
const MOST_MISSES = 10;
const TITLE_CHARACTERS = 80;
const TITLE_TOKENS = 30;

const VERBS: Record<Source["kind"], string> = {
  written: "written to",
  file: "read from",
  command: "sent to",
  output: "output of",
  answer: "the assistant said",
  user: "text in a user message",
};

/** Quotes passages under a title for each source. */
export class Excerpts {
  constructor(
    private readonly page: Page,
    private readonly set: WorkingSet,
    private readonly ledger: Ledger,
  ) {}

  /** The candidates that are likeliest to be needed, down to `leastWorth`: space left empty costs the user nothing. */
  *addLikeliest(
    candidates: Iterable<Quote>,
    outlook: Outlook,
    leastWorth: number,
    limit: number,
  ): Steps {
    const isShown = (line: string) => this.page.showsLine(line);
    const weigh = (quote: Quote) => ({
      quote,
      worth: outlook.ofQuote(quote, isShown),
    });
    const ranked = (yield* mapInSteps(candidates, weigh, CHEAP))
      .filter(({ worth }) => worth >= leastWorth)
      .sort((a, b) => b.worth - a.worth);
    let misses = 0;
    for (const { quote } of ranked) {
      if (!this.add(quote, limit) && ++misses > MOST_MISSES) return;
      yield;
    }
  }

  add(quote: Quote, limit: number): boolean {
    const { page } = this;
    const { source, file, order, passage } = quote;
    const first = source.quotes.find((each) => each.file === file) ?? quote;
    const titleOrder = first.order - 0.5;
    const needsTitle = !page.holds(EXCERPTS, titleOrder);
    const isOutdated = (line: string) =>
      this.set.lines.get(line.trim())?.removed === true ||
      this.ledger.isStale(line, source.position);
    const lines = passage.lines.map((line) => (isOutdated(line) ? "…" : line));
    const text = lines
      .filter((line, index) => line !== "…" || lines[index - 1] !== "…")
      .join("\n");
    if (!/[^…\s]/.test(text) || page.holds(EXCERPTS, order)) return false;
    if (
      !page.add(
        EXCERPTS,
        order,
        text,
        needsTitle ? Math.min(limit, page.maxTokens - TITLE_TOKENS) : limit,
      )
    )
      return false;

    if (needsTitle) {
      const subject =
        source.kind === "output"
          ? source.call?.name
          : (file?.key ?? source.call?.name);
      const title = oneLine(
        `${VERBS[source.kind]} ${subject ?? ""}`,
        TITLE_CHARACTERS,
      );
      page.add(
        EXCERPTS,
        titleOrder,
        `--- ${pointer(source.position)} ${title}`,
      );
    }
    page.quoted.add(source.position);
    return true;
  }
}
