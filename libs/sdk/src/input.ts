import { isUtf8 } from "node:buffer";
import {
  type Dialect,
  type DialectName,
  DIALECTS,
  NestingError,
  type Reading,
} from "@longthread/dialects";
import { buildHistory, type History, type Item } from "@longthread/engine";
import { Refusal } from "@longthread/events";
import { detectDialect } from "./detect-dialect";

/** A request body or a bare array of messages: as a value, as JSON text, or as its UTF-8 bytes. */
export type Input = object | string;

export interface ReadOptions {
  /** Detected from the input's shape unless given. */
  readonly dialect?: DialectName;
}

export interface Body {
  readonly dialect: Dialect;
  readonly bytes: Buffer;
}

export interface Conversation {
  readonly dialect: Dialect;
  readonly reading: Reading;
  readonly history: History;
}

const OPEN_OBJECT = "{".charCodeAt(0);

const WHY_UNREADABLE = {
  malformed:
    'Expected an array of message objects, or a request body with one under "messages" or "input".',
  server_held:
    "This request refers to history that the provider holds, so there is nothing here to read.",
};

export function historyKey(dialect: DialectName): "input" | "messages" {
  return dialect === "responses" ? "input" : "messages";
}

export function readConversation(
  input: Input,
  options: ReadOptions = {},
): Conversation {
  return readBody(bodyOf(input, options));
}

/** The messages after the floor, without counting them. */
export function readItems(input: Input, options: ReadOptions): readonly Item[] {
  return readingOf(bodyOf(input, options)).items;
}

/** Text is wrapped and never serialised again, so that its messages keep their bytes. */
export function bodyOf(input: Input, options: ReadOptions): Body {
  if (!input) throw new Refusal("invalid", WHY_UNREADABLE.malformed);
  if (options.dialect && isRequestBytes(input))
    return { dialect: DIALECTS[options.dialect], bytes: Buffer.from(input) };
  const json = jsonOf(input);
  const isText = typeof input === "string" || ArrayBuffer.isView(input);
  const name =
    options.dialect ?? detectDialect(isText ? parseJson(json) : input);
  const body = json.startsWith("[") ? `{"${historyKey(name)}":${json}}` : json;
  return { dialect: DIALECTS[name], bytes: Buffer.from(body) };
}

/** Works only on what `previous` lacks. */
export function readBody(body: Body, previous?: Conversation): Conversation {
  const { dialect } = body;
  const reading = readingOf(body, previous?.reading);
  const history = buildHistory(dialect.name, reading.items, previous?.history);
  return { dialect, reading, history };
}

function readingOf({ dialect, bytes }: Body, previous?: Reading): Reading {
  const reading = withinDepth(() => dialect.read(bytes, previous));
  if (reading.kind !== "history")
    throw new Refusal("invalid", WHY_UNREADABLE[reading.kind]);
  return reading;
}

export function withinDepth<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof NestingError)) throw error;
    throw new Refusal("invalid", error.message, { cause: error });
  }
}

/** These need no decoding. They are still copied, since a session keeps them. */
function isRequestBytes(input: Input): input is Uint8Array {
  return (
    input instanceof Uint8Array && input[0] === OPEN_OBJECT && isUtf8(input)
  );
}

function jsonOf(input: Input): string {
  if (typeof input === "string") return input.trimStart();
  if (ArrayBuffer.isView(input))
    return new TextDecoder().decode(input as Uint8Array).trimStart();
  return JSON.stringify(input);
}

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    const { message } = cause as SyntaxError;
    throw new Refusal("invalid", `The input is not JSON: ${message}`, {
      cause,
    });
  }
}
