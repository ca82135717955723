import { hash } from "node:crypto";
import type { Shrunk } from "../compaction/shrink";
import type { Draft } from "../edits/draft";
import { render } from "../edits/render";
import { entryAt } from "../history/history";
import type { Policy } from "../policy";
import type { Room } from "../room";
import type { Steps } from "../steps";
import { COUNTER_NAME } from "../tokens/count-text";
import type { Decision } from "../turn";
import { allocationPlan } from "./allocation-plan";
import type { Allocation, Loss, Receipt, Warning } from "./receipt";
import { warningsAbout } from "./warnings";

const MOST_LOSSES_LISTED = 100;

interface Outcome {
  readonly id: string;
  readonly cause: Receipt["cause"];
  readonly shrunk: Shrunk;
  readonly before: Draft;
  readonly after: Draft;
  readonly policy: Policy;
  readonly room: Room;
  readonly tokens: Decision["tokens"];
  readonly misfit?: Warning;
}

export function* writeReceipt({
  id,
  cause,
  shrunk,
  before,
  after,
  policy,
  room,
  tokens,
  misfit,
}: Outcome): Steps<Receipt> {
  const { history, limits } = after.turn;
  const { eviction } = shrunk;
  const { head } = after.state;
  if (!head) throw new Error("A receipt needs an edit");

  const plan = yield* allocationPlan({
    previous: before.state,
    draft: shrunk.draft,
    eviction,
    policy,
  });
  const span = spanOf(plan);
  const losses = [
    ...(eviction?.checkpoint.losses ?? []),
    ...plan.flatMap(lossOf),
  ];
  const summary = eviction?.summary;
  yield;
  return {
    id,
    parentId: before.state.head?.receiptId ?? null,
    conversationId: head.conversationId,
    method: methodOf(eviction),
    cause,
    tokens: {
      window: limits.windowTokens,
      room: tokens.room,
      floor: tokens.floor,
      history: tokens.history,
      before: room.calibrated(room.floorTokens + before.size.tokens),
      after: tokens.prompt,
    },
    counter: {
      name: COUNTER_NAME,
      exact: limits.exact ?? false,
      factor: limits.factor ?? 1,
    },
    policy,
    hashes: {
      history: entryAt(history, history.length - 1).link.hash,
      prompt: promptHash(after),
    },
    span,
    plan,
    losses: losses.slice(0, MOST_LOSSES_LISTED),
    lossCount: losses.length,
    warnings: yield* warningsAbout({
      history,
      span,
      plan,
      policy,
      room,
      brokeProtection: shrunk.brokeProtection,
      misfit,
    }),
    summary: summary
      ? {
          id: summary.id,
          model: summary.model,
          to: summary.anchor.length,
          inputTokens: summary.inputTokens,
          outputTokens: summary.outputTokens,
        }
      : null,
  };
}

function methodOf(eviction: Shrunk["eviction"]): Receipt["method"] {
  if (!eviction?.summary) return eviction ? "deterministic" : "reduction";
  return eviction.summary.native ? "native" : "summary";
}

/** From the first to the last message that this decision took from the prompt, in whole or in part. */
function spanOf(plan: readonly Allocation[]): Receipt["span"] {
  const changed = plan.filter(
    (entry) => entry.class !== "earlier" && entry.fate !== "kept",
  );
  const earlier = plan.find((entry) => entry.class === "earlier");
  // A checkpoint that was only rewritten smaller still stands for what was evicted before.
  const [first, last] =
    changed.length > 0 ? [changed[0], changed.at(-1)] : [earlier, earlier];
  return {
    from: first?.position ?? 0,
    to: last ? last.position + last.count : 0,
  };
}

function lossOf({
  position,
  class: kind,
  fate,
  tokensBefore,
  tokensAfter,
}: Allocation): Loss[] {
  if (fate === "reduced")
    return [
      {
        kind: "content",
        position,
        description: `Shortened from ${tokensBefore} to ${tokensAfter} tokens`,
      },
    ];
  if (kind === "instruction" && fate === "evicted")
    return [
      { kind, position, description: "An older or repeated instruction" },
    ];
  return [];
}

function promptHash({ state, turn: { history } }: Draft): string {
  const messages = render(state, history).segments.flatMap(
    ({ from, to, wires }) =>
      wires ?? history.slice(from, to).map(({ item }) => item.hash),
  );
  return hash("sha256", messages.join("\n"), "base64url");
}
