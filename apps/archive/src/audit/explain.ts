import type { Transaction } from "@longthread/database";
import { type DialectName, DIALECTS } from "@longthread/dialects";
import {
  DEFAULT_POLICY,
  type Item,
  ledgerOf,
  type Policy,
} from "@longthread/engine";
import { type InputOf, type OutputOf, Refusal } from "@longthread/events";
import { uncountedHistory } from "@longthread/sdk";
import { contentGone, withBlobs } from "../content/blobs";
import { readDetail } from "../content/details";
import { itemText } from "../content/message-text";
import { chosenConversation } from "../conversations/find-conversations";
import { stateAt } from "../lookups/edit-state";
import { findReceipt } from "../lookups/find-receipt";
import { lineage } from "../lookups/lineage";
import { replay } from "../lookups/replay";
import { Phrase, sightingsOf } from "./sightings";

type Explanation = OutputOf<"requests.explain">;

interface Request {
  readonly id: string;
  readonly sentAt: Date;
  readonly dialect: DialectName;
  /** Null if the request went as it came. */
  readonly editId: string | null;
}

const STRONGEST_FIRST = ["verbatim", "ledger", "recalled"] as const;
const MOST_LISTED = 50;

/** Whether a text was in the prompt of the last request sent by a given time, and if not, why not. */
export async function explain(
  tx: Transaction,
  question: InputOf<"requests.explain">,
): Promise<Explanation> {
  const { conversationId } = await chosenConversation(tx, question);
  const phrase = new Phrase(question.text);
  const request = await requestAt(tx, conversationId, question.at);
  const items = await historyOf(tx, conversationId, request);
  const { splices, head } = await stateAt(tx, request.editId);
  const receiptId = head?.receiptId ?? null;
  const receipt = receiptId
    ? await findReceipt(tx, "id", receiptId)
    : undefined;

  const found = new Map<number, string>();
  for (const [position, item] of items.entries()) {
    const text = itemText(item);
    if (phrase.isIn(text)) found.set(position, phrase.snippetIn(text));
  }
  const floor = await floorOf(tx, request);
  const sightings = sightingsOf(phrase, { ...request, floor, splices, found });
  const shown = STRONGEST_FIRST.find((way) =>
    sightings.some(({ where }) => where === way),
  );
  const policy = receipt?.receipt.policy ?? DEFAULT_POLICY;
  const retiredBy = retirementOf(phrase, items, policy);
  const positions = [...found.keys()];
  return {
    conversationId,
    requestId: request.id,
    sentAt: request.sentAt.toISOString(),
    verdict: shown ?? (retiredBy ? "retired" : "absent"),
    sightings: sightings.slice(-MOST_LISTED),
    positions: positions.slice(-MOST_LISTED),
    retiredBy,
    removedBy:
      shown === "verbatim"
        ? null
        : await removerOf(tx, receiptId, positions.at(-1) ?? null),
  };
}

async function requestAt(
  tx: Transaction,
  conversation: string,
  at: string | undefined,
): Promise<Request> {
  const [request] = await tx.$queryRaw<Request[]>`
    SELECT id, sent_at AS "sentAt", dialect, CASE WHEN NOT shadow THEN edit_id END AS "editId"
    FROM state.requests, LATERAL (SELECT created_at - duration_ms * interval '1 ms' AS sent_at) sent
    WHERE conversation_id = ${conversation}::uuid AND sent_at <= ${at ?? "infinity"}::text::timestamptz
    ORDER BY sent_at DESC LIMIT 1`;
  if (request) return request;
  throw new Refusal(
    "not_found",
    `There is no recorded request of conversation ${conversation}${at ? ` by ${at}` : ""}.`,
  );
}

async function historyOf(
  tx: Transaction,
  conversationId: string,
  { id, dialect }: Request,
): Promise<Item[]> {
  const captured = (await readDetail<"RequestFinished">(tx, id))?.captured;
  if (!captured) throw contentGone();
  const whole = { from: 0, to: captured.historyLength };
  const named = await lineage(tx, conversationId, captured.historyLink, whole);
  const messages = await withBlobs(tx, conversationId, named);
  const { codec } = DIALECTS[dialect];
  return messages.map(({ bytes }) => codec.read(bytes.toString()));
}

/** The instructions and tool definitions, from the body that was forwarded. */
async function floorOf(tx: Transaction, request: Request): Promise<string[]> {
  const { base64 } = await replay(tx, request.id);
  const reading = DIALECTS[request.dialect].read(Buffer.from(base64, "base64"));
  if (reading.kind !== "history") return [];
  const { instructions, tools } = reading.floor;
  return [
    ...instructions.map(itemText),
    ...tools.map(({ definition }) => definition),
  ];
}

/** A phrase is retired if the user's last line to have it loses it once changed values are struck out. */
function retirementOf(
  phrase: Phrase,
  items: readonly Item[],
  policy: Policy,
): Explanation["retiredBy"] {
  const ledger = ledgerOf(uncountedHistory(items), items.length, policy);
  const said = ledger.statements.findLast(({ text }) => phrase.isIn(text));
  if (!said || phrase.isIn(ledger.textOf(said))) return null;
  const [later] = ledger.replacementsOf(said);
  return later ? { position: later.position, text: later.text } : null;
}

/** The latest receipt in the line that ends at `receiptId` to have evicted or reduced the message. */
async function removerOf(
  tx: Transaction,
  receiptId: string | null,
  position: number | null,
): Promise<string | null> {
  const [row] = await tx.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE line AS (
      SELECT id, parent_id, created_at FROM state.receipts WHERE id = ${receiptId}::uuid
      UNION
      SELECT r.id, r.parent_id, r.created_at FROM line JOIN state.receipts r ON r.id = line.parent_id
    )
    SELECT id FROM line JOIN state.fates f ON f.receipt_id = line.id
    WHERE f.position = ${position}::integer AND f.fate <> 'kept' AND f.class <> 'earlier'
    ORDER BY created_at DESC LIMIT 1`;
  return row?.id ?? null;
}
