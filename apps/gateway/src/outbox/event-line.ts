import type { Steps } from "@longthread/engine";
import type { DomainEvent } from "@longthread/events";

const NEWLINE = Buffer.from("\n");
const ELEMENTS_PER_STEP = 1000;

/** A line of JSON for each event, in pieces. The type comes first, so that a reader can pass over a line without parsing it. */
export function* toLines(events: readonly DomainEvent[]): Steps<Buffer[]> {
  const pieces: Buffer[] = [];
  for (const { type, ...rest } of events) {
    for (const json of jsonPieces({ type, ...rest })) {
      pieces.push(Buffer.from(json));
      yield;
    }
    pieces.push(NEWLINE);
  }
  return pieces;
}

/** Joined, they are what `JSON.stringify` gives. A receipt lists every message of a history, which can take megabytes. */
function* jsonPieces(value: unknown): Generator<string> {
  if (!isLong(value)) yield JSON.stringify(value);
  else if (Array.isArray(value)) {
    for (let from = 0; from < value.length; from += ELEMENTS_PER_STEP) {
      const some = JSON.stringify(value.slice(from, from + ELEMENTS_PER_STEP));
      yield `${from === 0 ? "[" : ","}${some.slice(1, -1)}`;
    }
    yield "]";
  } else {
    const members = Object.entries(value).filter(([, it]) => it !== undefined);
    for (const [index, [key, member]] of members.entries()) {
      yield `${index === 0 ? "{" : ","}${JSON.stringify(key)}:`;
      yield* jsonPieces(member);
    }
    yield "}";
  }
}

function isLong(value: unknown): value is object {
  if (Array.isArray(value)) return value.length > ELEMENTS_PER_STEP;
  return (
    typeof value === "object" &&
    value !== null &&
    Object.values(value).some(isLong)
  );
}
