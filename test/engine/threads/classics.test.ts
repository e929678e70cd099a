// Textbook programs, written as one would port them from Java: right algorithms, and their famous bugs.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as buridan from "buridan";
import { moduleOf } from "../../../lib/cli/bundled/loader.js";
import { CellRunner } from "../../../lib/notebook/runner.js";

const sourceOf = (name) => readFileSync(new URL(`classics/${name}.ts`, import.meta.url), "utf8");

/** As a cell, and as a file, which the command line and the judges load in their own way. */
async function checked(source, options = {}) {
  const runner = new CellRunner(async () => buridan);
  try {
    const { value } = await runner.run(source.replace("export default ", ""), "cell");
    const [inCell, inFile] = [value, moduleOf("classic.ts", source).default].map((one) => buridan.check(one, options));
    const summary = ({ states, findings }) => [states, findings.map(({ verdict }) => verdict)];
    expect(summary(inFile)).toEqual(summary(inCell));
    return inCell;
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
  ["dining-savages"],
  ["unisex-bathroom"],
  ["szymanski"],
  ["lock-free-list"],
  ["simpson-four-slot"],
  ["chang-roberts"],
  ["counting-network"],
  ["futex-mutex"],
  ["two-phase-commit"],
  ["jacobi"],
  ["santa-claus"],
  ["eisenberg-mcguire"],
  ["combining-tree"],
  ["bankers-algorithm"],
  ["left-right"],
  ["splitter-renaming"],
  ["flat-combining"],
  ["shortest-job-next"],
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
  ["first-response", "deadlockFree"],
  ["vector-compound", "assertions"],
  ["covering-condition", "deadlockFree"],
  ["tricolour-gc", "invariants"],
  ["sushi-bar", "invariants"],
  ["taxi-dispatcher", "deadlockFree"],
  ["hazard-pointers", "assertions"],
  ["stm-write-skew", "invariants"],
  ["log-service-shutdown", "final"],
  ["strict-alternation", "deadlockFree"],
  ["union-find", "invariants"],
  ["ricart-agrawala", "deadlockFree"],
  ["web-crawler", "assertions"],
  ["park-lock", "deadlockFree"],
  ["condvar-from-semaphores", "deadlockFree"],
  ["mrsw-register", "assertions"],
  ["thread-gate", "deadlockFree"],
  ["termination-detection", "assertions"],
  ["optimistic-list", "final"],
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
  ["consensus", /t\.compareAndSet\(.*?\)/, "this.winner === CasConsensus.UNDECIDED", "final"],
  ["barz-semaphore", "--count > 0", "--count >= 0", "assertions"],
  ["dining-savages", "s.fullPot.acquire();", "", "invariants"],
  ["unisex-bathroom", "++this.#counter === 1", "++this.#counter === 2", "invariants"],
  ["szymanski", "flag.slice(0, self)", "flag.slice(0, 0)", "assertions"],
  ["lock-free-list", "current[1] === expectedMark", "true", "final"],
  ["simpson-four-slot", "not(this.slot[pair])", "this.slot[pair]", "assertions"],
  ["chang-roberts", "msg.uid > me", "msg.uid < me", "final"],
  ["counting-network", /this\.lock\.(un)?lock\(\);/g, "", "final"],
  ["futex-mutex", "f.val !== expected", "false", "deadlockFree"],
  ["two-phase-commit", ".every(Boolean)", ".some(Boolean)", "invariants"],
  ["jacobi", "s.phase.wait();", "", "final"],
])("%s is not right without %s", async (name, line, slip, property) => {
  expect((await checked(sourceOf(name).replace(line, slip)))[property]).toBe("fails");
});

test.each([
  ["covering-condition", "m.signal()", "m.broadcast()"],
  ["tricolour-gc", "a.left = null;", "a.left!.shade(); a.left = null;"],
])("%s is right once %s is %s", async (name, slip, line) => {
  expect((await checked(sourceOf(name).replace(slip, line))).verdict).toBe("holds");
});

test("threads that are meant to loop for ever are told of t.progress", async () => {
  const { invariants, findings } = await checked(sourceOf("roller-coaster"));
  expect([invariants, findings[2].explanation]).toEqual(["holds", expect.stringMatching(/call t\.progress\(\)/)]);
  const marked = sourceOf("roller-coaster")
    .replace("car(ride: Ride)", "car(ride: Ride, t)")
    .replace("ride.running = true;", "$& t.progress();");
  expect((await checked(marked)).deadlockFree).toBe("holds");
});

test.each(["m", "{ x }", "{ x, inner: { y = k } }, t", "{ list: [, second] }, ...rest"])(
  "a thread from a factory sees what it has captured, with the parameters (%s)",
  async (parameters) => {
    const source = `import { program } from "buridan";
      const inner = { y: 1 };
      function made(k) {
        const twice = (n) => n * k;
        return (${parameters}) => { if (twice(2) !== 6) throw k; };
      }
      const making = (k) => program({ shared: () => ({ x: 0, inner: { ...inner }, list: [0, 0] }), threads: [made(k)] });`;
    expect((await checked(`${source} export default making(3)`)).assertions).toBe("holds");
    expect((await checked(`${source} export default making(4)`)).assertions).toBe("fails");
  },
);

test("shared may return an object of a class, whose methods replace its fields", async () => {
  const source = (guard) => `import { mutex, program } from "buridan";
    class Stack { #m = mutex(); top = null; push() { ${guard}lock(); this.top = { below: this.top }; ${guard}unlock(); } }
    const lock = () => {}, unlock = lock;
    export default program({ shared: () => new Stack(), threads: [(s) => s.push(), (s) => s.push()], final: (s) => !!s.top.below })`;
  expect([(await checked(source("this.#m."))).final, (await checked(source(""))).final]).toEqual(["holds", "fails"]);
});

test("a condition that fails to return only where an invariant is false does not hide that invariant", async () => {
  const source = sourceOf("union-find");
  expect((await checked(source)).findings[1]).toMatchObject({
    verdict: "unknown",
    explanation: expect.stringMatching(/^Where "parents form a forest" is false, the final condition does not return/),
  });
  await expect(checked(source.replace("s.sets.isForest()", "s.sets.parent[2] === 2"))).rejects.toThrow(/not return/);
});

test.each([
  ["a class that has only fields", "class Door { m = mutex(); }", "null", "s.x = new Door(); s.x.m.lock()"],
  ["a field that is said to be undefined", "", "undefined", "s.x ??= 1"],
  ["a field that only a compare-and-swap sets", "", "undefined", "t.assert(t.compareAndSet(s, 'x', undefined, 1))"],
  ["an optional field", "class Tree { left?: Tree; go() {} }", "new Tree()", "t.assert(!s.x.left)"],
  ["a field whose type allows undefined", "class Slot { n: number | undefined; }", "new Slot()", "t.assert(!s.x.n)"],
])("%s is taken", async (_title, top, first, body) => {
  const source = `import { mutex, program } from "buridan"; ${top}
    export default program({ shared: () => ({ x: ${first} }), threads: { a(s, t) { ${body}; } } })`;
  expect((await checked(source)).verdict).toBe("holds");
});

test("the first response leaks no goroutine if the channel has room for the loser's", async () => {
  const mended = sourceOf("first-response").replace("channel<string>()", "channel<string>(1)");
  for (const memory of ["sc", "tso", "pso"]) expect((await checked(mended, { memory })).verdict).toBe("holds");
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
  ["[0][1]", "s.x++", /starts as undefined.*first value/],
  ["{ n: 0 }", "[s.x][0].data = 1", /gains no fields.*first value/],
  ["Array(2).fill({ n: 0 })", "s.x[1] = { n: 2 }; s.x[0].n = 1", /are one object/],
  ["Array(2).fill({ n: 0 })", "s.x[1] = { n: 2 }; s.x[0].n++", /are one object/],
  ["{ n: undefined }", "s.x.n++", /starts as undefined/],
  ["semaphore(2)", "s.x.tryAcquire(2)", /tryWait\? Its argument is a time/],
  ["1n", "s.x++", /BigInt.*Use a number/],
  ["{}", "s['x' + ''][t.id] = 1", /starts empty.*use a Map/],
  ["{}", "s.x.a = 0; t.add(s.x, 'a', 1)", /no cell for t.add/],
  ["{}", "s.x['constr' + 'uctor'] = 1", /every object has a constructor/],
  ["{}", "s.x.a = 1; JSON.stringify(s.x)", /Copy it with/],
  ["monitor({ conditions: ['a', 'b'] })", "s.x.enter(); s.x.wait()", /name the condition.*"a", "b"/],
])("the refusal of %s names the remedy", async (first, body, message) => {
  const source = `import { monitor, program, semaphore } from "buridan";
    export default program({ shared: () => ({ x: ${first} }), threads: { a(s, t) { ${body}; } } })`;
  await expect(checked(source)).rejects.toThrow(message);
});
