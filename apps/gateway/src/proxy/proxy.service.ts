import type { IncomingMessage, ServerResponse } from "node:http";
import { Injectable } from "@nestjs/common";
import { InFlight } from "@longthread/bus";
import { NestingError } from "@longthread/dialects";
import type { Owner } from "@longthread/events";
import { Logger, Settings } from "@longthread/platform";
import { UpstreamClient, type UpstreamRequest } from "@longthread/upstream";
import { Gatekeeper } from "../access/gatekeeper";
import { type Tenant, TenantDirectory } from "../access/tenant-directory";
import { EdgeError, INTERNAL_ERROR } from "../edge-error";
import { OpenRequests } from "../erasure/open-requests";
import { TenantLimits } from "../limits/tenant-limits";
import type { ModelCall } from "../planning/model-call";
import type { Caveat } from "../planning/plan";
import { Routing } from "../routing/routing";
import { Telemetry } from "../telemetry";
import { CallReader, type Envelope } from "./call-reader";
import { warningHeader } from "./context-headers";
import { type Endpoint, endpointOf } from "./endpoints";
import { Exchange } from "./exchange";
import { Forwarder } from "./forwarder";
import { readBody, refuseNearLimit, untouchedBody } from "./read-body";

const UNREADABLE = {
  malformed:
    "The body holds no history that Longthread can read, so it was forwarded untouched.",
  server_held:
    "The upstream holds this conversation's history, so the request was forwarded untouched.",
};

/** Everything under `/v1`: who may call, what is compacted, and what only passes through. */
@Injectable()
export class ProxyService {
  private readonly exchanges = new InFlight();

  constructor(
    private readonly gatekeeper: Gatekeeper,
    private readonly tenants: TenantDirectory,
    private readonly limits: TenantLimits,
    private readonly open: OpenRequests,
    private readonly routing: Routing,
    private readonly reader: CallReader,
    private readonly forwarder: Forwarder,
    private readonly client: UpstreamClient,
    private readonly telemetry: Telemetry,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  /** Always answers, and never rejects. */
  handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    return this.exchanges.track(this.answer(new Exchange(request, response)));
  }

  settled(): Promise<void> {
    return this.exchanges.settled();
  }

  private async answer(exchange: Exchange): Promise<void> {
    const endpoint = endpointOf(exchange.request, exchange.path);
    try {
      await this.admit(exchange, endpoint);
    } catch (err) {
      const expected = EdgeError.from(err);
      if (!expected && !exchange.request.socket.destroyed)
        this.logger.error({ requestId: exchange.id, err }, "A request failed");
      exchange.refuse(endpoint.dialect, expected ?? INTERNAL_ERROR);
    }
    const route =
      endpoint.kind === "completion" ? endpoint.dialect.name : endpoint.kind;
    this.telemetry.answered(route, exchange.status);
  }

  private async admit(exchange: Exchange, endpoint: Endpoint) {
    const { request, address, id: requestId } = exchange;
    const caller = await this.gatekeeper.admitToProxy(request.headers);
    const owner = { tenant: caller.tenant, principal: caller.principal };
    if (!address)
      throw new EdgeError(
        404,
        "not_found",
        "Call an endpoint, such as /chat/completions, under a base URL that ends in /v1: /v1, /p/PROJECT/v1, /u/NAME/v1 or /u/NAME/p/PROJECT/v1.",
      );
    if (request.headers.upgrade?.toLowerCase() === "websocket")
      throw new EdgeError(
        426,
        "upgrade_required",
        "Longthread serves HTTP only. Send the request without WebSocket.",
      );

    const tenant = await this.tenants.get(owner.tenant);
    const claim = { ...tenant.settings.limits, tenant: tenant.name, requestId };
    await this.limits.within(claim, () =>
      this.open.track(owner, this.serve(exchange, endpoint, owner, tenant)),
    );
  }

  private async serve(
    exchange: Exchange,
    { kind, dialect }: Endpoint,
    owner: Owner,
    tenant: Tenant,
  ) {
    const { request, address, id, startedAtMs } = exchange;
    const headers = this.gatekeeper.withoutOurKeys(request.headers);
    if (address?.project) headers["x-context-project"] ??= address.project;
    const { maxBodyBytes } = this.settings;
    const isUnread =
      kind === "other" || this.routing.onlyForwards(tenant, headers);
    const sent = await (isUnread ? untouchedBody : readBody)(
      request,
      maxBodyBytes,
    );
    if (!isUnread) delete headers["content-encoding"];

    const { route, body } = await this.routing.route(tenant, {
      upstreamName: address?.upstream,
      headers,
      body: Buffer.isBuffer(sent) ? sent : undefined,
    });
    const times = { startedAtMs, sweptThroughMs: tenant.sweptThroughMs };
    const envelope = { id, owner, dialect, headers, ...times, ...route };
    if (isUnread || !body || route.policy.mode === "off")
      return this.passOn(exchange, envelope, body ?? sent);

    if (envelope.policy.mode === "on") refuseNearLimit(body, maxBodyBytes);
    const readAt = performance.now();
    const call = await this.read(envelope, body, kind);
    if ("code" in call) return this.passOn(exchange, envelope, body, call);
    return kind === "counter"
      ? this.forwarder.count(exchange, call)
      : this.forwarder.forward(exchange, call, readAt);
  }

  /** A caveat says why the body has to go as it came. */
  private async read(
    envelope: Envelope,
    body: Buffer,
    kind: Endpoint["kind"],
  ): Promise<ModelCall | Caveat> {
    try {
      const remember = kind === "completion";
      const call = await this.reader.read(envelope, body, { remember });
      return "kind" in call
        ? { code: call.kind, message: UNREADABLE[call.kind] }
        : call;
    } catch (error) {
      if (error instanceof NestingError)
        throw new EdgeError(400, "nested_too_deeply", error.message);
      return this.telemetry.engineFailed(envelope.id, error);
    }
  }

  private async passOn(
    exchange: Exchange,
    { upstream, headers }: Envelope,
    body: UpstreamRequest["body"],
    caveat?: Caveat,
  ): Promise<void> {
    const reply = await this.client.send(
      upstream,
      exchange.upstreamRequest(headers, body),
    );
    await exchange.relay(reply, caveat && warningHeader(caveat));
  }
}
