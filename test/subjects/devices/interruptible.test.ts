import { describe, expect, it } from "vitest";
import { interruptible } from "../../../lib/subjects/devices/index.js";
import { channel, check, mutex, outcomes, possible, replay, schedules, simulate, step } from "../../../lib/index.js";

const endings = (definition, cell, setting = {}) =>
  [...new Set(outcomes(definition, setting).outcomes.map(({ cells }) => cells[cell]))].sort();

describe("a handler", () => {
  const counting = interruptible({
    shared: () => ({ n: 0 }),
    threads: { main: (s) => void (s.n += 10) },
    handlers: { tick: (s) => void (s.n += 1) },
  });

  it("runs whole, in any gap between the thread's steps", () => {
    expect(schedules(counting).runs).toHaveLength(3);
    // Two threads could also end at 1.
    expect(endings(counting, "n")).toEqual([10, 11]);
    expect(() => step(counting, "tick main")).toThrow(/main is blocked/);
  });

  it("is held off by a mask, and comes afterwards", () => {
    const masked = interruptible({
      shared: () => ({ n: 0 }),
      threads: {
        main(s) {
          s.interrupts.mask();
          s.n += 10;
          s.interrupts.unmask();
        },
      },
      handlers: { tick: (s) => void (s.n += 1) },
      interrupts: { tick: { times: 3 } },
    });
    expect(endings(masked, "n")).toEqual([13]);
    expect(check(masked).verdict).toBe("holds");
  });

  it("is reported if it stays masked", () => {
    const deaf = interruptible({
      shared: () => ({}),
      threads: { main: (s) => void s.interrupts.mask("tick") },
      handlers: { tick() {} },
    });
    expect(check(deaf).deadlockFree).toBe("fails");
  });

  it("deadlocks if it blocks on the interrupted thread, in a trace that replays", () => {
    const use = (s) => {
      s.m.lock();
      s.m.unlock();
    };
    const stuck = interruptible({ shared: () => ({ m: mutex() }), threads: { main: use }, handlers: { tick: use } });
    const trace = check(stuck).traces.deadlockFree;
    expect(trace.waits).toEqual([
      { thread: 0, for: "its processor", holders: [1] },
      { thread: 1, for: "m", holders: [0] },
    ]);
    expect(replay(stuck, trace).broken.map(({ property }) => property)).toContain("deadlockFree");
  });

  it.each([
    ["main", "fails"],
    ["other", "holds"],
  ])("that spins for main while it has interrupted %s: %s", (host, verdict) => {
    const spinning = interruptible({
      shared: () => ({ done: false }),
      threads: { main: (s) => void (s.done = true), other() {} },
      handlers: {
        tick(s) {
          while (!s.done);
        },
      },
      interrupts: { tick: { threads: [host] } },
    });
    expect(check(spinning).deadlockFree).toBe(verdict);
  });

  it.each([
    [{}, {}, [1, 10, 11]],
    [{ priority: 1 }, { priority: 2 }, [1, 11]],
    [{ priority: 2 }, { priority: 1 }, [10, 11]],
    [{ priority: 1 }, { priority: 1 }, [11]],
  ])("nests by priority: %o and %o", (one, ten, expected) => {
    const nested = interruptible({
      shared: () => ({ n: 0 }),
      threads: { main() {} },
      handlers: { one: (s) => void (s.n += 1), ten: (s) => void (s.n += 10) },
      interrupts: { one, ten },
    });
    expect(endings(nested, "n")).toEqual(expected);
  });

  it("gives the old mask back when it returns", () => {
    const restoring = interruptible({
      shared: () => ({}),
      threads: { main() {} },
      handlers: { tick: (s) => void s.interrupts.mask() },
      interrupts: { tick: { times: 2 } },
    });
    expect(check(restoring).verdict).toBe("holds");
  });

  it("runs once for two raises that came while it was pending", () => {
    const twice = interruptible({
      shared: () => ({ n: 0 }),
      threads: {
        main() {},
        device(s) {
          s.interrupts.raise("tick");
          s.interrupts.raise("tick");
        },
      },
      handlers: { tick: (s) => void s.n++ },
      interrupts: { tick: { raised: true } },
    });
    expect(endings(twice, "n")).toEqual([1, 2]);
  });

  it.each([
    [["b"], ["a"]],
    [undefined, ["a", "b"]],
  ])("goes to any thread that has not masked it (masked in %o)", (maskedIn, hosts) => {
    const shared = interruptible({
      shared: () => ({}),
      threads: { a() {}, b() {} },
      handlers: { tick() {} },
      interrupts: { tick: { threads: ["a", "b"], maskedIn } },
    });
    expect(schedules(shared).runs.map(({ trace }) => trace.steps[0].text)).toEqual(hosts.map((h) => `interrupts ${h}`));
  });

  it.each(["tso", "pso"])("sees the thread's own writes in order under %s", (memory) => {
    const publishing = interruptible({
      shared: () => ({ data: 0, flag: false, seen: 1 }),
      threads: {
        main(s) {
          s.data = 1;
          s.flag = true;
        },
      },
      handlers: { tick: (s) => void (s.flag && (s.seen = s.data)) },
    });
    expect(possible(publishing, (s) => s.seen === 0, { memory }).answer).toBe("no");
  });
});

describe("sleeping", () => {
  const verdictOf = (main) =>
    check(
      interruptible({
        shared: () => ({ ready: false, pipe: channel(1) }),
        threads: { main },
        handlers: {
          tick(s) {
            s.ready = true;
            s.pipe.trySend(1);
          },
        },
      }),
    ).verdict;

  it("loses a wake-up that comes after the test", () => {
    expect(verdictOf((s) => void (s.ready || s.interrupts.sleep()))).toBe("fails");
  });

  it("does not with unmaskAndSleep, which puts the mask back", () => {
    const main = (s, t) => {
      s.interrupts.mask();
      while (!s.ready) s.interrupts.unmaskAndSleep();
      t.assert(s.interrupts.mask());
    };
    expect(verdictOf(main)).toBe("holds");
  });

  it("does not with a pipe", () => {
    expect(verdictOf((s) => void (s.ready || s.pipe.receive()))).toBe("holds");
  });
});

describe("bad input", () => {
  const base = { shared: () => ({}), threads: { main() {} }, handlers: { tick() {} } };

  it.each([
    [{ handlers: {} }, /a thread and a handler/],
    [{ handlers: { main() {} } }, /both a thread and a handler/],
    [{ interrupts: { tock: {} } }, /no option "tock"/],
    [{ interrupts: { tick: { threads: ["tick"] } } }, /one of "main"/],
    [{ interrupts: { tick: { times: 2, raised: true } } }, /not both/],
    [{ shared: () => ({ interrupts: 0 }) }, /another name/],
    [{ shared: () => 3 }, /must return an object/],
    [{ shared: () => new (class Board {})() }, /must return a plain object/],
    [{ threads: { main: (s) => s.interrupts.mask("tock") } }, /no handler "tock"/],
    [{ threads: { main: (s) => s.interrupts.raise("tick") } }, /without being raised/],
  ])("%o is refused", (change, message) => {
    expect(() => check(interruptible({ ...base, ...change }))).toThrow(message);
  });

  it.each([{}, { processors: 1 }])("is refused by simulate, which would run it as a thread (%o)", (options) => {
    expect(() => simulate(interruptible(base), options)).toThrow(/for check and step/);
  });
});
