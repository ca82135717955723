import type { History, Item } from "@longthread/engine";

const UNCOUNTED = { tokens: 0, bytes: 0, attachments: 0 };

/** For the ledger and for finding rounds, which read no size or hash. Counting takes longer than they do. */
export function uncountedHistory(items: readonly Item[]): History {
  return items.map((item) => ({
    item,
    link: { hash: "" },
    tokens: 0,
    through: UNCOUNTED,
  }));
}
