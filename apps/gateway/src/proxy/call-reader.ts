import { Injectable } from "@nestjs/common";
import { ReadingCache, type Unreadable } from "@longthread/dialects";
import { buildHistoryInSteps, studiedBytes } from "@longthread/engine";
import type { Owner } from "@longthread/events";
import { Settings } from "@longthread/platform";
import { followsDirectly } from "../edits/continuity";
import {
  type ModelCall,
  ownerOfSeed,
  seedOf,
  type Trail,
} from "../planning/model-call";
import { paced } from "../resilience/paced";

/** What is known of a call before its body is read. */
export type Envelope = Omit<
  ModelCall,
  "reading" | "history" | "idleSeconds" | "trail"
>;

/** Reads a body into a history, reusing the work done for the request that it most resembles. */
@Injectable()
export class CallReader {
  private readonly readings: ReadingCache<Trail>;

  constructor({ cacheBytes }: Settings) {
    this.readings = new ReadingCache({ maxBytes: cacheBytes });
  }

  forget(isTheirs: (owner: Owner) => boolean): void {
    this.readings.deleteWhere((_, seed) => isTheirs(ownerOfSeed(seed)));
  }

  /** Whether its conversation's next request can build on this call. */
  remembers({ reading }: ModelCall): boolean {
    return this.readings.holds(reading);
  }

  /** Counts what the engine has learned of a history against the cache that keeps it alive. */
  reweigh({ reading, history, policy }: ModelCall): void {
    this.readings.reweigh(reading, studiedBytes(history, policy));
  }

  async read(
    envelope: Envelope,
    body: Buffer,
    { remember }: { remember: boolean },
  ): Promise<ModelCall | Unreadable> {
    const seed = seedOf(envelope);
    const found = this.readings.find(seed, body);
    const reading = await paced(
      envelope.dialect.readInSteps(body, found?.reading),
    );
    if (reading.kind !== "history") return reading;

    const earlier = found?.value;
    const history = await paced(
      buildHistoryInSteps(seed, reading.items, earlier?.history),
    );
    const seenAtMs = envelope.startedAtMs;
    const trail = { ...earlier, history, seenAtMs };
    if (remember) this.readings.store(seed, reading, trail, found);

    const isNextRequest = earlier && followsDirectly(history, earlier.history);
    const idleSeconds = isNextRequest
      ? (seenAtMs - earlier.seenAtMs) / 1000
      : undefined;
    return { ...envelope, reading, history, idleSeconds, trail };
  }
}
