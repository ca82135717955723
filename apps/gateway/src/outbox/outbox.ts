import type { Bus } from "@longthread/bus";
import {
  type DomainEvent,
  type EventOf,
  type EventType,
  eventSchema,
  parseLine,
} from "@longthread/events";
import { errorCode, type Logger } from "@longthread/platform";
import { paced } from "../resilience/paced";
import { toLines } from "./event-line";
import {
  adoptSegments,
  createDirectory,
  readLines,
  type Segment,
} from "./segment-files";
import { SegmentWriter } from "./segment-writer";
import { shipSegment } from "./ship-segment";

const SHIP_DELAY_MS = 200;
const MAX_RETRY_DELAY_MS = 2_000;
/** Receipts may use the rest, so that compaction is the last thing that a long outage stops. */
const ORDINARY_SHARE = 0.8;

export interface OutboxOptions {
  readonly directory: string;
  readonly maxBytes: number;
  readonly bus: Pick<Bus, "ask">;
  readonly log: Pick<Logger, "info" | "warn">;
}

/** Its message names the cause, and is fit to show to a client. */
export class OutboxFailure extends Error {
  override readonly name = "OutboxFailure";
}

/** Events on disk, from the moment that they happen until the archive answers that it has committed them. */
export class Outbox {
  private readonly writer: SegmentWriter;
  private unwrittenBytes = 0;
  private sealedBytes = 0;
  private timer?: NodeJS.Timeout;
  private shipping?: Promise<boolean>;
  private failures = 0;
  private isClosed = false;

  private constructor(
    private readonly options: OutboxOptions,
    private readonly sealed: Segment[],
  ) {
    for (const { bytes } of sealed) this.sealedBytes += bytes;
    this.writer = new SegmentWriter(options.directory, (segment) => {
      sealed.push(segment);
      this.sealedBytes += segment.bytes;
    });
    this.shipSoon();
  }

  static async open(options: OutboxOptions): Promise<Outbox> {
    await createDirectory(options.directory);
    return new Outbox(options, await adoptSegments(options.directory));
  }

  get bytes(): number {
    const openBytes = this.writer.current?.bytes ?? 0;
    return this.sealedBytes + openBytes + this.unwrittenBytes;
  }

  /** How long the oldest event has waited. */
  get ageSeconds(): number {
    const oldest = this.sealed[0] ?? this.writer.current;
    return oldest ? (Date.now() - oldest.createdAtMs) / 1000 : 0;
  }

  /** When this changes, earlier events may be lost, and nothing new should rest on them. */
  get doubts(): number {
    return this.writer.doubts;
  }

  /** Resolves once the events would outlive this process. Rejects with `OutboxFailure`, and then keeps none of them. */
  append(events: readonly DomainEvent[]): Promise<void> {
    return this.write(events, false, this.options.maxBytes * ORDINARY_SHARE);
  }

  /** Like `append`, but resolves once these and all earlier events would outlive a power cut. */
  commit(events: readonly DomainEvent[]): Promise<void> {
    return this.write(events, true, this.options.maxBytes);
  }

  /** Ships all that is here now, and says whether the archive took it. */
  async flush(): Promise<boolean> {
    // A round that is under way may have begun before the latest write.
    if (this.shipping && !(await this.shipping)) return false;
    return this.ship();
  }

  /** The events of one type that an earlier process left unshipped. */
  async *leftOver<Type extends EventType>(
    type: Type,
  ): AsyncGenerator<EventOf<Type>> {
    const opening = `{"type":"${type}"`;
    for (const segment of [...this.sealed]) {
      for (const line of await readLines(segment)) {
        if (line.toString("latin1", 0, opening.length) !== opening) continue;
        const { data } = eventSchema.safeParse(parseLine(line.toString()));
        if (data) yield data as EventOf<Type>;
      }
    }
  }

  /** What is unshipped stays on disk for the next start. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.writer.seal();
  }

  private async write(
    events: readonly DomainEvent[],
    sync: boolean,
    maxBytes: number,
  ): Promise<void> {
    const lines = await paced(toLines(events));
    const bytes = lines.reduce((sum, line) => sum + line.length, 0);
    if (this.bytes + bytes > maxBytes)
      throw new OutboxFailure(
        "the outbox is full (LONGTHREAD_OUTBOX_MAX_BYTES), because the archive is not taking its events",
      );
    this.unwrittenBytes += bytes;
    try {
      await this.writer.write(lines, { sync });
    } catch (cause) {
      throw new OutboxFailure(describeDiskError(cause), { cause });
    } finally {
      this.unwrittenBytes -= bytes;
      this.shipSoon();
    }
  }

  private shipSoon(): void {
    if (this.timer ?? this.isClosed) return;
    if (!this.sealed.length && !this.writer.current) return;
    const delayMs = SHIP_DELAY_MS * 2 ** this.failures;
    this.timer = setTimeout(
      () => {
        this.timer = undefined;
        void this.ship();
      },
      Math.min(delayMs, MAX_RETRY_DELAY_MS),
    ).unref();
  }

  private ship(): Promise<boolean> {
    return (this.shipping ??= this.shipRound().finally(() => {
      this.shipping = undefined;
      this.shipSoon();
    }));
  }

  private async shipRound(): Promise<boolean> {
    const { log } = this.options;
    try {
      // The backlog goes first, so that an outage does not leave a small file for each retry.
      await this.shipSealed();
      await this.writer.seal();
      await this.shipSealed();
    } catch (error) {
      if (this.failures++ === 0)
        log.warn(
          { code: errorCode(error) },
          "The archive is not taking events; they wait in the outbox",
        );
      return false;
    }
    if (this.failures > 0) log.info("The archive is taking events again");
    this.failures = 0;
    return true;
  }

  private async shipSealed(): Promise<void> {
    for (const segment of [...this.sealed]) {
      const shipped = await shipSegment(segment, this.options.bus);
      this.sealed.shift();
      this.sealedBytes -= segment.bytes;
      if (shipped.parked + shipped.damagedLines > 0)
        this.options.log.warn(shipped, "Some outbox entries were not stored");
    }
  }
}

function describeDiskError(error: unknown): string {
  const code = errorCode(error) ?? "EIO";
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(code)
    ? `the outbox's disk is full (${code})`
    : `the outbox cannot be written (${code})`;
}
