// Generators, iterators and the getters of plain objects, where they meet shared memory and other threads.
import { describe, expect, test } from "vitest";
import * as buridan from "buridan";
import { CellRunner } from "../../../lib/notebook/runner.js";

const { check, schedules, simulate } = buridan;

async function defined(source) {
  const runner = new CellRunner(async () => buridan);
  const { value } = await runner.run(`import { channel, lock, mutex, program } from "buridan";\n${source}`, "cell");
  return { value, retire: () => runner.retire() };
}

async function on(source, use = check) {
  const { value, retire } = await defined(source);
  try {
    return await use(value);
  } finally {
    retire();
  }
}

const alone = (body, shared = "{ x: 0, top: null }", more = "") =>
  `program({ shared: () => (${shared}), threads: [(s, t) => { ${body} }], ${more} })`;

describe("an iteration that holds a lock", () => {
  const guarded = (iteration, use) => `class Bag {
      m = mutex();
      items = [1, 2];
      *[Symbol.iterator]() { ${iteration} }
    }
    const body = (s) => { ${use} };
    program({ shared: () => ({ bag: new Bag(), n: 0 }), threads: [body, body], final: (s) => s.n === 2 })`;
  const RIGHT = "this.m.lock(); try { yield* this.items; } finally { this.m.unlock(); }";
  const BROKEN = "this.m.lock(); yield* this.items; this.m.unlock();";

  test.each([
    "for (const x of s.bag) { s.n += x; break; }",
    "for (const x of s.bag) return (s.n += x);",
    "try { for (const x of s.bag) throw (s.n += x); } catch {}",
    "const it = s.bag[Symbol.iterator](), { value } = it.next(); s.n += value; it.return();",
  ])("lets go in finally, and not otherwise: %s", async (use) => {
    expect((await on(guarded(RIGHT, use))).verdict).toBe("holds");
    expect(await on(guarded(RIGHT, use), (one) => simulate(one).shared.n)).toBe(2);
    expect((await on(guarded(BROKEN, use))).verdict).toBe("fails");
  });

  test("has let go by the end of a destructuring", async () => {
    const report = await on(guarded(RIGHT, "const [x] = s.bag; s.n += x;"));
    expect([report.deadlockFree, report.final]).toEqual(["holds", "fails"]);
  });
});

describe.each([
  ["a generator", "*[Symbol.iterator]() { for (let n = this.#head; n; n = n.next) yield n.key; }"],
  [
    "an iterator written by hand",
    `[Symbol.iterator]() {
      let n = this.#head;
      return { next() { if (!n) return { done: true }; const value = n.key; n = n.next; return { value, done: false }; } };
    }`,
  ],
])("a class with %s", (_what, method) => {
  const list = `class Keys { #head = null; add(key) { this.#head = { key, next: this.#head }; return this; } ${method} }`;
  const uses = "[[...it], Array.from(it), [...new Set(it)], (([a]) => a)(it)].join(' ')";

  test.each(["s.list", "new Keys().add(1)"])("is iterable as %s, and in a condition", async (owner) => {
    const source = `${list}
      const all = (it) => ${uses};
      program({ shared: () => ({ list: new Keys().add(1), out: "" }), threads: [(s) => { s.out = all(${owner}.add(2)); }],
        final: (s) => s.out === "2,1 2,1 2,1 2" && [...s.list].at(-1) === 1 })`;
    expect((await on(source)).verdict).toBe("holds");
    expect((await on(source.replace("=== 1", "=== 2"))).final).toBe("fails");
  });
});

test("a plain object is iterable, in s and from outside", async () => {
  const final = "final: (s) => s.x === 4 && [...s.bag][0] === 4";
  const body = "for (const x of [...ONE, ...s.bag]) s.x += x; s.bag.n = s.x;";
  const source = `const ONE = { *[Symbol.iterator]() { yield 1; } };
    ${alone(body, "{ x: 0, bag: { n: 3, *[Symbol.iterator]() { yield this.n; } } }", final)}`;
  expect((await on(source)).verdict).toBe("holds");
});

test("a condition takes no more of a generator than it needs, and leaves its data alone", async () => {
  const source = `class Ring {
      next = this;
      *laps() { const path = []; for (let at = this; ; at = at.next) { path.push(at); yield path[0] === at && path; } }
    }
    ${alone("", "{ ring: new Ring() }", "final(s) { const [, lap] = s.ring.laps(); return lap[1] === s.ring; }")}`;
  expect((await on(source)).final).toBe("holds");
});

test("what a paused generator holds is shared through that alias too", async () => {
  const source = `function* maker() { const node = { n: 0 }; yield node; yield node.n; }
    program({ shared: () => ({ top: null }), threads: [
      (s, t) => { const g = maker(); s.top = g.next().value; t.assert(g.next().value === 0); },
      (s) => { if (s.top) s.top.n = 1; },
    ] })`;
  expect((await on(source)).assertions).toBe("fails");
  expect((await on(source.replace("n = 1", "n = 0"))).verdict).toBe("holds");
});

test("a loop over an endless generator, and a tail call in a loop over an array, have finite searches", async () => {
  const source = `function* reads(s) { for (;;) yield s.x; }
    function retry(s) { for (const wanted of [1]) if (s.x !== wanted) return retry(s); }
    program({ shared: () => ({ x: 0 }), threads: [(s) => { for (const x of reads(s)) if (x) break; }, retry, (s) => { s.x = 1; }] })`;
  expect((await on(source)).verdict).toBe("holds");
});

test.each(["for (const x of [1]) {\nthrow x;\n}", "function* g() { yield s.x;\nthrow 1; }\nfor (const x of g());"])(
  "an uncaught error keeps its line: %s",
  async (body) => {
    await expect(on(alone(body), simulate)).rejects.toThrow(/line 3: the thread throws 1/);
  },
);

test.each([
  ["program({ shared: () => ({}), threads: [function* (s) { yield; }] })", /leave out \* and yield/],
  ["function* g(s) { yield; } program({ shared: () => ({}), threads: [(s) => g(s)] })", /leave out \* and yield/],
  [alone("const bodies = [function* () {}]; t.spawn(bodies[0]);"), /leave out \* and yield/],
  [alone("t.atomic(function* () { s.x++; });"), /leave out \* and yield/],
  [alone("function* g() { s.x++; } g(); s.x++;"), /never runs it/],
  [alone("const g = (async function* () {})();"), /leave out async/],
  [alone("s.top = { g: (function* () {})() };"), /a generator cannot be shared/],
  [alone("", "{ g: (function* () {})() }"), /a generator cannot be shared/],
  [alone("s.c.send((function* () {})());", "{ c: channel(1) }"), /cannot hold a generator/],
  [alone("(function* () {})().toArray();"), /a generator has no toArray/],
  [alone("JSON.stringify({ get a() { return 1; } });"), /cannot call a getter/],
  [alone("t.add(s, 'a', 1);", "{ get a() { return 1; } }"), /s\.a is a getter or a setter, and not a cell/],
])("%s is refused", async (source, message) => {
  await expect(on(source)).rejects.toThrow(message);
});

describe("a shared object's own getter and setter", () => {
  const made =
    "{ n: 0, get twice() { return 2 * this.n; }, set twice(v) { this.n = v / 2; }, get one() { return 1; } }";

  test.each([
    ["s", made, ""],
    ["s.box", `{ box: ${made} }`, ""],
    ["s.top", "{ top: null }", `s.top = ${made};`],
  ])("work in %s", async (box, shared, first) => {
    const copy = `JSON.stringify({ ...${box} }) === '{"n":2,"twice":4,"one":1}'`;
    const body = `${first} ${box}.twice += 4; t.assert(${copy} && "one" in ${box});
      try { ${box}.one = 2; t.assert(false); } catch (error) { t.assert(error instanceof TypeError); }`;
    const source = alone(body, shared, `final: (s) => ${copy}`);
    for (const memory of ["sc", "pso"])
      expect((await on(source, (one) => check(one, { memory }))).verdict).toBe("holds");
    await on(source, simulate);
  });

  test("take the steps of their own code", async () => {
    const racing = (body) => `const body = (s, t) => { t.fence(); ${body}; };
      program({ shared: () => (${made}), threads: [body, body], final: (s) => s.twice === 4 })`;
    const count = (body) => on(racing(body), (one) => schedules(one).runs.length);
    expect(await count("s.twice += 2")).toBe(await count("s.n++"));
    expect((await on(racing("s.twice += 2"))).final).toBe("fails");
    expect((await on(racing("t.atomic(() => (s.twice += 2))"))).final).toBe("holds");
  });

  test("are there as soon as the object is, even under PSO", async () => {
    const source = `program({ shared: () => ({ top: null }), threads: [
      (s) => { s.top = { get one() { return 1; } }; }, (s, t) => { if (s.top) t.assert(s.top.one === 1); }] })`;
    expect((await on(source, (one) => check(one, { memory: "pso" }))).verdict).toBe("holds");
  });

  test("still work after a compare-and-swap, whether or not that has stored the object", async () => {
    const body = `let n = 0; const box = { get next() { return ++n; } }, g = (function* () { yield box.next; })();
      t.compareExchange(s, "top", t.choose([null, 1]), box); t.assert(box.next === 1 && g.next().value === 2 && n === 2);`;
    expect((await on(alone(body))).verdict).toBe("holds");
  });

  test("leave a lock's thread free to stay outside", async () => {
    const source = `lock({ shared: () => ({ turn: 0, get whose() { return this.turn; } }),
      thread(s, t) { while (s.whose !== t.id); t.critical(); s.turn = 1 - t.id; } })`;
    expect((await on(source)).deadlockFree).toBe("fails");
  });
});
