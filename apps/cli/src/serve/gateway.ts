import { sharedModule, type Transport } from "@longthread/bus";
import { countText } from "@longthread/engine";
import { createGateway } from "@longthread/gateway";
import { listenOrExplain } from "./listening";
import type { Runtime } from "./runtime";

// The tokenizer loads on first use, which should not be a client's request. Embedded, the back office is loading too.
countText("warm");

export async function serveGateway(
  runtime: Runtime,
  bus: Transport,
): Promise<void> {
  const { settings, lifetime } = runtime;
  const app = await createGateway(sharedModule({ ...runtime, bus }));
  lifetime.onEnd(() => app.close());
  await listenOrExplain(app.listen(settings.port, settings.host), settings);
}
