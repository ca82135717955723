import { Injectable } from "@nestjs/common";
import { Bus } from "@longthread/bus";
import {
  decideInSteps,
  type Decision,
  newestRoundStart,
  type State,
  type Summary,
  type Turn,
} from "@longthread/engine";
import type { OutputOf } from "@longthread/events";
import { Settings } from "@longthread/platform";
import { LRUCache } from "lru-cache";
import type { ErasedAmong } from "../edits/edit-cache";
import type { ModelCall } from "../planning/model-call";
import { isShadow } from "../planning/plan";
import { ArchiveClient } from "../resilience/archive-client";
import { paced } from "../resilience/paced";
import { NativeReplay, takesNative } from "./native-replay";

export type Shelved = OutputOf<"summaries.find">;

const MOST_CHARACTERS = 16 * 2 ** 20;
const ENTRY_CHARACTERS = 500;
const SHELF_LIFE_MS = 3_600_000;

/** The summaries that are ready. Nothing here waits for one that is not. */
@Injectable()
export class SummaryShelf {
  private readonly byConversation = new LRUCache<string, Shelved>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (shelved) =>
      JSON.stringify(shelved).length + ENTRY_CHARACTERS,
    ttl: SHELF_LIFE_MS,
  });

  constructor(
    private readonly archive: ArchiveClient,
    private readonly native: NativeReplay,
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  isUsedFor(call: ModelCall): boolean {
    return (
      !isShadow(call) &&
      (this.settings.summaryModel !== undefined || takesNative(call))
    );
  }

  /** The engine's decision, with the best summary. A compaction looks once more, in case one has just been finished. */
  async decide(call: ModelCall, state: State, turn: Turn): Promise<Decision> {
    const conversationId = state.head?.conversationId;
    const decideWith = (summary?: Summary) =>
      paced(decideInSteps(state, { ...turn, summary }, call.policy));
    if (!conversationId || !this.isUsedFor(call)) return decideWith();
    const [known] = this.usable(call, conversationId);
    const decision = await decideWith(known);
    if (!decision.receipt) return decision;
    const found = await this.archive.tryAsk("summaries.find", {
      owner: call.owner,
      conversationId,
    });
    if (found) this.byConversation.set(conversationId, found);
    const [summary] = this.usable(call, conversationId);
    return summary?.id === known?.id ? decision : decideWith(summary);
  }

  /** Those that derive from this call's own history, and that it may be sent. The one that covers most is first. */
  usable(call: ModelCall, conversationId: string): Summary[] {
    const { history } = call;
    return (this.byConversation.get(conversationId)?.summaries ?? [])
      .filter(
        ({ anchor, native }) =>
          anchor.length <= newestRoundStart(history) &&
          history[anchor.length - 1]?.link.hash === anchor.hash &&
          (!native || takesNative(call)) &&
          this.native.allows(call, native),
      )
      .sort((a, b) => b.anchor.length - a.anchor.length);
  }

  async forget(erasedAmong: ErasedAmong): Promise<void> {
    this.byConversation.purgeStale();
    for (const id of await erasedAmong([...this.byConversation.keys()]))
      this.byConversation.delete(id);
  }

  /** For work that no request waits for. Undefined while the archive is unreachable. */
  async refresh(
    { owner }: ModelCall,
    conversationId: string,
  ): Promise<Shelved | undefined> {
    if (!this.archive.isUp) return undefined;
    const found = await this.bus.ask("summaries.find", {
      owner,
      conversationId,
    });
    this.byConversation.set(conversationId, found);
    return found;
  }
}
