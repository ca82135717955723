import { stat, writeFile } from "node:fs/promises";
import { policySchema } from "@longthread/engine";
import { Refusal } from "@longthread/events";
import { readOptions } from "@longthread/platform";
import {
  compact,
  type Compaction,
  type CompactOptions,
  diff,
  optionsOf,
  ReceiptStore,
} from "@longthread/sdk";
import { type Command, Option } from "commander";
import { Api } from "../api";
import { chosenConversation } from "../conversation-choice";
import { clipped, grouped, percent } from "../figures";
import { print } from "../output";
import { STANDARD_INPUT } from "../read-text";
import { withRoomOptions } from "../room-options";
import {
  readUncountedTranscript,
  transcriptArgument,
} from "../transcripts/read-transcript";
import { wholeNumber } from "../whole-number";

const LOSSES_SHOWN = 5;

interface Flags extends CompactOptions {
  readonly pin?: string[];
  readonly output?: string;
  readonly store?: string;
  readonly conversation?: string;
  readonly last?: true;
}

export function define(command: Command): void {
  withRoomOptions(command, "the conversation's own size")
    .addArgument(transcriptArgument())
    .option(
      "--protect-first <count>",
      "opening messages to keep verbatim",
      wholeNumber,
    )
    .option(
      "--protect-last <count>",
      "newest messages to keep verbatim",
      wholeNumber,
    )
    .addOption(
      new Option(
        "--budget-mode <mode>",
        "what to do when only protected messages are left",
      ).choices(policySchema.shape.budgetMode.options),
    )
    .option("--focus <words>", "what the checkpoint should keep first")
    .option(
      "--pin <text>",
      "a line that the checkpoint must carry; may be repeated",
      (text, pins?: string[]) => [...(pins ?? []), text],
    )
    .option("--force", "compact even what fits")
    .option("-o, --output <file>", "write the compacted request there")
    .option(
      "--store <dir>",
      "save the receipt and the evicted originals there",
    );
  const fileFlags = command.options.map((option) => option.attributeName());
  command
    .addOption(
      new Option(
        "--conversation <id>",
        "have the gateway compact a live conversation at its next request",
      ).conflicts(fileFlags),
    )
    .addOption(
      new Option("--last", "the same, for your latest conversation").conflicts([
        ...fileFlags,
        "conversation",
      ]),
    )
    .action((file: string, { conversation, last, ...flags }: Flags) => {
      if (!last && conversation === undefined)
        return compactFile(command, file, flags);
      return compactLive(
        command,
        chosenConversation(command, file === STANDARD_INPUT ? undefined : file),
      );
    });
}

async function compactLive(
  command: Command,
  conversation: string,
): Promise<void> {
  const answer = await new Api().call("conversations.compact", {
    conversation,
  });
  print(
    command,
    answer,
    ({ conversationId }) =>
      `Conversation ${conversationId} will be compacted at its next request.`,
  );
}

async function compactFile(
  command: Command,
  file: string,
  { output, store, pin, ...flags }: Flags,
): Promise<void> {
  const { window, policy } = readOptions();
  const { body, dialect, options } = await readUncountedTranscript(file);
  if (output && (await isSameFile(file, output)))
    throw new Refusal(
      "invalid",
      "--output would replace the original. Name another file.",
    );

  const result = compact(body, {
    ...optionsOf(policy),
    window,
    ...options,
    ...flags,
    dialect,
    pins: pin,
  });
  if (store) await new ReceiptStore(store).save(result);
  if (output) await writeFile(output, result.body);
  print(command, result, () =>
    [describe(result), ...destinations(result, { output, store })].join("\n"),
  );
}

async function isSameFile(...paths: string[]): Promise<boolean> {
  const [a, b] = await Promise.all(
    paths.map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

function describe({ receipt, tokens, warnings }: Compaction): string {
  const cautions = warnings.map(({ message }) => `Warning: ${message}`);
  if (!receipt)
    return [
      `Nothing was compacted: ${grouped(tokens.prompt)} tokens, in a room of ${grouped(tokens.room)}.`,
      ...cautions,
    ].join("\n");

  const { before, after, floor } = receipt.tokens;
  const fates = Object.entries(diff({ receipt }).fates).filter(
    ([, count]) => count > 0,
  );
  const losses = receipt.losses
    .slice(0, LOSSES_SHOWN)
    .map(
      ({ position, description }) =>
        `          ${position === null ? "" : `#${position} `}${clipped(description, 80)}`,
    );
  return [
    `Receipt   ${receipt.id}`,
    `Tokens    ${grouped(before)} → ${grouped(after)} (${percent(after, before)} of it), with a floor of ${grouped(floor)}`,
    `Messages  ${fates.map(([fate, count]) => `${count} ${fate}`).join(", ")}`,
    `Losses    ${receipt.lossCount}`,
    ...losses,
    ...cautions,
  ].join("\n");
}

function destinations(
  { receipt }: Compaction,
  { output, store }: Flags,
): string[] {
  const lines = [];
  if (output) lines.push(`Wrote the request to ${output}.`);
  if (store && receipt)
    lines.push(`Saved the receipt and the originals in ${store}.`);
  if (!output && receipt)
    lines.push("For the compacted request, add --output FILE or --json.");
  return lines;
}
