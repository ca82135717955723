import { countItem, type Item } from "@longthread/engine";

/** A path, or an identifier with an inner capital, an underscore or a digit. Plain words are not names. */
const TOKEN = /\w[\w./-]{3,198}\w/g;
const NAME_LIKE = /\w[/_]\w|[a-z][A-Z]|[a-z]\.[a-z]{1,4}$|[a-z]\d|\d[a-z]/;

export function flattened(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** One message of a prompt, as the model sees it. A message that is sent again is the same object. */
export class Shown {
  readonly tokens: number;
  private flatText?: string;
  private foundNames?: ReadonlySet<string>;

  /** `isOriginal` is false for what a method wrote or shortened. */
  constructor(
    readonly item: Item,
    readonly isOriginal: boolean,
  ) {
    this.tokens = countItem(item);
  }

  get text(): string {
    return (this.flatText ??= flattened(
      this.item.parts
        .map((part) => {
          if (part.kind === "attachment" || part.kind === "reasoning")
            return "";
          return part.kind === "call"
            ? part.text.replace(/\\[nrt]/g, " ")
            : part.text;
        })
        .join(" "),
    ));
  }

  get names(): ReadonlySet<string> {
    return (this.foundNames ??= new Set(
      this.text.match(TOKEN)?.filter((token) => NAME_LIKE.test(token)),
    ));
  }
}

export interface Prompt {
  readonly floorTokens: number;
  /** So many messages of the prompt before open this one too, and are not listed again. */
  readonly repeated: number;
  readonly rest: readonly Shown[];
}

/** Gives the prompt for the first `length` messages. Lengths only grow. */
export type Method = (length: number) => Prompt;

export function tokensIn(prompt: readonly Shown[]): number {
  return prompt.reduce((sum, { tokens }) => sum + tokens, 0);
}
