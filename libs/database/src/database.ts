import { PrismaPg } from "@prisma/adapter-pg";
import type { Notification, Pool } from "pg";
import type { Backend } from "./backend";
import { openEmbedded } from "./embedded/embedded-backend";
import { Prisma, PrismaClient } from "./generated/client";
import { migrate } from "./migrate";
import { openServer } from "./server-backend";
import { sqlErrorOf } from "./sql-error";

export type Transaction = Prisma.TransactionClient;

/** Whose rows a read may see. `*` admits all. */
export interface Scope {
  readonly tenant: string;
  readonly principal: string;
}

export const EVERYONE: Scope = { tenant: "*", principal: "*" };

export type Location =
  | { readonly dataDir: string }
  | { readonly url: string; readonly silenceMs?: number };

/** A statement was ended for running too long. */
export class StatementTimeout extends Error {
  override readonly name = "StatementTimeout";
}

const QUERY_CANCELED = "57014";
const SILENCE_MS = 30_000;
const STATEMENT_MS = 25_000;
/** Statements and silences are bounded one by one. A rebuild is many statements in one transaction. */
const TRANSACTION_LIMITS = { maxWait: 60_000, timeout: 24 * 3_600_000 };

/** Prisma on PGlite or on a server. All work runs in a transaction, under a restricted role. */
export class Database {
  private readonly prisma: PrismaClient;
  private readonly listeners = new Set<(heard: Notification) => void>();

  private constructor(private readonly backend: Backend) {
    // A broken connection fails its own statement and is then replaced. Unheard, its event would end the process.
    const ignore = () => undefined;
    backend.pool.on("error", ignore);
    backend.pool.on("connect", (client) => {
      client.on("error", ignore);
      client.on("notification", (heard) => {
        for (const listener of this.listeners) listener(heard);
      });
    });
    this.prisma = new PrismaClient({
      adapter: new PrismaPg(backend.pool),
      transactionOptions: TRANSACTION_LIMITS,
    });
  }

  /** Connects only when first used. */
  static open(location: Location): Database {
    if ("url" in location)
      return new Database(
        openServer(location.url, location.silenceMs ?? SILENCE_MS),
      );
    return new Database(openEmbedded(location.dataDir));
  }

  /** For a library that brings its own tables. Embedded, it has one connection, which nobody may keep. */
  get pool(): Pool {
    return this.backend.pool;
  }

  /** Hears the channels that a connection of `pool` listens to. Returns a function that stops hearing. */
  onNotification(listener: (heard: Notification) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  migrate(): Promise<void> {
    return migrate(this.pool);
  }

  write<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.prisma.$transaction(async (tx) => {
      await tx.$executeRaw(entry("longthread_writer", EVERYONE, STATEMENT_MS));
      return work(tx);
    });
  }

  /** `work` sees one snapshot, and only the rows in `scope`. */
  read<Result>(
    scope: Scope,
    work: (tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    return this.prisma.$transaction(async (tx) => {
      await tx.$executeRaw`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`;
      await tx.$executeRaw(entry("longthread_reader", scope, STATEMENT_MS));
      return work(tx);
    });
  }

  /** For SQL that a person wrote: it is ended after `timeoutMs`, and leaves no setting or lock behind. */
  async readUntrusted<Row extends object>(
    statement: Prisma.Sql,
    timeoutMs: number,
  ): Promise<Row[]> {
    const client = await this.pool.connect();
    const { interrupt } = this.backend;
    let interrupted: Promise<void> | undefined;
    const timer =
      interrupt &&
      setTimeout(() => void (interrupted = interrupt()), timeoutMs);
    try {
      await client.query("BEGIN READ ONLY");
      const { text, values } = entry("longthread_reader", EVERYONE, timeoutMs);
      await client.query(text, values);
      return (await client.query<Row>(statement.text, statement.values)).rows;
    } catch (cause) {
      if (interrupted || sqlErrorOf(cause)?.code === QUERY_CANCELED)
        throw new StatementTimeout(`Ended after ${timeoutMs} ms.`, { cause });
      throw cause;
    } finally {
      clearTimeout(timer);
      await interrupted;
      await client.query("ROLLBACK; SELECT pg_advisory_unlock_all()").then(
        () => client.release(),
        () => client.release(true),
      );
    }
  }

  async close(): Promise<void> {
    await this.prisma.$disconnect();
    await this.backend.close();
  }
}

/** Every setting lasts for the transaction alone. Prisma misreads times in any zone but UTC. */
function entry(role: string, scope: Scope, timeoutMs: number): Prisma.Sql {
  return Prisma.sql`SELECT
    set_config('role', ${role}, true),
    set_config('timezone', 'UTC', true),
    set_config('statement_timeout', ${String(timeoutMs)}, true),
    set_config('longthread.tenant', ${scope.tenant}, true),
    set_config('longthread.principal', ${scope.principal}, true)`;
}
