import { Injectable, type OnApplicationBootstrap } from "@nestjs/common";
import { Bus } from "@longthread/bus";
import { ANCHOR_PREFIX_CHARACTERS } from "@longthread/events";
import { Settings } from "@longthread/platform";
import type { EditLine } from "./edit-cache";

/** With more edits than this, start-up would be slow and the filter would let most histories through. */
const MOST_EDITS = 200_000;

/**
 * Tells a lone gateway which histories can have no edit in the archive. So a new conversation does not wait for the
 * embedded database, which may be busy storing another.
 */
@Injectable()
export class AnchorFilter implements OnApplicationBootstrap {
  private prefixes?: Set<string>;
  private isComplete = false;

  constructor(
    private readonly bus: Bus,
    { cluster }: Settings,
  ) {
    if (!cluster) this.prefixes = new Set();
  }

  onApplicationBootstrap(): void {
    if (this.prefixes) this.load().catch(() => this.giveUp());
  }

  add(line: EditLine): void {
    for (const { anchor } of line) this.prefixes?.add(prefixOf(anchor.hash));
    if ((this.prefixes?.size ?? 0) > MOST_EDITS) this.giveUp();
  }

  /** From now on it rules nothing out. For when edits may enter the archive by another way than this gateway's. */
  giveUp(): void {
    this.prefixes = undefined;
  }

  rulesOut(links: readonly string[]): boolean {
    const { prefixes, isComplete } = this;
    if (!prefixes || !isComplete) return false;
    return !links.some((link) => prefixes.has(prefixOf(link)));
  }

  private async load(): Promise<void> {
    const most = MOST_EDITS;
    const { prefixes } = await this.bus.ask("edits.anchors", { most });
    if (prefixes.length === most) this.giveUp();
    for (const prefix of prefixes) this.prefixes?.add(prefix);
    this.isComplete = true;
  }
}

function prefixOf(hash: string): string {
  return hash.slice(0, ANCHOR_PREFIX_CHARACTERS);
}
