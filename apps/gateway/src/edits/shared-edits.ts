import { once } from "node:events";
import {
  Injectable,
  type OnApplicationShutdown,
  type OnModuleInit,
} from "@nestjs/common";
import { connectRedis } from "@longthread/bus";
import type { Edit } from "@longthread/engine";
import { Refusal } from "@longthread/events";
import { Logger, Settings, withDeadline } from "@longthread/platform";
import type { Redis } from "ioredis";
import { Outbox } from "../outbox/outbox";
import { Breaker } from "../resilience/breaker";
import { AnchorFilter } from "./anchor-filter";
import type {
  CachedEdits,
  EditCache,
  EditLine,
  ErasedAmong,
} from "./edit-cache";
import { MemoryEditCache } from "./memory-edit-cache";
import { RedisEditCache } from "./redis-edit-cache";

const CONNECT_WAIT_MS = 1_000;

/** The edits that this gateway made and, in a cluster, those that the others put in Redis. A request never sees it fail. */
@Injectable()
export class SharedEdits implements OnModuleInit, OnApplicationShutdown {
  private readonly own = new MemoryEditCache();
  private readonly remote?: {
    readonly redis: Redis;
    readonly cache: RedisEditCache;
    readonly breaker: Breaker;
  };
  /** Half of a look-up's deadline, so that the archive can still be asked. */
  private readonly deadlineMs: number;
  private unsharedLines = 0;

  constructor(
    { cluster, lookupMs }: Settings,
    private readonly outbox: Outbox,
    private readonly anchors: AnchorFilter,
    logger: Logger,
  ) {
    this.deadlineMs = lookupMs / 2;
    if (!cluster) return;
    const redis = connectRedis(cluster.redisUrl, "cache", logger);
    const cache = new RedisEditCache(redis);
    const breaker = new Breaker("Redis", () => this.rejoin(cache), logger);
    this.remote = { redis, cache, breaker };
  }

  get isUp(): boolean {
    return this.remote?.breaker.isUp ?? true;
  }

  async onModuleInit(): Promise<void> {
    await this.recoverFromOutbox();
    if (!this.remote) return;
    const { redis, cache, breaker } = this.remote;
    if (redis.status !== "ready")
      await withDeadline(once(redis, "ready"), CONNECT_WAIT_MS, "Redis").catch(
        () => undefined,
      );
    await breaker.attempt(() => this.rejoin(cache), CONNECT_WAIT_MS);
  }

  onApplicationShutdown(): void {
    this.remote?.breaker.close();
    this.remote?.redis.disconnect();
  }

  /** There is no epoch when Redis is out of reach. */
  async find(
    links: readonly string[],
  ): Promise<Pick<CachedEdits, "edits"> & Partial<CachedEdits>> {
    if (!this.remote) return this.own.find(links);
    const { cache, breaker } = this.remote;
    const far = await breaker.attempt(() => cache.find(links), this.deadlineMs);
    const { edits } = await this.own.find(links);
    return { edits: [...edits, ...(far?.edits ?? [])], epoch: far?.epoch };
  }

  /** Answers with the id of the edit that holds the line's place. With `insist`, the line is stored regardless. */
  async claim(
    line: EditLine,
    settled: Edit["anchor"],
    { insist = false } = {},
  ): Promise<string> {
    const [{ id }] = line;
    this.anchors.add(line);
    const storeIn = (cache: EditCache) =>
      insist
        ? cache.add(line, settled).then(() => id)
        : cache.claim(line, settled);
    if (!this.remote) return storeIn(this.own);

    const { cache, breaker } = this.remote;
    const holder = await breaker.attempt(() => storeIn(cache), this.deadlineMs);
    if (holder === id) await this.own.add(line, settled);
    if (holder !== undefined) return holder;
    this.unsharedLines++;
    // The archive is now the only way in which other gateways can learn of it.
    void this.outbox.flush();
    return storeIn(this.own);
  }

  /** Rejects while Redis is out of reach, since it may come back with what it held. */
  async forget(erasedAmong: ErasedAmong): Promise<void> {
    await this.own.forget(erasedAmong);
    await this.remote?.cache.forget(erasedAmong).catch((cause: unknown) => {
      throw new Refusal("unavailable", "Redis cannot be cleared.", { cause });
    });
  }

  private async rejoin(cache: RedisEditCache): Promise<void> {
    const missed = this.unsharedLines;
    await (missed > 0 ? cache.endEpoch() : cache.find([]));
    this.unsharedLines -= missed;
  }

  private async recoverFromOutbox(): Promise<void> {
    const superseded = new Set<string>();
    for await (const event of this.outbox.leftOver("EditsSuperseded"))
      for (const id of event.facts.editIds) superseded.add(id);
    for await (const { detail } of this.outbox.leftOver("EditMade")) {
      if (superseded.has(detail.edit.id)) continue;
      this.anchors.add([detail.edit]);
      await this.own.add([detail.edit]);
      this.unsharedLines++;
    }
  }
}
