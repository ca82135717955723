import { type FileHandle, open, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { syncDirectory, unlessMissing } from "@longthread/platform";
import {
  batchesOf,
  createDirectory,
  newSegmentPath,
  sealSegment,
  type Segment,
} from "./segment-files";

/** The one file that this process is adding to. Its caller runs one operation at a time. */
export class OpenSegment implements Segment {
  bytes = 0;
  private isNameDurable = false;

  private constructor(
    readonly path: string,
    readonly createdAtMs: number,
    private readonly file: FileHandle,
  ) {}

  static async create(directory: string): Promise<OpenSegment> {
    await createDirectory(directory);
    const createdAtMs = Date.now();
    const path = newSegmentPath(directory, createdAtMs);
    return new OpenSegment(path, createdAtMs, await open(path, "ax", 0o600));
  }

  /** All or nothing. False if another process sealed the file meanwhile, and so may have read it without `lines`. */
  async append(
    lines: readonly Buffer[],
    { sync }: { sync: boolean },
  ): Promise<boolean> {
    let written = 0;
    try {
      for (const batch of batchesOf(lines)) {
        await this.file.appendFile(Buffer.concat(batch.pieces));
        written += batch.bytes;
      }
      if (sync) await this.sync();
    } catch (error) {
      // Whole lines of a failed write would otherwise put on record a compaction that was never sent.
      await this.file.truncate(this.bytes);
      throw error;
    }
    this.bytes += written;
    return (await unlessMissing(stat(this.path))) !== undefined;
  }

  /** A later receipt may rest on what is here, and its own fsync will cover only its own file. */
  async seal(): Promise<Segment> {
    try {
      await this.sync();
    } finally {
      await this.file.close();
    }
    const { bytes, createdAtMs } = this;
    return { path: await sealSegment(this.path), bytes, createdAtMs };
  }

  private async sync(): Promise<void> {
    await Promise.all([
      this.file.datasync(),
      this.isNameDurable || syncDirectory(dirname(this.path)),
    ]);
    this.isNameDurable = true;
  }
}
