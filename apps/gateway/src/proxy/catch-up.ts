import { Injectable } from "@nestjs/common";
import { study } from "@longthread/engine";
import type { Plan } from "../planning/plan";
import { turnOf } from "../planning/turn-of";
import { Recorder } from "../recording/recorder";
import { clientHasRead, paced } from "../resilience/paced";
import { SummaryRequester } from "../summaries/summary-requester";
import { CallReader } from "./call-reader";

/** An answer that comes sooner than this is not kept waiting by work that can as well follow it. */
const THINKING_MS = 50;

/** Prepares for a conversation's next request while the model answers this one. */
@Injectable()
export class CatchUp {
  constructor(
    private readonly reader: CallReader,
    private readonly recorder: Recorder,
    private readonly summaries: SummaryRequester,
  ) {}

  /** Call the result once the answer has ended. `sent` gives the latest attempt. */
  schedule(sent: () => Plan): () => void {
    let hasBegun = false;
    const thinking = setTimeout(() => {
      hasBegun = true;
      this.recorder.inBackground(() => this.prepare(sent()));
      this.recorder.inBackground(() => this.recorder.recordForwarded(sent()));
    }, THINKING_MS);
    return () => {
      clearTimeout(thinking);
      // The record of the finished request takes its messages along.
      if (!hasBegun)
        this.recorder.inBackground(() =>
          clientHasRead().then(() => this.prepare(sent())),
        );
    };
  }

  private async prepare(plan: Plan): Promise<void> {
    const { call, state } = plan;
    if (!state.head) return;
    // Once the next request has gone past it, a study would start again from nothing.
    if (this.reader.remembers(call))
      await paced(study(turnOf(call, plan), call.policy, "early"));
    this.reader.reweigh(call);
    await this.summaries.askIfWanted(plan);
  }
}
