import { getPriority, setPriority } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { ArchiveModule, databaseOf } from "@longthread/archive";
import { LocalBus, sharedModule, startService } from "@longthread/bus";
import { Metrics } from "@longthread/platform";
import type { BackOfficeData, BackOfficeOrder } from "./back-office-thread";
import { BACK_OFFICE, BACK_OFFICE_SERVICES } from "./services";

/** A turn later, so that they load while the database's thread starts. */
async function loadWorkers() {
  await nextTurn();
  const names = BACK_OFFICE_SERVICES.filter((name) => name !== "archive");
  return Promise.all(
    names.map(async (name) => ({ name, module: await BACK_OFFICE[name]() })),
  );
}

/** PGlite can be opened only once, so the workers borrow the archive's database. They start after it and stop before it. */
async function run({ settings, busPort }: BackOfficeData): Promise<void> {
  const bus = new LocalBus();
  const metrics = new Metrics();
  const shared = sharedModule({ settings, bus, metrics });
  const [archive, loaded] = await Promise.all([
    startService({ name: "archive", modules: [ArchiveModule], shared }),
    loadWorkers(),
  ]);
  const workers = await Promise.all(
    loaded.map(({ name, module }) =>
      startService({ name, modules: [databaseOf(archive), module], shared }),
    ),
  );
  bus.link(busPort);

  async function obey(order: BackOfficeOrder): Promise<void> {
    if (order.kind === "stop") {
      await Promise.all(workers.map((worker) => worker.close()));
      await archive.close();
      process.exit();
    }
    order.replyPort.postMessage(await metrics.render().catch(() => ""));
  }
  parentPort?.on("message", (order: BackOfficeOrder) => void obey(order));
  parentPort?.postMessage("started");
}

// Chat comes first. Only Linux keeps a priority for each thread, and the database's thread inherits this one.
if (process.platform === "linux") setPriority(Math.min(getPriority() + 8, 19));
void run(workerData as BackOfficeData);
