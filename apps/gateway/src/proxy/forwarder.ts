import { Injectable } from "@nestjs/common";
import type { ResponseWatcher } from "@longthread/dialects";
import { UpstreamClient } from "@longthread/upstream";
import { EdgeError } from "../edge-error";
import type { ModelCall } from "../planning/model-call";
import { OpeningCapture } from "../planning/opening-capture";
import { headersOf, type Plan } from "../planning/plan";
import { Planner } from "../planning/planner";
import { RecallLoop } from "../recall/recall-loop";
import { RoundTally } from "../recall/round-tally";
import { Recorder } from "../recording/recorder";
import { clientHasRead } from "../resilience/paced";
import { ScopeRecorder } from "../steering/scope-recorder";
import { Telemetry } from "../telemetry";
import { CatchUp } from "./catch-up";
import { isClientCompaction, withoutCheckpoint } from "./client-compaction";
import { contextHeaders } from "./context-headers";
import type { Exchange, Reply } from "./exchange";
import { UpstreamLimits } from "./upstream-limits";

const ERROR_HEAD_BYTES = 16 * 1024;

/** Carries one call through: plan, send, mend a refusal once, relay, record. */
@Injectable()
export class Forwarder {
  constructor(
    private readonly planner: Planner,
    private readonly limits: UpstreamLimits,
    private readonly client: UpstreamClient,
    private readonly recorder: Recorder,
    private readonly opening: OpeningCapture,
    private readonly recall: RecallLoop,
    private readonly scopes: ScopeRecorder,
    private readonly catchUp: CatchUp,
    private readonly telemetry: Telemetry,
  ) {}

  async forward(
    exchange: Exchange,
    call: ModelCall,
    readAt: number,
  ): Promise<void> {
    const conditions = await this.limits.conditionsFor(call);
    exchange.signal.throwIfAborted();
    let plan = await this.planner.plan(call, conditions);
    this.telemetry.planned(plan, (performance.now() - readAt) / 1000);

    let watcher: ResponseWatcher | undefined;
    let ownStatus: number | undefined;
    const rounds = new RoundTally();
    let reply: Reply | undefined;
    const answerEnded = this.catchUp.schedule(() => plan);
    try {
      reply = await this.send(exchange, plan);
      const mended = await this.mend(plan, reply);
      if (mended) {
        reply.body.destroy();
        plan = mended;
        reply = await this.send(exchange, plan);
      }
      reply = isClientCompaction(exchange.path)
        ? await withoutCheckpoint(plan, reply)
        : await this.recall.carry(exchange, plan, reply, rounds);
      if (reply.status < 400)
        watcher = call.dialect.watchResponse(
          String(reply.headers["content-type"]),
        );
      await exchange.relay(reply, contextHeaders(plan), watcher);
    } catch (error) {
      reply?.body.destroy();
      if (!exchange.signal.aborted)
        ownStatus = EdgeError.from(error)?.status ?? 500;
      throw error;
    } finally {
      answerEnded();
      const status = ownStatus ?? exchange.status;
      this.recorder.inBackground(() =>
        this.finish(plan, status, rounds, watcher),
      );
    }
  }

  /** A token counter answers for the prompt that would be sent, and changes nothing. */
  async count(exchange: Exchange, call: ModelCall): Promise<void> {
    const conditions = await this.limits.conditionsFor(call);
    const plan = await this.planner.preview(call, conditions);
    const request = exchange.upstreamRequest(headersOf(plan), plan.body);
    await exchange.relay(await this.client.send(call.upstream, request));
  }

  private async send(exchange: Exchange, plan: Plan): Promise<Reply> {
    const request = exchange.upstreamRequest(headersOf(plan), plan.body);
    const reply = await this.client.send(plan.call.upstream, request);
    return reply.status < 400 ? reply : { ...reply, head: await headOf(reply) };
  }

  /** A different prompt that the upstream might accept, if its refusal is one that compaction can answer. */
  private async mend(
    plan: Plan,
    { status, head }: Reply,
  ): Promise<Plan | undefined> {
    const conditions =
      head && (await this.limits.afterRefusal(plan, status, head));
    if (!conditions) return undefined;
    const mended = await this.planner.plan(plan.call, conditions);
    if (mended.body.equals(plan.body)) return undefined;
    this.telemetry.retried(conditions.force ? "overflow" : "signature");
    // The first attempt's compaction is on record, and stays in force.
    return { ...mended, receipt: mended.receipt ?? plan.receipt };
  }

  private async finish(
    plan: Plan,
    status: number,
    rounds: RoundTally,
    watcher?: ResponseWatcher,
  ) {
    const endedAtMs = Date.now();
    const answer = () => watcher?.answer() ?? [];
    const recorded = await this.opening.begin(plan, answer);
    await this.scopes.record(recorded);
    const usage = watcher?.usage();
    if (watcher?.finish() === "overflow")
      await this.limits.afterLateOverflow(plan, usage);
    await clientHasRead();
    await this.recorder.recordFinished(recorded, {
      status,
      endedAtMs,
      usage: rounds.firstUsage ?? usage,
      recall: rounds.cost,
      answer,
    });
  }
}

/** Reads enough of an error to recognise it, and leaves the rest in the stream. */
async function headOf({ body }: Reply): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false })) {
      bytes += (chunk as Buffer).length;
      chunks.push(chunk as Buffer);
      if (bytes >= ERROR_HEAD_BYTES) break;
    }
  } catch {
    // The relay meets the same failure, after it has passed on the status.
  }
  return Buffer.concat(chunks);
}
