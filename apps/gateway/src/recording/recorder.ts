import { Injectable } from "@nestjs/common";
import { Bus, InFlight } from "@longthread/bus";
import { mapInSteps, type State } from "@longthread/engine";
import type { DomainEvent } from "@longthread/events";
import { withDeadline } from "@longthread/platform";
import { LRUCache } from "lru-cache";
import type { EditLine } from "../edits/edit-cache";
import { Outbox, OutboxFailure } from "../outbox/outbox";
import type { ModelCall } from "../planning/model-call";
import { isShadow, type Plan } from "../planning/plan";
import { KeyedQueue } from "../resilience/keyed-queue";
import { paced } from "../resilience/paced";
import { Telemetry } from "../telemetry";
import {
  editMade,
  editsSuperseded,
  messagesCaptured,
  type Outcome,
  receiptIssued,
  requestFinished,
} from "./call-events";
import { Shipment, type Shipped } from "./shipment";

/** Over all conversations, at about 80 bytes each. What is forgotten is only shipped again. */
const MOST_SHIPPED_HASHES = 400_000;
const FLUSH_WAIT_MS = 10_000;
const DIRECT_TIMEOUT_MS = 2_000;
const MOST_DIRECT_SENDS = 32;

/** Turns what happens to a call into events in the outbox. */
@Injectable()
export class Recorder {
  private readonly shipped = new LRUCache<string, Shipped>({
    maxSize: MOST_SHIPPED_HASHES,
    sizeCalculation: ({ refs, links }) => refs.size + links.size + 1,
  });
  private readonly byConversation = new KeyedQueue();
  private readonly background = new InFlight();
  private directSends = 0;

  constructor(
    private readonly outbox: Outbox,
    private readonly bus: Bus,
    private readonly telemetry: Telemetry,
  ) {}

  /** With a receipt, resolves once it and every byte that it refers to are fsynced. Rejects with `OutboxFailure`. */
  async recordEdits(plan: Plan, line: EditLine, before: State): Promise<void> {
    const { call, receipt } = plan;
    const edits = line.map((edit) => editMade(call, edit));
    if (!receipt) return this.outbox.append(edits);
    await this.capture(
      call,
      receipt.conversationId,
      before,
      async (shipment, messages) => {
        const events = [
          ...messages,
          ...edits,
          await paced(receiptIssued(plan, receipt, shipment)),
        ];
        return isShadow(call)
          ? this.outbox.append(events)
          : this.outbox.commit(events);
      },
    );
  }

  async recordSuperseded(plan: Plan, line: EditLine, winnerId: string) {
    await this.publish([editsSuperseded(plan, line, winnerId)]).catch(
      (error: unknown) => this.telemetry.recordingFailed(error),
    );
  }

  /** Ships a captured conversation's new messages while the model thinks. */
  async recordForwarded({ call, state }: Plan): Promise<void> {
    if (!state.head) return;
    await this.capture(call, state.head.conversationId, state, (_, messages) =>
      this.publish(messages),
    );
  }

  recordFinished(plan: Plan, outcome: Outcome): Promise<void> {
    const { call, state } = plan;
    if (!state.head) return this.publish([requestFinished(plan, outcome)]);
    return this.capture(
      call,
      state.head.conversationId,
      state,
      (shipment, messages) =>
        this.publish([...messages, requestFinished(plan, outcome, shipment)]),
    );
  }

  /** For an event whose reader needs the conversation's messages, or bytes that it adds to the shipment. */
  recordWithContent(
    { call, state }: Plan,
    conversationId: string,
    eventOf: (shipment: Shipment) => DomainEvent,
  ): Promise<void> {
    return this.capture(call, conversationId, state, (shipment, messages) =>
      this.publish([...messages, eventOf(shipment)]),
    );
  }

  /** For recording that no client waits for. `flush` does. */
  inBackground(record: () => Promise<void>): void {
    this.background
      .track(Promise.resolve().then(record))
      .catch((error: unknown) => this.telemetry.recordingFailed(error));
  }

  /** Resolves once the archive has all that this gateway has seen so far, or has failed to take it in good time. */
  async flush(): Promise<void> {
    const flushed = this.background.settled().then(() => this.outbox.flush());
    await withDeadline(flushed, FLUSH_WAIT_MS, "The outbox").catch(
      () => undefined,
    );
  }

  /** One at a time for each conversation, so that each blob is shipped once and none is counted on before it is. */
  private capture(
    call: ModelCall,
    conversationId: string,
    { cut }: State,
    write: (shipment: Shipment, messages: DomainEvent[]) => Promise<void>,
  ): Promise<void> {
    return this.byConversation.run(conversationId, async () => {
      const shipped = this.shippedOf(conversationId);
      const shipment = new Shipment(call, shipped);
      const messages = await paced(
        mapInSteps(shipment.messages(cut), (batch) =>
          messagesCaptured(call, conversationId, batch),
        ),
      );
      await write(shipment, messages);
      shipment.confirm();
      // The cache measures a value again only if it is a new object.
      this.shipped.set(conversationId, { ...shipped });
    });
  }

  private shippedOf(conversationId: string): Shipped {
    const { doubts } = this.outbox;
    const known = this.shipped.get(conversationId);
    return known?.doubts === doubts
      ? known
      : { refs: new Set(), links: new Set(), doubts };
  }

  /** With the disk out of order, the archive may still take events straight from memory. */
  private async publish(events: DomainEvent[]): Promise<void> {
    if (events.length === 0) return;
    try {
      await this.outbox.append(events);
    } catch (error) {
      const isDiskFault = error instanceof OutboxFailure && error.cause;
      if (!isDiskFault || this.directSends >= MOST_DIRECT_SENDS) throw error;
      this.directSends++;
      await this.bus
        .ask("log.append", { events }, { timeoutMs: DIRECT_TIMEOUT_MS })
        .catch(() => Promise.reject(error))
        .finally(() => this.directSends--);
    }
  }
}
