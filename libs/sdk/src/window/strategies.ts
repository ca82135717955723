import { chooseCut, protectedHeadEnd, safeCuts } from "@longthread/engine";
import { checked, Refusal } from "@longthread/events";
import { z } from "zod";
import { keep, type Keeping } from "../keeping";
import type { Options } from "../options";
import { Session } from "../session";
import { type Format, requestOf, Transcript } from "./transcript";

/** What a `ContextWindow` gives its strategy. */
export interface Scene<Message> extends Format {
  /** The messages as they stand. */
  readonly messages: readonly Message[];
  /** Every message ever added, as it was added. */
  readonly originals: readonly Message[];
  /** What the result may take. */
  readonly maxTokens: number;
}

/** Returns the messages that take the place of `scene.messages`. */
export type Strategy<Message> = (
  scene: Scene<Message>,
) => Message[] | Promise<Message[]>;

export interface CheckpointOptions
  extends Omit<Options, "dialect" | "window" | "reserve">, Keeping {}

const count = z.int().nonnegative();

/** Some templates refuse two user messages in a row, or one straight after a tool result. */
const BRIDGE = "(Continued below.)";

/** Longthread's own: a checkpoint, then the newest rounds. It works from the originals, so losses do not pile up. */
export function checkpointStrategy<Message extends object>({
  store,
  sink,
  onCompaction,
  ...options
}: CheckpointOptions = {}): Strategy<Message> {
  let current: { session: Session; key: string } | undefined;
  return async (scene) => {
    const { dialect, maxTokens: window } = scene;
    const key = `${dialect} ${window}`;
    if (current?.key !== key) {
      const edits = current?.session.edits;
      const session = new Session({
        ...options,
        dialect,
        window,
        reserve: 0,
        edits,
      });
      current = { session, key };
    }
    const compaction = current.session.prepare(
      requestOf(scene.originals, scene),
      { force: true },
    );
    await keep(compaction, { store, sink, onCompaction }).catch(
      (error: unknown) => {
        // The next attempt must report these messages as evicted again.
        current = undefined;
        throw error;
      },
    );
    return compaction.messages as Message[];
  };
}

/** Removes tool calls with their results, bar the last `keepLast` results. What the user said, and the answers, stay. */
export function dropToolInternalsStrategy<Message extends object>({
  keepLast = 1,
} = {}): Strategy<Message> {
  checked(count, keepLast);
  return (scene) => {
    const transcript = new Transcript(scene.messages, scene);
    const old = transcript.resultsBeforeLast(keepLast);
    const messages = transcript.clearing(old);
    // The newest round is never dropped, and one in which the user speaks only has its results cleared.
    const cuts = [...safeCuts(transcript.history, 0)];
    for (const [index, to] of cuts.entries()) {
      const from = cuts[index + 1] ?? to;
      const round = transcript.history.slice(from, to).map(({ item }) => item);
      const answers = round.filter(({ role }) => role !== "assistant");
      const isInternal =
        answers.length > 0 &&
        answers.every(
          ({ role, parts }) =>
            role === "tool" &&
            parts.every((part) => old.has(part) || part.kind === "attachment"),
        );
      if (isInternal) messages.splice(from, to - from);
    }
    return transcript.valid(messages);
  };
}

export interface SummaryOptions<Message> {
  readonly summarize: (middle: Message[]) => string | Promise<string>;
  /** How many messages to keep after the instructions, and at the end. Each is extended to a whole round. */
  readonly head?: number;
  readonly tail?: number;
}

/** Keeps the head and the tail, and puts your function's summary in place of what lies between. */
export function summaryStrategy<Message extends object>({
  summarize,
  head = 1,
  tail = 4,
}: SummaryOptions<Message>): Strategy<Message> {
  checked(z.object({ head: count, tail: count }), { head, tail });
  return async (scene) => {
    const { messages } = scene;
    const transcript = new Transcript(messages, scene);
    const { history } = transcript;
    const floor = Math.max(
      history.findIndex(({ item }) => item.role !== "instruction"),
      0,
    );
    const from = head > 0 ? protectedHeadEnd(history, floor + head) : floor;
    const to = chooseCut(history, from + 1, history.length - tail, () => false);
    if (to === undefined) return [...messages];

    const summary = await summarize(messages.slice(from, to));
    if (!summary.trim())
      throw new Refusal(
        "invalid",
        "The summary is empty, so nothing was replaced.",
      );
    return transcript.valid([
      ...messages.slice(0, from),
      ...(head > 0 ? [transcript.message("assistant", BRIDGE)] : []),
      transcript.message(
        "user",
        `A summary of earlier messages, for reference only:\n${summary}`,
      ),
      ...messages.slice(to),
    ]);
  };
}
