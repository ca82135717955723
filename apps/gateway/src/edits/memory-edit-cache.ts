import type { Edit } from "@longthread/engine";
import { LRUCache } from "lru-cache";
import {
  type CachedEdits,
  EditCache,
  type EditLine,
  type ErasedAmong,
  listingsOf,
} from "./edit-cache";

const MAX_CHARACTERS = 32 * 1024 * 1024;
const OVERHEAD_CHARACTERS = 512;

/** The edits that this process made or found in its outbox. In embedded mode nobody else makes any. */
export class MemoryEditCache extends EditCache {
  private readonly byAnchor = new LRUCache<string, readonly Edit[]>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (edits) =>
      edits
        .flatMap(({ splices }) => splices.flatMap(({ wires }) => wires))
        .reduce(
          (sum, wire) => sum + wire.length,
          edits.length * OVERHEAD_CHARACTERS,
        ),
  });

  find(links: readonly string[]): Promise<CachedEdits> {
    const edits = links.flatMap((link) => this.byAnchor.get(link) ?? []);
    return Promise.resolve({ edits: edits.map(copyOf), epoch: "memory" });
  }

  async claim(line: EditLine, settled: Edit["anchor"]): Promise<string> {
    const [{ id, anchor, parentId }] = line;
    const holder = this.byAnchor
      .get(anchor.hash)
      ?.find(
        (edit) =>
          edit.parentId === parentId && edit.anchor.hash === anchor.hash,
      );
    if (!holder) await this.add(line, settled);
    return holder?.id ?? id;
  }

  add(line: EditLine, settled?: Edit["anchor"]): Promise<void> {
    for (const { link, edit } of listingsOf(line, settled)) {
      const others = this.byAnchor.get(link) ?? [];
      if (others.some(({ id }) => id === edit.id)) continue;
      this.byAnchor.set(link, [...others, copyOf(edit)]);
    }
    return Promise.resolve();
  }

  async forget(erasedAmong: ErasedAmong): Promise<void> {
    const held = [...this.byAnchor.values()].flat();
    const ids = new Set(held.map(({ conversationId }) => conversationId));
    const erased = new Set(await erasedAmong([...ids]));
    for (const [link, edits] of [...this.byAnchor.entries()]) {
      const kept = edits.filter((edit) => !erased.has(edit.conversationId));
      if (kept.length === 0) this.byAnchor.delete(link);
      else if (kept.length < edits.length) this.byAnchor.set(link, kept);
    }
  }
}

/** What is worked out from a splice lives as long as that object, and is several times its size. Its text is shared. */
function copyOf(edit: Edit): Edit {
  const splices = edit.splices.map((splice) => ({
    ...splice,
    wires: [...splice.wires],
  }));
  return { ...edit, splices };
}
