export { decide, decideInSteps } from "./decide";
export { startEdit } from "./edits/start-edit";
export * from "./edits/edit";
export * from "./edits/render";
export { evolve, INITIAL_STATE, restore, type State } from "./edits/state";
export * from "./health/evaluate-health";
export type * from "./health/report";
export type * from "./history/codec";
export * from "./history/history";
export type * from "./history/item";
export { newestRoundStart, opensRound } from "./history/rounds";
export { userWordsReader } from "./history/user-words";
export * from "./policy";
export * from "./receipt/receipt";
export { Room } from "./room";
export { countFloor, countItem, countPart } from "./tokens/count-item";
export { countText } from "./tokens/count-text";
export type * from "./turn";
export {
  digestLedger,
  type LedgerDigest,
  ledgerMarkdown,
  type Quoted,
} from "./memory/digest";
export { ledgerOf } from "./memory/ledger";
export { staleAnswerCorrection, steeringNote } from "./notes/answer-check";
export {
  answerRecallCall,
  MOST_RECALL_CALLS,
  type RecallScene,
} from "./recall/answer-call";
export { expand, parsePointer, readableText } from "./recall/expand";
export { searchHistory } from "./recall/search-history";
export { chooseCut, protectedHeadEnd, safeCuts } from "./compaction/choose-cut";
export * from "./recall/quality";
export { recallEdits } from "./recall/recall-edit";
export { namesIn } from "./memory/names";
export { reduceText } from "./reducers/reduce-text";
export * from "./compaction/native";
export { oneLine } from "./checkpoint/markup";
export { memoize } from "./memoize";
export * from "./steps";
export { studiedBytes, study } from "./study";
