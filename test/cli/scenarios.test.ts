// Async scenarios under our own hosts: `buridan check`, and a notebook's cells.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startSession } from "../../lib/notebook/execute.js";
import expected from "../engine/async/cases/expected.json";
import { buridan } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { cli, root } from "../support/outside.js";

const cases = join(root, "test/engine/async/cases");
const IMPORT = 'import { explore, scenario } from "buridan/async";';
const check = (body, flags = "", before = "") =>
  buridan(
    folderWith({ "s.ts": `${IMPORT}${before}\nexport default scenario({ async run(t) {\n${body}\n} });` }),
    `check s.ts --json ${flags}`.trim(),
  );

test.each(expected)("$file exits with $status", async ({ file, status, outcomes }) => {
  const result = await buridan(cases, ["check", file, "--json"]);
  expect(status, result.stderr).toContain(result.status);
  if (outcomes) expect(JSON.parse(result.stdout).outcomes).toHaveLength(outcomes);
});

test("a loop that awaits no event is broken off", async () => {
  const { status, stdout } = await check("for (;;) await null;", "--max-seconds 0.1");
  expect([status, JSON.parse(stdout).stopped]).toEqual([3, expect.stringContaining("within one schedule")]);
});

test("outcomes survive JSON, and a real interval does not keep the command going", async () => {
  const { stdout } = await check(
    "console.log(1); return t.choose([[1], new Set([1]), 1n]);",
    "",
    "setInterval(() => {}, 99);",
  );
  expect(JSON.parse(stdout).outcomes).toEqual([[1], "Set([1])", "1n"]);
});

test("the warning about process._tickCallback is not taken for the scenario's own output", () => {
  const command = ["--pending-deprecation", cli, "check", join(cases, "timers.ts")];
  expect(spawnSync(process.execPath, command).status).toBe(0);
});

test("a flag for threads is refused", async () => {
  expect(await check("", "--threads 3")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--threads does not apply"),
  });
});

test("a cell shows a failure in its own lines, and an interrupt leaves the globals as they were", async () => {
  let onOutput = () => {};
  const session = startSession({ cwd: folderWith(), onOutput: () => onOutput() });
  onTestFinished(() => session.close());
  await session.run(`${IMPORT} const count = { runs: 0 }; const before = [setTimeout, Math.random];`, "cell 1");
  const checkout = readFileSync(join(cases, "checkout.ts"), "utf8").replace("export default", "const checkout =");
  const { outputs } = await session.run(`${checkout} await explore(checkout)`, "cell 2");
  expect(outputs[0].data["text/plain"]).toMatch(/charge #2 takes effect +8 +if \(\(await/);
  const stray = await session.run("(await explore(scenario({ run() { Promise.reject(1); } }))).verdict", "cell 3");
  expect(stray.outputs[0].data["text/plain"]).toBe("'fails'");

  // Where in a loop of awaits the interrupt lands is a matter of chance, so that one is tried thrice.
  const awaiting = Array(3).fill("for (;;) await null;");
  for (const body of ["for (;;) await t.io(t.choose(['a', 'b']));", ...awaiting, "for (;;);"]) {
    onOutput = () => setTimeout(() => session.interrupt(), 300);
    const spec = `{ harmless: ["count"], async run(t) { count.runs++; ${body} } }`;
    const stopped = await session.run(`display(0); await explore(scenario(${spec}))`, "cell 4");
    onOutput = () => {};
    expect(stopped).toMatchObject({ error: { ename: "Interrupted" }, namesLost: false });
    const after = await session.run("before[0] === setTimeout && before[1] === Math.random", "cell 5");
    expect(after.outputs[0].data["text/plain"]).toBe("true");
    const later = "const was = count.runs; await new Promise((wake) => setTimeout(wake, 100)); count.runs - was";
    expect((await session.run(later, "cell 6")).outputs[0].data["text/plain"]).toBe("0");
  }
});
