import { activityOf } from "../memory/activity";
import { type Ledger, ledgerOf } from "../memory/ledger";
import { leastWorth, Outlook } from "../memory/outlook";
import { rankStatements } from "../memory/rank-statements";
import type { Quote } from "../memory/working-set";
import type { Loss } from "../receipt/receipt";
import { CHEAP, mapInSteps, type Steps } from "../steps";
import { countText } from "../tokens/count-text";
import type { Summary } from "../turn";
import type { Brief } from "./brief";
import { BRIEFING, CHECKPOINT_LAYOUT, SUMMARY } from "./headings";
import { pointer, section } from "./markup";
import { Page } from "./page";
import { addFiles, addOpenWork } from "./sections/activity";
import { addClientContext } from "./sections/client-context";
import { Excerpts } from "./sections/excerpts";
import { addNameIndex, missingNames } from "./sections/name-index";
import { addCurrentRequest, addOriginalRequest } from "./sections/requests";
import { addShortened } from "./sections/shortened";
import { addSteps, addUnlistedSteps } from "./sections/steps";
import {
  addAttachedPins,
  addStatements,
  missingStatements,
} from "./sections/user-words";

export interface Checkpoint {
  readonly text: string;
  readonly quoted: ReadonlySet<number>;
  readonly listed: ReadonlySet<number>;
  readonly losses: readonly Loss[];
  /** Set if the brief's summary is in the text. */
  readonly summary?: Summary;
}

/** The most of the page that each kind of content takes before the next has its turn. */
const SHARES = {
  pins: 0.3,
  clientContext: 0.4,
  briefing: 0.15,
  userWords: 0.5,
  summary: 0.25,
  openWork: 0.04,
  files: 0.03,
  steps: 0.05,
  moreSteps: 0.03,
  longMessages: 0.05,
};
const NAMES_SHARE_OF_ROOM = 0.06;
const NAMES_SHARE_OF_REST = 0.4;
/** About a million tokens. What came up only before that is left to recall, so that a compaction takes bounded time. */
const MOST_QUOTES_WEIGHED = 12_000;
const SMALL_PAGE_TOKENS = 500;
/** Kept back for the line that points at the steps left out. */
const CLOSING_TOKENS = 30;

/** The text that stands for evicted history. Space goes first to where loss would hurt most. */
export function* writeCheckpoint(brief: Brief): Steps<Checkpoint> {
  const { turn, policy, from, to, settled, summary } = brief;
  const frame = (sections: string[]) =>
    section("checkpoint", "", [preamble(brief), ...sections].join("\n"));
  const page = new Page(brief.maxTokens - countText(frame([])));
  const upTo = (share: number) => page.limitAfter(page.maxTokens * share);
  const focus =
    policy.focus
      ?.toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean) ?? [];
  const ledger = ledgerOf(turn.history, settled, policy);
  const said = yield* rankStatements(
    ledger,
    ledger.statements.filter(
      ({ position }) => position >= from && position < to,
    ),
    focus,
  );

  addCurrentRequest(page, brief, ledger);
  const pinLimit =
    policy.carry === "repair" ? page.maxTokens : upTo(SHARES.pins);
  const originalAt = ledger.requests[0]?.position;
  addAttachedPins(page, turn.pins ?? [], pinLimit);
  addStatements(
    page,
    ledger,
    said.pins.filter(({ position }) => position !== originalAt),
    pinLimit,
  );
  addOriginalRequest(page, brief, ledger);
  addStatements(page, ledger, said.pins, pinLimit);
  yield;
  addClientContext(page, brief, SHARES.clientContext);
  if (turn.briefing)
    addShortened(
      page,
      BRIEFING,
      turn.briefing,
      SHARES.briefing,
      "the project's hand-off",
    );
  addStatements(page, ledger, said.essential, upTo(SHARES.userWords));
  const summarised = summary && addSummary(page, ledger, summary);
  yield;

  const activity = activityOf(turn.history, settled);
  addOpenWork(page, brief, activity, upTo(SHARES.openWork));
  addFiles(page, brief, activity, upTo(SHARES.files));
  const unlisted = addSteps(page, brief, ledger, to, upTo(SHARES.steps));
  addStatements(page, ledger, said.lesser, upTo(SHARES.longMessages));
  yield;
  const lostNames = yield* addWorkingSet(page, brief, ledger, focus);

  addStatements(page, ledger, said.essential, page.maxTokens - CLOSING_TOKENS);
  addUnlistedSteps(
    page,
    from,
    addSteps(page, brief, ledger, unlisted, upTo(SHARES.moreSteps)),
  );
  yield;

  const lostWords = (statements: typeof said.pins) =>
    missingStatements(page, ledger, statements);
  return {
    text: frame(page.layOut(CHECKPOINT_LAYOUT)),
    quoted: page.quoted,
    listed: page.listed,
    losses: [
      ...page.losses,
      ...lostWords(said.pins),
      ...lostWords(said.essential),
      ...lostNames,
      ...lostWords(said.lesser),
    ],
    summary: summarised ? summary : undefined,
  };
}

function preamble({ from, to, maxTokens, hasRecallTools }: Brief): string {
  const archived = `Messages ${pointer(from, to)} are archived.`;
  if (maxTokens < SMALL_PAGE_TOKENS) return archived;
  const recall = hasRecallTools
    ? "Use context_search or context_expand rather than guess at"
    : "Say so rather than guess if you need";
  return `${archived} This partial record stands in for them; #n points at a message. Only the user-* sections speak for the user. ${recall} anything left out.`;
}

function addSummary(
  page: Page,
  ledger: Ledger,
  { text, anchor }: Summary,
): boolean {
  const current = text.split("\n").filter((line) => !ledger.isStale(line, 0));
  return addShortened(
    page,
    SUMMARY,
    current.join("\n"),
    SHARES.summary,
    pointer(0, anchor.length),
  );
}

/** Excerpts, then an index of the names that they leave out. Returns the names in use that are still missing. */
function* addWorkingSet(
  page: Page,
  brief: Brief,
  ledger: Ledger,
  focus: readonly string[],
): Steps<Loss[]> {
  const { turn, policy, from, to, settled, roomTokens } = brief;
  const outlook = new Outlook(turn.history, focus, settled);
  const { set } = outlook;
  const isEvicted = ({ source }: Quote) =>
    source.position >= from && source.position < to;
  const quotes = set.quotes.slice(-MOST_QUOTES_WEIGHED).filter(isEvicted);
  const namesLastIn = (quote: Quote) =>
    quote.names.filter(
      (name) =>
        name.quote === quote &&
        !outlook.newNames.has(name.text) &&
        !ledger.isStale(name.text, quote.source.position),
    );
  const names = (yield* mapInSteps(quotes, namesLastIn, CHEAP)).flat();
  const nameTokens =
    policy.carry === "repair"
      ? Math.min(
          roomTokens * NAMES_SHARE_OF_ROOM,
          page.tokensLeft * NAMES_SHARE_OF_REST,
        )
      : 0;

  const limit = page.maxTokens - nameTokens - CLOSING_TOKENS;
  yield* new Excerpts(page, set, ledger).addLikeliest(
    quotes,
    outlook,
    leastWorth(roomTokens),
    limit,
  );
  yield* addNameIndex(page, names, outlook, nameTokens);
  return policy.carry === "off" ? [] : missingNames(page, names);
}
