import { standingBans } from "./health/standing-bans";
import { type History, tokensBetween } from "./history/history";
import { lastAnswerEnd, newestRoundStart } from "./history/rounds";
import { userWordsReader } from "./history/user-words";
import { activityOf } from "./memory/activity";
import { ledgers } from "./memory/ledger";
import { workingSetOf } from "./memory/working-set";
import type { Policy } from "./policy";
import { indexAhead } from "./recall/search";
import { Room } from "./room";
import type { Steps } from "./steps";
import type { Turn } from "./turn";

/** Measured on the heap, with coding sessions and with chats of short statements. */
const BYTES_PER_TOKEN = 22;
const BYTES_PER_STATEMENT = 2_000;

/** From this share of the space on, a conversation's memory is worth keeping up to date ahead of need. */
const EARLY_SHARE = 0.7;

/**
 * Does in small steps what `decide` would otherwise do in one, and changes nothing that it decides.
 * Memory is built only for a history that is near a compaction or past one, since most are never compacted.
 * `now` does only what this request needs.
 */
export function* study(
  turn: Turn,
  policy: Policy,
  when: "now" | "early",
): Steps {
  const { history } = turn;
  const wordsOf = userWordsReader(policy.injectedPatterns);
  const settled = newestRoundStart(history);
  yield* standingBans(wordsOf).ahead(history, settled);
  const share = when === "now" ? policy.trigger : EARLY_SHARE;
  const memoryFromTokens = new Room(turn, policy).share(share);
  if (tokensBetween(history, 0, history.length) <= memoryFromTokens) return;

  yield* ledgers(wordsOf).ahead(history, settled);
  yield* activityOf.ahead(history, settled);
  const answered = lastAnswerEnd(history);
  const set = yield* workingSetOf.ahead(history, answered);
  const userAsks = history
    .slice(answered)
    .some(({ item }) => wordsOf(item).words !== "");
  if (userAsks || when === "early") yield* indexAhead(set);
}

/** An estimate of the memory that holds what has been learned of a history. It lives as long as the history does. */
export function studiedBytes(history: History, policy: Policy): number {
  const ledger = ledgers(userWordsReader(policy.injectedPatterns));
  const statements = ledger.soFar(history)?.statements.length ?? 0;
  const tokens = workingSetOf.soFar(history)
    ? tokensBetween(history, 0, history.length)
    : 0;
  return tokens * BYTES_PER_TOKEN + statements * BYTES_PER_STATEMENT;
}
