import type { Bus } from "@longthread/bus";
import {
  batchesOf,
  readLines,
  removeSegment,
  type Segment,
} from "./segment-files";

const APPEND_TIMEOUT_MS = 5_000;
const SLOWEST_BYTES_PER_MS = 500;

export interface Shipped {
  events: number;
  /** Refused by the archive for good, and kept there for an operator to see. */
  parked: number;
  damagedLines: number;
}

/** Deletes the segment once the archive has committed all of it. After a failure, sending it again is harmless. */
export async function shipSegment(
  segment: Segment,
  bus: Pick<Bus, "ask">,
): Promise<Shipped> {
  const shipped: Shipped = { events: 0, parked: 0, damagedLines: 0 };
  for (const { pieces: lines, bytes } of batchesOf(await readLines(segment))) {
    const timeoutMs =
      APPEND_TIMEOUT_MS + Math.ceil(bytes / SLOWEST_BYTES_PER_MS);
    const { parked, damaged } = await bus.ask(
      "log.appendLines",
      { lines: lines.map(String) },
      { timeoutMs },
    );
    shipped.events += lines.length - damaged;
    shipped.parked += parked;
    shipped.damagedLines += damaged;
  }
  await removeSegment(segment);
  return shipped;
}
