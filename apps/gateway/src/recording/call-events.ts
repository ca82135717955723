import { randomUUID } from "node:crypto";
import type { Usage } from "@longthread/dialects";
import {
  CHEAP,
  type Edit,
  mapInSteps,
  type Receipt,
  type Steps,
} from "@longthread/engine";
import type { EventOf } from "@longthread/events";
import type { EditLine } from "../edits/edit-cache";
import type { ModelCall } from "../planning/model-call";
import { isShadow, type Plan } from "../planning/plan";
import type { RecallCost } from "../recall/round-tally";
import { digestBody } from "./body-digest";
import { healthRecord } from "./health-record";
import { labelsOf, printable } from "./labels";
import type { MessageBatch, Shipment } from "./shipment";

/** How a call ended. */
export interface Outcome {
  readonly status: number;
  readonly endedAtMs: number;
  readonly usage?: Usage;
  readonly recall?: RecallCost;
  /** Asked for only if the conversation is captured. */
  readonly answer: () => readonly string[];
}

export function messagesCaptured(
  call: ModelCall,
  conversationId: string,
  { messages, blobs }: MessageBatch,
): EventOf<"MessagesCaptured"> {
  return {
    type: "MessagesCaptured",
    ...envelope(call, conversationId),
    facts: { dialect: call.dialect.name, messages: messages.length },
    detail: { messages },
    blobs,
  };
}

export function editMade(call: ModelCall, edit: Edit): EventOf<"EditMade"> {
  const { id: editId, parentId, kind } = edit;
  // A first edit may wait for the answer, and an erasure meanwhile covers only the conversations that had begun.
  const madeAtMs = parentId === null ? call.startedAtMs : Date.now();
  return {
    type: "EditMade",
    ...envelope(call, edit.conversationId, madeAtMs),
    facts: { editId, parentId, kind, requestId: call.id },
    detail: { edit },
    blobs: [],
  };
}

export function editsSuperseded(
  { call, receipt }: Plan,
  line: EditLine,
  winnerId: string,
): EventOf<"EditsSuperseded"> {
  const editIds = line.map(({ id }) => id);
  return {
    type: "EditsSuperseded",
    ...envelope(call, line[0].conversationId),
    facts: { editIds, receiptId: receipt?.id ?? null, winnerId },
    detail: null,
    blobs: [],
  };
}

export function* receiptIssued(
  plan: Plan,
  receipt: Receipt,
  shipment: Shipment,
): Steps<EventOf<"ReceiptIssued">> {
  const { call } = plan;
  const { id, parentId, method, cause, tokens, span, lossCount } = receipt;
  const refs = yield* mapInSteps(
    call.history.slice(span.from).keys(),
    (offset) => shipment.message(span.from + offset),
    CHEAP,
  );
  const manifest = shipment.wholeManifest(plan.assembly(), sha256Of(plan));
  return {
    type: "ReceiptIssued",
    ...envelope(call, receipt.conversationId),
    facts: {
      ...callFacts(call),
      receiptId: id,
      parentId,
      requestId: call.id,
      method,
      cause,
      tokens,
      span,
      lossCount,
    },
    detail: { receipt, refs, manifest },
    blobs: shipment.takeBlobs(),
  };
}

/** Without a shipment the request leaves only counts and a hash. */
export function requestFinished(
  plan: Plan,
  { status, endedAtMs, usage, recall, answer }: Outcome,
  shipment?: Shipment,
): EventOf<"RequestFinished"> {
  const { call, state, tokens } = plan;
  const promptSha256 = sha256Of(plan);
  const captured = shipment && {
    manifest: shipment.manifestAfterLast(plan.assembly(), promptSha256),
    historyLink: call.history.at(-1)?.link.hash ?? "",
    historyLength: call.history.length,
    answerRefs: answer().map((wire) => shipment.blob(Buffer.from(wire))),
    health: healthRecord(plan, shipment),
    labels: labelsOf(call),
  };
  return {
    type: "RequestFinished",
    ...envelope(call, state.head?.conversationId ?? null, endedAtMs),
    id: call.id,
    facts: {
      ...callFacts(call),
      upstream: call.upstream.name,
      status,
      durationMs: Math.max(endedAtMs - call.startedAtMs, 0),
      editId: state.head?.id ?? null,
      receiptId: plan.receipt?.id ?? null,
      windowTokens: plan.window.tokens ?? null,
      floorTokens: tokens.floor,
      historyTokens: tokens.history,
      promptTokens: tokens.prompt,
      countedTokens: tokens.counted,
      usage: usage ?? null,
      prices: call.prices ?? plan.window.prices,
      recall,
      healthScore: plan.health?.score ?? 0,
      healthRules: plan.health?.findings.map(({ rule }) => rule),
    },
    detail: { promptSha256, captured: captured ?? null },
    blobs: shipment?.takeBlobs() ?? [],
  };
}

/** However far this clock is behind, an event is dated after the erasures that its call came after. */
export function envelope(
  { owner, sweptThroughMs }: ModelCall,
  conversationId: string | null,
  atMs = Date.now(),
) {
  return {
    id: randomUUID(),
    version: 1 as const,
    ...owner,
    conversationId,
    occurredAt: new Date(Math.max(atMs, sweptThroughMs + 1)).toISOString(),
  };
}

function callFacts(call: ModelCall) {
  return {
    dialect: call.dialect.name,
    model: printable(call.reading.model),
    shadow: isShadow(call),
  };
}

function sha256Of({ call: { trail }, body }: Plan): string {
  trail.digest = digestBody(body, trail.digest);
  return trail.digest.sha256;
}
