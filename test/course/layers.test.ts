// The lint rule on imports, as the project's own configuration applies it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { root } from "../support/outside.js";

const eslint = new ESLint({ cwd: root });

async function faultsIn(filePath, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  return messages.filter(({ ruleId }) => ruleId === "buridan/one-way-imports").map(({ message }) => message);
}

test.each([
  ["lib/core/a.ts", 'import "../engine/threads/define.js";', "may not import lib/engine/threads"],
  ["lib/engine/threads/a.ts", 'export * from "../simulate/index.js";', "may not import lib/engine/simulate"],
  ["lib/engine/race/node/a.ts", 'import "../../../figures/html.js";', "may not import lib/figures"],
  ["lib/figures/a.ts", 'export { a } from "../subjects/signals/a.js";', "may not import lib/subjects"],
  ["lib/figures/a.ts", 'await import("../notebook/files.js");', "may not import lib/notebook"],
  ["lib/figures/a.ts", 'export type A = import("../../site/layout.js").Page;', "may not import site"],
  ["lib/index.ts", 'import "./judge/index.js";', "may not import lib/judge"],
  ["lib/subjects/cpu/a.ts", 'import "../../index.js";', "may not import lib/index"],
  ["lib/subjects/cpu/a.ts", 'import "./figures/index.js";', "knows nothing of drawing"],
  ["lib/subjects/cpu/a.ts", 'import "buridan/views";', "Import the file itself"],
  ["lib/novelty/a.ts", 'import "../core/random.js";', "is in no layer"],
  ["lib/subjects/cpu/a.ts", 'import "fs";', "also runs in browsers"],
  ["lib/index.ts", 'await import("node:fs");', "also runs in browsers"],
  ["site/browser/a.ts", 'import "node:path";', "also runs in browsers"],
])("%s may not say %s", async (file, code, fault) => {
  expect(await faultsIn(file, code)).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ["lib/subjects/signals/a.ts", 'import "../codes/bits.js";'],
  ["lib/subjects/links/figures/a.ts", 'import "../../signals/figures/index.js";'],
  ["lib/engine/race/node/a.ts", 'import "node:os";'],
  ["lib/cli/a.ts", 'await import("../../site/build.js");'],
])("%s may say %s", async (file, code) => {
  expect(await faultsIn(file, code)).toEqual([]);
});

test("no files import each other in a circle, not even for types", () => {
  const files = ["lib", "site", "notebooks"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).flatMap((name) =>
      name.endsWith(".ts") ? join(root, folder, name) : [],
    ),
  );
  const importsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^(?:import|export) [^;]*?"(\.[^"]+)\.js";/gm)].map(([, path]) =>
      join(dirname(file), `${path}.ts`),
    );
  const done = new Set();
  function follow(file, path) {
    expect(path, `a circle: ${path.slice(path.indexOf(file)).join(" → ")}`).not.toContain(file);
    if (!done.has(file)) for (const next of importsOf(file)) follow(next, [...path, file]);
    done.add(file);
  }
  for (const file of files) follow(file, []);
  expect(importsOf(join(root, "lib", "index.ts")).length).toBeGreaterThan(0);
});
