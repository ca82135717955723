import { entryAt, type History } from "../history/history";
import { nameOfBlock, userWordsReader } from "../history/user-words";
import type { Policy } from "../policy";
import type { Room } from "../room";
import { CHEAP, type Steps } from "../steps";
import type { Allocation, Receipt, Warning } from "./receipt";

const MOST_NAMED = 10;

interface Subject {
  readonly history: History;
  readonly span: Receipt["span"];
  readonly plan: readonly Allocation[];
  readonly policy: Policy;
  readonly room: Room;
  readonly brokeProtection: boolean;
  readonly misfit?: Warning;
}

export function* warningsAbout(subject: Subject): Steps<Warning[]> {
  const { room, misfit } = subject;
  const warnings = [
    room.floorWarning(),
    misfit && { code: misfit.code, message: misfit.message },
    protection(subject),
    yield* injected(subject),
    yield* flaws(subject),
  ];
  return warnings.filter((warning) => warning !== undefined);
}

function protection({ brokeProtection }: Subject): Warning | undefined {
  if (!brokeProtection) return undefined;
  return {
    code: "protection_broken",
    message:
      "The prompt fitted only after cutting into protected messages or the user's newest words.",
  };
}

function* injected({
  history,
  span,
  policy,
}: Subject): Steps<Warning | undefined> {
  const wordsOf = userWordsReader(policy.injectedPatterns);
  const blocks: string[] = [];
  for (let position = span.from; position < span.to; position++) {
    for (const block of wordsOf(entryAt(history, position).item).injected)
      blocks.push(`#${position} ${nameOfBlock(block)}`);
    if (position % CHEAP === 0) yield;
  }
  if (blocks.length === 0) return undefined;
  return {
    code: "injected_context",
    message: `Context from the harness was not taken for the user's words: ${listed(blocks)}.`,
  };
}

function* flaws({ history, span }: Subject): Steps<Warning | undefined> {
  const open = new Set<string>();
  const found: string[] = [];
  for (let position = span.from; position < history.length; position++) {
    for (const part of entryAt(history, position).item.parts) {
      if (part.kind === "call" && open.has(part.callId))
        found.push(`#${position} repeats a call id`);
      if (part.kind === "call") open.add(part.callId);
      // A span that starts among a round's results leaves their calls out of sight.
      if (
        part.kind === "result" &&
        !open.delete(part.callId) &&
        history[span.from]?.item.role !== "tool"
      ) {
        found.push(`#${position} answers no call`);
      }
    }
    if (position % CHEAP === 0) yield;
  }
  return found.length > 0
    ? {
        code: "history_flawed",
        message: `The history has flaws of its own: ${listed(found)}.`,
      }
    : undefined;
}

function listed(names: readonly string[]): string {
  const more =
    names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}
