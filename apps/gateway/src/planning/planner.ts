import { Injectable } from "@nestjs/common";
import {
  type Edit,
  type History,
  INITIAL_STATE,
  newestRoundStart,
  restore,
  type State,
  study,
} from "@longthread/engine";
import { EdgeError } from "../edge-error";
import { type EditLine, isLine } from "../edits/edit-cache";
import { EditFinder } from "../edits/edit-finder";
import { SharedEdits } from "../edits/shared-edits";
import { OutboxFailure } from "../outbox/outbox";
import { Recorder } from "../recording/recorder";
import { KeyedQueue } from "../resilience/keyed-queue";
import { paced } from "../resilience/paced";
import { Steerer } from "../steering/steerer";
import { NativeReplay } from "../summaries/native-replay";
import { SummaryShelf } from "../summaries/summary-shelf";
import { Telemetry } from "../telemetry";
import { MisfitCheck } from "./misfit-check";
import type { ModelCall } from "./model-call";
import { awaitsAnswer, postponed } from "./opening-capture";
import { isShadow, type Plan, planOf, planWithoutChange } from "./plan";
import { type Conditions, turnOf } from "./turn-of";

const MOST_RACES_LOST = 2;

/** Decides what to forward, and has it on record and agreed with other gateways before it leaves. */
@Injectable()
export class Planner {
  /** Identical requests take turns, so that the later ones find the first one's edits. */
  private readonly byHistory = new KeyedQueue();

  constructor(
    private readonly finder: EditFinder,
    private readonly shared: SharedEdits,
    private readonly recorder: Recorder,
    private readonly steerer: Steerer,
    private readonly misfits: MisfitCheck,
    private readonly summaries: SummaryShelf,
    private readonly native: NativeReplay,
    private readonly telemetry: Telemetry,
  ) {}

  /** Rejects, with an `EdgeError`, only when the request must not be sent. */
  plan(call: ModelCall, conditions: Conditions): Promise<Plan> {
    const key = call.history.at(-1)?.link.hash ?? call.id;
    return this.byHistory.run(key, async () => {
      const lost: EditLine[] = [];
      for (;;) {
        const plan = await this.tryPlan(call, conditions, lost);
        if (plan) return plan;
      }
    });
  }

  /** What `plan` would send, with nothing recorded or refused. */
  async preview(call: ModelCall, conditions: Conditions): Promise<Plan> {
    const { window } = conditions;
    let state = INITIAL_STATE;
    try {
      state = await this.restoreState(call, []);
      call = await this.steerer.steer(call, state);
      const decision = await this.decide(call, state, conditions);
      return planOf(call, conditions, decision);
    } catch (error) {
      if (EdgeError.from(error)) throw error;
      const caveat = this.telemetry.engineFailed(call.id, error);
      return planWithoutChange(call, window, state, caveat);
    }
  }

  /** Undefined after a lost race, which it adds to `lost`. */
  private async tryPlan(
    call: ModelCall,
    conditions: Conditions,
    lost: EditLine[],
  ): Promise<Plan | undefined> {
    const { window } = conditions;
    let state = INITIAL_STATE;
    try {
      state = await this.restoreState(call, lost);
      call = await this.steerer.steer(call, state);
      const decision = await this.decide(call, state, conditions);
      await this.misfits.refuseIfNeeded(call, window, decision);
      const plan = planOf(call, conditions, decision);
      if (!isLine(decision.edits)) return plan;
      if (awaitsAnswer(plan)) return postponed(plan);
      return await this.enact(plan, decision.edits, state, lost);
    } catch (error) {
      if (EdgeError.from(error)) throw error;
      const caveat = this.telemetry.engineFailed(call.id, error);
      return planWithoutChange(call, window, state, caveat);
    }
  }

  private async decide(call: ModelCall, state: State, conditions: Conditions) {
    const turn = turnOf(call, conditions);
    await paced(study(turn, call.policy, "now"));
    return this.summaries.decide(call, state, turn);
  }

  private async restoreState(
    call: ModelCall,
    lost: readonly EditLine[],
  ): Promise<State> {
    const { owner, history, trail } = call;
    // The winner of a race may be anchored anywhere, so that look-up starts afresh.
    const earlier =
      trail.known && lost.length > 0
        ? { ...trail.known, completeIn: undefined }
        : trail.known;
    const found = await this.finder.find(owner, history, earlier);
    const lostIds = new Set(lost.flat().map(({ id }) => id));
    const edits = found.edits.filter(({ id }) => !lostIds.has(id));
    trail.known = { ...found, edits };
    return restore(this.native.replayable(call, edits), history);
  }

  private async enact(
    plan: Plan,
    line: EditLine,
    before: State,
    lost: EditLine[],
  ): Promise<Plan | undefined> {
    const { history, trail } = plan.call;
    try {
      await this.recorder.recordEdits(plan, line, before);
    } catch (error) {
      if (!(error instanceof OutboxFailure)) throw error;
      return this.planUnrecorded(plan, before, error);
    }

    // To want the same place twice means that its holder is for another fork of the history.
    const insist =
      lost.length >= MOST_RACES_LOST ||
      lost.some(([first]) => placeOf(first) === placeOf(line[0]));
    const settled = settledAnchor(history);
    const holderId = await this.shared.claim(line, settled, { insist });
    if (holderId !== line[0].id) {
      lost.push(line);
      await this.recorder.recordSuperseded(plan, line, holderId);
      return undefined;
    }
    if (trail.known)
      trail.known = { ...trail.known, edits: [...trail.known.edits, ...line] };
    this.steerer.editsMade(line);
    this.telemetry.editsMade(plan, line);
    return plan;
  }

  /** Nothing may be evicted that is not on record, so the prompt goes as it stands or not at all. */
  private planUnrecorded(
    { call, window, receipt, health }: Plan,
    before: State,
    failure: OutboxFailure,
  ): Plan {
    this.telemetry.recordingFailed(failure);
    const cause = `Longthread cannot record a change to this conversation: ${failure.message}.`;
    const overflows =
      receipt &&
      (receipt.cause === "overflow" ||
        receipt.tokens.before >= (window.tokens ?? Infinity));
    if (overflows && !isShadow(call))
      throw new EdgeError(
        503,
        "outbox_unavailable",
        `${cause} Without compaction it does not fit the model's window.`,
      );
    const caveat = { code: "outbox_unavailable", message: cause };
    return { ...planWithoutChange(call, window, before, caveat), health };
  }
}

function placeOf({ anchor, parentId }: Edit): string {
  return `${anchor.hash} ${parentId ?? ""}`;
}

function settledAnchor(history: History): Edit["anchor"] {
  const length = newestRoundStart(history);
  return { length, hash: history[length - 1]?.link.hash ?? "" };
}
