import { Logger, Readiness, Settings, waitFor } from "@longthread/platform";
import { Module, type OnApplicationShutdown } from "@nestjs/common";
import { Database } from "./database";
import { isOutage, MigrationError } from "./sql-error";

async function connect(
  { cluster, dataDir }: Settings,
  logger: Logger,
  readiness: Readiness,
): Promise<Database> {
  const database = Database.open(
    cluster ? { url: cluster.databaseUrl } : { dataDir },
  );
  // A server may start later than we do, but waiting cures no other failure.
  const migrate = () =>
    database.migrate().catch((error: unknown) => {
      if (cluster && isOutage(error)) throw error;
      const reason = (error as Error).message;
      return new MigrationError(`Cannot prepare the database: ${reason}`, {
        cause: error,
      });
    });
  const failure = await waitFor("Postgres", migrate, logger);
  if (failure) {
    await database.close();
    throw failure;
  }
  readiness.add("postgres", () => database.pool.query("SELECT"));
  return database;
}

/** Provides the migrated `Database`. */
@Module({
  providers: [
    {
      provide: Database,
      useFactory: connect,
      inject: [Settings, Logger, Readiness],
    },
  ],
  exports: [Database],
})
export class DatabaseModule implements OnApplicationShutdown {
  constructor(private readonly database: Database) {}

  onApplicationShutdown(): Promise<void> {
    return this.database.close();
  }
}
