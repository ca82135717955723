import {
  type Checkpoint,
  writeCheckpoint,
} from "../checkpoint/write-checkpoint";
import type { Draft } from "../edits/draft";
import type { Splice } from "../edits/edit";
import { measure } from "../edits/render";
import { sizeBetween, tokensBetween } from "../history/history";
import { newestRoundStart } from "../history/rounds";
import { ledgerOf } from "../memory/ledger";
import type { Policy } from "../policy";
import { recallToolWires } from "../recall/tool-specs";
import type { Room } from "../room";
import type { Steps } from "../steps";
import { MESSAGE_OVERHEAD_TOKENS } from "../tokens/count-item";
import { plus } from "../tokens/size";
import type { Summary } from "../turn";
import { chooseCut, protectedHeadEnd } from "./choose-cut";
import { dropReasoning } from "./drop-reasoning";
import { keptInstructions } from "./kept-instructions";
import { summaryShare } from "./summary-share";

/** Shares of the space. A large newest round pushes the checkpoint down to the first, and to the second to fit whole. */
const SMALL_CHECKPOINT = 0.25;
const LEAST_CHECKPOINT = 0.1;
const OPENING_INSTRUCTIONS = 0.2;
const INSTRUCTIONS = 0.1;
/** A compaction that frees less than this is not worth the provider's cache. */
const LEAST_GAIN = 0.1;
const MOST_OF_TARGET_FOR_TAIL = 0.6;

/** Some templates refuse two user messages in a row, or one straight after a tool result. */
const BRIDGE = "(Continued below.)";

export interface Aim {
  /** The share of the space to compact down to. */
  readonly target: number;
  /** Whether `protectFirst` and `protectLast` hold. */
  readonly protect: boolean;
  /** `always` evicts even for a small gain; `everything` takes the newest round too. */
  readonly evict: "if_worthwhile" | "always" | "everything";
}

export interface Eviction {
  readonly draft: Draft;
  /** Messages before `start` stay, as the protected head or as earlier checkpoints of a chain. */
  readonly start: number;
  readonly checkpoint: Checkpoint;
  readonly instructions: readonly number[];
  /** The model's work that is in the prompt. */
  readonly summary?: Summary;
}

/** Replaces old rounds with a checkpoint. Undefined when there is nothing to gain. */
export function* evict(
  draft: Draft,
  policy: Policy,
  room: Room,
  aim: Aim,
): Steps<Eviction | undefined> {
  const { history, codec, wireAt } = draft.turn;
  const chain =
    aim.evict === "if_worthwhile" ? continuedChain(draft, policy) : [];
  const start =
    chain.at(-1)?.to ??
    (aim.protect ? protectedHeadEnd(history, policy.protectFirst) : 0);
  const cut =
    aim.evict === "everything"
      ? history.length
      : cutFor(draft, policy, room, aim, start);
  if (cut === undefined || cut <= start) return undefined;

  const settled = Math.max(newestRoundStart(history), cut);
  const recallRounds = draft.state.splices.filter(
    ({ kind, from }) => kind === "recall" && from >= settled,
  );
  const instructions = keptInstructions(history, start, cut, {
    opening: room.share(OPENING_INSTRUCTIONS),
    later: room.share(INSTRUCTIONS),
  });
  const kept = instructions
    .map((position) => sizeBetween(history, position, position + 1))
    .reduce(
      plus,
      plus(
        measure(chain, history, 0, start),
        measure(recallRounds, history, cut),
      ),
    );
  const maxTokens = Math.floor(
    checkpointTokens(room, aim, kept.tokens) /
      (policy.checkpointChain - chain.length),
  );

  const replaced = measure(draft.state.splices, history, start, cut);
  const gain = room.load(replaced) - maxTokens / room.space.tokens;
  if (aim.evict === "if_worthwhile" && gain < LEAST_GAIN) return undefined;

  const tools = recallToolWires(draft, policy);
  const share = summaryShare(draft.turn, { start, settled, maxTokens });
  const checkpoint = yield* writeCheckpoint({
    turn: draft.turn,
    policy,
    from: start,
    to: cut,
    settled,
    // A checkpoint is never larger than what it stands for.
    maxTokens:
      Math.min(
        maxTokens - share.nativeTokens,
        Math.max(
          tokensBetween(history, start, cut),
          room.share(LEAST_CHECKPOINT),
        ),
      ) - MESSAGE_OVERHEAD_TOKENS,
    roomTokens: room.tokens,
    hasRecallTools: tools.length > 0,
    summary: share.text,
  });
  yield;
  const native = share.native?.native;
  const bridge = start > 0 ? [codec.message("assistant", BRIDGE)] : [];
  const wires = [
    ...(native?.wires ?? []),
    ...bridge,
    codec.message("user", checkpoint.text),
    ...instructions.map(wireAt),
  ];
  const splice = {
    ...draft.splice("compaction", start, cut, wires),
    ...(native && {
      native: { count: native.wires.length, seal: native.seal },
    }),
  };
  const splices = [...chain, splice];
  const compacted = draft
    .add({ kind: "compaction", anchorLength: settled, splices, tools })
    .addSplices("recall", recallRounds);
  const summary = share.native ?? checkpoint.summary;
  return {
    draft: dropReasoning(compacted),
    start,
    checkpoint,
    instructions,
    summary,
  };
}

/** The checkpoints that the next one follows; none when it is time to roll up. */
function continuedChain({ state, turn }: Draft, policy: Policy): Splice[] {
  const chain = state.splices.filter(({ kind }) => kind === "compaction");
  if (chain.length === 0 || chain.length >= policy.checkpointChain) return [];
  const ledger = ledgerOf(turn.history, newestRoundStart(turn.history), policy);
  return ledger.values.lastChangeAt >= state.cut ? [] : chain;
}

function cutFor(
  { state, turn: { history } }: Draft,
  policy: Policy,
  room: Room,
  aim: Aim,
  start: number,
): number | undefined {
  const keepFrom = history.length - (aim.protect ? policy.protectLast : 0);
  const recent = Math.min(
    (policy.recent * room.tokens) / room.space.tokens,
    aim.target * MOST_OF_TARGET_FOR_TAIL,
  );
  const fits = (cut: number) =>
    room.load(sizeBetween(history, cut, history.length)) <= recent;
  return chooseCut(history, Math.max(start, state.cut), keepFrom, fits);
}

function checkpointTokens(room: Room, aim: Aim, keptTokens: number): number {
  const small = room.share(Math.min(SMALL_CHECKPOINT, aim.target / 2));
  const left = room.space.tokens - keptTokens;
  // With less than the least left, the newest round will be reduced anyway.
  if (left < room.share(LEAST_CHECKPOINT)) return small;
  return Math.min(left, Math.max(small, room.share(aim.target) - keptTokens));
}
