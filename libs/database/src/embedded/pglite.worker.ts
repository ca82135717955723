// Serves PGlite over Postgres's wire protocol. Each message is a port for a new connection, or "close".
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { openPglite } from "./open-pglite";

async function serve(parent: MessagePort): Promise<void> {
  const pglite = await openPglite(workerData as string);
  let current: MessagePort | undefined;

  /** There is one session, so a new connection must not inherit what the last one left. */
  async function accept(port: MessagePort): Promise<void> {
    current?.close();
    current = port;
    if (pglite.isInTransaction()) await pglite.exec("ROLLBACK");
    await pglite.exec("DEALLOCATE ALL");
    port.on("message", (bytes: Uint8Array) => void answer(port, bytes));
  }

  /** `execProtocolRawSync` would keep every row that it has ever returned. */
  async function answer(port: MessagePort, bytes: Uint8Array): Promise<void> {
    const chunks: Buffer[] = [];
    await pglite.execProtocolRawStream(bytes, {
      syncToFs: false,
      onRawData: (chunk) => chunks.push(Buffer.from(chunk)),
    });
    port.postMessage(new Uint8Array(Buffer.concat(chunks)));
  }

  parent.on("message", (message: MessagePort | "close") => {
    if (message === "close") void pglite.close().then(() => process.exit(0));
    else void accept(message);
  });
  parent.postMessage("ready");
}

if (parentPort) void serve(parentPort);
