import { Refusal } from "@longthread/events";
import { readConversation } from "@longthread/sdk";
import {
  chatRequests,
  codingAgent,
  messagesRequests,
  messagesViolations,
  responsesRequests,
} from "@longthread/testing";
import fc from "fast-check";
import { parseTranscript } from "./parse-transcript";

const lines = (records) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("");
const bodyOf = (text) => JSON.parse(parseTranscript(text).body);
const text = (words) => ({ type: "text", text: words });
const use = (id) => ({ type: "tool_use", id, name: "Read", input: { id } });
const result = (id) => ({ type: "tool_result", tool_use_id: id, content: id });
const user = (uuid, parentUuid, content, more = {}) => ({
  type: "user",
  uuid,
  parentUuid,
  message: { role: "user", content },
  ...more,
});
const answer = (uuid, parentUuid, id, block) => ({
  type: "assistant",
  uuid,
  parentUuid,
  message: { role: "assistant", id, model: "claude", content: [block] },
});

const CLAUDE_CODE = [
  { type: "file-history-snapshot" },
  user("1", null, "Read both. 読んで"),
  answer("2", "1", "m1", use("a")),
  user("3", "2", [result("a")]),
  answer("4", "2", "m1", use("b")),
  { type: "progress", uuid: "5", parentUuid: "4" },
  user("6", "5", [result("b")]),
  answer("7", "6", "m2", text("Both read.")),
  user("8", "7", "A request that was rewound"),
  answer("9", "8", "m3", text("An answer that was rewound")),
  user("10", null, "A sub-agent's task", { isSidechain: true }),
  {
    type: "system",
    subtype: "compact_boundary",
    uuid: "11",
    parentUuid: null,
    logicalParentUuid: "7",
  },
  user("12", "11", "The client's own summary", { isCompactSummary: true }),
  {
    type: "attachment",
    uuid: "13",
    parentUuid: "12",
    attachment: { type: "queued_command", prompt: "Now test." },
  },
];

const item = (payload) => ({ type: "response_item", payload });
const event = (payload) => ({ type: "event_msg", payload });
const said = (role, content) => ({ type: "message", role, content });
const turn = (words) => [
  item(said("user", words)),
  event({ type: "user_message" }),
  item(said("assistant", "Done.")),
];
const CODEX = [
  {
    type: "session_meta",
    payload: { base_instructions: { text: "Be brief." } },
  },
  event({ type: "task_started", model_context_window: 9000 }),
  { type: "turn_context", payload: { model: "gpt" } },
  ...turn("First"),
  { type: "compacted", payload: { message: "The client's own summary" } },
  ...turn("Undone"),
  event({ type: "thread_rolled_back", num_turns: 1 }),
  ...turn("Second"),
];

const agent = codingAgent({ seed: 1, rounds: 3 });
const REQUESTS = {
  chat: chatRequests(agent).at(-1),
  messages: messagesRequests(agent).at(-1),
  responses: responsesRequests(agent).at(-1),
};

it.each(Object.entries(REQUESTS))(
  "reads a %s request, its bare array, and that array a message a line",
  (dialect, request) => {
    const json = JSON.stringify(request, null, 2);
    expect(parseTranscript(json)).toMatchObject({
      kind: "request",
      dialect,
      body: json,
    });
    const messages = request.messages ?? request.input;
    for (const saved of [JSON.stringify(messages), lines(messages)])
      expect(parseTranscript(saved)).toMatchObject({
        kind: "messages",
        dialect,
        body: JSON.stringify(messages),
      });
  },
);

it("takes context-governor's policy along", () => {
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Go" },
  ];
  const policy = {
    target_tokens: 4000,
    protect_first_n: 3,
    protect_last_n: 0,
    budget_mode: "soft_warn",
    allocator: "any",
  };
  const { body, options } = parseTranscript(
    JSON.stringify({ session_id: "s", focus: null, policy, messages }),
  );
  expect(JSON.parse(body)).toEqual({ messages });
  expect(options).toEqual({
    window: 4000,
    reserve: 0,
    protectFirst: 2,
    protectLast: 0,
    budgetMode: "soft_warn",
  });
});

it("follows Claude Code's final branch, with its parallel calls and through its own compaction", () => {
  const body = bodyOf(lines(CLAUDE_CODE));
  expect(body).toEqual({
    model: "claude",
    messages: [
      { role: "user", content: [text("Read both. 読んで")] },
      { role: "assistant", content: [use("a"), use("b")] },
      { role: "user", content: [result("a"), result("b")] },
      { role: "assistant", content: [text("Both read.")] },
      { role: "user", content: [text("Now test.")] },
    ],
  });
  expect(messagesViolations({ ...body, max_tokens: 10 })).toEqual([]);
});

it("loses nothing before a record that is missing", () => {
  expect(bodyOf(lines(CLAUDE_CODE.filter(({ uuid }) => uuid !== "5")))).toEqual(
    bodyOf(lines(CLAUDE_CODE)),
  );
});

it("reads a sub-agent's own file", () => {
  expect(
    bodyOf(lines([user("1", null, "Look", { isSidechain: true })])).messages,
  ).toHaveLength(1);
});

it("reads Codex's session without the turns that were rolled back", () => {
  expect(parseTranscript(lines(CODEX)).windowTokens).toBe(9000);
  const { input, ...rest } = bodyOf(lines(CODEX));
  expect(rest).toEqual({ model: "gpt", instructions: "Be brief." });
  expect(input.map(({ content }) => content)).toEqual([
    "First",
    "Done.",
    "Second",
    "Done.",
  ]);
});

it.each([
  ["", "it is empty"],
  [
    '{\n"messages": [\n{"role": "user" "content": "secret"}]}',
    "line 3, column 17: not valid JSON (comma expected)",
  ],
  [
    '{"messages": [{"role": "user", "content": "secr',
    "line 1, column 43: not valid JSON (it ends too early)",
  ],
  [
    `${lines(CODEX.slice(0, 2))}\n{"type":}\n${lines(CODEX)}`,
    "line 4, column 9",
  ],
  [`${lines(CODEX.slice(0, 2))}7\n`, "line 3: expected a JSON object"],
  [
    lines([CLAUDE_CODE[1], { type: "user", message: 5 }]),
    'line 2: "message" needs a role',
  ],
  [
    '[{"role": "user", "content": "a"}, {"content": "b"}]',
    "message 2 has no role",
  ],
  ['[{"role": "User", "content": "a"}]', "message 1 has no role of these"],
  ['{"name": "a package"}', "it holds no messages"],
  [
    '{"policy": {"target_tokens": "4k"}, "messages": [{"role": "user"}]}',
    "policy.target_tokens",
  ],
  ["[".repeat(200_000), "nested too deeply"],
])("names the place and the cause of fault %#", (saved, message) => {
  expect(() => parseTranscript(saved)).toThrow(message);
});

describe("under fuzzing", () => {
  const seeded = { seed: 20_270_104, numRuns: 500 };

  it("reads the same through CRLF, blank lines and a last line cut anywhere", () => {
    const ending = fc.constantFrom("\n", "\r\n", "\n\n", "\r\n \t\r\n");
    fc.assert(
      fc.property(
        fc.constantFrom(CLAUDE_CODE, CODEX),
        ending,
        fc.nat(),
        (records, end, cut) => {
          const next = JSON.stringify(records.at(-1));
          const saved =
            end +
            lines(records).replaceAll("\n", end) +
            next.slice(0, cut % next.length);
          expect(bodyOf(saved)).toEqual(bodyOf(lines(records)));
        },
      ),
      seeded,
    );
  });

  const readsOrRefuses = (saved) => {
    try {
      const { body, dialect } = parseTranscript(saved);
      readConversation(body, { dialect });
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  };
  const samples = [
    CLAUDE_CODE,
    CODEX,
    ...Object.values(REQUESTS).map((request) => [request]),
  ];

  it("reads damaged text or refuses it", () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...samples.map(lines)),
        fc.nat(),
        fc.nat(40),
        fc.string(),
        (saved, at, gone, added) => {
          const place = at % saved.length;
          readsOrRefuses(
            saved.slice(0, place) + added + saved.slice(place + gone),
          );
        },
      ),
      seeded,
    );
  });

  it("reads a file with any value in any place or refuses it", () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...samples),
        fc.nat(120),
        fc.jsonValue({ maxDepth: 2 }),
        (records, place, other) => {
          let seen = 0;
          const swap = (_, value) => (seen++ === place ? other : value);
          readsOrRefuses(
            records.map((record) => JSON.stringify(record, swap)).join("\n"),
          );
        },
      ),
      { ...seeded, numRuns: 2000 },
    );
  });
});

it("reads a record with more blocks than a call takes arguments", () => {
  const content = Array(200_000).fill({ type: "text", text: "a" });
  const record = { type: "assistant", message: { role: "assistant", content } };
  const { messages } = JSON.parse(parseTranscript(JSON.stringify(record)).body);
  expect(messages[0].content).toHaveLength(content.length);
});
