import { type Format, requestOf } from "./transcript";

const END = "]}";

/** Writes requests for a list of messages that grows, serialising each message only once. */
export function requestWriter() {
  const written: object[] = [];
  const runs: Buffer[] = [];

  return (messages: readonly object[], format: Format): Buffer => {
    if (written.some((message, index) => message !== messages[index]))
      written.length = runs.length = 0;
    const added = messages.slice(written.length);
    if (added.length > 0) {
      const comma = written.length > 0 ? "," : "";
      runs.push(Buffer.from(comma + JSON.stringify(added).slice(1, -1)));
      for (const message of added) written.push(message);
    }
    const opening = JSON.stringify(requestOf([], format)).slice(0, -END.length);
    return Buffer.concat([Buffer.from(opening), ...runs, Buffer.from(END)]);
  };
}
