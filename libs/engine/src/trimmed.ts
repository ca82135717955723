/** A copy to keep. An array that was pushed to holds room for at least seventeen elements, and a history has many small ones. */
export function trimmed<Value>(values: readonly Value[]): Value[] {
  return values.slice();
}
