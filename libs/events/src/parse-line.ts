/** What a line of an outbox holds. Undefined for a damaged one, such as a power cut leaves after the last fsync. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
