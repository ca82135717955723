import { ArchiveContent, Bus } from "@longthread/bus";
import { DIALECTS } from "@longthread/dialects";
import {
  evaluateAnswer,
  type HealthInput,
  type HealthReport,
  type Item,
  memoize,
} from "@longthread/engine";
import {
  type Announcement,
  type EventOf,
  groundRulesSchema,
  refOf,
} from "@longthread/events";
import { Injectable } from "@nestjs/common";
import { Batcher } from "../batcher";
import { Histories } from "./histories";

type Finished = EventOf<"RequestFinished">;
type Captured = NonNullable<Finished["detail"]["captured"]>;

export interface Examined {
  readonly findings?: NonNullable<Captured["health"]>["findings"];
  readonly answer?: HealthReport;
}

/** Reads a captured request's findings from the archive, and scores its answer by the same rules. */
@Injectable()
export class Examiner {
  /** One conversation at a time, so that chat's look-ups find the archive free. */
  private readonly reading = new Batcher(
    (requests: Announcement<"RequestFinished">[]) => this.examineAll(requests),
  );

  constructor(
    private readonly bus: Bus,
    private readonly histories: Histories,
  ) {}

  /** Undefined once the conversation is erased. */
  async examine(
    request: Announcement<"RequestFinished">,
  ): Promise<Examined | undefined> {
    const key = request.conversationId ?? "";
    return (await this.reading.add(request, key)).get(request.id);
  }

  /** Each has a promise of its own, so that one request's failure is not another's. */
  private async examineAll(requests: Announcement<"RequestFinished">[]) {
    const results = new Map<string, Promise<Examined>>();
    if (!requests[0]) return results;
    const content = new ArchiveContent(this.bus, requests[0]);
    const events = await content.events<"RequestFinished">(
      requests.map(({ id }) => id),
    );
    const blobs = await content.blobs(events.flatMap(refsToScore));
    events.sort((a, b) => lengthOf(a) - lengthOf(b));
    await this.readAhead(events, content);
    for (const event of events) {
      const findings = event.detail.captured?.health?.findings;
      const scored = this.scoreAnswer(event, blobs, content);
      const result = scored.then((answer) => ({ findings, answer }));
      results.set(event.id, result);
      await result.catch(() => undefined);
    }
    return results;
  }

  /** The longest history holds the others, unless they fork. A failure comes again when it is its turn. */
  private async readAhead(events: Finished[], content: ArchiveContent) {
    const longest = events.findLast((event) => refsToScore(event).length > 0);
    const captured = longest?.detail.captured;
    if (captured)
      await this.histories
        .read(content, captured.historyLink, captured.historyLength)
        .catch(() => undefined);
  }

  private async scoreAnswer(
    event: Finished,
    blobs: ReadonlyMap<string, Buffer>,
    content: ArchiveContent,
  ): Promise<HealthReport | undefined> {
    const { captured } = event.detail;
    const [rules, ...wires] = refsToScore(event).map((ref) => blobs.get(ref));
    if (!captured || !rules) return undefined;
    const { historyLink, historyLength } = captured;
    const { codec } = DIALECTS[event.facts.dialect];
    return evaluateAnswer(
      {
        ...groundRulesIn(rules),
        history: await this.histories.read(content, historyLink, historyLength),
      },
      wires.flatMap((wire) => (wire ? codec.read(wire.toString()) : [])),
    );
  }
}

const lengthOf = ({ detail }: Finished) => detail.captured?.historyLength ?? 0;

/** The rules, then the answer. None without both. */
function refsToScore({ detail: { captured } }: Finished): string[] {
  return captured?.health && captured.answerRefs.length > 0
    ? [captured.health.rulesRef, ...captured.answerRefs]
    : [];
}

const groundRulesIn = memoize((json: Buffer): Omit<HealthInput, "history"> => {
  const { instructions, pins, injectedPatterns } = groundRulesSchema.parse(
    JSON.parse(json.toString()),
  );
  return {
    floor: { instructions: instructions.map(instructionItem) },
    pins,
    policy: { injectedPatterns },
  };
});

function instructionItem(text: string): Item {
  const bytes = Buffer.from(text);
  return {
    role: "instruction",
    parts: [{ kind: "text", text }],
    hash: refOf(bytes),
    bytes: bytes.length,
  };
}
