// Nothing holds for want of being tested, or because of a bound that the reader did not choose.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  check,
  fewestFences,
  lock,
  mutex,
  outcomes,
  overtaking,
  possible,
  program,
  replay,
  schedules,
  step,
} from "buridan";

describe("a property that no run tests", () => {
  const guarded = lock({
    shared: () => ({ m: mutex(), entries: 0 }),
    thread(s, t) {
      s.m.lock();
      t.critical(() => (s.entries = Math.min(s.entries + 1, 2)));
      s.m.unlock();
    },
    final: (s) => s.entries === 2,
  });
  const ending = (a) => program({ shared: () => ({ x: 0, m: mutex() }), threads: { a }, final: () => false });

  test("is the final condition of a lock, until it has rounds", () => {
    expect(check(guarded)).toMatchObject({ verdict: "unknown", final: "unknown", mutualExclusion: "holds" });
    expect(check(guarded, { only: "final" }).findings[0].explanation).toMatch(/Give rounds/);
    expect(check(guarded, { rounds: 1 }).verdict).toBe("holds");
    expect(fewestFences(guarded)).toMatchObject({ answer: "unknown", stopped: expect.stringMatching(/Give rounds/) });
  });

  test.each([
    (s) => {
      while (s.x === 0);
    },
    (s, t) => {
      for (;;) t.progress();
    },
    (s, t) => t.assert(s.x === 1),
  ])("is the final condition of a program that never finishes: %s", (body) => {
    expect(check(ending(body), { only: "final" })).toMatchObject({ verdict: "unknown", final: "unknown" });
  });

  test("is mutual exclusion, where the only thing called critical is a cell", () => {
    const [shared, thread] = [() => ({ critical: 0 }), (s) => (s.critical = 1)];
    expect(check(lock({ shared, thread })).mutualExclusion).toBe("unknown");
    const { findings } = check(program({ shared, threads: [thread, thread] }));
    expect(findings.map(({ property }) => property)).not.toContain("mutualExclusion");
  });

  test("is the mutual exclusion of a lock with no critical section", () => {
    const hollow = lock({ shared: () => ({ x: 0 }), thread: (s) => (s.x = 1) });
    expect(check(hollow)).toMatchObject({ verdict: "fails", mutualExclusion: "unknown" });
  });

  test("is a promise that is never due", () => {
    const promising = (whenever) =>
      program({
        shared: () => ({ x: 0 }),
        threads: { a: (s) => (s.x = 1) },
        progress: { it: { whenever, eventually: (s) => s.x === 1 } },
      });
    expect(check(promising((s) => s.x === 2)).progress).toBe("unknown");
    expect(check(promising((s) => s.x === 0)).progress).toBe("holds");
  });
});

describe.each(["tso", "pso"])("store buffers of no given size, under %s", (memory) => {
  /** Store buffering, with writes between a's own write and its read that fill a buffer. */
  const padded = (padding, isFenced = false) =>
    program({
      shared: () => ({ x: 0, y: 0, pad: 0, a: -1, b: -1 }),
      uses: { padding, isFenced },
      threads: {
        a(s, t) {
          s.x = 1;
          if (isFenced) t.fence();
          for (let i = 0; i < padding; i++) s.pad = 0;
          s.a = s.y;
        },
        b(s, t) {
          t.exchange(s, "y", 1);
          s.b = s.x;
        },
      },
      final: (s) => s.a + s.b > 0,
    });
  // A thread's next round can begin while its last is still buffered, and so on without end.
  const endless = lock({
    shared: () => ({ x: 0 }),
    thread(s, t) {
      s.x = 0;
      t.critical();
    },
    maxThreads: 1,
  });

  test("give the verdict of buffers that no write fills", () => {
    const same = (padding, isFenced) =>
      check(padded(padding, isFenced), { memory }).final === (isFenced ? "holds" : "fails");
    fc.assert(fc.property(fc.integer({ min: 0, max: 40 }), fc.boolean(), same), { seed: 15, numRuns: 12 });
  });

  test("grow only as far as need be, while a size that is given is kept", () => {
    expect(check(padded(1, true), { memory }).bounds.bufferSize).toBe(4);
    expect(check(padded(9, true), { memory })).toMatchObject({ verdict: "holds", bounds: { bufferSize: 16 } });
    expect(check(padded(9), { memory: "tso", bufferSize: 4 })).toMatchObject({
      verdict: "holds",
      bounds: { bufferSize: 4 },
    });
  });

  test("serve every question", () => {
    const surprise = (s) => s.a === 0 && s.b === 0;
    const { answer, trace } = possible(padded(6), surprise, { memory });
    expect(answer).toBe("yes");
    expect(possible(padded(6, true), surprise, { memory }).answer).toBe("no");
    expect(outcomes(padded(6), { memory }).outcomes.some(({ shared }) => surprise(shared))).toBe(true);
    expect(surprise(replay(padded(6), trace).shared)).toBe(true);
    expect(step(padded(6), "a*7", { memory }).shared.x).toBe(0);
    const writes = program({ shared: () => ({ list: [0, 0, 0, 0, 0] }), threads: { a: (s) => s.list.fill(1) } });
    // The fifth Catalan number counts the ways to interleave five writes with their drains.
    expect(schedules(writes, { memory: "tso" }).runs).toHaveLength(42);
  });

  test("do not stand in for a fence", () => {
    const { answer, fences, mended } = fewestFences(padded(6), { memory });
    expect([answer, fences.length, check(mended, { memory }).verdict]).toEqual(["found", 1, "holds"]);
  });

  test("leave unknown what fills every size, and say how to accept a bound", () => {
    const result = check(endless, { memory });
    expect(result).toMatchObject({ verdict: "unknown", mutualExclusion: "unknown", bounds: { bufferSize: 64 } });
    expect(result.stopped).toMatch(/give bufferSize: 64/);
    expect(check(endless, { memory, bufferSize: 64 }).verdict).toBe("holds");
    expect(possible(endless, (s) => s.x === 1, { memory }).answer).toBe("unknown");
    expect(overtaking(endless, { memory })).toMatchObject({ bound: "unknown", firstComeFirstServed: "unknown" });
    expect(fewestFences(endless, { memory }).answer).toBe("unknown");
  });

  test("stay unknown when the larger search runs out of states", () => {
    const { states } = check(padded(30, true), { memory, bufferSize: 4 });
    const result = check(padded(30, true), { memory, maxStates: states });
    expect(result).toMatchObject({ final: "unknown", stopped: expect.stringMatching(/give bufferSize: 4/) });
  });
});

test("a size with no memory to go with it is refused", () => {
  const idle = program({ shared: () => ({ x: 0 }), threads: { a: (s) => s.x } });
  expect(() => check(idle, { bufferSize: 8 })).toThrow(/Add memory/);
});
