import type { Transaction } from "@longthread/database";
import { type Owner, refOf, Refusal } from "@longthread/events";
import { pack, unpack } from "./pack";

/** The most that one statement reads, and one page of an answer holds, unless a single blob is larger. */
const PAGE_BYTES = 8 * 1024 * 1024;

export interface NewBlob extends Owner {
  readonly streamId: string;
  readonly ref: string;
  readonly bytes: Buffer;
}

/** Compresses and stores those that their stream lacks. The streams must be locked. */
export async function storeBlobs(
  tx: Transaction,
  blobs: readonly NewBlob[],
): Promise<void> {
  if (blobs.length === 0) return;
  const keyOf = (blob: { streamId: string; ref: string }) =>
    blob.streamId + blob.ref;
  const fresh = new Map(blobs.map((blob) => [keyOf(blob), blob]));
  const stored = await tx.$queryRaw<{ streamId: string; ref: string }[]>`
    SELECT stream_id AS "streamId", ref FROM content.blobs
    JOIN unnest(${blobs.map(({ streamId }) => streamId)}::uuid[], ${blobs.map(({ ref }) => ref)}::text[])
      AS wanted (stream_id, ref) USING (stream_id, ref)`;
  for (const blob of stored) fresh.delete(keyOf(blob));

  for (const page of pagesOf(fresh.values(), ({ bytes }) => bytes.length))
    await insertBlobs(tx, page);
}

/** All the bytes go as one binary parameter. Prisma's `createMany` compiles a new query for each number of rows. */
async function insertBlobs(tx: Transaction, blobs: readonly NewBlob[]) {
  const packs: Buffer[] = [];
  let start = 1;
  const rows = blobs.map(({ streamId, ref, tenant, principal, bytes }) => {
    const packed = pack(bytes);
    const place = { start, length: packed.length };
    packs.push(packed);
    start += packed.length;
    const row = { stream_id: streamId, ref, tenant, principal };
    return { ...row, bytes: bytes.length, ...place };
  });
  await tx.$executeRaw`
    INSERT INTO content.blobs (stream_id, ref, tenant, principal, bytes, packed)
    SELECT stream_id, ref, tenant, principal, bytes, substr(${Buffer.concat(packs)}::bytea, start, length)
    FROM json_to_recordset(${JSON.stringify(rows)}::json)
      AS blob (stream_id uuid, ref text, tenant text, principal text, bytes integer, start integer, length integer)`;
}

/** Yields each of these blobs that is stored and still matches its name, holding one page at a time. */
export async function* readBlobs(
  tx: Transaction,
  streamId: string,
  refs: string[],
): AsyncGenerator<[ref: string, bytes: Buffer]> {
  const sizes = await sizesOf(tx, streamId, refs);
  for (const page of pagesOf(sizes, ([, bytes]) => bytes)) {
    const rows = await tx.$queryRaw<{ ref: string; packed: Uint8Array }[]>`
      SELECT ref, packed FROM content.blobs
      WHERE stream_id = ${streamId}::uuid AND ref = ANY (${page.map(([ref]) => ref)}::text[])`;
    for (const { ref, packed } of rows) {
      const bytes = unpack(packed);
      if (bytes && refOf(bytes) === ref) yield [ref, bytes];
    }
  }
}

/** Each item with its bytes, in order. Refuses if any is missing. */
export async function withBlobs<Item extends { readonly ref: string }>(
  tx: Transaction,
  streamId: string,
  items: readonly Item[],
): Promise<(Item & { bytes: Buffer })[]> {
  const found = new Map<string, Buffer>();
  const refs = items.map(({ ref }) => ref);
  for await (const [ref, bytes] of readBlobs(tx, streamId, refs))
    found.set(ref, bytes);
  return items.map((item) => {
    const bytes = found.get(item.ref);
    if (!bytes) throw contentGone();
    return { ...item, bytes };
  });
}

/** As many of the leading items as make one page. */
export async function firstPage<Item extends { readonly ref: string }>(
  tx: Transaction,
  streamId: string,
  items: readonly Item[],
): Promise<Item[]> {
  const sizes = await sizesOf(
    tx,
    streamId,
    items.map(({ ref }) => ref),
  );
  const [page = []] = pagesOf(items, ({ ref }) => sizes.get(ref) ?? 0);
  return page;
}

export function contentGone(): Refusal {
  return new Refusal(
    "not_found",
    "That text is not in the archive: it was erased, has not arrived yet, or is damaged (`longthread verify` tells).",
  );
}

async function sizesOf(tx: Transaction, streamId: string, refs: string[]) {
  const rows = await tx.$queryRaw<{ ref: string; bytes: number }[]>`
    SELECT ref, bytes FROM content.blobs WHERE stream_id = ${streamId}::uuid AND ref = ANY (${refs}::text[])`;
  return new Map(rows.map(({ ref, bytes }) => [ref, bytes]));
}

function* pagesOf<Item>(
  items: Iterable<Item>,
  bytesOf: (item: Item) => number,
): Generator<Item[]> {
  let page: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    if (page.length > 0 && bytes + bytesOf(item) > PAGE_BYTES) {
      yield page;
      page = [];
      bytes = 0;
    }
    page.push(item);
    bytes += bytesOf(item);
  }
  if (page.length > 0) yield page;
}
