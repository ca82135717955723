// `library.ts` is what the package exports. The rest is for this workspace.
export { compactionRecordSchema } from "./compaction";
export { type Conversation, readConversation, readItems } from "./input";
export * from "./library";
export { answerStateless } from "./api/answer-stateless";
export type { ApiRequestInit } from "./api/api-client";
export { type StatelessName, statelessRequests } from "./api/contracts";
export { optionsOf } from "./options";
export { turnOf } from "./step";
export { uncountedHistory } from "./uncounted-history";
