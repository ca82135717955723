import { Injectable } from "@nestjs/common";
import type { Edit, State } from "@longthread/engine";
import { layerPolicy } from "@longthread/events";
import { withDeadline } from "@longthread/platform";
import { EdgeError } from "../edge-error";
import type { EditLine } from "../edits/edit-cache";
import type { ModelCall } from "../planning/model-call";
import { Recorder } from "../recording/recorder";
import { ArchiveClient } from "../resilience/archive-client";
import { handoffOf, projectOf } from "./scope-headers";
import { SteeringCache } from "./steering-cache";

const FLUSH_WAIT_MS = 2_000;
/** Only a conversation's first request waits for this, and a hand-off reads a whole history. */
const BRIEFING_DEADLINE_MS = 20_000;

const NO_BRIEFING = {
  code: "briefing_unavailable",
  message:
    "The archive is unreachable, so this conversation starts without its project's memory or hand-off.",
};

/** Gives a call what callers have attached to its conversation: pins, policy, a briefing, a wish to compact. */
@Injectable()
export class Steerer {
  constructor(
    private readonly cache: SteeringCache,
    private readonly archive: ArchiveClient,
    private readonly recorder: Recorder,
  ) {}

  steer(call: ModelCall, { head }: State): Promise<ModelCall> {
    return head ? this.continued(call, head) : this.opened(call);
  }

  /** Nothing can be attached yet to a conversation that begins here, so its next request need not ask. */
  editsMade([{ parentId, conversationId }]: EditLine): void {
    if (parentId === null) this.cache.begin(conversationId);
  }

  private async continued(call: ModelCall, head: Edit): Promise<ModelCall> {
    const { conversationId, receiptId } = head;
    const { pins, policy, briefing, compactAfter } = await this.cache.get(
      call.owner,
      conversationId,
    );
    const isDue =
      compactAfter && (!receiptId || compactAfter.includes(receiptId));
    return {
      ...call,
      policy: layerPolicy(call.policy, policy, call.requestPolicy),
      attached: { pins, briefing, force: isDue ? "requested" : undefined },
    };
  }

  /** A conversation in a project, or with a hand-off, is captured from its start, since its words may be needed again. */
  private async opened(call: ModelCall): Promise<ModelCall> {
    const { owner, headers } = call;
    const [project, handoffFrom] = [projectOf(headers), handoffOf(headers)];
    if (!project && !handoffFrom) return call;

    // What the last conversation said a moment ago may still be in the outbox.
    if (this.archive.isUp)
      await withDeadline(
        this.recorder.flush(),
        FLUSH_WAIT_MS,
        "The outbox",
      ).catch(() => undefined);
    const answer = await this.archive.tryAsk(
      "briefings.write",
      { owner, project, handoffFrom },
      BRIEFING_DEADLINE_MS,
    );
    if (answer?.briefing === null)
      throw new EdgeError(
        404,
        "handoff_not_found",
        `X-Context-Handoff names ${handoffFrom}, which is not one of your conversations.`,
      );
    return {
      ...call,
      policy: { ...call.policy, capture: "all" },
      attached: answer
        ? { briefing: answer.briefing, isOpening: true }
        : { caveat: NO_BRIEFING },
    };
  }
}
