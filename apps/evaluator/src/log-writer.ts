import { Bus } from "@longthread/bus";
import type { DomainEvent } from "@longthread/events";
import { Injectable } from "@nestjs/common";
import { Batcher } from "./batcher";

/** Appends to the log. Events that come during one commit share the next. */
@Injectable()
export class LogWriter {
  private readonly commits = new Batcher((events: DomainEvent[]) =>
    this.bus.ask("log.append", { events }),
  );

  constructor(private readonly bus: Bus) {}

  async append(event: DomainEvent): Promise<void> {
    await this.commits.add(event);
  }
}
