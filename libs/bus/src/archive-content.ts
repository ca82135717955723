import {
  type Announcement,
  type EventOf,
  type EventType,
  type InputOf,
  type Manifest,
  type Owner,
  Refusal,
} from "@longthread/events";
import type { Bus } from "./bus";

const BLOBS_PER_REQUEST = 200;

/** How a worker reads the text of the conversation that an event belongs to. */
export class ArchiveContent {
  readonly conversation: { owner: Owner; conversationId: string };

  constructor(
    private readonly bus: Bus,
    {
      tenant,
      principal,
      conversationId,
    }: Pick<Announcement, "tenant" | "principal" | "conversationId">,
  ) {
    this.conversation = {
      owner: { tenant, principal },
      conversationId: conversationId ?? "",
    };
  }

  /** The caller knows its type from an announcement. */
  async event<Type extends EventType>(id: string): Promise<EventOf<Type>> {
    const [event] = await this.events<Type>([id]);
    if (event) return event;
    throw new Refusal("not_found", "That event's text is not in the archive.");
  }

  /** Those that are not erased, in any order. */
  async events<Type extends EventType>(ids: string[]) {
    const { owner } = this.conversation;
    const { events } = await this.bus.ask("events.read", { owner, ids });
    return events as EventOf<Type>[];
  }

  /** Oldest first, fetched a page at a time as they are consumed. */
  async *messages(
    stretch: Pick<InputOf<"history.read">, "link" | "from" | "to">,
  ) {
    let from: number | null = stretch.from;
    while (from !== null && from < stretch.to) {
      const input: InputOf<"history.read"> = {
        ...this.conversation,
        ...stretch,
        from,
      };
      const { dialect, messages, next } = await this.bus.ask(
        "history.read",
        input,
      );
      for (const { position, link, base64 } of messages)
        yield {
          dialect,
          position,
          link,
          wire: Buffer.from(base64, "base64").toString(),
        };
      from = next;
    }
  }

  /** Those that are stored, by ref. */
  async blobs(refs: readonly string[]): Promise<Map<string, Buffer>> {
    const wanted = [...new Set(refs)];
    const found = new Map<string, Buffer>();
    while (wanted.length > 0) {
      const { blobs } = await this.bus.ask("blobs.read", {
        ...this.conversation,
        refs: wanted.splice(0, BLOBS_PER_REQUEST),
      });
      for (const { ref, base64 } of blobs)
        found.set(ref, Buffer.from(base64, "base64"));
    }
    return found;
  }
}

/** The body that a manifest without a base describes. Undefined if a piece is missing. */
export function bodyOf(
  { pieces }: Manifest,
  blobs: ReadonlyMap<string, Buffer>,
): Buffer | undefined {
  const parts = pieces.flatMap(([glue, ref]) => [
    Buffer.from(glue),
    blobs.get(ref),
  ]);
  return parts.every((part) => part !== undefined)
    ? Buffer.concat(parts)
    : undefined;
}

/** Undefined when the work needed content that has been erased, which leaves nothing to do. */
export async function unlessErased<Result>(
  work: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Refusal && error.code === "not_found")
      return undefined;
    throw error;
  }
}
