import { appendFile, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseLine } from "@longthread/events";
import { drainOutbox } from "./drain-outbox";
import { Outbox, OutboxFailure } from "./outbox";

const log = { info: () => undefined, warn: () => undefined };
const event = (id, padding = "") => ({ type: "Happened", id, padding });
const unreachable = { ask: () => Promise.reject(new Error("Away")) };
let directory, archived, opened;

const archive = {
  async ask(_, { lines }) {
    const events = lines.map(parseLine).filter(Boolean);
    archived.push(...events.map(({ id }) => id));
    return { parked: 0, damaged: lines.length - events.length };
  },
};

async function open(bus, maxBytes = 1e9) {
  opened.push(await Outbox.open({ directory, maxBytes, bus, log }));
  return opened.at(-1);
}

beforeEach(async () => {
  directory = await mkdtemp(join(tmpdir(), "longthread-outbox-"));
  archived = [];
  opened = [];
});
afterEach(async () => {
  await Promise.all(opened.map((outbox) => outbox.close()));
  await rm(directory, { recursive: true });
});

it("ships in order, across files and batches, and then keeps nothing", async () => {
  const outbox = await open(archive);
  const ids = Array.from({ length: 60 }, (_, id) => id);
  for (const id of ids) await outbox.append([event(id, "x".repeat(100_000))]);
  expect(await outbox.flush()).toBe(true);
  expect(archived).toEqual(ids);
  expect([outbox.bytes, await readdir(directory)]).toEqual([0, []]);
});

it("leaves what the archive did not take to the next process", async () => {
  const first = await open(unreachable);
  await first.commit([event(1), event(2)]);
  expect(await first.flush()).toBe(false);

  await (await open(archive)).flush();
  expect(archived).toEqual([1, 2]);
});

it("gets past what a power cut leaves: a damaged line and a torn tail", async () => {
  await (await open(unreachable)).commit([event(1)]);
  const [name] = await readdir(directory);
  const rest = `\0\0\0\n${JSON.stringify(event(2))}\n{"type":"Happ`;
  await appendFile(join(directory, name), rest);

  expect(await drainOutbox(directory, archive)).toMatchObject({
    damagedLines: 1,
  });
  expect(archived).toEqual([1, 2]);
});

it("keeps the last of its space for receipts, and refuses past that", async () => {
  const outbox = await open(unreachable, 10_000);
  const large = (id) => [event(id, "x".repeat(1500))];
  for (const id of [1, 2, 3, 4, 5]) await outbox.append(large(id));
  await expect(outbox.append(large(6))).rejects.toThrow(OutboxFailure);
  await outbox.commit(large(7));
  await expect(outbox.commit(large(8))).rejects.toThrow(
    "LONGTHREAD_OUTBOX_MAX_BYTES",
  );

  await drainOutbox(directory, archive);
  expect(archived).toEqual([1, 2, 3, 4, 5, 7]);
});

it("loses nothing when it is drained while its gateway still writes", async () => {
  const outbox = await open(unreachable);
  const ids = Array.from({ length: 50 }, (_, id) => id);
  for (const id of ids)
    await Promise.all([
      drainOutbox(directory, archive),
      outbox.append([event(id)]),
    ]);
  await drainOutbox(directory, archive);
  expect(new Set(archived)).toEqual(new Set(ids));
});
