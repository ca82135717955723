import { readConversation, readItems } from "@longthread/sdk";
import { Argument } from "commander";
import { tell } from "../progress";
import { inputName, readText, STANDARD_INPUT } from "../read-text";
import { parseTranscript, type Transcript } from "./parse-transcript";

export function transcriptArgument(): Argument {
  return new Argument(
    "[file]",
    "a request body, an array of messages, or a transcript of Claude Code or Codex",
  ).default(STANDARD_INPUT, "standard input");
}

export function readTranscript(path: string) {
  return readWith(path, ({ body, dialect }) => ({
    conversation: readConversation(body, { dialect }),
  }));
}

/** Refuses the same files, and spares the time that counting takes. */
export function readUncountedTranscript(path: string) {
  return readWith(path, ({ body, dialect }) => ({
    items: readItems(body, { dialect }),
  }));
}

async function readWith<Read>(
  path: string,
  read: (transcript: Transcript) => Read,
): Promise<Transcript & Read> {
  const transcript = await readText(path, (text) => {
    const parsed = parseTranscript(text);
    return { ...parsed, ...read(parsed) };
  });
  if (transcript.cutLine)
    tell(
      `${inputName(path)}: line ${transcript.cutLine} is incomplete, and was left out.`,
    );
  return transcript;
}
