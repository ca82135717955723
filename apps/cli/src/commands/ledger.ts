import { digestLedger, ledgerMarkdown } from "@longthread/engine";
import { readOptions } from "@longthread/platform";
import { uncountedHistory } from "@longthread/sdk";
import type { Command } from "commander";
import { print } from "../output";
import {
  readUncountedTranscript,
  transcriptArgument,
} from "../transcripts/read-transcript";

export function define(command: Command): void {
  command.addArgument(transcriptArgument()).action(async (file: string) => {
    const { policy } = readOptions();
    const { items } = await readUncountedTranscript(file);
    print(
      command,
      digestLedger(uncountedHistory(items), policy),
      (ledger) => ledgerMarkdown(ledger) || "The ledger is empty.",
    );
  });
}
