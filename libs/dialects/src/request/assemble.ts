import { memoize, type Prompt, type Wire } from "@longthread/engine";
import type { Assembly, Piece } from "../dialect";
import { arrayOf, asObject } from "../json/values";
import { readTool } from "./members";
import { encode, type Outgoing, stretchesOf } from "./outgoing";
import { placeMarkers } from "./place-markers";
import type { RequestReading } from "./read-request";
import {
  pieceOf,
  type Replacement,
  setMember,
  spliceBody,
} from "./splice-body";

export function assemble(reading: RequestReading, prompt: Prompt): Assembly {
  const stretches = stretchesOf(reading, prompt);
  const isEdited = prompt.segments.some(({ wires }) => wires);
  const planned = ([] as Outgoing[]).concat(
    ...(isEdited ? placeMarkers(reading, stretches) : stretches).map(
      ({ messages }) => messages,
    ),
  );
  const repair = isEdited
    ? reading.format.repair?.(planned, reading.settings)
    : undefined;

  return spliceBody(reading, [
    ...replaceMessages(reading, repair?.messages ?? planned, isEdited),
    ...addTools(reading, prompt),
    ...Object.entries(repair?.members ?? {}).map(([key, json]) =>
      setMember(reading, key, json),
    ),
  ]);
}

function replaceMessages(
  reading: RequestReading,
  messages: readonly Outgoing[],
  isEdited: boolean,
): Replacement[] {
  const { spans, document } = reading;
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return [];
  const pieces =
    isEdited && !document.elements
      ? stringAsArray(reading, messages)
      : messages.map((message, order) => toPiece(reading, message, order));
  return [{ start: first.start, end: last.end, pieces }];
}

function toPiece(
  reading: RequestReading,
  { bytes, index }: Outgoing,
  order: number,
): Piece {
  if (index === undefined) return { glue: order === 0 ? "" : ",", bytes };
  const glue = order === 0 ? "" : glueBefore(reading, index);
  const { from, to } = reading.extent;
  return from <= index && index < to
    ? { glue, bytes, position: index - from }
    : { glue, bytes };
}

function glueBefore(reading: RequestReading, index: number): string {
  const { start } = reading.spanAt(index);
  const gapStart = reading.spans[index - 1]?.end ?? start;
  return start - gapStart > 1
    ? reading.body.toString("latin1", gapStart, start)
    : ",";
}

function stringAsArray(
  { format }: RequestReading,
  messages: readonly Outgoing[],
): Piece[] {
  const wires = messages.map(({ bytes }) =>
    encode(format, bytes.toString()).bytes.toString(),
  );
  return [pieceOf(arrayOf(wires))];
}

/** A request without tools gets none: its model may not support them, and its client expects no call. */
export function addedTools(
  reading: RequestReading,
  { addedTools: wires }: Prompt,
): Map<string, Wire> {
  const added = new Map<string, Wire>();
  if (wires.length === 0 || !reading.format.isRelayable(reading.settings))
    return added;
  const listed = reading.document.members.get("tools")?.value.tools ?? [];
  const taken = new Set(listed.map(({ name }) => name));
  for (const { declares } of reading.messages)
    if (declares) for (const { name } of declares) taken.add(name);
  if (taken.size === 0) return added;

  for (const [name, wire] of byName(wires))
    if (!taken.has(name)) added.set(name, wire);
  return added;
}

const byName = memoize((wires: readonly Wire[]) =>
  wires.map(
    (wire) => [readTool(asObject(JSON.parse(wire))).name, wire] as const,
  ),
);

function addTools(reading: RequestReading, prompt: Prompt): Replacement[] {
  const wires = [...addedTools(reading, prompt).values()];
  if (wires.length === 0) return [];
  const member = reading.document.members.get("tools");
  if (!member?.value.tools.length)
    return [setMember(reading, "tools", arrayOf(wires))];
  const bracket = member.end - 1;
  const pieces = wires.map((wire) => pieceOf(wire, ","));
  return [{ start: bracket, end: bracket, pieces }];
}
