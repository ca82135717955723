import { atOnce } from "@longthread/engine";
import fc from "fast-check";
import { toLines } from "./event-line";

const longArray = fc
  .tuple(fc.integer({ min: 999, max: 3001 }), fc.jsonValue({ maxDepth: 1 }))
  .map(([length, value]) => Array(length).fill(value));
const member = fc.oneof(fc.jsonValue(), longArray, fc.constant(undefined));
const detail = fc.dictionary(
  fc.string(),
  fc.oneof(member, fc.dictionary(fc.string(), member, { maxKeys: 3 })),
  { maxKeys: 4 },
);

it("writes an event as JSON.stringify does, however long its lists", () => {
  fc.assert(
    fc.property(detail, (detail) => {
      const event = { type: "ReceiptIssued", detail };
      expect(Buffer.concat(atOnce(toLines([event]))).toString()).toBe(
        `${JSON.stringify(event)}\n`,
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});
