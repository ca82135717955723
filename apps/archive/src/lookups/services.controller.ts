import { EVERYONE } from "@longthread/database";
import type { DomainEvent, InputOf, OutputOf } from "@longthread/events";
import { Controller } from "@nestjs/common";
import { MessagePattern } from "@nestjs/microservices";
import { contentGone, firstPage, readBlobs, withBlobs } from "../content/blobs";
import { readDetails } from "../content/details";
import { announcementOf } from "../log/event-row";
import { Store } from "../store";
import { anchorPrefixes, findEdits } from "./find-edits";
import { lineage } from "./lineage";

/** What the gateway and the workers look up. Text is read for one owner at a time. */
@Controller()
export class ServicesController {
  constructor(private readonly store: Store) {}

  @MessagePattern("edits.find")
  async findEdits({
    owner,
    links,
  }: InputOf<"edits.find">): Promise<OutputOf<"edits.find">> {
    return {
      edits: await this.store.read(owner, (tx) => findEdits(tx, links)),
    };
  }

  @MessagePattern("edits.anchors")
  async anchors({
    most,
  }: InputOf<"edits.anchors">): Promise<OutputOf<"edits.anchors">> {
    return {
      prefixes: await this.store.read(EVERYONE, (tx) =>
        anchorPrefixes(tx, most),
      ),
    };
  }

  @MessagePattern("history.read")
  readHistory(
    input: InputOf<"history.read">,
  ): Promise<OutputOf<"history.read">> {
    const { owner, conversationId, link } = input;
    return this.store.read(owner, async (tx) => {
      const all = await lineage(tx, conversationId, link, input);
      if (!all[0]) throw contentGone();
      const page = await firstPage(tx, conversationId, all);
      const messages = await withBlobs(tx, conversationId, page);
      return {
        dialect: all[0].dialect,
        messages: messages.map(({ position, link, bytes }) => ({
          position,
          link,
          base64: bytes.toString("base64"),
        })),
        next: all[page.length]?.position ?? null,
      };
    });
  }

  @MessagePattern("events.read")
  readEvents({
    owner,
    ids,
  }: InputOf<"events.read">): Promise<OutputOf<"events.read">> {
    return this.store.read(owner, async (tx) => {
      const rows = await tx.event.findMany({ where: { id: { in: ids } } });
      const details = await readDetails(tx, ids);
      const events = rows
        .filter(({ id }) => details.has(id))
        .map((row) => {
          const detail = details.get(row.id);
          return { ...announcementOf(row), detail, blobs: [] } as DomainEvent;
        });
      return { events };
    });
  }

  @MessagePattern("blobs.read")
  readBlobs({
    owner,
    conversationId,
    refs,
  }: InputOf<"blobs.read">): Promise<OutputOf<"blobs.read">> {
    return this.store.read(owner, async (tx) => {
      const blobs = [];
      for await (const [ref, bytes] of readBlobs(tx, conversationId, refs))
        blobs.push({ ref, base64: bytes.toString("base64") });
      return { blobs };
    });
  }
}
