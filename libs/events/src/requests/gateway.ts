import { editSchema } from "@longthread/engine";
import { z } from "zod";
import { count, ownerSchema } from "../primitives";

export const callerSchema = z.object({
  ...ownerSchema.shape,
  keyId: z.string(),
  role: z.enum(["client", "auditor", "admin", "operator"]),
  /** Set for an auditor who was granted conversation text. */
  content: z.literal(true).optional(),
});
export type Caller = z.infer<typeof callerSchema>;

export const ANCHOR_PREFIX_CHARACTERS = 6;

/** What a gateway asks of the archive to serve a chat request. */
export const gatewayRequests = {
  /**
   * Answers once the events are committed and announced. Sending one again is harmless.
   * An event that can never be stored is parked, so that it does not hold up the outbox.
   */
  "log.append": {
    input: z.object({ events: z.array(z.unknown()) }),
    output: z.object({ parked: z.number() }),
  },
  /** The same for an outbox's lines, which a gateway need not parse. Those that are not JSON count as `damaged`. */
  "log.appendLines": {
    input: z.object({ lines: z.array(z.string()) }),
    output: z.object({ parked: count, damaged: count }),
  },
  /** The edits anchored at any of these links, less those older than the two deepest compactions among them. */
  "edits.find": {
    input: z.object({ owner: ownerSchema, links: z.array(z.string()) }),
    output: z.object({ edits: z.array(editSchema) }),
  },
  /** How the anchor of each edit begins, for at most `most` of them. */
  "edits.anchors": {
    input: z.object({ most: count }),
    output: z.object({ prefixes: z.array(z.string()) }),
  },
  /** `keyHash` is the SHA-256 of the key in hex. The operator's key is checked by the gateway itself. */
  "keys.resolve": {
    input: z.object({ keyHash: z.string() }),
    output: z.object({
      caller: callerSchema.nullable(),
      expiresAt: z.iso.datetime().nullable(),
    }),
  },
  /** Once any tenant key exists, even loopback needs one. */
  "keys.exist": {
    input: z.object({}),
    output: z.object({ exist: z.boolean() }),
  },
};
