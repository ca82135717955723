import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { startClustered, startEmbedded, using } from "./contenders";
import { median, percentile, rounded } from "./figures";
import { type Call, firstCall, growing, KB, MB } from "./histories";
import type { Target } from "./target";

const SAMPLES = 21;
const PAUSE_MS = 20;
const NEIGHBOUR_PAUSE_MS = 5;
const HUGE_BYTES = 30 * MB;
const IMAGES = 10;

/** The conversation grows round by round from half of the window until it is compacted. */
async function compactionMs(target: Target): Promise<number> {
  for (const call of growing({ bytes: 250 * KB, requests: 400 })) {
    const { ms, headers } = await target.time(call);
    if (headers["x-context-receipt"]) return ms;
    await sleep(PAUSE_MS);
  }
  throw new Error("The conversation was never compacted.");
}

const firstSightMs = async (target: Target) =>
  (await target.time(firstCall({ bytes: 2 * MB }))).ms;

function withImages(): Call {
  const picture = () => {
    const data = randomBytes((HUGE_BYTES / IMAGES) * 0.75).toString("base64");
    const image_url = { url: `data:image/png;base64,${data}` };
    return [
      { role: "assistant", content: "Show me the next page." },
      { role: "user", content: [{ type: "image_url", image_url }] },
    ];
  };
  const call = firstCall({ bytes: 500 * KB });
  const body = JSON.parse(call.body.toString()) as { messages: object[] };
  body.messages.push(...Array.from({ length: IMAGES }, picture).flat());
  return { ...call, body: Buffer.from(JSON.stringify(body)) };
}

/** Short chats, each begun and then carried on, follow one another until the huge request is answered and stored. */
async function neighbourDelay(target: Target, huge: Call) {
  const small = Array.from({ length: 1000 }, () => [
    ...growing({ bytes: KB, requests: 10 }),
  ]).flat();
  const progress = { isStored: false };
  const handling = target
    .time(huge)
    .finally(() => target.flush().finally(() => (progress.isStored = true)));
  const waits: number[] = [];
  for (let sent = 0; !progress.isStored; sent++) {
    const call = small[sent % small.length];
    if (call) waits.push((await target.time(call)).ms);
    await sleep(NEIGHBOUR_PAUSE_MS);
  }
  return { ownMs: (await handling).ms, waits };
}

async function measure(target: Target): Promise<Record<string, number>> {
  const figures: Record<string, number> = {};
  for (const [name, sample] of Object.entries({
    "Compacting a known conversation at 128k": compactionMs,
    "First sight of 2 MB": firstSightMs,
  })) {
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      samples.push(await sample(target));
      await target.settle();
    }
    figures[`${name}, first time`] = rounded(samples[0] ?? NaN);
    figures[`${name}, median`] = rounded(median(samples));
  }
  for (const [kind, huge] of Object.entries({
    text: firstCall({ bytes: HUGE_BYTES }),
    images: withImages(),
  })) {
    const { ownMs, waits } = await neighbourDelay(target, huge);
    figures[`First sight of 30 MB of ${kind}`] = rounded(ownMs);
    figures[`Others meanwhile (${kind}), 99th percentile`] = rounded(
      percentile(waits, 99),
    );
    figures[`Others meanwhile (${kind}), slowest`] = rounded(
      Math.max(...waits),
    );
    await target.settle();
  }
  return figures;
}

export async function coldWork(stub: Target, only: RegExp): Promise<void> {
  for (const [mode, start] of Object.entries({
    embedded: startEmbedded,
    clustered: startClustered,
  })) {
    if (!only.test(mode)) continue;
    console.log(`Whole requests, ${mode}, in ms`);
    console.table(await using(start(stub), measure));
  }
}
