import type { Quoted } from "@longthread/engine";
import { Pointer } from "../parts/original";
import { Pager, usePages } from "../parts/pager";

interface Props {
  readonly within: string;
  readonly quotes: readonly Quoted[];
}

const PAGE_SIZE = 50;
/** More than the clamp shows. The browser would lay out the rest all the same. */
const CLAMPED_CHARACTERS = 2000;

/** Lines of the conversation, each with the pointer to its message. */
export function Quotes({ within, quotes }: Props) {
  const pages = usePages();
  const from = Number(pages.cursor ?? 0);
  const to = from + PAGE_SIZE;
  return (
    <>
      <ul className="quotes">
        {quotes.slice(from, to).map(({ text, position }, index) => (
          <li key={index}>
            {position === null ? (
              <span>{text}</span>
            ) : (
              <span className="clamped">
                {text.slice(0, CLAMPED_CHARACTERS)}
              </span>
            )}
            <Pointer within={within} position={position} />
          </li>
        ))}
      </ul>
      <Pager pages={pages} next={to < quotes.length ? String(to) : null} />
    </>
  );
}
