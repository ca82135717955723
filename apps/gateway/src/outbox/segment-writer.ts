import { OpenSegment } from "./open-segment";
import type { Segment } from "./segment-files";

const SEGMENT_BYTES = 4 * 1024 * 1024;

interface Group {
  readonly lines: (readonly Buffer[])[];
  sync: boolean;
  readonly written: Promise<void>;
}

/** Writes in order of arrival. Whatever arrives during one write shares the next write, and its fsync. */
export class SegmentWriter {
  /** Counts the times at which lines that were reported as written may not have reached the disk. */
  doubts = 0;
  private segment?: OpenSegment;
  private waiting?: Group;
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly directory: string,
    private readonly onSealed: (segment: Segment) => void,
  ) {}

  get current(): Segment | undefined {
    return this.segment;
  }

  /** With `sync`, resolves once these lines and all earlier ones are on the disk. */
  write(lines: readonly Buffer[], { sync }: { sync: boolean }): Promise<void> {
    const group: Group = (this.waiting ??= {
      lines: [],
      sync: false,
      written: this.inTurn(() => this.writeGroup(group)),
    });
    group.lines.push(lines);
    group.sync ||= sync;
    return group.written;
  }

  seal(): Promise<void> {
    return this.inTurn(() => this.sealNow());
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.lastStep.then(step);
    this.lastStep = done.catch(() => undefined);
    return done;
  }

  private async writeGroup({ lines, sync }: Group): Promise<void> {
    this.waiting = undefined;
    const content = lines.flat();
    const doubtsBefore = this.doubts;
    for (let attempt = 0; attempt < 2; attempt++) {
      if ((this.segment?.bytes ?? 0) >= SEGMENT_BYTES) await this.sealNow();
      if (sync && this.doubts > doubtsBefore) break;
      if (await this.appendOrSeal(content, sync)) return;
    }
    throw new Error("The outbox's files cannot be relied on");
  }

  private async appendOrSeal(
    content: readonly Buffer[],
    sync: boolean,
  ): Promise<boolean> {
    this.segment ??= await OpenSegment.create(this.directory);
    try {
      if (await this.segment.append(content, { sync })) return true;
    } catch (error) {
      // A refused write leaves the file as it was. After any other failure, Linux may have dropped earlier pages.
      if ((error as NodeJS.ErrnoException).syscall === "write") throw error;
      this.doubts++;
      await this.sealNow();
      throw error;
    }
    await this.sealNow();
    return false;
  }

  private async sealNow(): Promise<void> {
    const { segment } = this;
    if (!segment) return;
    const sealed = await segment.seal().catch(() => {
      this.doubts++;
      return segment;
    });
    this.segment = undefined;
    this.onSealed(sealed);
  }
}
