import type { Caller } from "@longthread/events";
import { Controller } from "@nestjs/common";
import { CurrentCaller, Roles } from "../access/api-guard";
import { AnchorFilter } from "../edits/anchor-filter";
import { ArchiveRelay } from "./archive-relay";
import { Endpoint } from "./endpoint";

const RETRY_ALL_MS = 3_600_000;

@Controller()
@Roles("operator")
export class ParkedController {
  constructor(
    private readonly archive: ArchiveRelay,
    private readonly anchors: AnchorFilter,
  ) {}

  @Endpoint({
    method: "get",
    path: "/api/parked",
    request: "parked.list",
    summary: "List the events that a service could not handle",
  })
  list(@CurrentCaller() caller: Caller) {
    return this.archive.ask("parked.list", caller, {});
  }

  @Endpoint({
    method: "post",
    path: "/api/parked/retry",
    request: "parked.retry",
    summary: "Offer each parked event to its service again",
  })
  retry(@CurrentCaller() caller: Caller) {
    this.anchors.giveUp();
    return this.archive.ask("parked.retry", caller, {}, RETRY_ALL_MS);
  }
}
