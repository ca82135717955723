import type { Outlook } from "../../memory/outlook";
import type { Usage } from "../../memory/working-set";
import type { Loss } from "../../receipt/receipt";
import { CHEAP, mapInSteps, type Steps } from "../../steps";
import { countText } from "../../tokens/count-text";
import { NAMES } from "../headings";
import { pointer } from "../markup";
import type { Page } from "../page";

const NAMES_PER_LINE = 20;
/** For the heading, and for each line's pointer. */
const FRAME_TOKENS = 30;
const POINTER_TOKENS = 7;

/** Lists the names that are likeliest to be needed and that nothing else shows, in the order in which they came up. */
export function* addNameIndex(
  page: Page,
  candidates: readonly Usage[],
  outlook: Outlook,
  maxTokens: number,
): Steps {
  const unshown = candidates.filter(({ text }) => !page.showsName(text));
  const weigh = (usage: Usage) => ({ usage, worth: outlook.ofName(usage) });
  const ranked = yield* mapInSteps(unshown, weigh, CHEAP);
  ranked.sort((a, b) => b.worth - a.worth);
  yield;

  const chosen: Usage[] = [];
  let left =
    Math.min(maxTokens, page.tokensLeft) - FRAME_TOKENS - POINTER_TOKENS;
  for (const { usage } of ranked) {
    if (page.showsName(usage.text)) continue;
    left -= countText(` ${usage.text}`) + POINTER_TOKENS / NAMES_PER_LINE;
    if (left < 0) break;
    chosen.push(usage);
    page.markName(usage.text);
  }

  chosen.sort((a, b) => a.quote.order - b.quote.order);
  for (let start = 0; start < chosen.length; start += NAMES_PER_LINE) {
    const line = chosen.slice(start, start + NAMES_PER_LINE);
    const positions = line.map(({ quote }) => quote.source.position);
    const names = line.map(({ text }) => text).join(" ");
    page.add(
      NAMES,
      start,
      `${pointer(Math.min(...positions), Math.max(...positions) + 1)} ${names}`,
    );
  }
}

/** Names that the model came back to, and so may well come back to again, and that the page lacks. */
export function missingNames(page: Page, candidates: readonly Usage[]): Loss[] {
  return candidates
    .filter(
      ({ text, used, seen }) => used > 0 && seen > 2 && !page.showsName(text),
    )
    .map(({ text, quote }) => ({
      kind: "name",
      position: quote.source.position,
      description: text,
    }));
}
