import {
  digestLedger,
  evaluateHealth as evaluateHistory,
  type HealthReport,
  type LedgerDigest,
} from "@longthread/engine";
import { type Input, readConversation, readItems } from "./input";
import { type Options, settingsOf } from "./options";
import { uncountedHistory } from "./uncounted-history";

export type InspectOptions = Pick<
  Options,
  "dialect" | "pins" | "injectedPatterns"
>;

/** Scores the newest rounds for loops, broken directives, reuse of what was rejected, and noise. */
export function evaluateHealth(
  input: Input,
  options: InspectOptions = {},
): HealthReport {
  const { dialect, pins, policy } = settingsOf(options);
  const { reading, history } = readConversation(input, { dialect });
  return evaluateHistory({ floor: reading.floor, history, pins, policy });
}

/** The goal, pins, constraints, decisions, current values, files, errors and to-dos of a conversation. */
export function buildLedger(
  input: Input,
  options: InspectOptions = {},
): LedgerDigest {
  const { dialect, pins, policy } = settingsOf(options);
  const items = readItems(input, { dialect });
  return digestLedger(uncountedHistory(items), policy, pins);
}
