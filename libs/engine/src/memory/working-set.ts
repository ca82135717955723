import { callOf } from "../history/call-of";
import { entryAt, type History } from "../history/history";
import { incremental } from "../history/incremental";
import type { CallPart, Part, Role } from "../history/item";
import { trimmed } from "../trimmed";
import { fileKey, senseOf } from "./calls";
import { visitNames } from "./names";
import { type Passage, textOf } from "./passages";
import { Warmth } from "./warmth";

/** One part of one message, as a place to quote from. */
export interface Source {
  readonly position: number;
  readonly time: number;
  readonly kind: "user" | "answer" | "command" | "written" | "file" | "output";
  readonly call?: CallPart;
  quotes: Quote[];
  /** The model copying or editing lines that it found here. */
  readonly reuse: Warmth;
  lastReused?: Quote;
}

export interface Quote {
  readonly passage: Passage;
  readonly source: Source;
  /** Its place among all quotes. Neighbours in one source differ by one. */
  readonly order: number;
  readonly file?: FileView;
  lines: readonly Usage[];
  names: readonly Usage[];
}

export interface FileView {
  readonly key: string;
  readonly quotes: Quote[];
  lastTouched: number;
}

/** How a line or a name has come up so far. */
export interface Usage {
  readonly text: string;
  /** Where it last appeared. */
  quote: Quote;
  /** In how many messages it appeared, and how many of those the model wrote. */
  seen: number;
  used: number;
  lastUse?: Source;
  /** An edit has since taken this line out of its file. */
  removed: boolean;
}

/** Shorter lines, such as a closing brace, say nothing by themselves. */
const LEAST_LINE_CHARACTERS = 24;
/** Of one file or source, so that a request's cost does not grow with the history. Older passages are mostly superseded. */
const MOST_TOUCHED = 500;
const NO_USAGES: readonly Usage[] = [];

/** Every passage of a history, with what the model has since done with its lines, its names and its file. */
export class WorkingSet {
  readonly quotes: Quote[] = [];
  readonly lines = new Map<string, Usage>();
  readonly names = new Map<string, Usage>();
  private readonly files = new Map<string, FileView>();
  private readonly touches: { position: number; place: Source | FileView }[] =
    [];

  learn(history: History, position: number): void {
    const { item, through } = entryAt(history, position);
    if (item.role === "instruction") return;
    for (const part of item.parts) {
      const call =
        part.kind === "call"
          ? part
          : part.kind === "result"
            ? callOf(history, position, part)
            : undefined;
      const { kind, path } = originOf(item.role, part, call);
      const source: Source = {
        position,
        time: through.tokens,
        kind,
        call,
        quotes: [],
        reuse: new Warmth(),
        lastReused: undefined,
      };
      if (part.kind === "call") this.learnCall(part, source);
      const own = path === undefined ? undefined : this.fileAt(path);
      for (const passage of textOf(part).passages) {
        const file =
          passage.file === undefined ? own : this.fileAt(passage.file);
        this.learnPassage(passage, source, file, item.role === "assistant");
      }
      source.quotes = trimmed(source.quotes);
    }
  }

  /** The passages of the files that the model has touched from `position` on, and of the sources that it has copied from. */
  touchedSince(position: number): Set<Quote> {
    const since =
      this.touches.findLastIndex((touch) => touch.position < position) + 1;
    const places = new Set(this.touches.slice(since).map(({ place }) => place));
    return new Set(
      [...places].flatMap(({ quotes }) => quotes.slice(-MOST_TOUCHED)),
    );
  }

  private noteReuse(quote: Quote, { time, position }: Source): void {
    const { source } = quote;
    source.reuse.add(time);
    source.lastReused = quote;
    const last = this.touches.at(-1);
    if (last?.place !== source || last.position !== position)
      this.touches.push({ position, place: source });
  }

  private learnCall(call: CallPart, source: Source): void {
    const { reads, writes } = senseOf(call);
    for (const file of [...reads, ...writes].map((path) => this.fileAt(path))) {
      file.lastTouched = source.position;
      this.touches.push({ position: source.position, place: file });
    }
    for (const line of textOf(call).removed) {
      const usage = this.lines.get(line.trim());
      if (!usage) continue;
      usage.removed = true;
      this.noteReuse(usage.quote, source);
    }
  }

  private learnPassage(
    passage: Passage,
    source: Source,
    file: FileView | undefined,
    byModel: boolean,
  ): void {
    const quote: Quote = {
      passage,
      source,
      order: this.quotes.length,
      file,
      lines: NO_USAGES,
      names: NO_USAGES,
    };
    this.quotes.push(quote);
    source.quotes.push(quote);
    file?.quotes.push(quote);

    const lines: Usage[] = [];
    const names: Usage[] = [];
    const learnName = (name: string) => {
      const known = this.names.get(name);
      if (known?.quote !== quote)
        names.push(
          noted(known ?? add(this.names, name, quote), quote, byModel),
        );
    };
    for (const line of passage.lines) {
      visitNames(line, learnName);
      const text = line.trim();
      if (text.length < LEAST_LINE_CHARACTERS) continue;
      const usage = this.lines.get(text) ?? add(this.lines, text, quote);
      const earlier = usage.quote;
      if (byModel && earlier.source !== source) this.noteReuse(earlier, source);
      lines.push(noted(usage, quote, byModel));
    }
    quote.lines = trimmed(lines);
    quote.names = trimmed(names);
  }

  private fileAt(path: string): FileView {
    const key = fileKey(path);
    const file = this.files.get(key) ?? { key, quotes: [], lastTouched: 0 };
    this.files.set(key, file);
    return file;
  }
}

export const workingSetOf = incremental(
  () => new WorkingSet(),
  (set, history, position) => set.learn(history, position),
);

function originOf(
  role: Role,
  part: Part,
  call?: CallPart,
): { kind: Source["kind"]; path?: string } {
  if (!call)
    return {
      kind:
        part.kind === "result"
          ? "output"
          : role === "assistant"
            ? "answer"
            : "user",
    };
  const { reads, writes } = senseOf(call);
  if (part.kind === "call")
    return { kind: writes.length > 0 ? "written" : "command", path: writes[0] };
  return reads.length > 0
    ? { kind: "file", path: reads[0] }
    : { kind: "output", path: writes[0] };
}

function add(usages: Map<string, Usage>, text: string, quote: Quote): Usage {
  const usage = {
    text,
    quote,
    seen: 1,
    used: 0,
    lastUse: undefined,
    removed: false,
  };
  usages.set(text, usage);
  return usage;
}

function noted(usage: Usage, quote: Quote, byModel: boolean): Usage {
  if (usage.quote.source.position !== quote.source.position) usage.seen++;
  if (byModel && usage.lastUse?.position !== quote.source.position) {
    usage.used++;
    usage.lastUse = quote.source;
  }
  usage.quote = quote;
  usage.removed = false;
  return usage;
}
