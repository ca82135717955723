import { setTimeout as sleep } from "node:timers/promises";
import { type MockDialect, Random } from "@longthread/testing";
import { startEmbedded, using } from "./contenders";
import { type Call, growing, KB } from "./histories";
import { memoryMb, openFiles } from "./process-usage";
import type { Target } from "./target";

const CLIENTS = 8;
const REPORTS = 10;
const PAUSE_MS = 500;
/** Long enough for idle connections to be closed at both ends. */
const COOL_DOWN_MS = 75_000;

type Reader = (target: Target, call: Call) => Promise<unknown>;

const readAll: Reader = (target, call) => target.time(call);

const readSlowly: Reader = async (target, call) => {
  const { body } = await target.open(call);
  await sleep(2000);
  await body.text();
};

const abandon: Reader = async (target, call) => {
  const { body } = await target.open(call);
  body.on("error", () => undefined).destroy();
};

const expectFailure: Reader = async (target, call) => {
  const [{ status }] = await Promise.allSettled([target.time(call)]);
  if (status === "fulfilled") throw new Error("A failure went unreported.");
};

const HABITS: { read: Reader; wish?: string; dialect?: MockDialect }[] = [
  { read: readAll },
  { read: readAll, dialect: "messages" },
  { read: readAll, dialect: "responses" },
  { read: readAll, wish: "stream-fast" },
  { read: readSlowly, wish: "stream-fast" },
  { read: abandon, wish: "stream-slow" },
  { read: expectFailure, wish: "stream-broken" },
  { read: expectFailure, wish: "fail-500" },
];

async function outboxBytes({ url }: Target): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(/^longthread_outbox_bytes\S* (\d+)/m.exec(metrics)?.[1]);
}

async function endure(target: Target, minutes: number) {
  const endsAt = Date.now() + minutes * 60_000;
  const counts = { requests: 0, failed: 0 };
  const rows: Record<string, object> = {};
  const report = async (moment: string) => {
    rows[moment] = {
      ...counts,
      memoryMb: memoryMb(target.pids),
      ...openFiles(target.pids[0]),
      outboxBytes: await outboxBytes(target),
    };
  };
  const client = async (_: unknown, index: number) => {
    const random = new Random(index);
    while (Date.now() < endsAt) {
      const { read, ...habit } = random.pick(HABITS);
      const bytes = random.pick([2, 50, 300]) * KB;
      for (const call of growing({ ...habit, bytes, requests: 80 })) {
        if (Date.now() >= endsAt) return;
        counts.requests++;
        await read(target, call).catch(() => counts.failed++);
        await sleep(PAUSE_MS);
      }
    }
  };

  await report("start");
  const clients = Promise.all(Array.from({ length: CLIENTS }, client));
  for (let made = 1; made <= REPORTS; made++) {
    await sleep((minutes * 60_000) / REPORTS);
    await report(`minute ${(minutes * made) / REPORTS}`);
  }
  await clients;
  await sleep(COOL_DOWN_MS);
  await report("idle again");
  return rows;
}

/** The cache grows until it is full, which would hide a leak. A small one is full within minutes. */
export async function endurance(
  stub: Target,
  minutes: number,
  cacheMib: number,
): Promise<void> {
  const settings = { LONGTHREAD_CACHE_BYTES: String(cacheMib * 2 ** 20) };
  console.table(
    await using(startEmbedded(stub, settings), (target) =>
      endure(target, minutes),
    ),
  );
}
