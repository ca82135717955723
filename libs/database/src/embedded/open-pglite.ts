import { existsSync, fsyncSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { syncToDisk } from "@longthread/platform";

const SETTINGS = [
  // PGlite ignores fdatasync, which is the default.
  "wal_sync_method=fsync",
  // Bounds the work of recovery after a crash.
  "max_wal_size=128MB",
  // The host's page cache stands behind it.
  "shared_buffers=32MB",
  "temp_file_limit=1GB",
  "timezone=UTC",
];

interface HostFiles {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd: number }) => number } };
}

/** PGlite's own file system never passes fsync on to the host. */
class DurableFS extends NodeFS {
  override async init(...parameters: Parameters<NodeFS["init"]>) {
    const { emscriptenOpts } = await super.init(...parameters);
    const addFsync = (module: unknown) => {
      (module as HostFiles).NODEFS.stream_ops.fsync = ({ nfd }) => {
        fsyncSync(nfd);
        return 0;
      };
    };
    const preRun = [...(emscriptenOpts.preRun ?? []), addFsync];
    return { emscriptenOpts: { ...emscriptenOpts, preRun } };
  }
}

/** Opens the database in `directory`, with commits that survive a loss of power. The caller must hold its lock. */
export async function openPglite(directory: string): Promise<PGlite> {
  if (!existsSync(directory)) await initialise(directory);
  await remove(join(directory, "base", "pgsql_tmp"));
  return PGlite.create({
    fs: new DurableFS(directory),
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
      ...SETTINGS.flatMap((setting) => ["-c", setting]),
    ],
  });
}

/** Builds beside `directory` and renames, so that an interrupted first start leaves no half-made database. */
async function initialise(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  await remove(draft);
  await (await PGlite.create(draft)).close();
  const files = await readdir(draft, { recursive: true });
  for (const file of [...files, "."]) await syncToDisk(join(draft, file));
  await rename(draft, directory);
  await syncToDisk(dirname(directory));
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
