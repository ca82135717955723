import { termsIn } from "./terms";

describe("the terms of a text", () => {
  it.each([
    ["What did the Parser's tests need?", ["parser", "test"]],
    [
      "loading loaded boxes uses sing x9s",
      ["load", "load", "box", "use", "sing", "x9s"],
    ],
    ["src/user_id.ts:42 a", ["src", "user_id", "ts", "42"]],
    ["Порт Größe 😀 café", ["порт", "größ", "café"]],
    ["端口号 port 是", ["端口", "口号", "port", "是"]],
    ["𠮷", ["𠮷"]],
    ["a".repeat(62), ["a".repeat(60), "aa"]],
  ])("%s", (text, terms) => {
    expect(termsIn(text)).toEqual(terms);
  });
});
