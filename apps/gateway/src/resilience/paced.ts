import {
  setImmediate as nextTurn,
  setTimeout as sleep,
} from "node:timers/promises";
import type { Steps } from "@longthread/engine";

/** Another request needs several turns of the event loop, and waits for a slice in each. */
const SLICE_MS = 3;
/** Some steps cannot be cut, such as parsing one image. After each, a request that waited gets time for all its turns. */
const LONG_STEP_MS = 6;
const REST_MS = 6;
/** A turn of the event loop that takes longer than this had other work in it. */
const EMPTY_TURN_MS = 0.2;

/** Runs long work in slices, and lets other requests proceed between them. Short work never waits. */
export async function paced<Result>(steps: Steps<Result>): Promise<Result> {
  for (let since = performance.now(); ;) {
    const step = steps.next();
    if (step.done) return step.value;
    const pausedAt = performance.now();
    if (pausedAt - since < SLICE_MS) continue;
    await nextTurn();
    const othersWaited = performance.now() - pausedAt > EMPTY_TURN_MS;
    if (othersWaited && pausedAt - since > LONG_STEP_MS) await sleep(REST_MS);
    since = performance.now();
  }
}

/** A client on this machine is often woken on the gateway's own core, and would wait for whatever that does next. */
export function clientHasRead(): Promise<void> {
  return sleep(2);
}
