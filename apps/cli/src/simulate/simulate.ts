import {
  opensRound,
  type Policy,
  Room,
  tokensBetween,
} from "@longthread/engine";
import { type Conversation, turnOf } from "@longthread/sdk";
import { masking, truncation, unlimited } from "./baselines";
import { longthread } from "./longthread-method";
import { type Score, Scorecard } from "./scorecard";
import { Shown } from "./shown";
import { UserLines } from "./user-lines";

/** The baselines start to cut where Longthread does, and leave this share filled. */
const BASELINE_TARGET = 0.5;

export const METHODS = [
  "unlimited",
  "truncation",
  "masking",
  "longthread",
] as const;
export type Scores = Record<(typeof METHODS)[number], Score>;

export interface Simulation {
  readonly requests: number;
  /** Those whose history no longer fits. Only they count for what is kept. */
  readonly overlong: number;
  readonly scores: Scores;
}

export interface Conditions {
  readonly policy: Policy;
  readonly windowTokens: number;
  readonly reserve?: number;
}

/** The names that have come up, as the history grows. */
class PastNames {
  private readonly names = new Set<string>();

  constructor(private readonly floor: readonly Shown[]) {}

  add(message: Shown): void {
    for (const name of message.names) this.names.add(name);
  }

  takenBy(round: readonly Shown[]): string[] {
    const used = round
      .filter(({ item }) => item.role === "assistant")
      .flatMap(({ names }) => [...names]);
    return [...new Set(used)].filter(
      (name) =>
        this.names.has(name) &&
        !this.floor.some(({ names }) => names.has(name)),
    );
  }
}

/** Replays every request of a conversation under each method. `onRequest` hears how far it is, from 0 to 1. */
export function simulate(
  conversation: Conversation,
  conditions: Conditions,
  onRequest?: (done: number) => void,
): Simulation {
  const { policy } = conditions;
  const whole = turnOf(conversation, conditions, conditions.windowTokens);
  const { history, floor } = whole;
  const room = new Room(whole, policy);
  const originals = history.map(({ item }) => new Shown(item, true));
  const roundStarts = [...history.keys()].filter((position) =>
    opensRound(history, position),
  );
  const bounds = {
    floorTokens: room.floorTokens,
    roundStarts,
    trigger: room.share(policy.trigger),
    target: room.share(BASELINE_TARGET),
  };
  const methods = {
    unlimited: unlimited(originals, bounds),
    truncation: truncation(originals, bounds),
    masking: masking(originals, bounds),
    longthread: longthread(originals, whole, policy),
  };
  const userLines = new UserLines(policy);
  const cards = METHODS.map((name) => ({
    name,
    card: new Scorecard(room.tokens, userLines),
  }));

  const lengths = [...roundStarts, history.length].filter(
    (length) => length > 0 && history[length - 1]?.item.role !== "assistant",
  );
  const names = new PastNames(
    floor.instructions.map((item) => new Shown(item, true)),
  );
  let overlong = 0;
  for (const [index, length] of lengths.entries()) {
    for (const message of originals.slice(lengths[index - 1] ?? 0, length)) {
      names.add(message);
      userLines.add(message);
    }
    const fits = tokensBetween(history, 0, length) <= room.space.tokens;
    const needed = fits
      ? undefined
      : names.takenBy(originals.slice(length, lengths[index + 1]));
    overlong += Number(!fits);
    for (const { name, card } of cards) card.add(methods[name](length), needed);
    onRequest?.((index + 1) / lengths.length);
  }
  const scores = Object.fromEntries(
    cards.map(({ name, card }) => [name, card.score]),
  ) as Scores;
  return { requests: lengths.length, overlong, scores };
}
