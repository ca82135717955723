import { Injectable } from "@nestjs/common";
import { Bus } from "@longthread/bus";
import type { OutputOf, Owner } from "@longthread/events";
import { LRUCache } from "lru-cache";
import type { ErasedAmong } from "../edits/edit-cache";
import { ArchiveClient } from "../resilience/archive-client";

export type Steering = OutputOf<"steering.find">;

const NO_STEERING: Steering = { pins: [], policy: {} };

/** A notice can be lost, so an entry this old is checked again, off the request's path. */
const FRESH_MS = 30_000;
const MOST_CHARACTERS = 16 * 1024 * 1024;
const CHARACTERS_PER_ENTRY = 200;

interface Entry {
  readonly steering: Steering;
  askedAtMs: number;
  /** A notice has said that it changed. */
  isOutdated: boolean;
}

/** What is attached to each live conversation. While the archive is unreachable, the last answer stands. */
@Injectable()
export class SteeringCache {
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ steering }) =>
      CHARACTERS_PER_ENTRY + JSON.stringify(steering).length,
  });
  private notices = 0;

  constructor(
    private readonly archive: ArchiveClient,
    bus: Bus,
  ) {
    bus.onNotice((notice) => {
      if (notice.type !== "ConversationSteered") return;
      this.notices++;
      const known = this.entries.peek(notice.conversationId);
      if (known) known.isOutdated = true;
    });
  }

  async get(owner: Owner, conversationId: string): Promise<Steering> {
    const known = this.entries.get(conversationId);
    if (!known || known.isOutdated) {
      const fresh = await this.refresh(owner, conversationId);
      return fresh ?? known?.steering ?? NO_STEERING;
    }
    if (Date.now() - known.askedAtMs > FRESH_MS) {
      known.askedAtMs = Date.now();
      void this.refresh(owner, conversationId);
    }
    return known.steering;
  }

  /** For a conversation that begins here, whose briefing the archive has yet to hear of. */
  begin(conversationId: string, briefing?: string): void {
    this.store(conversationId, { ...NO_STEERING, briefing }, false);
  }

  async forget(erasedAmong: ErasedAmong): Promise<void> {
    for (const id of await erasedAmong([...this.entries.keys()]))
      this.entries.delete(id);
  }

  private async refresh(owner: Owner, conversationId: string) {
    const { notices } = this;
    const input = { owner, conversationId };
    const found = await this.archive.tryAsk("steering.find", input);
    if (!found) return undefined;
    const briefing =
      found.briefing ?? this.entries.peek(conversationId)?.steering.briefing;
    const steering = { ...found, briefing };
    // A change made while the answer was on its way may be missing from it.
    this.store(conversationId, steering, notices !== this.notices);
    return steering;
  }

  private store(id: string, steering: Steering, isOutdated: boolean): void {
    this.entries.set(id, { steering, askedAtMs: Date.now(), isOutdated });
  }
}
