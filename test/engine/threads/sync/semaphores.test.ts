import { describe, expect, test } from "vitest";
import { barrier, check, lock, mutex, possible, program, semaphore, simulate, step } from "buridan";
import { startSession } from "../../../../lib/notebook/execute.js";
import { essaySemaphore, transfers } from "./programs.js";
import { endings, errorOf, expectSimulatedEndingsKnown, failure, texts } from "./support.js";

const semaphoreLock = (count, options = {}) =>
  lock({
    shared: () => ({ gate: semaphore(count, options) }),
    thread(s, t) {
      s.gate.wait();
      t.critical();
      s.gate.signal();
    },
  });

const mutexLock = (options = {}) =>
  lock({
    shared: () => ({ m: mutex(options) }),
    thread(s, t) {
      s.m.lock();
      t.critical();
      s.m.unlock();
    },
  });

describe("a semaphore", () => {
  test.each([true, false])("with a queue starves nobody (negative: %s)", (negative) => {
    expect(check(semaphoreLock(1, { negative }), { threads: 3 }).verdict).toBe("holds");
    failure(semaphoreLock(2, { negative }), "mutualExclusion");
  });

  test("that is weak excludes, and can starve a waiter", () => {
    const weak = semaphoreLock(1, { weak: true });
    expect(check(weak)).toMatchObject({ mutualExclusion: "holds", deadlockFree: "holds" });
    failure(weak, "starvationFree");
  });

  test("counts its waiters below zero by one definition, and stops at zero by the other", () => {
    const counts = (negative) =>
      step(semaphoreLock(1, { negative }), "T0 T2 T1 T0*3", { threads: 3 }).trace.steps.map(
        ({ after }) => after.cells.gate,
      );
    expect(counts(true)).toEqual([0, -1, -2, -2, -2, -1]);
    expect(counts(false)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(possible(semaphoreLock(1, { negative: false }), (s) => s.gate.count < 0, { threads: 3 }).answer).toBe("no");
  });

  test("shows its queue, and wakes the oldest waiter", () => {
    const run = step(semaphoreLock(1), "T0 T2 T1 T0*3", { threads: 3 });
    expect(run.trace.steps[2].after.primitives).toEqual({ gate: ["-2", "queue: T2, T1"] });
    expect(texts(run).at(-1)).toBe("T0 signals gate, which wakes T2");
    expect(run.ready).toEqual(["T0", "T2"]);
  });

  test("takes the same time by both definitions", () => {
    const [a, b] = [true, false].map((negative) => simulate(semaphoreLock(1, { negative }), { threads: 8 }));
    expect(a.entries).toBeGreaterThan(1000);
    expect(a).toMatchObject({ violations: 0, entries: b.entries, meanWait: b.meanWait });
  });

  test("gives tryWait one permit among two threads", () => {
    const grab = (s, t) => void (s.got[t.id] = s.gate.tryWait());
    const race = program({
      shared: () => ({ gate: semaphore(1), got: [false, false] }),
      threads: { a: grab, b: grab },
    });
    expect(endings(race, (s) => s.got.join())).toEqual(["false,true", "true,false"]);
  });

  test("may test before it counts, or count and then test for <= 0, but not count and then test for < 0", () => {
    expect(check(essaySemaphore(false, false)).verdict).toBe("holds");
    expect(check(essaySemaphore(true, true)).verdict).toBe("holds");
    failure(essaySemaphore(true, false), "deadlockFree");
  });
});

describe("a mutex", () => {
  test("excludes, serves in order, and ignores its protocol in the checker", () => {
    const plain = check(mutexLock(), { threads: 3 });
    expect(plain.verdict).toBe("holds");
    expect(check(mutexLock({ protocol: "ceiling", ceiling: 3 }), { threads: 3 }).states).toBe(plain.states);
    failure(mutexLock({ weak: true }), "starvationFree");
    expect(simulate(mutexLock({ weak: true }), { threads: 4 }).violations).toBe(0);
  });

  test("orders the writes that it guards, even behind store buffers", () => {
    expect(check(transfers(false), { memory: "pso" }).verdict).toBe("holds");
    expectSimulatedEndingsKnown(transfers(false));
  });

  test("shows its holder and its queue", () => {
    const run = step(mutexLock(), "T1 T0");
    expect(run.shared).toEqual({ m: { holder: "T1", waiting: ["T0"] } });
    expect(run.trace.steps[1].after.primitives).toEqual({ m: ["T1", "queue: T0"] });
  });
});

describe("a barrier", () => {
  const walkers = (parties) => {
    function walk(s, t) {
      for (let stile = 1; stile <= 2; stile++) {
        t.pause(5, "uniform");
        s.at[t.id] = stile;
        if (s.stile.wait()) t.add(s, "openings", 1);
        t.assert(s.at[(t.id + 1) % 3] >= stile);
      }
    }
    return program({
      shared: () => ({ stile: barrier(parties), at: [0, 0, 0], openings: 0 }),
      threads: { a: walk, b: walk, c: walk },
      final: (s) => s.openings === 2,
    });
  };

  test("can be used again, and tells one thread a round that it was last", () => {
    expect(check(walkers(3)).verdict).toBe("holds");
    expectSimulatedEndingsKnown(walkers(3));
  });

  test("for too few lets a thread run ahead, and for too many lets nobody through", () => {
    failure(walkers(2), "assertions");
    expect(failure(walkers(4), "deadlockFree").explanation).toContain("a waits for 1 more to reach stile");
    expect(simulate(walkers(4)).ended).toBe("deadlock");
  });
});

describe("misuse", () => {
  const alone = (body) =>
    program({ shared: () => ({ m: mutex(), w: mutex({ weak: true }), g: semaphore(0) }), threads: { me: body } });

  test.each([
    ["unlocks m, which nobody holds", "s.m.unlock()", (s) => s.m.unlock()],
    ["locks m while already holding it", "s.m.lock()", (s) => [1, 2].forEach(() => s.m.lock())],
    ["locks w while already holding it", "s.w.lock()", (s) => [1, 2].forEach(() => s.w.lock())],
    ["an atomic block cannot wait", "s.m.lock()", (s, t) => t.atomic(() => s.m.lock())],
    [
      "all that a thread can do with it is lock(), tryLock(), unlock() and newCondition()",
      "s.m.holder",
      (s) => s.m.holder,
    ],
    ["takes no arguments", "s.g.signal(2)", (s) => s.g.signal(2)],
    ["cannot change", "s.g.count = 1", (s) => (s.g.count = 1)],
  ])("%s: reported at its line by every engine", (message, code, body) => {
    for (const engine of [check, simulate, (definition) => step(definition, "me me")]) {
      const error = errorOf(() => engine(alone(body)));
      expect(error.message).toContain(message);
      expect(error.place.text).toContain(code);
    }
  });

  test("unlocking another thread's mutex comes with the schedule", () => {
    const theft = program({
      shared: () => ({ m: mutex(), go: semaphore(0) }),
      threads: { owner: (s) => [s.m.lock(), s.go.signal()], thief: (s) => [s.go.wait(), s.m.unlock()] },
    });
    expect(() => check(theft)).toThrow(/thief unlocks m, which owner holds[^]*owner owner thief thief/);
  });

  test("a negative count is reported at its own line of shared", async () => {
    const session = startSession();
    const { error } = await session.run(`import { check, program, semaphore } from "buridan";
      check(program({
        shared: () => ({
          fine: semaphore(1),
          overdrawn: semaphore(-1),
        }),
        threads: { me: (s) => s.fine.wait() },
      }))`);
    await session.close();
    expect(error.evalue).toContain("line 5: semaphore: count must be a whole number, 0 or more");
  });

  test("bad options are named", () => {
    expect(() => mutex({ protocol: "inherit" })).toThrow('"inheritance"');
    expect(() => semaphore(1, { weak: true, negative: true })).toThrow("no queue");
    expect(() => barrier(0)).toThrow("1 or more");
  });
});

describe("marks of time", () => {
  const alone = (body) => program({ shared: () => ({ x: 0 }), threads: { me: body } });

  test("are no steps for the checker", () => {
    const busy = alone((s, t) => {
      t.work(3);
      t.sleep(2, "uniform");
      t.sleepUntil(9);
      t.yield();
      t.preemptible(false);
      s.x = 1;
    });
    expect(check(busy)).toMatchObject({ verdict: "holds", states: 2, operations: ["write"] });
  });

  test("the clock is refused, and so is a bad argument", () => {
    expect(() => check(alone((s, t) => (s.x = t.now())))).toThrow(/line \d+: t.now\(\) needs a clock/);
    expect(() => check(alone((_s, t) => t.work(-1)))).toThrow("0 or more");
    expect(() => check(alone((_s, t) => t.preemptible()))).toThrow("true or false");
  });
});
