import { type Method, Shown, tokensIn } from "./shown";

export interface Bounds {
  readonly floorTokens: number;
  /** Where each round begins. */
  readonly roundStarts: readonly number[];
  /** In tokens of history: a prompt above `trigger` is brought down to `target`. */
  readonly trigger: number;
  readonly target: number;
}

function masked(message: Shown): Shown {
  const { item } = message;
  if (item.role !== "tool") return message;
  const parts = item.parts
    .filter(({ kind }) => kind !== "attachment")
    .map((part) =>
      part.kind === "result" ? { ...part, text: "[output omitted]" } : part,
    );
  return new Shown({ ...item, parts }, false);
}

/** Keeps what precedes the first answer, and the newest round. Between them it masks if it may, and then drops, oldest first. */
function baseline(
  originals: readonly Shown[],
  { floorTokens, roundStarts, trigger, target }: Bounds,
  masks: boolean,
): Method {
  const messages = [...originals];
  const openingEnd = roundStarts[0] ?? originals.length;
  let [firstKept, firstUnmasked, newest] = [0, 0, 0];
  let [heard, sent, tokens] = [0, 0, 0];
  const roundAt = (round: number) =>
    messages.slice(roundStarts[round], roundStarts[round + 1]);

  function mask(round: number): void {
    const start = roundStarts[round] ?? 0;
    for (const [offset, message] of roundAt(round).entries()) {
      const replacement = masked(message);
      messages[start + offset] = replacement;
      tokens += replacement.tokens - message.tokens;
    }
  }

  function cut(length: number): Shown[] {
    while ((roundStarts[newest + 1] ?? length) < length) newest++;
    while (masks && tokens > target && firstUnmasked < newest)
      mask(firstUnmasked++);
    while (tokens > target && firstKept < newest)
      tokens -= tokensIn(roundAt(firstKept++));
    return [
      ...messages.slice(0, Math.min(openingEnd, length)),
      ...messages.slice(roundStarts[firstKept] ?? length, length),
    ];
  }

  return (length) => {
    const added = messages.slice(heard, length);
    tokens += tokensIn(added);
    const [repeated, rest] =
      tokens > trigger ? [0, cut(length)] : [sent, added];
    [heard, sent] = [length, repeated + rest.length];
    return { floorTokens, repeated, rest };
  };
}

export const truncation = (originals: readonly Shown[], bounds: Bounds) =>
  baseline(originals, bounds, false);
export const masking = (originals: readonly Shown[], bounds: Bounds) =>
  baseline(originals, bounds, true);

/** What a model without a window would be sent. */
export const unlimited = (originals: readonly Shown[], bounds: Bounds) =>
  truncation(originals, { ...bounds, trigger: Infinity });
