// Java's `lock.newCondition()`, wherever the lock is made and in every engine.
import { describe, expect, onTestFinished, test } from "vitest";
import * as buridan from "buridan";
import { check, mutex, possible, program, simulate, step } from "buridan";
import { race } from "buridan/race";
import { CellRunner } from "../../../../lib/notebook/runner.js";
import { endings, errorOf, expectSimulatedEndingsKnown, failure, texts } from "./support.js";

function withCondition(options = {}) {
  const lock = mutex(options);
  return { lock, ready: lock.newCondition(), loaves: 0 };
}

function buy(s, looksAgain) {
  s.lock.lock();
  if (s.loaves === 0) s.ready.wait();
  while (looksAgain && s.loaves === 0) s.ready.wait();
  s.loaves--;
  s.lock.unlock();
}

function bake(s) {
  s.lock.lock();
  s.loaves++;
  s.ready.signal();
  s.lock.unlock();
}

function shop(looksAgain, options = {}) {
  const customer = (s) => buy(s, looksAgain);
  return program({
    shared: () => withCondition(options),
    uses: { buy, bake, looksAgain },
    threads: { ann: customer, bob: customer, baker: (s) => [1, 2].forEach(() => bake(s)) },
    invariants: { "No loaf is sold twice": (s) => s.loaves >= 0 },
  });
}

test.each([{}, { weak: true }, { reentrant: true }, { protocol: "inheritance" }])(
  "with the mutex %o, a waiter must look again",
  (options) => {
    const right = check(shop(true, options));
    expect(right.verdict).toBe("holds");
    expect(right.kept).toBeLessThan(right.states);
    failure(shop(false, options), "invariants");
    expectSimulatedEndingsKnown(shop(true, options));
  },
);

test("a trace, its pictures and a condition name it by its field", () => {
  const run = step(shop(true), "ann*3 baker*5 ann*2");
  expect(texts(run).filter((text) => !/reads|writes/.test(text))).toEqual([
    "ann locks lock",
    "ann waits on ready, unlocking lock",
    "baker locks lock",
    "baker signals ready, which wakes ann",
    "baker unlocks lock",
    "ann wakes from ready",
    "ann locks lock",
  ]);
  expect(run.trace.steps[2].after.primitives).toEqual({ lock: ["free"], ready: ["1 waiting", "queue: ann"] });
  expect(possible(shop(true), (s) => s.ready.waiting.join() === "bob,ann").answer).toBe("yes");
  expect(possible(shop(true), (s) => s.ready.waiting.includes(s.lock.holder)).answer).toBe("no");
});

test("a wait lets go of every re-entry, and gets them all back", () => {
  const nested = (unlocks) =>
    program({
      shared: () => withCondition({ reentrant: true }),
      uses: { buy, bake, unlocks },
      threads: {
        ann(s) {
          s.lock.lock();
          buy(s, true);
          if (unlocks) s.lock.unlock();
        },
        baker: (s) => bake(s),
      },
      final: (s) => s.lock.holder === null,
    });
  expect(check(nested(true)).verdict).toBe("holds");
  expect(endings(nested(false), (s) => s.lock.holder)).toEqual(["ann"]);
});

test("a timed wait ends either way with the mutex held, and by the clock in a timed run", () => {
  const patient = (time) =>
    program({
      shared: () => ({ ...withCondition(), inTime: null }),
      uses: { bake, time },
      threads: {
        ann(s) {
          s.lock.lock();
          s.inTime = s.ready.wait(time);
          s.lock.unlock();
        },
        baker(s, t) {
          t.sleep(50);
          bake(s);
        },
      },
    });
  expect(check(patient(1)).verdict).toBe("holds");
  expect(endings(patient(1), (s) => s.inTime)).toEqual([false, true]);
  for (const machine of [{}, { processors: 1 }])
    expect([10, 100].map((time) => simulate(patient(time), machine).shared.inTime)).toEqual([false, true]);
});

test.each([
  [{ protocol: "none" }, "middle"],
  [{ protocol: "inheritance" }, "high"],
  [{ protocol: "ceiling", ceiling: 3 }, "high"],
  [{ protocol: "immediate ceiling", ceiling: 3 }, "high"],
])("under %o, a woken waiter and a busy thread finish with %s first", (options, first) => {
  const inversion = program({
    shared: () => ({ ...withCondition(options), first: null }),
    uses: { buy },
    threads: {
      high(s) {
        buy(s, true);
        s.first ??= "high";
      },
      middle(s, t) {
        t.sleep(50);
        t.work(1000);
        s.first ??= "middle";
      },
      low(s, t) {
        s.lock.lock();
        s.loaves++;
        s.ready.signal();
        t.work(100);
        s.lock.unlock();
      },
    },
  });
  const tasks = { high: { priority: 3 }, middle: { priority: 2 }, low: { priority: 1 } };
  const run = simulate(inversion, { processors: 1, tasks });
  expect([run.ended, run.shared.first]).toEqual(["finished", first]);
});

describe("wherever it is made", () => {
  async function made(source) {
    const runner = new CellRunner(async () => buridan);
    const { value } = await runner.run(`import { mutex, program } from "buridan";\n${source}`, "cell");
    onTestFinished(() => runner.retire());
    return value;
  }

  const LATCH = `class Latch {
    readonly #lock = mutex();
    readonly opened = this.#lock.newCondition();
    isOpen = false;
    pass() { this.#lock.lock(); while (!this.isOpen) this.opened.wait(); this.#lock.unlock(); }
    open() { this.#lock.lock(); this.isOpen = true; this.opened.broadcast(); this.#lock.unlock(); }
  }`;
  const THREADS = "threads: { a: (s) => s.latch.pass(), b: (s) => s.latch.pass(), c: (s) => s.latch.open() }";

  test.each([
    ["a class's field", `shared: () => ({ latch: new Latch() }), ${THREADS}`, "latch.opened"],
    ["a compiled shared", `shared: () => ({ latch: new Latch(), f: () => 1 }), ${THREADS}`, "latch.opened"],
    [
      "the heap, by shared",
      `shared: () => ({ latch: new Latch() }),
       threads: { a: (s) => s.latch.pass(), b: (s) => s.latch.pass(), c(s) { s.latch.open(); s.latch = s.latch; } }`,
      "opened#1",
    ],
    [
      "the heap, by a thread",
      `shared: () => ({}), spawns: 2, threads: { main(s, t) {
         const latch = new Latch();
         t.spawn(() => latch.pass()); t.spawn(() => latch.pass());
         latch.open();
       } }`,
      "opened#1",
    ],
  ])("in %s, a broadcast wakes both waiters and a signal does not", async (_where, spec, name) => {
    const source = `${LATCH}\nprogram({ ${spec} })`;
    const right = await made(source);
    expect(check(right).verdict).toBe("holds");
    for (const seed of [1, 2, 3]) expect(simulate(right, { seed }).ended).toBe("finished");
    const { explanation } = failure(await made(source.replace("broadcast", "signal")), "deadlockFree");
    expect(explanation).toContain(`waits for a signal on ${name}`);
  });

  test("each waiter may make its own, again and again, in a finite search", async () => {
    const source = `function worker(s, t) {
        for (;;) {
          s.lock.lock();
          if (s.isBusy) { const turn = s.lock.newCondition(); s.line.push(turn); turn.wait(); }
          s.isBusy = true;
          s.lock.unlock();
          t.critical();
          s.lock.lock();
          if (s.line.length > 0) s.line.shift().signal();
          else s.isBusy = false;
          s.lock.unlock();
        }
      }
      program({ shared: () => ({ lock: mutex(), isBusy: false, line: [] }), threads: [worker, worker] })`;
    const right = await made(source);
    expect(check(right).verdict).toBe("holds");
    expect(simulate(right, { until: 5000 }).ended).not.toBe("deadlock");
    const { trace } = failure(await made(source.replace("else s.isBusy", "s.isBusy")), "mutualExclusion");
    expect(trace.steps.map(({ text }) => text)).toContain("signals turn#1, which wakes T1");
  });
});

describe("errors", () => {
  const alone = (body, shared = withCondition) => program({ shared: () => shared(), threads: { ann: body } });

  test.each([
    [(s) => s.ready.wait(), /ann waits on ready without holding lock/],
    [(s) => s.ready.wait(5), /ann waits on ready without holding lock/],
    [(s) => s.ready.signal(), /ann signals ready without holding lock/],
    [(s) => s.ready.broadcast(), /ann broadcasts ready without holding lock/],
    [(s) => s.ready.await(), /Did you mean s\.ready\.wait\?/],
    [(s) => s.ready.signalAll(), /Did you mean s\.ready\.broadcast\?/],
    [(s) => s.ready.wait("soon"), /s\.ready\.wait is given the time "soon"/],
    [(s, t) => t.atomic(() => s.ready.wait()), /an atomic block cannot wait/],
  ])("%s is refused at its line", (body, message) => {
    const error = errorOf(() => check(alone(body)));
    expect(error.message).toMatch(message);
    expect(error.place).toBeDefined();
  });

  test("a condition whose mutex is nowhere else can be shared, though nobody can hold that", () => {
    const orphan = () => ({ ready: mutex().newCondition() });
    expect(check(alone(() => {}, orphan)).verdict).toBe("holds");
    expect(() => check(alone((s) => s.ready.signal(), orphan))).toThrow(/without holding mutex#1/);
  });

  test("real threads refuse it by name", async () => {
    await expect(race(shop(true))).rejects.toThrow(/s\.ready is made by newCondition\(\)/);
  });
});
