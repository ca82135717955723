import {
  Child,
  Cluster,
  freePort,
  type LongthreadProcess,
  startLongthread,
} from "@longthread/testing";
import { portkeyArguments } from "./portkey";
import { Target, type TargetParts } from "./target";

export const SERVE_STUB = "serve-stub";
export const SERVE_PIPE = "serve-pipe";
export const READY = "Ready for connections";

async function node(
  args: (port: number) => string[],
  headers?: TargetParts["headers"],
): Promise<Target> {
  const port = await freePort();
  const child = new Child(process.execPath, args(port));
  await child.printed(new RegExp(READY));
  return new Target({
    url: `http://127.0.0.1:${port}`,
    pids: [child.pid ?? 0],
    headers,
    stop: () => (child.signal("SIGKILL"), child.exited),
  });
}

export const startStub = () =>
  node((port) => [__filename, SERVE_STUB, `${port}`]);

export const startPipe = (stub: Target) =>
  node((port) => [__filename, SERVE_PIPE, `${port}`, stub.url]);

export const startPortkey = (stub: Target) =>
  node(portkeyArguments, ({ path }) => ({
    "x-portkey-provider": path === "/messages" ? "anthropic" : "openai",
    "x-portkey-custom-host": `${stub.url}/v1`,
  }));

export const settingsFor = (stub: Target) => ({
  LONGTHREAD_UPSTREAM_URL: `${stub.url}/v1`,
});

/** A query through the API waits for the outbox. */
const flush = (gateway: LongthreadProcess) => () => gateway.sql("select 1");

export async function startEmbedded(
  stub: Target,
  settings: Record<string, string> = {},
): Promise<Target> {
  const env = { ...settingsFor(stub), ...settings };
  const served = await startLongthread({ env });
  return new Target({
    url: served.url,
    pids: [served.pid ?? 0],
    flush: flush(served),
    stop: () => served.close(),
  });
}

export async function startClustered(stub: Target): Promise<Target> {
  const cluster = await Cluster.start({ env: settingsFor(stub) });
  const { gateway, services, postgres, nats, redis } = cluster;
  const key = await cluster.createKey("bench");
  const others = [...services, postgres, nats, redis].filter(
    (member) => member !== gateway,
  );
  return new Target({
    url: gateway.url,
    pids: [gateway.pid ?? 0, ...others.map(({ pid }) => pid ?? 0)],
    headers: () => ({ authorization: `Bearer ${key}` }),
    flush: flush(gateway),
    stop: () => cluster.close(),
  });
}

export async function using<Result>(
  starting: Promise<Target>,
  work: (target: Target) => Promise<Result>,
): Promise<Result> {
  const target = await starting;
  return work(target).finally(() => target.stop());
}
