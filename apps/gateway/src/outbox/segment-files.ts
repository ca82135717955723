import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "@longthread/platform";

/** A file of events, one JSON line each, to which nobody will add. */
export interface Segment {
  readonly path: string;
  readonly bytes: number;
  readonly createdAtMs: number;
}

const NAME = /^(\d{14})-\d{9}-[0-9a-f]{8}\.(open|jsonl)$/;
const BATCH_BYTES = 1024 * 1024;
const BATCH_PIECES = 500;
const NEWLINE = 0x0a;
const writerId = randomBytes(4).toString("hex");
let serial = 0;

/** Names sort by age, and no two processes choose the same one. */
export function newSegmentPath(directory: string, createdAtMs: number): string {
  const time = String(createdAtMs).padStart(14, "0");
  const order = String(serial++ % 1e9).padStart(9, "0");
  return join(directory, `${time}-${order}-${writerId}.open`);
}

/**
 * Renaming ends a segment. Its writer looks for the old name after each write, and writes again elsewhere if that is
 * gone. So anyone may seal a segment at any time, and a start after a crash has no stale lock to wait for.
 */
export async function sealSegment(path: string): Promise<string> {
  const sealedPath = path.replace(/\.open$/, ".jsonl");
  await unlessMissing(rename(path, sealedPath));
  return sealedPath;
}

/** Seals and lists whatever earlier processes left, oldest first. */
export async function adoptSegments(directory: string): Promise<Segment[]> {
  const segments: Segment[] = [];
  for (const name of (await readdir(directory)).sort()) {
    const time = NAME.exec(name)?.[1];
    if (time === undefined) continue;
    const path = await sealSegment(join(directory, name));
    const stats = await unlessMissing(stat(path));
    if (stats)
      segments.push({ path, bytes: stats.size, createdAtMs: Number(time) });
  }
  return segments;
}

/** A tail without its newline was torn by a crash before anyone was told that it was written, so it is left out. */
export async function readLines({ path }: Segment): Promise<Buffer[]> {
  const content = (await unlessMissing(readFile(path))) ?? Buffer.alloc(0);
  const lines: Buffer[] = [];
  let start = 0;
  for (let end; (end = content.indexOf(NEWLINE, start)) !== -1; start = end + 1)
    lines.push(content.subarray(start, end));
  return lines;
}

/** As many lines, or pieces of lines, as are handled in one go. */
export function* batchesOf(all: readonly Buffer[]) {
  let pieces: Buffer[] = [];
  let bytes = 0;
  for (const piece of all) {
    pieces.push(piece);
    bytes += piece.length;
    if (bytes < BATCH_BYTES && pieces.length < BATCH_PIECES) continue;
    yield { pieces, bytes };
    pieces = [];
    bytes = 0;
  }
  if (pieces.length > 0) yield { pieces, bytes };
}

export async function removeSegment({ path }: Segment): Promise<void> {
  await rm(path, { force: true });
}

export async function createDirectory(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
}
