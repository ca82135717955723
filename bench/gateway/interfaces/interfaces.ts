import { codingAgent, type Conversation } from "@longthread/testing";
import { rounded } from "../figures";
import type { Target } from "../target";
import { LIVE_FEATURES } from "./live-features";
import { type Features, SAVED_FEATURES } from "./saved-features";
import { whileLive, whileSaved } from "./subject";

/** About 2,000 messages. */
const USUAL_ROUNDS = 900;
const SCALES = { usual: 1, "ten times": 10 };

const agent = (scale: number) =>
  codingAgent({ seed: scale, rounds: USUAL_ROUNDS * scale });

/** Every feature through every interface, once at each size. A failure is shown, and the rest go on. */
export async function interfaces(
  stub: Target,
  only: RegExp,
  write: (scale: number) => Conversation = agent,
): Promise<void> {
  const table: Record<string, Record<string, number | "failed">> = {};
  const chosen = <Subject>(features: Features<Subject>) =>
    Object.entries(features).filter(([name]) => only.test(name));

  for (const [column, scale] of Object.entries(SCALES)) {
    const time = async <Subject>(all: Features<Subject>, subject: Subject) => {
      for (const [name, feature] of chosen(all)) {
        const row = (table[name] ??= {});
        const start = performance.now();
        try {
          await feature(subject);
          row[column] = rounded(performance.now() - start);
        } catch (error) {
          console.error(`${name}, ${column}: ${String(error)}`);
          row[column] = "failed";
          process.exitCode = 1;
        }
      }
    };
    const conversation = write(scale);
    await whileSaved(conversation, async (saved) => {
      console.log(`${column}: ${saved.request.messages.length} messages`);
      await time(SAVED_FEATURES, saved);
      if (chosen(LIVE_FEATURES).length > 0)
        await whileLive(stub, conversation, saved, (live) =>
          time(LIVE_FEATURES, live),
        );
    });
  }
  console.log("Each feature, in ms");
  console.table(table);
}
