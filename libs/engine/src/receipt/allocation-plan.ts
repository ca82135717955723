import type { Eviction } from "../compaction/evict";
import type { Draft } from "../edits/draft";
import type { State } from "../edits/state";
import { entryAt, tokensBetween } from "../history/history";
import type { Item } from "../history/item";
import { userWordsReader } from "../history/user-words";
import type { Policy } from "../policy";
import { CHEAP, type Steps } from "../steps";
import type { Allocation } from "./receipt";

interface Change {
  readonly previous: State;
  readonly draft: Draft;
  readonly eviction?: Eviction;
  readonly policy: Policy;
}

type Verdict = Pick<Allocation, "fate" | "reason" | "tokensAfter">;

/** Accounts for every message of the history. Those that earlier compactions evicted share one entry. */
export function* allocationPlan(change: Change): Steps<Allocation[]> {
  const { previous, draft, policy } = change;
  const { history } = draft.turn;
  const earlierFrom =
    previous.splices.find(({ kind }) => kind === "compaction")?.from ?? 0;
  const plan: Allocation[] = [];

  for (let position = 0; position < history.length; position++) {
    if (position === earlierFrom && previous.cut > position) {
      const tokensBefore = tokensBetween(history, position, previous.cut);
      const count = previous.cut - position;
      plan.push({
        position,
        count,
        class: "earlier",
        fate: "evicted",
        reason: "Evicted by an earlier compaction",
        tokensBefore,
        tokensAfter: 0,
      });
      position = previous.cut - 1;
      continue;
    }
    const { item, tokens } = entryAt(history, position);
    const kind = classOf(item, policy);
    plan.push({
      position,
      count: 1,
      class: kind,
      ...verdictOn(position, kind, change),
      tokensBefore: tokens,
    });
    if (plan.length % CHEAP === 0) yield;
  }
  return plan;
}

function classOf(item: Item, policy: Policy): Allocation["class"] {
  switch (item.role) {
    case "instruction":
      return "instruction";
    case "tool":
      return "tool_result";
    case "assistant":
      return item.parts.some(({ kind }) => kind === "call")
        ? "tool_call"
        : "assistant";
    case "user": {
      const { words, injected } = userWordsReader(policy.injectedPatterns)(
        item,
      );
      return words === "" && injected.length > 0 ? "injected" : "user";
    }
  }
}

function verdictOn(
  position: number,
  kind: Allocation["class"],
  { draft, eviction, policy }: Change,
): Verdict {
  const { history } = draft.turn;
  const { tokens } = entryAt(history, position);
  const kept = (reason: string, tokensAfter = tokens): Verdict => ({
    fate: "kept",
    reason,
    tokensAfter,
  });
  const gone = (fate: Verdict["fate"], reason: string): Verdict => ({
    fate,
    reason,
    tokensAfter: 0,
  });
  const splice = draft.spliceAt(position);

  if (splice?.kind === "reduction")
    return {
      fate: "reduced",
      reason: "Too large for the room",
      tokensAfter: splice.size.tokens,
    };
  if (splice?.kind === "thinking")
    return kept(
      "Among the newest rounds; its signed reasoning was removed",
      splice.size.tokens,
    );
  if (splice?.kind !== "compaction") {
    const isProtected =
      position < policy.protectFirst ||
      position >= history.length - policy.protectLast;
    if (isProtected) return kept("Protected by the policy");
    return kept(eviction ? "Among the newest rounds" : "It fits");
  }

  if (eviction?.instructions.includes(position))
    return kept("An instruction keeps its role");
  if (eviction?.checkpoint.quoted.has(position))
    return gone(
      "quoted",
      kind === "user" ? "The user's own words" : "In the working set",
    );
  if (eviction?.checkpoint.listed.has(position))
    return gone("listed", "Its step has a line in the checkpoint");
  return gone(
    "evicted",
    kind === "injected"
      ? "Injected by the harness"
      : "Older than what the checkpoint has space for",
  );
}
