import { z } from "zod";
import { eventSchema } from "../events";
import {
  blobSchema,
  count,
  dialectNameSchema,
  ownerSchema,
} from "../primitives";

const conversation = { owner: ownerSchema, conversationId: z.uuid() };

/** How workers read text. What is unknown or erased is refused as `not_found`. */
export const contentRequests = {
  /** Positions `from` up to `to` of the history that ends at `link`. While `next` is set, ask again from there. */
  "history.read": {
    input: z.object({
      ...conversation,
      link: z.string(),
      from: count,
      to: count,
    }),
    output: z.object({
      dialect: dialectNameSchema,
      messages: z.array(
        z.object({ position: count, link: z.string(), base64: z.string() }),
      ),
      next: count.nullable(),
    }),
  },
  /** Those of these events that still have their detail, in any order. Their `blobs` are left empty. */
  "events.read": {
    input: z.object({ owner: ownerSchema, ids: z.array(z.uuid()) }),
    output: z.object({ events: z.array(eventSchema) }),
  },
  /** Those of these blobs that are stored, in any order. */
  "blobs.read": {
    input: z.object({ ...conversation, refs: z.array(z.string()) }),
    output: z.object({ blobs: z.array(blobSchema) }),
  },
};
