import {
  setImmediate as nextTurn,
  setTimeout as sleep,
} from "node:timers/promises";
import type { Steps } from "@longthread/engine";

/** Another request needs several turns of the event loop, and waits for a slice in each. */
const SLICE_MS = 3;

/** Runs long work in slices, and lets other requests proceed between them. Short work never waits. */
export async function paced<Result>(steps: Steps<Result>): Promise<Result> {
  for (let until = performance.now() + SLICE_MS; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < until) continue;
    await nextTurn();
    until = performance.now() + SLICE_MS;
  }
}

/** A client on this machine is often woken on the gateway's own core, and would wait for whatever that does next. */
export function clientHasRead(): Promise<void> {
  return sleep(2);
}
