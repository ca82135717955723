import { memoize } from "../memoize";
import { atOnce, type Steps } from "../steps";
import { entryAt, type History, type Link } from "./history";

export interface Fold<Folded> {
  (history: History, length: number): Folded;
  /** Does the same work ahead of need. It gives up once another caller has taken the fold further. */
  ahead(history: History, length: number): Steps<Folded>;
  /** The fold as far as anyone has taken it along this history, with no work done. */
  soFar(history: History): Folded | undefined;
}

/** Histories that share a fold share their first link. */
const activityAt = memoize<Link, { messagesLearned: number }>(() => ({
  messagesLearned: 0,
}));
const activityOn = (history: History) => activityAt(entryAt(history, 0).link);

/**
 * For work that keeps reading a history's folds across its pauses. If another caller takes one of them further
 * meanwhile, perhaps along a fork, the work is done again without a pause.
 */
export function* withSteadyFolds<Result>(
  history: History,
  work: () => Steps<Result>,
): Steps<Result> {
  const activity = activityOn(history);
  for (const steps = work(); ;) {
    const step = steps.next();
    if (step.done) return step.value;
    const { messagesLearned } = activity;
    yield;
    if (activity.messagesLearned !== messagesLearned) return atOnce(work());
  }
}

/**
 * A fold over the first `length` messages of a history that works only on those it has not seen.
 * The result is mutated by the next call that extends it, so keep it across a pause only under `withSteadyFolds`.
 * A rewind starts again from nothing; folding only the messages before the newest round makes that rare.
 */
export function incremental<Folded>(
  create: () => Folded,
  learn: (folded: Folded, history: History, position: number) => void,
): Fold<Folded> {
  const byLastLink = new WeakMap<Link, Folded>();

  function* ahead(history: History, length: number): Steps<Folded> {
    const linkBefore = (position: number) =>
      entryAt(history, position - 1).link;
    let position = length;
    while (position > 0 && !byLastLink.has(linkBefore(position))) position--;
    const resumed = position > 0 && byLastLink.get(linkBefore(position));
    const folded = resumed || create();

    while (position < length) {
      if (position > 0) byLastLink.delete(linkBefore(position));
      learn(folded, history, position++);
      activityOn(history).messagesLearned++;
      byLastLink.set(linkBefore(position), folded);
      yield;
      if (byLastLink.get(linkBefore(position)) !== folded) break;
    }
    return folded;
  }

  const fold = (history: History, length: number) =>
    atOnce(ahead(history, length));
  const soFar = (history: History) => {
    const last = history.findLast(({ link }) => byLastLink.has(link));
    return last && byLastLink.get(last.link);
  };
  return Object.assign(fold, { ahead, soFar });
}
