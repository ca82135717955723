import { runLongthread, startLongthread } from "@longthread/testing";
import { settingsFor } from "./contenders";
import { median, rounded } from "./figures";
import type { Target } from "./target";

const SAMPLES = 15;

async function medianMs(
  work: () => Promise<unknown>,
  before?: () => Promise<unknown>,
): Promise<number> {
  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    await before?.();
    const start = performance.now();
    await work();
    samples.push(performance.now() - start);
  }
  return rounded(median(samples));
}

export async function startUp(stub: Target): Promise<void> {
  const served = await startLongthread({ env: settingsFor(stub) });
  const embedded = await medianMs(
    () => served.start(),
    () => served.stop(),
  ).finally(() => served.close());
  console.table({
    "Embedded start after the first, ms": embedded,
    "longthread --help, ms": await medianMs(() => runLongthread(["--help"])),
  });
}
