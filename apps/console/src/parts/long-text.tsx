import { Pager, usePages } from "./pager";

/** A browser takes seconds to lay out megabytes. */
const PAGE_CHARACTERS = 200_000;

/** Preformatted text of any length, a page at a time. */
export function LongText({ text }: { readonly text: string }) {
  const pages = usePages();
  const from = Number(pages.cursor ?? 0);
  const end = from + PAGE_CHARACTERS;
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  const to = splitsPair ? end + 1 : end;
  return (
    <>
      <pre key={from} tabIndex={0}>
        {text.slice(from, to)}
      </pre>
      <Pager pages={pages} next={to < text.length ? String(to) : null} />
    </>
  );
}
