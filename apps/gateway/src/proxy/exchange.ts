import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import {
  type Dialect,
  isEventStream,
  type ResponseWatcher,
} from "@longthread/dialects";
import type { UpstreamRequest, UpstreamResponse } from "@longthread/upstream";
import type { EdgeError } from "../edge-error";
import { type Address, addressOf } from "../routing/address";

const CLIENT_LEFT = 499;
const UPSTREAM_BROKE_OFF = 502;

/** An upstream's response, of whose body `head` has already been read. */
export interface Reply extends UpstreamResponse {
  readonly head?: Buffer;
}

/** The client's side of one proxied request. */
export class Exchange {
  readonly id = randomUUID();
  readonly startedAtMs = Date.now();
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
  readonly address: Address | undefined;
  private brokeOff = false;

  constructor(
    readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    this.address = addressOf(request.url ?? "");
    const controller = new AbortController();
    this.signal = controller.signal;
    response.once("close", () => {
      if (!response.writableEnded) controller.abort();
    });
  }

  /** Under the upstream's base URL, with its query. */
  get path(): string {
    return this.address?.path ?? "";
  }

  upstreamRequest(
    headers: UpstreamRequest["headers"],
    body: UpstreamRequest["body"],
  ): UpstreamRequest {
    const { path, signal, request } = this;
    return { method: request.method ?? "GET", path, headers, body, signal };
  }

  /** For the record, once the exchange is over. */
  get status(): number {
    if (this.brokeOff) return UPSTREAM_BROKE_OFF;
    return this.signal.aborted ? CLIENT_LEFT : this.response.statusCode;
  }

  /** Passes each chunk on as it comes, at the client's pace. Resolves when the body has ended, however it ended. */
  async relay(
    { status, headers, head, body }: Reply,
    ownHeaders: Record<string, string> = {},
    watcher?: ResponseWatcher,
  ): Promise<void> {
    const { response } = this;
    // Another gateway upstream has receipts of its own, which this one's archive does not hold.
    const passed = Object.entries(headers).filter(
      ([name]) => !name.startsWith("x-context-"),
    );
    response.writeHead(status, {
      ...Object.fromEntries(passed),
      ...ownHeaders,
    });
    if (head) response.write(head);
    else if (
      isEventStream(String(headers["content-type"])) &&
      body.readableLength === 0
    )
      response.flushHeaders();

    // Unlike a pipe, this sends whatever has arrived together in one write, the body's end included.
    const passOn = () => {
      // From Node 22 on, a corked response keeps a buffer of its own, which `end` overtakes.
      const { socket } = response;
      socket?.cork();
      setImmediate(() => socket?.uncork());
      while (!response.writableNeedDrain) {
        const chunk = body.read() as Buffer | null;
        if (!chunk) return;
        response.write(chunk);
        watcher?.push(chunk);
      }
    };
    response.on("drain", passOn);
    body.on("readable", passOn);
    await this.ended(body);
  }

  refuse(dialect: Dialect, error: EdgeError): void {
    if (this.response.headersSent) {
      this.response.destroy();
      return;
    }
    const body = dialect.errorBody(error);
    this.response
      .writeHead(error.status, {
        ...error.headers,
        "content-type": "application/json",
        "content-length": Buffer.byteLength(body),
      })
      .end(body);
  }

  private async ended(body: Readable): Promise<void> {
    try {
      await finished(body);
      this.response.end();
    } catch {
      this.brokeOff = !this.signal.aborted;
      // An orderly end would pass half an answer off as a whole one.
      this.response.socket?.destroySoon();
    }
  }
}
