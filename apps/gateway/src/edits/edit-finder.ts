import { Injectable } from "@nestjs/common";
import { type Edit, type History, newestRoundStart } from "@longthread/engine";
import type { Owner } from "@longthread/events";
import { Settings } from "@longthread/platform";
import { ArchiveClient } from "../resilience/archive-client";
import { AnchorFilter } from "./anchor-filter";
import { continues, followsDirectly } from "./continuity";
import { COMPACTIONS_KEPT } from "./edit-cache";
import { SHARED_EDIT_SECONDS } from "./redis-edit-cache";
import { SharedEdits } from "./shared-edits";

/** What a look-up learned about one history. It lets the next request ask only about what is new. */
export interface KnownEdits {
  readonly history: History;
  readonly edits: readonly Edit[];
  readonly atMs: number;
  /** The shared cache's epoch, if every source answered, so that no edit can be missing. */
  readonly completeIn?: string;
  /** New edits would not reach other gateways at once. */
  readonly unshared: boolean;
  /** Part of this history went by unseen, and what was made of it is out of reach. */
  readonly editLost: boolean;
}

/** Finds the edits that a history extends: in memory, then in Redis, then in the archive, under one deadline. */
@Injectable()
export class EditFinder {
  constructor(
    private readonly shared: SharedEdits,
    private readonly anchors: AnchorFilter,
    private readonly archive: ArchiveClient,
    private readonly settings: Settings,
  ) {}

  async find(
    owner: Owner,
    history: History,
    earlier?: KnownEdits,
  ): Promise<KnownEdits> {
    const atMs = Date.now();
    const before =
      earlier && continues(history, earlier.history) ? earlier : undefined;
    const missedNoRound = before && followsDirectly(history, before.history);
    // A lone gateway that sees several new rounds at once may be meeting a conversation from before its restart.
    const isWarm =
      before?.completeIn !== undefined &&
      (this.settings.cluster
        ? atMs - before.atMs < SHARED_EDIT_SECONDS * 1000
        : missedNoRound);

    const from = isWarm ? newestRoundStart(before.history) - 1 : 0;
    const cached = await this.shared.find(linksOf(history, from));
    const needsArchive = !isWarm || cached.epoch !== before.completeIn;
    const archived = needsArchive
      ? await this.findArchived(owner, linksOf(history, 0), atMs)
      : { edits: [] };

    const edits = recentEdits(history, [
      ...(archived?.edits ?? []),
      ...cached.edits,
      ...(earlier?.edits ?? []),
    ]);
    const unshared = cached.epoch === undefined;
    const isBlind = !archived && (unshared || cached.edits.length === 0);
    return {
      history,
      edits,
      atMs,
      completeIn: archived && cached.epoch,
      unshared,
      editLost: isBlind && !missedNoRound,
    };
  }

  private async findArchived(owner: Owner, links: string[], sinceMs: number) {
    if (this.anchors.rulesOut(links)) return { edits: [] };
    const leftMs = this.timeLeftMs(sinceMs);
    return this.archive.tryAsk("edits.find", { owner, links }, leftMs);
  }

  private timeLeftMs(startedAtMs: number): number {
    const { deadlineMs } = this.archive;
    return Math.max(deadlineMs - (Date.now() - startedAtMs), deadlineMs / 2);
  }
}

function linksOf(history: History, from: number): string[] {
  return history.slice(Math.max(from, 0)).map(({ link }) => link.hash);
}

/** Those that match the history, once each, back to the last compactions. */
function recentEdits(history: History, found: readonly Edit[]): Edit[] {
  const byId = new Map(found.map((edit) => [edit.id, edit]));
  const matching = [...byId.values()].filter(
    ({ anchor }) => history[anchor.length - 1]?.link.hash === anchor.hash,
  );
  const oldestKept = matching
    .filter(({ kind }) => kind === "compaction")
    .map(({ madeAt }) => madeAt)
    .sort((a, b) => b - a)[COMPACTIONS_KEPT - 1];
  return matching.filter(({ madeAt }) => madeAt >= (oldestKept ?? 0));
}
