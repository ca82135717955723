import { type Dialect, type DialectName, DIALECTS } from "@longthread/dialects";
import {
  entryAt,
  type History,
  type Item,
  type Part,
  type Revision,
} from "@longthread/engine";
import { historyKey, readItems } from "../input";
import { uncountedHistory } from "../uncounted-history";

export interface Format {
  readonly dialect: DialectName;
  /** Tells whether signed thinking survives a rewrite. Without it, such thinking is removed. */
  readonly model?: string;
}

const REMOVED = "[Result removed to save space]";

/** An array of messages in one dialect, with the means to rewrite it validly. Positions count instructions too. */
export class Transcript<Message extends object> {
  readonly history: History;
  private readonly codec: Dialect["codec"];

  constructor(
    readonly messages: readonly Message[],
    private readonly format: Format,
  ) {
    this.codec = DIALECTS[format.dialect].codec;
    this.history = uncountedHistory(
      messages.map((message) => this.read(message)),
    );
  }

  itemAt(position: number): Item {
    return entryAt(this.history, position).item;
  }

  message(role: "user" | "assistant", text: string): Message {
    return JSON.parse(this.codec.message(role, text)) as Message;
  }

  /** All tool results but the last `count`. */
  resultsBeforeLast(count: number): Set<Part> {
    const results = this.history.flatMap(({ item }) =>
      item.parts.filter(({ kind }) => kind === "result"),
    );
    return new Set(results.slice(0, Math.max(results.length - count, 0)));
  }

  /** The messages, with a short marker in place of each of `results`. */
  clearing(results: ReadonlySet<Part>): Message[] {
    return this.messages.map((message, position) => {
      const replace = new Map(
        this.itemAt(position).parts.flatMap((part, index) =>
          results.has(part) &&
          part.kind === "result" &&
          part.text.length > REMOVED.length
            ? [[index, REMOVED] as const]
            : [],
        ),
      );
      return replace.size > 0 ? this.revise(message, { replace }) : message;
    });
  }

  /** `rewritten`, less any thinking after the first change that the model would now refuse. */
  valid(rewritten: readonly Message[]): Message[] {
    const changed = rewritten.findIndex(
      (message, index) => message !== this.messages[index],
    );
    if (changed < 0 || !this.bindsReasoning()) return [...rewritten];
    return rewritten.map((message, index) =>
      index >= changed && hasBoundReasoning(this.read(message))
        ? this.revise(message, { dropBoundReasoning: true })
        : message,
    );
  }

  private bindsReasoning(): boolean {
    if (!this.history.some(({ item }) => hasBoundReasoning(item))) return false;
    const request = requestOf(this.messages, this.format);
    return readItems(request, this.format).some(hasBoundReasoning);
  }

  private read(message: Message): Item {
    return this.codec.read(JSON.stringify(message));
  }

  private revise(message: Message, revision: Revision): Message {
    return JSON.parse(
      this.codec.revise(JSON.stringify(message), revision),
    ) as Message;
  }
}

export function requestOf(
  messages: readonly object[],
  { dialect, model }: Format,
): object {
  return { model, [historyKey(dialect)]: messages };
}

function hasBoundReasoning({ parts }: Item): boolean {
  return parts.some((part) => part.kind === "reasoning" && part.boundToPrefix);
}
