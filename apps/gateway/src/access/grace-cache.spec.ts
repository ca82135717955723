import { GraceCache } from "./grace-cache";

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

it("confirms an answer in use before it is stale, and nobody waits for that", async () => {
  const cache = new GraceCache(Infinity);
  await cache.get("key", async () => "first");
  let answer;
  const ask = jest.fn(() => new Promise((resolve) => (answer = resolve)));

  jest.advanceTimersByTime(25_000);
  expect(await cache.get("key", ask)).toBe("first");
  expect(await cache.get("key", ask)).toBe("first");
  answer("second");
  await jest.advanceTimersByTimeAsync(10_000);
  expect(await cache.get("key", ask)).toBe("second");
  expect(ask).toHaveBeenCalledTimes(1);
});

it("drops an answer that the source has taken back meanwhile", async () => {
  const cache = new GraceCache(Infinity);
  await cache.get("key", async () => "first");
  jest.advanceTimersByTime(25_000);
  await cache.get("key", async () => null);
  await jest.advanceTimersByTimeAsync(1);
  expect(await cache.get("key", async () => undefined)).toBeUndefined();
});
