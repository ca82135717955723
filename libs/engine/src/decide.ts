import { compactionCause } from "./compaction/cause";
import { dropReasoning } from "./compaction/drop-reasoning";
import { shrink } from "./compaction/shrink";
import { summaryWanted } from "./compaction/summary-wanted";
import { Draft } from "./edits/draft";
import type { State } from "./edits/state";
import { evaluateHealth } from "./health/evaluate-health";
import { tokensBetween } from "./history/history";
import { withSteadyFolds } from "./history/incremental";
import { lastAnswerEnd } from "./history/rounds";
import { addNote } from "./notes/add-note";
import type { Policy } from "./policy";
import { countAddedTools, recallToolWires } from "./recall/tool-specs";
import { writeReceipt } from "./receipt/write-receipt";
import { Room } from "./room";
import { atOnce, type Steps } from "./steps";
import type { Decision, Turn } from "./turn";

/** From this share of the space on, a conversation is near its first compaction. */
const CAPTURE_LOAD = 0.5;

/** The edits that one request needs. Given the same ids, the same inputs always give the same decision. */
export function decide(state: State, turn: Turn, policy: Policy): Decision {
  return atOnce(decideInSteps(state, turn, policy));
}

export function decideInSteps(
  state: State,
  turn: Turn,
  policy: Policy,
): Steps<Decision> {
  const work = () => decision(state, turn, policy);
  return turn.history.length > 0 ? withSteadyFolds(turn.history, work) : work();
}

function* decision(state: State, turn: Turn, policy: Policy): Steps<Decision> {
  const { floor, history, pins } = turn;
  const health = evaluateHealth({ floor, history, pins, policy });
  const before = new Draft(turn, state);
  const roomWith = (tools: readonly string[]) =>
    new Room(turn, policy, countAddedTools(floor, tools));

  let draft = before;
  let receipt;
  const cause =
    history.length > 0
      ? compactionCause(before, policy, roomWith(state.tools), health)
      : undefined;
  const roomOnceCompacted = cause && roomWith(recallToolWires(before, policy));
  if (cause && roomOnceCompacted?.leavesSpace) {
    const id = turn.newId();
    const shrunk = yield* shrink(
      before.underReceipt(id),
      policy,
      roomOnceCompacted,
      cause,
    );
    const load = ({ size }: Draft) => roomOnceCompacted.load(size);
    if (load(shrunk.draft) < load(before)) {
      draft = shrunk.draft;
      receipt = { id, cause, shrunk };
    }
  }

  const room = roomWith(draft.state.tools);
  if (turn.dropReasoning) draft = dropReasoning(draft);
  if (!turn.unshared) draft = addNote(draft, policy, room, health);
  if (policy.capture === "all" || room.load(draft.size) >= CAPTURE_LOAD)
    draft = started(draft);

  const counted = room.floorTokens + draft.size.tokens;
  const tokens = {
    room: room.calibrated(room.tokens),
    floor: room.calibrated(room.floorTokens),
    history: room.calibrated(
      roomWith([]).floorTokens + tokensBetween(history, 0, history.length),
    ),
    prompt: room.calibrated(counted),
    counted,
  };
  const misfit = misfitOf(draft, policy, room);
  return {
    edits: draft.edits,
    state: draft.state,
    receipt:
      receipt &&
      (yield* writeReceipt({
        ...receipt,
        before,
        after: draft,
        policy,
        room,
        tokens,
        misfit,
      })),
    misfit,
    health,
    tokens,
    summaryWanted: summaryWanted(draft, policy, room),
  };
}

/** The anchor runs through the last answer, so that two chats that merely open alike stay apart. */
function started(draft: Draft): Draft {
  const anchorLength = lastAnswerEnd(draft.turn.history);
  if (draft.state.head || anchorLength === 0) return draft;
  return draft.add({ kind: "start", anchorLength, splices: [] });
}

function misfitOf(
  { size }: Draft,
  policy: Policy,
  room: Room,
): Decision["misfit"] {
  if (room.load(size) <= 1) return undefined;
  const prompt = room.calibrated(room.floorTokens + size.tokens);
  const warning = (room.leavesSpace ? undefined : room.floorWarning()) ?? {
    code: "over_budget" as const,
    message: `The prompt takes ${prompt} tokens of a room of ${room.calibrated(room.tokens)}, and the rest of it is protected. Lower LONGTHREAD_PROTECT_FIRST and LONGTHREAD_PROTECT_LAST, send a shorter message, or set LONGTHREAD_BUDGET_MODE=hard_cascade.`,
  };
  return { ...warning, refuse: policy.budgetMode === "fail_closed" };
}
