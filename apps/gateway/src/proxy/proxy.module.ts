import { Module, type OnModuleInit } from "@nestjs/common";
import { HttpAdapterHost } from "@nestjs/core";
import type { FastifyAdapter } from "@nestjs/platform-fastify";
import { Settings } from "@longthread/platform";
import { UpstreamClient, WindowFinder } from "@longthread/upstream";
import type { FastifyInstance } from "fastify";
import { Calibration } from "../calibration/calibration";
import { AnswerEdits } from "../planning/answer-edits";
import { CheckIn } from "../erasure/check-in";
import { Eraser } from "../erasure/eraser";
import { OpenRequests } from "../erasure/open-requests";
import { TenantLimits } from "../limits/tenant-limits";
import { MisfitCheck } from "../planning/misfit-check";
import { OpeningCapture } from "../planning/opening-capture";
import { Planner } from "../planning/planner";
import { RecallLoop } from "../recall/recall-loop";
import { PROXY_ROUTES } from "../routing/address";
import { Routing } from "../routing/routing";
import { UpstreamOpener } from "../routing/upstream-opener";
import { ScopeRecorder } from "../steering/scope-recorder";
import { Steerer } from "../steering/steerer";
import { SteeringCache } from "../steering/steering-cache";
import { SUMMARY_PROVIDERS } from "../summaries/providers";
import { CallReader } from "./call-reader";
import { CatchUp } from "./catch-up";
import { Forwarder } from "./forwarder";
import { ProxyService } from "./proxy.service";
import { Shutdown } from "./shutdown";
import { UpstreamLimits } from "./upstream-limits";

@Module({
  providers: [
    {
      provide: UpstreamClient,
      inject: [Settings],
      useFactory: (settings: Settings) =>
        new UpstreamClient({
          connectMs: settings.upstreamConnectSeconds * 1000,
          silenceMs: settings.upstreamSilenceSeconds * 1000,
          totalMs: settings.upstreamTotalSeconds * 1000,
        }),
    },
    {
      provide: WindowFinder,
      inject: [UpstreamClient],
      useFactory: (client: UpstreamClient) => new WindowFinder(client),
    },
    Routing,
    UpstreamOpener,
    CallReader,
    Calibration,
    ...SUMMARY_PROVIDERS,
    UpstreamLimits,
    MisfitCheck,
    Planner,
    AnswerEdits,
    OpeningCapture,
    RecallLoop,
    SteeringCache,
    Steerer,
    ScopeRecorder,
    CatchUp,
    Forwarder,
    ProxyService,
    TenantLimits,
    OpenRequests,
    Eraser,
    CheckIn,
    Shutdown,
  ],
})
export class ProxyModule implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost<FastifyAdapter>,
    private readonly proxy: ProxyService,
  ) {}

  /** The route takes over in its first hook, before Fastify would judge the content type or parse the body. */
  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    for (const route of PROXY_ROUTES)
      fastify.all(
        route,
        {
          onRequest: (request, reply) =>
            this.proxy.handle(request.raw, reply.hijack().raw),
        },
        () => undefined,
      );
  }
}
