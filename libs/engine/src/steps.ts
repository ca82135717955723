/** Work that pauses often, so that a server can turn to other requests in between. */
export type Steps<Result = void> = Generator<void, Result, void>;

/** Runs the work to its end without a pause. */
export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** For conversions that take microseconds each, where a pause after every one would cost more than they do. */
export const CHEAP = 256;

export function* mapInSteps<Value, Result>(
  values: Iterable<Value>,
  convert: (value: Value) => Result,
  valuesPerStep = 1,
): Steps<Result[]> {
  const results: Result[] = [];
  for (const value of values)
    if (results.push(convert(value)) % valuesPerStep === 0) yield;
  return results;
}
