import type { z } from "zod";
import { archiveRequests } from "./archive";
import { auditRequests } from "./audit";
import { consoleRequests } from "./console";
import { contentRequests } from "./content";
import { conversationRequests } from "./conversations";
import { erasureRequests } from "./erasure";
import { gatewayRequests } from "./gateway";
import { parkingRequests } from "./parked";
import { proofRequests } from "./proof";
import { tenancyRequests } from "./tenancy";
import { workerRequests } from "./workers";

export { type SignedHeads, signedHeadsSchema } from "./proof";
export type { ConversationSummary, Pin } from "./conversation-shapes";
export { ANCHOR_PREFIX_CHARACTERS, type Caller, callerSchema } from "./gateway";

/** Every question that one service can ask another, by name. */
export const requests = {
  ...gatewayRequests,
  ...archiveRequests,
  ...auditRequests,
  ...proofRequests,
  ...consoleRequests,
  ...contentRequests,
  ...conversationRequests,
  ...parkingRequests,
  ...workerRequests,
  ...tenancyRequests,
  ...erasureRequests,
};

export type RequestName = keyof typeof requests;
export type InputOf<Name extends RequestName> = z.infer<
  (typeof requests)[Name]["input"]
>;
export type OutputOf<Name extends RequestName> = z.infer<
  (typeof requests)[Name]["output"]
>;
