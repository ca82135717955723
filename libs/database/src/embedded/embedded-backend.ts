import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Pool } from "pg";
import type { Backend } from "../backend";
import { PgliteThread } from "./pglite-thread";
import { PortSocket } from "./port-socket";

const VACUUM_EVERY_MS = 5 * 60_000;

/** The caller must hold the lock on `dataDir`: two processes in one directory lose each other's rows. */
export function openEmbedded(dataDir: string): Backend {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const thread = new PgliteThread(join(dataDir, "postgres"));
  const pool = new Pool({
    max: 1,
    idleTimeoutMillis: 0,
    // Otherwise node-postgres would take these from PG* variables meant for some other server.
    user: "postgres",
    database: "postgres",
    ssl: false,
    stream: () => new PortSocket(() => thread.openPort()),
  });
  // PGlite has no autovacuum. A failed run is made up for by the next.
  const vacuum = () => pool.query("VACUUM (ANALYZE)").catch(() => undefined);
  const timer = setInterval(() => void vacuum(), VACUUM_EVERY_MS).unref();

  return {
    pool,
    interrupt: () => thread.kill(),
    async close() {
      clearInterval(timer);
      await pool.end();
      await thread.close();
    },
  };
}
