import { setTimeout as sleep } from "node:timers/promises";
import type { MockDialect } from "@longthread/testing";
import {
  startClustered,
  startEmbedded,
  startPipe,
  startPortkey,
} from "./contenders";
import { median, rounded } from "./figures";
import { type Call, growing, type Growth, KB, MB } from "./histories";
import { cpuMs, memoryMb } from "./process-usage";
import type { Target } from "./target";

/** No client sends its next request in the same instant. */
const PAUSE_MS = 5;
const TURNS = 3;
const DIALECTS: MockDialect[] = ["chat", "messages", "responses"];

const CONTENDERS = {
  pipe: startPipe,
  Portkey: startPortkey,
  embedded: startEmbedded,
  clustered: startClustered,
};

/** What is sent in one turn. */
type Workload = Growth & { readonly conversations: number };

const conversationsOf = (load: Workload) =>
  Array.from({ length: load.conversations }, () => [...growing(load)]);

const WARM_UP: Workload[] = [
  { bytes: 2 * KB, requests: 20, conversations: 40 },
  { bytes: 500 * KB, requests: 100, conversations: 2 },
];
const SMALL = { bytes: 2 * KB, requests: 3, conversations: 50 };
const LARGE = {
  "500 KB": { bytes: 500 * KB, requests: 31, conversations: 2 },
  "2 MB": { bytes: 2 * MB, requests: 41, conversations: 1 },
};
const WORKLOADS: [string, Workload][] = [
  ["2 KB, chat", SMALL],
  ["100 KB, chat", { bytes: 100 * KB, requests: 11, conversations: 8 }],
  ...Object.entries(LARGE).flatMap(([size, load]): [string, Workload][] => [
    ...DIALECTS.map((dialect): [string, Workload] => [
      `${size}, ${dialect}`,
      { ...load, dialect },
    ]),
    [`${size}, chat, not compacted`, { ...load, model: "window-1m" }],
  ]),
  ["200 chunks, chat", { ...SMALL, wish: "stream-fast" }],
];

type Row = Record<string, number>;

/** What one contender did with one workload. */
interface Tally {
  readonly ms: number[];
  cpuMs: number;
}

/** The first request of each conversation is not timed: a real one is never new at this size. */
async function measure(target: Target, conversations: Call[][], tally: Tally) {
  for (const [first] of conversations) if (first) await target.time(first);
  await target.settle();
  const cpuBefore = cpuMs(target.pids);
  for (const call of conversations.flatMap((calls) => calls.slice(1))) {
    tally.ms.push((await target.time(call)).ms);
    await sleep(PAUSE_MS);
  }
  await target.settle();
  tally.cpuMs += cpuMs(target.pids) - cpuBefore;
}

/** A gateway runs for days, so it is measured once its code has been compiled for the work. */
async function warmUp(targets: readonly Target[]): Promise<void> {
  const calls = DIALECTS.flatMap((dialect) =>
    WARM_UP.flatMap((load) => conversationsOf({ ...load, dialect }).flat()),
  );
  for (const target of targets) {
    for (const call of calls) await target.time(call);
    await target.settle();
  }
}

/** All get the same bytes. They take turns, each alone at work, so that a slow minute of the machine's falls on all. */
async function compare(targets: Record<string, Target>, only: RegExp) {
  await warmUp(Object.values(targets));
  const added: Record<string, Row> = {};
  const cpu: typeof added = {};
  for (const [name, load] of WORKLOADS.filter(([name]) => only.test(name))) {
    const runs = Object.entries(targets).map(([contender, target]) => {
      const tally: Tally = { ms: [], cpuMs: 0 };
      return { contender, target, tally };
    });
    for (let turn = 0; turn < TURNS; turn++) {
      const conversations = conversationsOf(load);
      for (const { target, tally } of runs)
        await measure(target, conversations, tally);
    }
    const directMs = median(runs[0]?.tally.ms ?? []);
    const addedRow: Row = (added[name] = { direct: rounded(directMs) });
    const cpuRow: Row = (cpu[name] = {});
    for (const { contender, tally } of runs.slice(1)) {
      addedRow[contender] = rounded(median(tally.ms) - directMs);
      cpuRow[contender] = rounded(tally.cpuMs / tally.ms.length);
    }
  }
  return { added, cpu };
}

export async function latency(stub: Target, only: RegExp): Promise<void> {
  const proxies: Record<string, Target> = {};
  try {
    for (const [name, start] of Object.entries(CONTENDERS))
      proxies[name] = await start(stub);
    const { added, cpu } = await compare({ direct: stub, ...proxies }, only);
    console.log("Median of a direct request, and what each proxy adds, in ms");
    console.table(added);
    console.log("CPU for each request, over all processes, in ms");
    console.table(cpu);
    console.log("Memory at the end, in MB");
    for (const [name, { pids }] of Object.entries(proxies))
      console.log(`  ${name}: ${memoryMb(pids)}`);
  } finally {
    for (const proxy of Object.values(proxies)) await proxy.stop();
  }
}
