import { randomUUID } from "node:crypto";
import {
  buildHistory,
  decide,
  DEFAULT_POLICY,
  type History,
  INITIAL_STATE,
  render,
} from "@longthread/engine";
import {
  chatRequests,
  codingAgent,
  messagesRequests,
  Random,
  responsesRequests,
} from "@longthread/testing";
import type { Dialect, DialectName, Reading } from "./dialect";
import { DIALECTS } from "./dialects";
import { ReadingCache } from "./reading-cache";
import { joinPieces } from "./request/splice-body";

const REQUESTS = {
  chat: chatRequests,
  messages: messagesRequests,
  responses: responsesRequests,
};

/** What clients do to a body between one request and the next. */
const VARIATIONS: ((body: object, random: Random) => string)[] = [
  (body) => JSON.stringify(body),
  (body) => JSON.stringify(body),
  (body) => JSON.stringify(body, null, 1),
  (body, random) => JSON.stringify({ max_tokens: random.int(1, 999), ...body }),
  (body) => JSON.stringify({ ...body, model: "claude-sonnet-4" }),
  (body) => JSON.stringify({ ...body, tools: undefined }),
  (body) => JSON.stringify(Object.fromEntries(Object.entries(body).reverse())),
  (body) => JSON.stringify(body).replace("Please fix", "Please mend"),
  (body) => JSON.stringify(body).replace("coding agent", "coding robot"),
];

/** Three conversations, interleaved, with retries and rewinds. */
function traffic(name: DialectName, seed: number): Buffer[] {
  const random = new Random(seed);
  const threads = [0, 1, 2].map((thread) => ({
    at: 0,
    bodies: REQUESTS[name](
      codingAgent({ seed: seed * 3 + thread, rounds: 9, reasoning: true }),
    ),
  }));
  return Array.from({ length: 30 }, () => {
    const thread = random.pick(threads);
    thread.at = Math.max(thread.at + random.pick([2, 1, 1, 1, 0, -2]), 0) % 9;
    const vary = random.pick(VARIATIONS);
    return Buffer.from(vary(thread.bodies[thread.at]!, random));
  });
}

function read(dialect: Dialect, body: Buffer, previous?: Reading): Reading {
  const reading = dialect.read(body, previous);
  if (reading.kind !== "history") throw new Error(reading.kind);
  return reading;
}

/** The body as it would be forwarded to a model with a small window. */
function forwarded(dialect: Dialect, reading: Reading, history: History) {
  const turn = {
    floor: reading.floor,
    history,
    codec: dialect.codec,
    wireAt: (position: number) => reading.bytesAt(position).toString(),
    limits: { windowTokens: 3000 },
    newId: randomUUID,
  };
  const { state } = decide(INITIAL_STATE, turn, DEFAULT_POLICY);
  const assembly = dialect.assemble(reading, render(state, history));
  return joinPieces(assembly).toString();
}

describe.each(Object.values(DIALECTS))("$name", (dialect) => {
  test.each([
    { seed: 1, maxBytes: 50_000_000 },
    { seed: 2, maxBytes: 120_000 },
  ])(
    "a cache of $maxBytes bytes gives the same bytes as a cold start",
    ({ seed, maxBytes }) => {
      const cache = new ReadingCache<History>({ maxBytes });
      let [reused, compacted] = [0, 0];
      for (const body of traffic(dialect.name, seed)) {
        const found = cache.find("scope", body);
        const warm = read(dialect, body, found?.reading);
        const history = buildHistory("scope", warm.items, found?.value);
        cache.store("scope", warm, history, found);
        const cold = read(dialect, body);
        const coldHistory = buildHistory("scope", cold.items);

        const sent = forwarded(dialect, warm, history);
        expect(sent).toBe(forwarded(dialect, cold, coldHistory));
        expect(JSON.stringify([warm.floor, history])).toBe(
          JSON.stringify([cold.floor, coldHistory]),
        );
        expect(joinPieces(untouched(dialect, warm)).equals(body)).toBe(true);
        expect(cache.bytes).toBeLessThanOrEqual(maxBytes);
        if (warm.items[0] === found?.reading.items[0]) reused++;
        if (sent.includes("<ctx:checkpoint>")) compacted++;
      }
      expect(Math.min(reused, compacted)).toBeGreaterThan(0);
    },
  );
});

function untouched(dialect: Dialect, reading: Reading) {
  const segments = [{ from: 0, to: reading.items.length }];
  return dialect.assemble(reading, { segments, addedTools: [] });
}

test("a conversation keeps one entry, which no other scope can find", () => {
  const cache = new ReadingCache<null>({ maxBytes: 50_000_000 });
  const bodies = chatRequests(codingAgent({ seed: 1, rounds: 5 })).map((body) =>
    Buffer.from(JSON.stringify(body)),
  );
  for (const body of bodies)
    cache.store(
      "ann",
      read(DIALECTS.chat, body),
      null,
      cache.find("ann", body),
    );

  expect(cache.size).toBe(1);
  expect(cache.find("bob", bodies[4]!)).toBeUndefined();
  cache.deleteWhere((_, scope) => scope === "ann");
  expect(cache.find("ann", bodies[4]!)).toBeUndefined();
});

test("what a value holds counts against the cache, up to half of it", () => {
  const cache = new ReadingCache<null>({ maxBytes: 1_000_000 });
  const readings = [1, 2, 3].map((seed) => {
    const [body] = chatRequests(codingAgent({ seed, rounds: 1 }));
    const reading = read(DIALECTS.chat, Buffer.from(JSON.stringify(body)));
    cache.store(String(seed), reading, null);
    return reading;
  });
  const kept = () =>
    readings.map(({ body }, index) => !!cache.find(String(index + 1), body));

  cache.reweigh(readings[1]!, 5_000_000);
  expect(kept()).toEqual([true, true, true]);
  cache.reweigh(readings[2]!, 5_000_000);
  expect(kept()).toEqual([false, true, true]);
  expect(cache.bytes).toBe(1_000_000);
});
