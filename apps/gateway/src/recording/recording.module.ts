import { join } from "node:path";
import { Global, Module } from "@nestjs/common";
import { Bus } from "@longthread/bus";
import { Logger, Settings } from "@longthread/platform";
import { AnchorFilter } from "../edits/anchor-filter";
import { EditFinder } from "../edits/edit-finder";
import { SharedEdits } from "../edits/shared-edits";
import { Outbox } from "../outbox/outbox";
import { ArchiveClient } from "../resilience/archive-client";
import { Telemetry } from "../telemetry";
import { Recorder } from "./recorder";

const providers = [
  {
    provide: Outbox,
    inject: [Settings, Bus, Logger],
    useFactory: (
      { dataDir, outboxMaxBytes }: Settings,
      bus: Bus,
      log: Logger,
    ) =>
      Outbox.open({
        directory: join(dataDir, "outbox"),
        maxBytes: outboxMaxBytes,
        bus,
        log,
      }),
  },
  ArchiveClient,
  AnchorFilter,
  SharedEdits,
  EditFinder,
  Telemetry,
  Recorder,
];

/** What the gateway puts on record, and how it finds that again. */
@Global()
@Module({ providers, exports: providers })
export class RecordingModule {}
