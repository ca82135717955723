import type { Transaction } from "@longthread/database";
import { DIALECTS } from "@longthread/dialects";
import {
  digestLedger,
  type Item,
  type LedgerDigest,
  ledgerMarkdown,
  type Policy,
} from "@longthread/engine";
import type { ConversationSummary, OutputOf } from "@longthread/events";
import { uncountedHistory } from "@longthread/sdk";
import { contentGone, readBlobs } from "../content/blobs";
import { readDetail } from "../content/details";
import { readMessage } from "../content/message-text";
import { lineage } from "../lookups/lineage";
import { readPins } from "./read-steering";

/** The checkpoint of the latest compaction. */
export async function readDigest(
  tx: Transaction,
  { conversationId, dialect }: ConversationSummary,
): Promise<OutputOf<"conversations.digest">> {
  const [latest] = await tx.$queryRaw<{ eventId: string }[]>`
    SELECT event_id AS "eventId" FROM state.edits e
    WHERE conversation_id = ${conversationId}::uuid AND kind = 'compaction'
      AND NOT EXISTS (SELECT FROM state.superseded s WHERE s.id = e.id)
    ORDER BY created_at DESC LIMIT 1`;
  if (!latest) return { conversationId, receiptId: null, checkpoint: null };
  const detail = await readDetail<"EditMade">(tx, latest.eventId);
  if (!detail) throw contentGone();
  const checkpoint = detail.edit.splices
    .flatMap(({ kind, wires }) => (kind === "compaction" ? wires : []))
    .map((wire) => readMessage(dialect, Buffer.from(wire)))
    .flatMap(({ role, text }) => (role === "user" ? text : []))
    .join("\n\n");
  return { conversationId, receiptId: detail.edit.receiptId, checkpoint };
}

/** Worked out from the history that was sent last, by the rules that the gateway uses. */
export async function readLedger(
  tx: Transaction,
  { conversationId, dialect }: ConversationSummary,
  policy: Policy,
): Promise<LedgerDigest> {
  const tip = await tx.message.findFirst({
    where: { conversationId },
    orderBy: [{ createdAt: "desc" }, { position: "desc" }],
  });
  if (!tip) throw contentGone();
  const whole = { from: 0, to: Infinity };
  const messages = await lineage(tx, conversationId, tip.link, whole);
  const refs = messages.map(({ ref }) => ref);

  const itemByRef = new Map<string, Item>();
  for await (const [ref, bytes] of readBlobs(tx, conversationId, refs))
    itemByRef.set(ref, DIALECTS[dialect].codec.read(bytes.toString()));
  const items = refs.flatMap((ref) => itemByRef.get(ref) ?? []);
  if (items.length < refs.length) throw contentGone();

  const pins = await readPins(tx, conversationId);
  return digestLedger(
    uncountedHistory(items),
    policy,
    pins.map(({ text }) => text),
  );
}

export function handoffOf(
  conversationId: string,
  ledger: LedgerDigest,
): OutputOf<"conversations.handoff"> {
  const { errors, ...lasting } = ledger;
  return {
    conversationId,
    handoff: { ...lasting, lastError: errors.at(-1) ?? null },
    markdown: `# Hand-off from conversation ${conversationId}\n\n${ledgerMarkdown(ledger)}`,
  };
}
