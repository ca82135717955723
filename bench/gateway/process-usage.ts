import { readdirSync, readFileSync, statSync } from "node:fs";

/** What Linux reports of some processes. */
const TICK_MS = 10;

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has just ended.
    return "";
  }
}

function withChildren(pid: number): number[] {
  const children = read(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  return [pid, ...children.map(Number).flatMap(withChildren)];
}

const total = (pids: readonly number[], of: (pid: number) => number) =>
  pids.flatMap(withChildren).reduce((sum, pid) => sum + of(pid), 0);

export function cpuMs(pids: readonly number[]): number {
  return total(pids, (pid) => {
    const fields = read(pid, "stat").split(") ").at(-1)?.split(" ") ?? [];
    // User and system time: its own, and that of its children that have ended.
    const ticks = fields.slice(11, 15).map(Number);
    return ticks.reduce((sum, part) => sum + part, 0) * TICK_MS;
  });
}

/** Resident memory, with each shared page counted once. */
export function memoryMb(pids: readonly number[]): number {
  const kilobytes = total(pids, (pid) =>
    Number(/^Pss:\s+(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0),
  );
  return Math.round(kilobytes / 1024);
}

export function openFiles(pid: number): { sockets: number; files: number } {
  const folder = `/proc/${pid}/fd`;
  const all = readdirSync(folder).map((descriptor) =>
    statSync(`${folder}/${descriptor}`, { throwIfNoEntry: false }),
  );
  const sockets = all.filter((stats) => stats?.isSocket()).length;
  return { sockets, files: all.length - sockets };
}

/** The most memory seen while `work` runs. */
export async function peakMemoryMb(
  pids: readonly number[],
  work: () => Promise<unknown>,
): Promise<number> {
  let peak = 0;
  const sample = () => (peak = Math.max(peak, memoryMb(pids)));
  const timer = setInterval(sample, 250);
  await work().finally(() => clearInterval(timer));
  return sample();
}
