import type { Transaction } from "@longthread/database";
import type { Edit } from "@longthread/engine";
import { ANCHOR_PREFIX_CHARACTERS } from "@longthread/events";
import { readDetails } from "../content/details";

const MOST_EDITS = 5000;

/**
 * The edits anchored at any of `links`, back to the two latest compactions among them.
 * Whatever descends from a compaction was made on a history at least as long as its anchor.
 */
export async function findEdits(
  tx: Transaction,
  links: string[],
): Promise<Edit[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH anchored AS (
      SELECT event_id, kind, anchor_length, made_at FROM state.edits e
      WHERE anchor_hash = ANY (${links}::text[]) AND NOT EXISTS (SELECT FROM state.superseded s WHERE s.id = e.id)
    ), latest AS (
      SELECT anchor_length FROM anchored WHERE kind = 'compaction' ORDER BY made_at DESC LIMIT 2
    )
    SELECT event_id AS id FROM anchored
    WHERE made_at >= (SELECT CASE count(*) WHEN 2 THEN min(anchor_length) ELSE 0 END FROM latest)
    ORDER BY made_at DESC LIMIT ${MOST_EDITS}`;
  if (rows.length === 0) return [];
  const details = await readDetails<"EditMade">(
    tx,
    rows.map(({ id }) => id),
  );
  return [...details.values()].map(({ edit }) => edit);
}

/** One row of text crosses from the database much faster than many. */
export async function anchorPrefixes(
  tx: Transaction,
  most: number,
): Promise<string[]> {
  const [row] = await tx.$queryRaw<{ joined: string | null }[]>`
    SELECT string_agg(left(anchor_hash, ${ANCHOR_PREFIX_CHARACTERS}), ' ') AS joined
    FROM (SELECT anchor_hash FROM state.edits WHERE anchor_hash IS NOT NULL LIMIT ${most}) some_edits`;
  return row?.joined?.split(" ") ?? [];
}
