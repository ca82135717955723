import type { Draft } from "../edits/draft";
import { newestRoundStart } from "../history/rounds";
import type { Policy } from "../policy";
import type { Receipt } from "../receipt/receipt";
import type { Room } from "../room";
import type { Steps } from "../steps";
import { type Aim, evict, type Eviction } from "./evict";
import { reduceMessages } from "./reduce-messages";

/** The upstream counted more than we did, by an unknown margin, and there is only one retry. */
const OVERFLOW_SHRINKAGE = 0.6;
/** A compaction on request shrinks the prompt in proportion to its size, but never to where the request is lost. */
const LEAST_REQUESTED_TOKENS = 2000;
/** A reduced result leaves this share of the space below the trigger, so that the next round does not compact again. */
const HEADROOM = 0.15;

export interface Shrunk {
  readonly draft: Draft;
  readonly eviction?: Eviction;
  readonly brokeProtection: boolean;
}

/** Tries ever harsher plans, as far as the budget mode allows, and returns the first that fits or else the last. */
export function* shrink(
  draft: Draft,
  policy: Policy,
  room: Room,
  cause: Receipt["cause"],
): Steps<Shrunk> {
  const load = room.load(draft.size);
  const scale =
    cause === "overflow" ? Math.min(load, 1) * OVERFLOW_SHRINKAGE : 1;
  const asked = Math.max(load, LEAST_REQUESTED_TOKENS / room.space.tokens);
  const target =
    policy.target * (cause === "requested" ? Math.min(asked, 1) : scale);
  const limit = cause === "overflow" ? scale : 1;
  const fits = (plan: Draft) => room.load(plan.size) <= limit;

  function* attempt(aim: Omit<Aim, "target">): Steps<Shrunk> {
    const eviction = yield* evict(draft, policy, room, { ...aim, target });
    let plan = eviction?.draft ?? draft;
    const { history } = draft.turn;
    const newest = Math.max(newestRoundStart(history), plan.state.cut);
    const from = aim.protect
      ? Math.max(newest, policy.protectFirst)
      : plan.state.cut;
    const to =
      history.length -
      (aim.protect ? Math.min(policy.protectLast, history.length) : 0);
    const goal =
      Math.max(policy.trigger - (aim.protect ? HEADROOM : 0), policy.target) *
      scale;
    if (!fits(plan))
      plan = reduceMessages(plan, room, {
        from,
        to,
        goal,
        includeUserText: !aim.protect,
      });
    return { draft: plan, eviction, brokeProtection: !aim.protect };
  }

  const gentle = yield* attempt({
    protect: true,
    evict:
      cause === "overflow" || cause === "requested"
        ? "always"
        : "if_worthwhile",
  });
  if (fits(gentle.draft)) return gentle;
  const firm = yield* attempt({ protect: true, evict: "always" });
  if (fits(firm.draft) || policy.budgetMode !== "hard_cascade") return firm;
  const harsh = yield* attempt({ protect: false, evict: "always" });
  return room.load(harsh.draft.size) <= 1
    ? harsh
    : yield* attempt({ protect: false, evict: "everything" });
}
