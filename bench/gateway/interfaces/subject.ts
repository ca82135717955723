import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ApiClient, compact, type Compaction } from "@longthread/sdk";
import {
  bearer,
  CLIENTS,
  type Conversation,
  type LongthreadProcess,
  startLongthread,
  TEST_ADMIN_KEY,
} from "@longthread/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { settingsFor } from "../contenders";
import { WINDOWS } from "../stub-model";
import { Target } from "../target";

const MODEL = "window-128k";
export const WINDOW = WINDOWS[MODEL];

/** Less than a window, so the gateway compacts about as often as if it saw every round. */
const ROUNDS_PER_REQUEST = 150;

/** A conversation as a value, and in a file. */
export interface Saved {
  readonly request: { messages: object[] };
  readonly compaction: Compaction<object>;
  readonly file: string;
  /** Holds the file, and whatever a feature writes. */
  readonly folder: string;
}

/** The same conversation on record in a gateway of its own. */
export interface Live extends Saved {
  readonly served: LongthreadProcess;
  readonly api: ApiClient;
  readonly mcp: Client;
  readonly conversation: string;
  /** Its newest. */
  readonly receipt: string;
}

function* requestsOf(conversation: Conversation) {
  const client = CLIENTS.chat(conversation);
  for (const [index, round] of conversation.rounds.entries()) {
    if (round.user) client.say(round.user);
    const left = conversation.rounds.length - 1 - index;
    if (left % ROUNDS_PER_REQUEST === 0)
      yield { ...client.body(), model: MODEL };
    client.hear(round);
  }
}

export async function whileSaved(
  conversation: Conversation,
  work: (saved: Saved) => Promise<void>,
): Promise<void> {
  const request = [...requestsOf(conversation)].at(-1) ?? { messages: [] };
  const compaction = compact(request, { window: WINDOW });
  const folder = await mkdtemp(join(tmpdir(), "longthread-bench-"));
  const file = join(folder, "request.json");
  try {
    await writeFile(file, JSON.stringify(request));
    await work({ request, compaction, file, folder });
  } finally {
    await rm(folder, { recursive: true });
  }
}

export async function whileLive(
  stub: Target,
  played: Conversation,
  saved: Saved,
  work: (live: Live) => Promise<void>,
): Promise<void> {
  const served = await startLongthread({ env: settingsFor(stub) });
  const target = new Target({
    url: served.url,
    pids: [served.pid ?? 0],
    headers: () => bearer(TEST_ADMIN_KEY),
    flush: () => served.sql("select 1"),
    stop: () => served.close(),
  });
  const mcp = new Client({ name: "bench", version: "1" });
  try {
    for (const request of requestsOf(played)) {
      const body = Buffer.from(JSON.stringify(request));
      await target.time({ path: "/chat/completions", body });
      await target.flush();
    }
    await target.settle();
    await mcp.connect(
      new StreamableHTTPClientTransport(new URL("/mcp", served.url), {
        requestInit: { headers: bearer(TEST_ADMIN_KEY) },
      }),
    );
    const api = new ApiClient({ url: served.url, key: TEST_ADMIN_KEY });
    const { conversationId: conversation, lastReceipt } = await api.call(
      "conversations.status",
      { conversation: "last" },
    );
    const receipt = lastReceipt?.receiptId ?? "";
    await work({ ...saved, served, api, mcp, conversation, receipt });
  } finally {
    await mcp.close();
    await target.stop();
  }
}
