// Textbook programs, written as one would port them from Java: right algorithms, and their famous bugs.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as buridan from "buridan";
import { CellRunner } from "../../../lib/notebook/runner.js";

const sourceOf = (name) => readFileSync(new URL(`classics/${name}.ts`, import.meta.url), "utf8");

async function checked(source, options = {}) {
  const runner = new CellRunner(async () => buridan);
  try {
    const { value } = await runner.run(source.replace("export default ", ""), "cell");
    return buridan.check(value, options);
  } finally {
    runner.retire();
  }
}

test.each([
  ["filter-lock", { threads: 3, rounds: 1 }],
  ["anderson", { rounds: 2 }],
  ["rwlock"],
  ["latch"],
  ["barber"],
  ["two-lock-queue"],
  ["thread-pool"],
  ["fork-join"],
  ["bank"],
  ["exchanger"],
  ["work-stealing"],
  ["dekker", { rounds: 2 }],
  ["ticket-lock", { threads: 3, rounds: 1 }],
  ["lamport-fast", { rounds: 2 }],
  ["bounded-buffer"],
  ["water"],
  ["spsc-ring"],
  ["striped-map"],
  ["hand-over-hand"],
  ["future-cancel"],
  ["snapshot"],
  ["consensus"],
  ["barz-semaphore"],
])("%s is right", async (name, options = {}) => {
  expect((await checked(sourceOf(name), options)).verdict).toBe("holds");
});

test.each([
  ["semaphore-if", "assertions"],
  ["cyclic-barrier", "deadlockFree"],
  ["smokers", "deadlockFree"],
  ["lazy-list", "final"],
  ["future-memoizer", "final"],
  ["seqlock", "assertions"],
  ["observers", "assertions"],
  ["refcount", "assertions"],
  ["hyman", "mutualExclusion"],
  ["philosophers", "deadlockFree"],
  ["mailbox-notify", "deadlockFree"],
  ["double-checked", "assertions"],
  ["number-range", "final"],
  ["nested-monitor", "deadlockFree"],
  ["pool-leak", "deadlockFree"],
  ["vector-compound", "assertions"],
  ["covering-condition", "deadlockFree"],
  ["tricolour-gc", "verdict"],
])("%s fails %s", async (name, property) => {
  expect((await checked(sourceOf(name)))[property]).toBe("fails");
});

test.each([
  ["water", "this.bonded.acquire(2);", "this.bonded.acquire();", "final"],
  ["bounded-buffer", "this.notFull.signal();", "", "deadlockFree"],
  [
    "spsc-ring",
    "this.slots[this.tail % this.slots.length] = item;\n    this.tail++;",
    "this.slots[this.tail++ % this.slots.length] = item;",
    "assertions",
  ],
  ["striped-map", /lock\.(un)?lock\(\);/g, "", "final"],
  ["future-cancel", "this.mon.broadcast();", "", "deadlockFree"],
  ["consensus", /t\.compareExchange\(.*?\) ===/, "this.winner ===", "final"],
  ["barz-semaphore", "--count > 0", "--count >= 0", "assertions"],
])("%s is not right without %s", async (name, line, slip, property) => {
  expect((await checked(sourceOf(name).replace(line, slip)))[property]).toBe("fails");
});

test.each([
  ["covering-condition", "m.signal()", "m.broadcast()"],
  ["tricolour-gc", "a.left = null;", "a.left!.shade(); a.left = null;"],
])("%s is right once %s is %s", async (name, slip, line) => {
  expect((await checked(sourceOf(name).replace(slip, line))).verdict).toBe("holds");
});

test("double-checked locking is right if the object is filled in first, but not under PSO", async () => {
  const mended = sourceOf("double-checked").replace(
    /Config.instance = new Config\(\);\s+Config.instance.load\(\);/,
    "const made = new Config(); made.load(); Config.instance = made;",
  );
  expect((await checked(mended)).verdict).toBe("holds");
  expect((await checked(mended, { memory: "pso" })).assertions).toBe("fails");
});

test.each([
  ["Int32Array.of(1)", "s.x[0]++", /typed array.*plain one/],
  ["new (class A { toString() { return 'a'; } })()", "console.log('' + s.x)", /call its toString/],
  ["1n", "s.x++", /BigInt.*Use a number/],
  ["{}", "s['x' + ''][t.id] = 1", /starts empty.*use a Map/],
  ["{}", "s.x.a = 0; t.add(s.x, 'a', 1)", /no cell for t.add/],
  ["{}", "s.x['constr' + 'uctor'] = 1", /every object has a constructor/],
  ["{}", "s.x.a = 1; JSON.stringify(s.x)", /Copy it with/],
  ["monitor({ conditions: ['a', 'b'] })", "s.x.enter(); s.x.wait()", /name the condition.*"a", "b"/],
])("the refusal of %s names the remedy", async (first, body, message) => {
  const source = `import { monitor, program } from "buridan";
    program({ shared: () => ({ x: ${first} }), threads: { a(s, t) { ${body}; } } })`;
  await expect(checked(source)).rejects.toThrow(message);
});
