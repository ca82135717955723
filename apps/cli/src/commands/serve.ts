import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Refusal } from "@longthread/events";
import {
  createLogger,
  Metrics,
  type Options,
  Readiness,
  readOptions,
  withKeys,
} from "@longthread/platform";
import { Argument, type Command } from "commander";
import { collectDefaultMetrics } from "prom-client";
import { EXIT_CODES } from "../exit-codes";
import { localUrl } from "../gateway-address";
import { wantsJson } from "../output";
import { lockDataFolder } from "../serve/data-folder-lock";
import { Lifetime } from "../serve/lifetime";
import { type Service, SERVICES } from "../serve/services";

/**
 * Left to itself, V8 lets a large heap grow fourfold between collections, and collects a small one in full after every
 * few request bodies.
 */
const COLLECT_WHEN_HEAP_DOUBLES = "--heap-growing-percent=100";

async function serve(
  only: Service | undefined,
  options: Options,
): Promise<void> {
  const { cluster, dataDir } = options;
  if (only && !cluster) {
    throw new Refusal(
      "invalid",
      `To run the ${only} alone, set LONGTHREAD_DATABASE_URL, LONGTHREAD_NATS_URL and LONGTHREAD_REDIS_URL. Without them, "longthread serve" runs everything.`,
    );
  }
  setFlagsFromString(COLLECT_WHEN_HEAP_DOUBLES);
  const services = only ? [only] : SERVICES;
  const hasGateway = services.includes("gateway");
  const logger = createLogger(options).child(only ? { service: only } : {});
  const lifetime = new Lifetime(options.drainSeconds, logger);
  const metrics = new Metrics();
  collectDefaultMetrics({ register: metrics });
  const readiness = new Readiness();
  readiness.add("running", () => !lifetime.isEnding);

  const abandon = (reason: string, err?: unknown) => {
    logger.fatal({ err }, reason);
    process.exit(EXIT_CODES.failed);
  };
  // Node's own report would print the message, which may quote a conversation.
  process.on("uncaughtException", (err) => abandon("Crashed", err));

  try {
    if (hasGateway) {
      const onLost = () => abandon("Lost the lock on the data folder");
      lifetime.onEnd(await lockDataFolder(dataDir, onLost));
    }
    const runtime = {
      settings: withKeys(options),
      logger,
      metrics,
      readiness,
      lifetime,
    };
    if (cluster) {
      const { serveClustered } = await import("../serve/clustered");
      await serveClustered(services, cluster, runtime);
    } else await (await import("../serve/embedded")).serveEmbedded(runtime);
  } catch (error) {
    await lifetime.end();
    throw error;
  }
  if (lifetime.isEnding) return;
  if (hasGateway) logger.info(consoleLine(options));
  logger.info(
    hasGateway
      ? `Serving at ${localUrl(options)}/v1, forwarding to ${new URL(options.upstreamUrl).origin}, with data in ${dataDir}`
      : `Serving probes and metrics at ${localUrl(options)}`,
  );
}

/** It says where the key is and never shows it, since logs are kept and shared. */
function consoleLine(options: Options): string {
  const key = options.adminKey
    ? "LONGTHREAD_ADMIN_KEY"
    : `the key in ${join(options.dataDir, "admin.key")}`;
  return `Console at ${localUrl(options)}/console. Sign in with ${key}`;
}

export function define(command: Command): void {
  command
    .addArgument(
      new Argument("[service]", "one service of a cluster").choices(SERVICES),
    )
    .action((only?: Service) =>
      serve(only, {
        ...readOptions(),
        ...(wantsJson(command) && { logFormat: "json" }),
      }),
    );
}
