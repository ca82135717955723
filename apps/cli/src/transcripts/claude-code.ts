import { z } from "zod";
import { BadRecord, type Fields, isFields } from "./records";

const text = z.string().optional().catch(undefined);

const messageSchema = z.object({
  id: text,
  model: text,
  role: z.enum(["user", "assistant"]),
  content: z.union([z.string(), z.array(z.custom<Fields>(isFields))]),
});

/** What the user types while the agent works is saved as an attachment. */
const queuedSchema = z.object({
  type: z.literal("queued_command"),
  prompt: messageSchema.shape.content,
});

type Saved = z.infer<typeof messageSchema>;

interface Node {
  readonly parent?: Node;
  readonly message?: Saved;
}

interface Message {
  readonly role: Saved["role"];
  readonly content: Fields[];
}

export function isClaudeCodeRecord(record: Fields): boolean {
  return (
    (record.type === "user" || record.type === "assistant") &&
    "message" in record
  );
}

/** Claude Code's own summaries and error notices are no part of what the user and the model said. */
function messageOf(record: Fields): Saved | undefined {
  if (record.isCompactSummary || record.isApiErrorMessage) return undefined;
  const queued = queuedSchema.safeParse(record.attachment).data;
  if (queued) return { role: "user", content: queued.prompt };
  if (!isClaudeCodeRecord(record)) return undefined;
  const message = messageSchema.safeParse(record.message).data;
  if (!message)
    throw new BadRecord(record, '"message" needs a role and content.');
  return message;
}

/** Records form a tree, since the user can rewind. A parent that the file lacks is taken to be the record before. */
function treeOf(records: readonly Fields[]): Node[] {
  const nodes: Node[] = [];
  const byId = new Map<unknown, Node>();
  for (const record of records) {
    const message = messageOf(record);
    if (record.uuid ? byId.has(record.uuid) : !message) continue;
    const parentId = record.logicalParentUuid ?? record.parentUuid;
    const isRoot = parentId === null && record.subtype !== "compact_boundary";
    const node = {
      message,
      parent: isRoot ? undefined : (byId.get(parentId) ?? nodes.at(-1)),
    };
    nodes.push(node);
    if (record.uuid) byId.set(record.uuid, node);
  }
  return nodes;
}

function blocksOf({ content }: Saved): Fields[] {
  return typeof content === "string"
    ? [{ type: "text", text: content }]
    : content;
}

/** The branch that ends the file. Parallel calls and their results hang beside it, and are taken too. */
function finalBranch(nodes: readonly Node[]): Saved[] {
  const branch = new Set<Node>();
  for (
    let node = nodes.findLast(({ message }) => message);
    node;
    node = node.parent
  )
    branch.add(node);
  const answerIds = new Set(
    [...branch].flatMap(({ message }) => message?.id ?? []),
  );

  const callIds = new Set<unknown>();
  return nodes.flatMap((node) => {
    const { message } = node;
    if (!message) return [];
    const blocks = blocksOf(message);
    const belongs =
      branch.has(node) ||
      (message.id !== undefined && answerIds.has(message.id)) ||
      blocks.some((block) => callIds.has(block.tool_use_id));
    if (!belongs) return [];
    for (const { type, id } of blocks) {
      if (type === "tool_use" && id) callIds.add(id);
    }
    for (const block of blocks) callIds.delete(block.tool_use_id);
    return [message];
  });
}

/** Each block is saved as a record of its own, and results may come between the calls of one answer. */
function joined(saved: readonly Saved[]): Message[] {
  const rounds: {
    id?: string;
    answer: Fields[][];
    results: Fields[][];
    said: Fields[][];
  }[] = [];
  for (const message of saved) {
    const blocks = blocksOf(message);
    let round = rounds.at(-1);
    if (
      !round ||
      (message.role === "assistant" && (!message.id || message.id !== round.id))
    ) {
      round = { id: message.id, answer: [], results: [], said: [] };
      rounds.push(round);
    }
    if (message.role === "assistant") round.answer.push(blocks);
    else if (blocks[0]?.type === "tool_result") round.results.push(blocks);
    else round.said.push(blocks);
  }
  const resultsFirst = (a: Fields, b: Fields) =>
    Number(b.type === "tool_result") - Number(a.type === "tool_result");
  return rounds
    .flatMap(({ answer, results, said }): Message[] => [
      { role: "assistant", content: answer.flat() },
      { role: "user", content: results.flat().sort(resultsFirst) },
      ...said.map((content) => ({ role: "user" as const, content })),
    ])
    .filter(({ content }) => content.length > 0);
}

/** The Messages request that a session amounts to. Claude Code saves neither its instructions nor its tools. */
export function claudeCodeRequest(records: readonly Fields[]): Fields {
  const main = records.filter(({ isSidechain }) => !isSidechain);
  // A sub-agent's own file has nothing but its side chain.
  const saved = finalBranch(
    treeOf(main.some(isClaudeCodeRecord) ? main : records),
  );
  const model = saved.findLast(
    ({ model }) => model && model !== "<synthetic>",
  )?.model;
  return { model, messages: joined(saved) };
}
