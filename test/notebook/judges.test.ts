// How a notebook finds its judges, and how their files are loaded.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startSession } from "../../lib/notebook/execute.js";
import { KitShelf } from "../../lib/notebook/judges/kit.js";
import { Modules } from "../../lib/notebook/judges/modules.js";
import { judgementIn } from "../../lib/teach/rehearsal.js";
import { folderWith } from "../support/files.js";
import { chapterWith } from "../teach/support.js";

const judges = (id, right) => `import { criterion, type Exercise } from "buridan/exercises";
  export default [{ id: "${id}", kind: "predict", title: "Guess", hints: ["Think of hay."],
    judge: (answer) => ({ criteria: [criterion("It is right", answer === ${right}, "No.")] }) }] as Exercise[];`;

function sessionIn(folder) {
  const session = startSession({ cwd: folder });
  onTestFinished(() => session.close());
  void session.run('import { hint, judge } from "buridan/exercises";');
  return async (...cells) => {
    let result;
    for (const cell of cells) result = await session.run(cell);
    return judgementIn(result.outputs)?.outcome ?? result.error?.evalue ?? result.outputs[0].data["text/plain"];
  };
}

describe("a notebook", () => {
  test("finds the judges beside it with no import, and sees an edit to them at once", async () => {
    const folder = folderWith({ "a.exercises.ts": judges("guess", 2) });
    const run = sessionIn(folder);
    expect(await run('hint("guess")')).toContain("Think of hay.");
    expect(await run('await judge("guess", 2)')).toBe("passed");
    writeFileSync(join(folder, "a.exercises.ts"), judges("guess", 3));
    expect(await run('await judge("guess", 2)')).toBe("failed");
  });

  test("loads only the chapter that it needs", async () => {
    const empty = { cells: [], nbformat: 4 };
    const run = sessionIn(folderWith({ "a.ipynb": empty, "a.exercises.ts": 'throw new Error("loaded")' }));
    expect(await run('await judge("look-twice", "T0")')).toBe("failed");
  });

  test("tells our starter from an attempt, whatever its spacing and comments", async () => {
    const { source } = chapterWith("00-lost-deposit").cells.find(({ id }) => id === "lose-one-of-three-answer");
    const starter = source.join("");
    const [, name] = /const (\w+)/.exec(starter);
    const check = `await judge("lose-one-of-three", ${name})`;
    const run = sessionIn(folderWith());
    expect(await run(`// Later.\n${starter.replace(" = ", "=")}`, check)).toBe("not attempted");
    expect(await run(check.replace(")", ", { force: true })"))).toBe("failed");
    expect(await run(`${name} = "alice bob alice bob carol carol"`, check)).toBe("passed");
  });

  test("is told which file it lacks", async () => {
    expect(await sessionIn(folderWith())('await judge("guess", 2)')).toMatch(/no exercise "guess".*exercises\.ts/);
  });
});

describe("a course's files", () => {
  const load = (files) => new Modules(files, () => ({ check: 1 })).import("./a.ts");

  test("import one another as TypeScript's do, and run once", () => {
    const { all } = load({
      "a.ts": `import { list, type List } from "./in/b.js"; import type { Gone } from "./gone.js";
        import data from "./data.json"; import "./in"; export const all: List = [...list, data.n];`,
      "in/b.ts": "export type List = number[]; export const list: List = [1];",
      "in/index.ts": 'import { list } from "../in/b"; list.push(2);',
      "data.json": '{ "n": 3 }',
    });
    expect(all).toEqual([1, 2, 3]);
  });

  test.each([
    [{ "a.ts": 'import { chek } from "buridan"; chek;' }, /line 1.*no export "chek".*check/s],
    [{ "a.ts": 'import "./b.js";' }, /line 1.*no file \.\/b\.js/s],
    [{ "a.ts": 'import "./b.js";', "b.ts": 'import "./a.js";' }, /import each other/],
    [{ "a.ts": 'import "./b.js";', "b.ts": "\nhay();" }, /b\.ts, line 2.*hay is not defined/s],
    [{ "a.ts": "await 1;" }, /await outside a function/],
  ])("name the slip in %j", (files, message) => {
    expect(() => load(files)).toThrow(message);
  });
});

test("a function that a judge hands to an answer does not show what it has captured, as a helper's would", () => {
  const text = `export const hiding = (secret) => (guess) => guess === secret;
    export default [{ id: "guess", kind: "predict", title: "Guess", hints: [], judge: hiding(7) }];`;
  const files = { "a.exercises.ts": text };
  const shelf = new KitShelf(
    () => [{ chapter: "a", folder: "", files, texts: {} }],
    () => ({}),
  );
  expect(shelf.exercise("guess").judge("buridan.captured")).toBe(false);
  const { hiding } = new Modules(files, () => ({})).import("./a.exercises.ts");
  expect(hiding(7)("buridan.captured").secret()).toBe(7);
});
