import type { Steps } from "@longthread/engine";
import {
  endsValue,
  MAX_CHILDREN,
  OPEN_ARRAY,
  OPEN_OBJECT,
  parseSpan,
  readKey,
  skipSpace,
  skipValue,
  type Span,
  Walk,
} from "./scan";

const LARGE_ELEMENT_BYTES = 256 * 1024;

export interface Spanned<Value> extends Span {
  readonly value: Value;
}

/** A JSON object, one of whose members is a long array that grows from one document to the next. */
export interface Document<Member, Element> {
  readonly bytes: Buffer;
  /** All but the long array. Of two with the same key the last counts, as in `JSON.parse`. */
  readonly members: ReadonlyMap<string, Spanned<Member>>;
  /** Undefined when that member is absent or not an array. */
  readonly elements?: readonly Spanned<Element>[];
  /** The offset of the closing brace. */
  readonly close: number;
}

export interface DocumentReader<Member, Element> {
  readonly arrayKey: string;
  member(key: string, value: unknown): Member;
  element(value: unknown, bytes: Buffer): Element;
}

/**
 * Reads only the members and elements whose bytes differ from those in `previous`.
 * Throws `SyntaxError` where `JSON.parse` would or the value is not an object, and `NestingError`.
 */
export function* readDocument<Member, Element>(
  bytes: Buffer,
  reader: DocumentReader<Member, Element>,
  previous?: Document<Member, Element>,
): Steps<Document<Member, Element>> {
  const open = skipSpace(bytes, 0);
  if (bytes[open] !== OPEN_OBJECT) throw new SyntaxError("Not a JSON object");

  const members = new Map<string, Spanned<Member>>();
  let elements: Spanned<Element>[] | undefined;
  const walk = new Walk(bytes, open);
  for (let count = 1; !walk.isOver; count++) {
    checkCount(count);
    const { key, start } = readKey(bytes, walk.at);
    if (key === reader.arrayKey) {
      members.delete(key);
      elements = bytes[start] === OPEN_ARRAY ? [] : undefined;
      if (elements) {
        walk.pass(
          yield* readElements(bytes, start, elements, reader, previous),
        );
        continue;
      }
    }
    const known = previous?.members.get(key);
    if (previous && known && repeats(bytes, start, previous.bytes, known)) {
      const member = moved(known, start - known.start);
      members.set(key, member);
      walk.pass(member.end);
      continue;
    }
    const end = skipValue(bytes, start, 1);
    const value = reader.member(key, parseSpan(bytes, start, end));
    members.set(key, { start, end, value });
    walk.pass(end);
    yield;
  }

  if (skipSpace(bytes, walk.at) < bytes.length)
    throw new SyntaxError("Text follows the JSON object");
  return { bytes, members, elements, close: walk.at - 1 };
}

function* readElements<Member, Element>(
  bytes: Buffer,
  arrayStart: number,
  elements: Spanned<Element>[],
  reader: DocumentReader<Member, Element>,
  previous?: Document<Member, Element>,
): Steps<number> {
  const walk = new Walk(bytes, arrayStart);
  while (!walk.isOver) {
    const start = walk.at;
    const run = previous
      ? repeatedRun(bytes, start, previous, elements.length)
      : [];
    checkCount(elements.length + Math.max(run.length, 1));
    const shift = start - (run[0]?.start ?? 0);
    for (const known of run) elements.push(moved(known, shift));
    const last = run.at(-1);
    if (last) {
      walk.pass(last.end + shift);
      continue;
    }

    const end = skipValue(bytes, start, 2);
    const own = bytes.subarray(start, end);
    const parsed = parseSpan(bytes, start, end);
    if (own.length > LARGE_ELEMENT_BYTES) yield;
    const value = reader.element(parsed, own);
    elements.push({ start, end, value });
    walk.pass(end);
    yield;
  }
  return walk.at;
}

/** The elements of `previous`, from index `first` on, that `bytes` repeats at `start`. */
function repeatedRun<Element>(
  bytes: Buffer,
  start: number,
  previous: Document<unknown, Element>,
  first: number,
): readonly Spanned<Element>[] {
  const known = previous.elements ?? [];
  const origin = known[first]?.start;
  if (origin === undefined) return [];

  // Steps double until one fails and then halve, so that a short run costs little and a long one few calls.
  let next = first;
  let verified = origin;
  for (let step = 1, growth = 2; step >= 1; step *= growth) {
    const end = known[next + step - 1]?.end;
    const at = start + verified - origin;
    if (
      end !== undefined &&
      repeats(bytes, at, previous.bytes, { start: verified, end })
    ) {
      next += step;
      verified = end;
    } else growth = 0.5;
  }
  return known.slice(first, next);
}

function repeats(bytes: Buffer, at: number, old: Buffer, span: Span): boolean {
  const end = at + span.end - span.start;
  return (
    end < bytes.length &&
    endsValue(bytes[end]) &&
    bytes.compare(old, span.start, span.end, at, end) === 0
  );
}

function moved<Value>(known: Spanned<Value>, shift: number): Spanned<Value> {
  if (shift === 0) return known;
  const { start, end, value } = known;
  return { start: start + shift, end: end + shift, value };
}

function checkCount(children: number): void {
  if (children > MAX_CHILDREN)
    throw new SyntaxError(`More than ${MAX_CHILDREN} members or elements`);
}
