import type { Caller } from "@longthread/events";
import { Body, Controller, Query } from "@nestjs/common";
import { CurrentCaller, Roles } from "../access/api-guard";
import { AnchorFilter } from "../edits/anchor-filter";
import { ArchiveRelay } from "./archive-relay";
import { Endpoint } from "./endpoint";

const WHOLE_LOG_MS = 6 * 3_600_000;

@Controller()
@Roles("operator", "admin", "auditor")
export class LogController {
  constructor(
    private readonly archive: ArchiveRelay,
    private readonly anchors: AnchorFilter,
  ) {}

  @Endpoint({
    method: "post",
    path: "/api/log/verify",
    request: "log.verify",
    summary: "Check every hash chain and all content",
  })
  verify(@CurrentCaller() caller: Caller, @Body() body: unknown) {
    return this.archive.ask("log.verify", caller, body, WHOLE_LOG_MS);
  }

  @Endpoint({
    method: "get",
    path: "/api/log/attest",
    request: "log.attest",
    summary: "Sign the head of every stream, a page at a time",
  })
  attest(@CurrentCaller() caller: Caller, @Query() query: unknown) {
    return this.archive.ask("log.attest", caller, query);
  }

  @Endpoint({
    method: "post",
    path: "/api/log/compare",
    request: "log.compare",
    summary: "Check that the log still holds a page of attested heads",
  })
  compare(@CurrentCaller() caller: Caller, @Body() body: unknown) {
    return this.archive.ask("log.compare", caller, body);
  }

  @Roles("operator")
  @Endpoint({
    method: "post",
    path: "/api/log/rebuild",
    request: "projections.rebuild",
    summary: "Rebuild every projection from the log",
  })
  rebuild(@CurrentCaller() caller: Caller, @Body() body: unknown) {
    this.anchors.giveUp();
    return this.archive.ask("projections.rebuild", caller, body, WHOLE_LOG_MS);
  }
}
