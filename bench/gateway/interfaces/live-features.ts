import type { Operation, ParametersOf } from "@longthread/sdk";
import { type Features, QUERY, succeeded } from "./saved-features";
import { type Live, WINDOW } from "./subject";

type Row = [name: string, feature: Features<Live>[string]];

const conversation = "last";
const SQL = "select model, tokens_before, tokens_after from audit.receipts";

const api = <Name extends Operation>(
  name: Name,
  parameters: (live: Live) => ParametersOf<Name>,
  caller = "api",
): Row => [
  `${caller} ${name}`,
  (live) => live.api.call(name, parameters(live)),
];

const view: typeof api = (name, parameters) => api(name, parameters, "console");

const tool = (
  name: string,
  parameters: (live: Live) => Record<string, unknown> = () => ({}),
): Row => [
  `mcp ${name}`,
  async (live) => {
    const call = { name, arguments: parameters(live) };
    const { isError, content } = await live.mcp.callTool(call);
    if (isError) throw new Error(JSON.stringify(content));
  },
];

const command = (
  name: string,
  args: (live: Live) => string[] = () => [],
): Row => [
  `cli ${name}`,
  (live) => succeeded(live.served.run(...name.split(" "), ...args(live))),
];

/** What needs a gateway. Erasure comes last. */
export const LIVE_FEATURES: Features<Live> = Object.fromEntries([
  api("context.compact", ({ request }) => ({ request, window: WINDOW })),
  api("context.health", ({ request }) => ({ request })),
  api("context.ledger", ({ request }) => ({ request })),
  api("conversations.list", () => ({})),
  api("conversations.status", () => ({ conversation })),
  api("conversations.digest", () => ({ conversation })),
  api("conversations.ledger", () => ({ conversation })),
  api("conversations.handoff", () => ({ conversation })),
  api("pins.set", () => ({ conversation, text: "Ship on Friday." })),
  api("messages.search", () => ({ query: QUERY })),
  api("messages.expand", (live) => ({ pointer: `${live.conversation}#12` })),
  api("receipts.diff", ({ receipt }) => ({ receipt })),
  api("requests.explain", () => ({ conversation, text: QUERY })),
  api("requests.replay", ({ receipt }) => ({ id: receipt })),
  api("log.verify", () => ({})),
  view("overview.read", () => ({})),
  view("timeline.read", ({ conversation }) => ({ conversation })),
  view("findings.list", ({ conversation }) => ({ conversation })),
  view("receipts.list", () => ({})),
  tool("compress_context_buffer", ({ request }) => ({
    request,
    window: WINDOW,
  })),
  tool("inspect_context_health", ({ request }) => ({ request })),
  tool("generate_state_ledger", ({ request }) => ({ request })),
  tool("search", () => ({ query: QUERY })),
  tool("expand", ({ receipt }) => ({ pointer: receipt })),
  tool("status"),
  tool("handoff"),
  tool("pin", () => ({ text: "Ship from Leeds." })),
  command("conversations"),
  command("status --last"),
  command("digest --last"),
  command("handoff --last"),
  command("pin --last", () => ["Ship by rail."]),
  command("search", () => [QUERY]),
  command("expand", ({ conversation }) => [conversation]),
  command("diff --last --full"),
  command("explain --last", () => [QUERY]),
  command("replay", ({ receipt }) => [receipt]),
  command("sql", () => [SQL]),
  command("export receipts"),
  command("export message_fates"),
  command("verify"),
  command("attest"),
  command("rebuild"),
  command("erase conversation", ({ conversation }) => [conversation]),
]);
