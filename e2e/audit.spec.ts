import { setTimeout as sleep } from "node:timers/promises";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  MockModel,
  plainChat,
  postChat,
  startLongthread,
} from "@longthread/testing";

const SYSTEM = "You plan journeys for the Wren family.";
const PIN = "Remember: never book seats in the last carriage.";
const ASIDE = "The lighthouse keeper at Skerry Point breeds axolotls.";

let model, served, conversation;
/** Each request's time, receipt and forwarded bytes. */
const turns = [];
const messages = [{ role: "system", content: SYSTEM }];

async function turn(user, answer) {
  messages.push({ role: "user", content: user });
  model.script({ text: answer });
  const { status, headers, receipt } = await postChat(served, {
    model: "mock-model",
    user: "=cmd|' /C calc'!A0",
    messages,
  });
  expect(status).toBe(200);
  messages.push({ role: "assistant", content: answer });
  conversation = headers.get("x-context-conversation");
  const { raw } = model.completions.at(-1);
  turns.push({ at: new Date().toISOString(), receipt, raw });
  // The next request must not begin in that same millisecond.
  await sleep(2);
}

const explain = (text, at) =>
  served.api(
    `explain?${new URLSearchParams({ conversation, text, ...(at && { at }) })}`,
  );

beforeAll(async () => {
  model = await MockModel.start({ windowTokens: 4000 });
  served = await startLongthread({
    env: { LONGTHREAD_UPSTREAM_URL: model.url, LONGTHREAD_CAPTURE: "all" },
  });
  const { rounds } = plainChat({ seed: 7, rounds: 60 });
  await turn("Plan our summer. nul\0 lone\ud800 <|endoftext|>", "Gladly.");
  await turn(PIN, "Noted.");
  await turn("The locker code is 4417.", "Noted.");
  await turn(
    "Any trivia?",
    `${rounds[0].text}\n${rounds[1].text}\n${ASIDE}\n${rounds[2].text}`,
  );
  await turn("The locker code is now 9052.", "Noted.");
  for (const { user, text } of rounds) await turn(user, text);
  await turn("What does the lighthouse keeper breed?", "Let me think.");
});
afterAll(() => Promise.all([served?.close(), model.close()]));

test("with capture on, every request replays as the upstream received it", async () => {
  const requests = await served.sql(
    "select request_id from audit.requests order by created_at",
  );
  const replayed = [];
  for (const { request_id: id } of requests)
    replayed.push((await served.api(`replay?id=${id}`)).base64);
  expect(replayed).toEqual(turns.map(({ raw }) => raw.toString("base64")));
});

test("NUL, a lone surrogate and a special token come back exact", async () => {
  const page = await served.api(`expand?pointer=${conversation}%230`);
  expect(page.messages[0].text).toBe(messages[1].content);
});

test("diff accounts for every message, and shows the checkpoint that was sent", async () => {
  const { receipt, raw } = turns.find(({ receipt }) => receipt);
  const diff = await served.api(`diff?receipt=${receipt}`);
  const sent = JSON.parse(raw).messages;
  expect(diff.checkpoint).toBe(sent[1].content);
  expect(diff.messages.filter(({ fate }) => fate === "kept")).toHaveLength(
    sent.length - 2,
  );
  expect(diff.messages[2]).toMatchObject({ fate: "quoted", preview: PIN });

  const { stdout } = await served.run("diff", receipt, "--full");
  expect(stdout).toMatch(/#2 +quoted +user .* Remember: never book/);
  expect(stdout).toContain("The checkpoint:");
  const { lastReceipt } = await served.api(
    "conversations/status?conversation=last",
  );
  const last = await served.run("diff", "--last", "--json");
  expect(JSON.parse(last.stdout).receipt.id).toBe(lastReceipt.receiptId);
});

test("explain tells how the model saw a text at each time, or why it did not", async () => {
  const [early, late] = [turns[3].at, turns.at(-2).at];
  const { receipt } = turns.find(({ receipt }) => receipt);
  expect(await explain("LAST  carriage", early)).toMatchObject({
    verdict: "verbatim",
    positions: [2],
    removedBy: null,
  });
  expect(await explain("the Wren family")).toMatchObject({
    verdict: "verbatim",
    sightings: [{ position: null }],
  });
  expect(await explain("last carriage")).toMatchObject({
    verdict: "ledger",
    sightings: [{ section: "user-pins" }],
    removedBy: receipt,
  });
  expect(await explain("code is 4417", early)).toMatchObject({
    verdict: "verbatim",
    retiredBy: null,
  });
  expect(await explain("code is 4417")).toMatchObject({
    verdict: "retired",
    retiredBy: { position: 8, text: "The locker code is now 9052." },
  });
  expect(await explain("breeds axolotls", late)).toMatchObject({
    verdict: "absent",
    positions: [7],
    removedBy: receipt,
  });
  expect(await explain("breeds axolotls")).toMatchObject({
    verdict: "recalled",
  });
  expect(await explain("never said")).toMatchObject({
    verdict: "absent",
    positions: [],
  });
  await expect(explain("x", "2000-01-01T00:00:00Z")).rejects.toThrow(
    "no recorded request",
  );

  const { stdout } = await served.run(
    "explain",
    "--last",
    "4417",
    "--at",
    late,
  );
  expect(stdout).toContain("retired by #8");
});

test("an export keeps a client's label from becoming a formula", async () => {
  const { stdout } = await served.run("export", "requests");
  const lines = stdout.trimEnd().split("\r\n");
  expect(lines).toHaveLength(turns.length + 1);
  expect(lines.at(-1)).toContain(`,"'=cmd|' /C calc'!A0",`);
});

test("verify accepts an attestation as editors save it, and refuses one that is incomplete", async () => {
  const file = join(served.dataDir, "heads.json");
  const signed = JSON.parse((await served.run("attest")).stdout);
  await writeFile(
    file,
    `\uFEFF${JSON.stringify(signed, null, 2).replaceAll("\n", "\r\n")}`,
  );
  expect(await served.run("verify", "--against", file)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("all that was attested"),
  });

  signed.pages[0].next = conversation;
  await writeFile(file, JSON.stringify(signed));
  expect(await served.run("verify", "--against", file)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("pages are missing"),
  });
});

test("the embedded database explains why it has no logins", async () => {
  await expect(served.api("auditors", { tenant: "local" })).rejects.toThrow(
    "run on Postgres",
  );
});
