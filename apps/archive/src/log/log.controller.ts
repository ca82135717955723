import { type InputOf, type OutputOf, parseLine } from "@longthread/events";
import { Controller } from "@nestjs/common";
import { MessagePattern } from "@nestjs/microservices";
import { requireOperator } from "../access";
import { Store } from "../store";
import { EventLog } from "./event-log";
import { ParkedEvents } from "./parked-events";
import { rebuild } from "./rebuild";

@Controller()
export class LogController {
  constructor(
    private readonly store: Store,
    private readonly log: EventLog,
    private readonly parked: ParkedEvents,
  ) {}

  @MessagePattern("log.append")
  async append({
    events,
  }: InputOf<"log.append">): Promise<OutputOf<"log.append">> {
    return { parked: await this.log.accept(events) };
  }

  @MessagePattern("log.appendLines")
  async appendLines({
    lines,
  }: InputOf<"log.appendLines">): Promise<OutputOf<"log.appendLines">> {
    const events = lines.map(parseLine).filter((event) => event !== undefined);
    const damaged = lines.length - events.length;
    return { parked: await this.log.accept(events), damaged };
  }

  @MessagePattern("projections.rebuild")
  async rebuild({
    caller,
  }: InputOf<"projections.rebuild">): Promise<OutputOf<"projections.rebuild">> {
    requireOperator(caller);
    return { events: await this.store.write(rebuild) };
  }

  @MessagePattern("parked.add")
  async addParked(
    input: InputOf<"parked.add">,
  ): Promise<OutputOf<"parked.add">> {
    await this.parked.add(input);
    return {};
  }

  @MessagePattern("parked.list")
  listParked({
    caller,
  }: InputOf<"parked.list">): Promise<OutputOf<"parked.list">> {
    requireOperator(caller);
    return this.parked.list();
  }

  @MessagePattern("parked.retry")
  retryParked({
    caller,
  }: InputOf<"parked.retry">): Promise<OutputOf<"parked.retry">> {
    requireOperator(caller);
    return this.parked.retry();
  }
}
