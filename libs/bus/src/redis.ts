import { backOffMs, type Logger } from "@longthread/platform";
import type * as ioredis from "ioredis";

const OPTIONS = {
  /** A command fails at once while Redis is away, and a silent connection is replaced. */
  cache: {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    socketTimeout: 5000,
  },
  /** Commands wait for Redis to come back, as BullMQ's workers require. */
  queue: { maxRetriesPerRequest: null },
} satisfies Record<string, ioredis.RedisOptions>;

/** Connects in the background and reconnects for ever, logging each outage once. End it with `disconnect()`. */
export function connectRedis(
  url: string,
  use: keyof typeof OPTIONS,
  logger: Logger,
): ioredis.Redis {
  // Embedded mode never connects, and should not pay for loading it.
  const { Redis } = module.require("ioredis") as typeof ioredis;
  const redis = new Redis(url, {
    keepAlive: 10_000,
    retryStrategy: backOffMs,
    ...OPTIONS[use],
  });
  let isAway = false;
  redis.on("error", (err: Error) => {
    if (!isAway) logger.warn({ err }, "Waiting for Redis");
    isAway = true;
  });
  redis.on("ready", () => {
    if (isAway) logger.info("Connected to Redis");
    isAway = false;
  });
  return redis;
}
