// Bundles the workspace into dist/: the command, the library, the console, and one file for each `*.worker.ts` thread.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { transform } from "@swc/core";
import { build } from "esbuild";
import { buildLibrary } from "./build-library.mjs";
import { generateClient } from "./generate-client.mjs";
import { runWhenChanged, sourcesIn } from "./when-changed.mjs";

/** Nest injects by constructor types, and esbuild cannot emit that metadata. */
const decoratorMetadata = {
  name: "decorator-metadata",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes("@nestjs/")) return undefined;
      const { code } = await transform(source, {
        filename: path,
        sourceMaps: "inline",
      });
      return { contents: code, loader: "js" };
    });
  },
};

/** A thread that takes one function from a library's index should not load all that the library depends on. */
const pureIndexes = {
  name: "pure-indexes",
  setup(bundler) {
    bundler.onResolve(
      { filter: /^\./ },
      async ({ path, importer, resolveDir, kind }) => {
        if (!/libs.\w+.src.index\.ts$/.test(importer)) return undefined;
        const found = await bundler.resolve(path, { resolveDir, kind });
        return { ...found, sideEffects: false };
      },
    );
  },
};

const workers = ["apps", "libs"]
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
  )
  .filter((file) => file.endsWith(".worker.ts"))
  .map((file) => ({ in: file, out: basename(file, ".ts") }));

const common = {
  outdir: "dist",
  bundle: true,
  packages: "external",
  platform: "node",
  target: "node20",
  format: "cjs",
  sourcemap: true,
};

generateClient();
await buildLibrary(common);
await build({
  entryPoints: [{ in: "apps/cli/src/main.ts", out: "longthread" }, ...workers],
  ...common,
  supported: { "dynamic-import": false },
  plugins: [decoratorMetadata, pureIndexes],
});

// The console takes only types from the rest of the workspace.
runWhenChanged({
  inputs: ["package-lock.json", ...sourcesIn(["apps/console"])],
  stamp: "dist/console/.built",
  command: "node node_modules/vite/bin/vite.js build apps/console",
});
