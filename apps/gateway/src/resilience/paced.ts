import {
  setImmediate as nextTurn,
  setTimeout as sleep,
} from "node:timers/promises";
import type { Steps } from "@longthread/engine";

/** Another request needs several turns of the event loop, and waits for a slice in each. */
const SLICE_MS = 3;
/** Some steps cannot be cut, such as parsing one image. After each, another request gets time for all its turns. */
const LONG_STEP_MS = 15;
const REST_MS = 8;

/** Runs long work in slices, and lets other requests proceed between them. Short work never waits. */
export async function paced<Result>(steps: Steps<Result>): Promise<Result> {
  for (let since = performance.now(); ;) {
    const step = steps.next();
    if (step.done) return step.value;
    const busyMs = performance.now() - since;
    if (busyMs < SLICE_MS) continue;
    await (busyMs < LONG_STEP_MS ? nextTurn() : sleep(REST_MS));
    since = performance.now();
  }
}

/** A client on this machine is often woken on the gateway's own core, and would wait for whatever that does next. */
export function clientHasRead(): Promise<void> {
  return sleep(2);
}
