import { requestWriter } from "./request-writer";

test("writes what JSON.stringify would, as the list grows, stays, shrinks or changes", () => {
  const [a, b, c] = ["a", 'é"]}', "c"].map((content) => ({ content }));
  const write = requestWriter();
  for (const input of [[], [a], [a, b, c], [a, b, c], [a], [b, c]])
    expect(write(input, { dialect: "responses", model: "m" }).toString()).toBe(
      JSON.stringify({ model: "m", input }),
    );
});
