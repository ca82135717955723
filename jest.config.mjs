import { readFileSync } from "node:fs";

const { paths } = JSON.parse(
  readFileSync(new URL("tsconfig.base.json", import.meta.url), "utf8"),
).compilerOptions;

export default {
  roots: ["apps", "libs", "e2e"],
  globalSetup: "./libs/testing/src/servers/database-template.ts",
  testSequencer: "./tools/test-sequencer.mjs",
  testMatch: ["**/*.spec.ts"],
  // These export tests, which another file runs on each backend.
  testPathIgnorePatterns: ["/node_modules/", "\\.contract\\.spec\\.ts$"],
  transform: { "\\.ts$": "@swc/jest" },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([alias, [path]]) => [
      `^${alias}$`,
      `<rootDir>/${path}`,
    ]),
  ),
  // A global is slow to reach from inside Jest's sandbox, and the engine reaches for these at every word.
  sandboxInjectedGlobals: [
    "Math",
    "JSON",
    "Number",
    "String",
    "Object",
    "Array",
  ],
  // Many tests start real servers, which a busy machine starts slowly.
  testTimeout: 120_000,
  maxWorkers: 2,
};
