import { join } from "node:path";
import * as library from "@longthread/sdk";
import { type CommandResult, runLongthread } from "@longthread/testing";
import { type Saved, WINDOW } from "./subject";

export type Features<Subject> = Record<string, (subject: Subject) => unknown>;

export const QUERY = "integer cents";
const EVERYTHING = "#0-999999";
const window = WINDOW;

export async function succeeded(running: Promise<CommandResult>) {
  const { exitCode, stderr } = await running;
  if (exitCode !== 0) throw new Error(`Exit code ${exitCode}: ${stderr}`);
}

const command = (cwd: string, ...args: string[]) =>
  succeeded(runLongthread(args, { cwd }));

const storeIn = (folder: string) =>
  new library.ReceiptStore(join(folder, "receipts"));

async function addOneByOne(
  { request }: Saved,
  strategy?: library.Strategy<object>,
) {
  const budget = new library.ContextBudget({ maxTokens: window });
  const messages = new library.ContextWindow({ budget, strategy });
  for (const message of request.messages) await messages.add(message);
}

function fetchOnce({ request }: Saved) {
  const fetch = () => Promise.resolve(new Response("{}"));
  return library.createFetch({ window, fetch })("/v1/chat/completions", {
    method: "POST",
    body: JSON.stringify(request),
  });
}

/** What needs no gateway. A store is searched after it is saved to. */
export const SAVED_FEATURES: Features<Saved> = {
  "library compact": ({ request }) => library.compact(request, { window }),
  "library compact, a pin for each 10 messages": ({ request }) => {
    const pins = Array.from(
      { length: request.messages.length / 10 },
      (_, index) => `Order ${index} must ship from depot ${index % 97}.`,
    );
    return library.compact(request, { window, pins });
  },
  "library Session": ({ request }) =>
    new library.Session({ window }).prepare(request),
  "library createFetch": fetchOnce,
  "library evaluateHealth": ({ request }) => library.evaluateHealth(request),
  "library buildLedger": ({ request }) =>
    library.ledgerMarkdown(library.buildLedger(request)),
  "library countTokens": ({ request }) => library.countTokens(request),
  "library estimateTokens": ({ request }) =>
    library.estimateTokens(JSON.stringify(request)),
  "library search": ({ compaction }) => library.search(compaction, QUERY),
  "library expand": ({ compaction }) => library.expand(compaction, EVERYTHING),
  "library diff": ({ compaction }) => library.diff(compaction),
  "library archiveToMemory": ({ compaction }) =>
    library.archiveToMemory(compaction, () => undefined),
  "library ReceiptStore.save": ({ folder, compaction }) =>
    storeIn(folder).save(compaction),
  "library ReceiptStore.search": ({ folder }) => storeIn(folder).search(QUERY),
  "library ContextWindow, checkpoints": (saved) => addOneByOne(saved),
  "library ContextWindow, summaries": (saved) =>
    addOneByOne(saved, library.summaryStrategy({ summarize: () => "Work." })),
  "library ContextWindow, dropping tools": (saved) =>
    addOneByOne(saved, library.dropToolInternalsStrategy()),
  "cli compact": ({ folder, file }) =>
    command(folder, "compact", file, `--window=${window}`, "--store=store"),
  "cli store search": ({ folder }) =>
    command(folder, "store", "search", QUERY, "--dir=store"),
  "cli inspect": ({ folder, file }) => command(folder, "inspect", file),
  "cli ledger": ({ folder, file }) => command(folder, "ledger", file),
  "cli simulate": ({ folder, file }) =>
    command(folder, "simulate", file, `--window=${window}`),
};
