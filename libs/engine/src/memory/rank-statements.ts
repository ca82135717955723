import { memoize } from "../memoize";
import { termsIn } from "../recall/terms";
import { isPleasantry } from "../reducers/pleasantry";
import { CHEAP, mapInSteps, type Steps } from "../steps";
import { isEncoded } from "./encoded";
import type { Ledger, Said } from "./ledger";

/** `essential` is what the user typed or labelled; `lesser` is the bulk of long and pasted messages. */
export type RankedStatements = Record<"pins" | "essential" | "lesser", Said[]>;

const WEIGHTS = {
  explicit: 8,
  focus: 4,
  cue: 1,
  value: 1,
  question: -0.5,
  longMessage: -1,
  pasted: -2,
};
const QUESTION = /[?？]$/;

const isBulkData = ({ text, origin, label }: Said) =>
  origin !== "typed" && !label && isEncoded(text);

const termsOf = memoize(({ text }: Said) => [...new Set(termsIn(text))]);

/** The user's lines, the most important first. A line that was said twice counts where it was said last. */
export function* rankStatements(
  ledger: Ledger,
  statements: readonly Said[],
  focus: readonly string[],
): Steps<RankedStatements> {
  const latest = new Map(statements.map((said) => [said.text, said]));
  const unlessEmpty = (said: Said) =>
    isPleasantry(said.text) || isBulkData(said) ? [] : [said];
  const distinct = (yield* mapInSteps(
    latest.values(),
    unlessEmpty,
    CHEAP,
  )).flat();
  const statesValue = new Set(
    ledger.values.current().map(({ statementId }) => statementId),
  );
  const originality = yield* originalityAmong(distinct);
  // A line that changes a pinned value is as good as pinned.
  const pins = new Set(
    distinct
      .filter(({ label }) => label === "pin")
      .flatMap((said) => [said, ...ledger.replacementsOf(said)]),
  );

  const weightOf = (said: Said) =>
    (said.explicit ? WEIGHTS.explicit : 0) +
    (focus.some((word) => said.text.toLowerCase().includes(word))
      ? WEIGHTS.focus
      : 0) +
    (said.label ? WEIGHTS.cue : 0) +
    (statesValue.has(said.id) ? WEIGHTS.value : 0) +
    (QUESTION.test(said.text) ? WEIGHTS.question : 0) +
    (said.origin === "typed"
      ? 0
      : said.origin === "pasted"
        ? WEIGHTS.pasted
        : WEIGHTS.longMessage) +
    originality(said) +
    said.id / ledger.statements.length;

  const ranked: RankedStatements = { pins: [], essential: [], lesser: [] };
  const weigh = (said: Said) => ({ said, weight: weightOf(said) });
  const weighed = yield* mapInSteps(distinct, weigh, CHEAP);
  for (const { said } of weighed.sort((a, b) => b.weight - a.weight)) {
    ranked[
      pins.has(said)
        ? "pins"
        : said.explicit || said.origin === "typed"
          ? "essential"
          : "lesser"
    ].push(said);
  }
  return ranked;
}

/** From 0 to 2. A fact stated once outranks the hundredth "now do the next file", in any language. */
function* originalityAmong(
  statements: readonly Said[],
): Steps<(said: Said) => number> {
  const lines = new Map<string, number>();
  for (const terms of yield* mapInSteps(statements, termsOf, CHEAP))
    for (const term of terms) lines.set(term, (lines.get(term) ?? 0) + 1);
  return (said) => {
    const terms = termsOf(said);
    return (
      (2 *
        terms.reduce((sum, term) => sum + (lines.get(term) ?? 1) ** -0.5, 0)) /
      (terms.length + 1)
    );
  };
}
