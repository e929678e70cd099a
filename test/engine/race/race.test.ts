// No test needs a race to happen. What must go wrong is made to, by threads that wait for each other.
import { afterEach, expect, test, vi } from "vitest";
import { channel, fewestFences, litmus, lock, monitor, mutex, program, semaphore } from "buridan";
import { peterson, testAndReset } from "buridan/locks";
import { race } from "buridan/race";
import { view } from "buridan/views";

const UNHURRIED = { seconds: 60 };
const workersLeft = () => process.report.getReport().workers.length;

afterEach(() => {
  vi.unstubAllGlobals();
  expect(workersLeft()).toBe(0);
});

test.each([
  ["test-and-reset", testAndReset, "plain"],
  ["Peterson", peterson, "atomics"],
  ["Peterson with fences", fewestFences(peterson, { memory: "pso" }).mended, "atomics"],
])("%s loses nothing", async (_name, subject, accesses) => {
  const result = await race(subject, { ...UNHURRIED, rounds: 20, accesses });
  expect(result).toMatchObject({ ended: "finished", entriesByThread: [20, 20], violations: 0, lostUpdates: 0 });
  expect(result.predicted.throughput).toBeGreaterThan(0);
  expect(view(result)["text/plain"]).toContain(`Node ${process.versions.node}`);
});

test("generators and a local object's getter run on real threads, and a shared one's is refused", async () => {
  function* holding(m) {
    m.lock();
    try {
      yield {
        get step() {
          return 1;
        },
      };
    } finally {
      m.unlock();
    }
  }
  function add(s) {
    for (const { step } of holding(s.m)) return (s.n += step);
  }
  const spec = { uses: { holding }, threads: [add, add] };
  const { outcomes } = await race(program({ ...spec, shared: () => ({ m: mutex(), n: 0 }) }), {
    ...UNHURRIED,
    trials: 20,
  });
  expect(outcomes.map(({ shared }) => shared.n)).toEqual([2]);
  const watched = program({
    shared: () => ({
      n: 0,
      get twice() {
        return 2 * this.n;
      },
    }),
    threads: [(s) => s.twice],
  });
  await expect(race(watched)).rejects.toThrow(/heap|function/);
});

test("a channel that a thread makes is refused, since real threads have no heap", async () => {
  const maker = program({ uses: { channel }, shared: () => ({}), threads: [() => channel(1).send(1)] });
  await expect(race(maker, UNHURRIED)).rejects.toThrow("threads make a channel in the heap");
});

test("re-entrant locks, timeouts, remarks and sets run on real threads", async () => {
  function visit(s, t) {
    s.m.lock();
    t.assert(s.m.tryLock(5) && !s.never.tryWait(1e6));
    s.m.unlock();
    console.log("inside", s.n++, s.met.add(t.id).size);
    s.m.unlock();
  }
  const shared = () => ({ m: mutex({ reentrant: true }), never: semaphore(0), n: 0, met: new Set() });
  const { ended, outcomes } = await race(program({ shared, threads: [visit, visit] }), { ...UNHURRIED, trials: 3 });
  expect([ended, outcomes.map(({ shared }) => shared.n + shared.met.size)]).toEqual([
    "finished",
    expect.arrayContaining([4]),
  ]);
  expect(outcomes.every(({ shared }) => shared.n === 2)).toBe(true);
});

test("two threads inside together are counted, and lose an update", async () => {
  const rendezvous = lock({
    shared: () => ({ here: [false, false] }),
    thread(s, t) {
      t.critical(() => {
        s.here[t.id] = true;
        while (!s.here[1 - t.id]);
      });
    },
  });
  expect(await race(rendezvous, { ...UNHURRIED, rounds: 1 })).toMatchObject({
    entries: 2,
    violations: 1,
    lostUpdates: 1,
  });
});

test("with Atomics, store buffering has only the outcomes of sequential consistency", async () => {
  const test = litmus("x = 1; a = y || y = 1; b = x", { surprise: { a: 0, b: 0 } });
  const { trials, outcomes } = await race(test.program, { ...UNHURRIED, trials: 50, padded: ["x", "y"] });
  expect([trials, outcomes.reduce((total, { count }) => total + count, 0)]).toEqual([50, 50]);
  expect(outcomes.flatMap(({ broken }) => broken)).toEqual([]);
});

test("every kind of value, helper and constant reaches the thread", async () => {
  const values = ["", "naïve \0 😀", 0.5, -0, NaN, Infinity, 2 ** 30, -(2 ** 30) - 1, -7, true, null];
  const table = new Map([["twice", (n) => 2 * n]]);
  const storing = program({
    uses: { values, table, max: Math.max, keys: Object.keys },
    shared: () => ({ cells: values.map(() => 1), zero: -0, word: "a", total: 0 }),
    threads: {
      one: (s) => values.forEach((value, at) => (s.cells[at] = value)),
      two(s, t) {
        t.compareExchange(s, "word", "a", t.compareExchange(s, "zero", 0, 9) === 0 ? "b" : "c");
        t.add(s, "total", table.get("twice")(max(3, keys({ a: 1 }).length)));
      },
    },
    final: (s) => s.total === 5,
  });
  const { shared, outcomes } = await race(storing, { ...UNHURRIED, accesses: "plain" });
  expect(shared).toEqual({ cells: values, zero: 9, word: "b", total: 6 });
  expect(outcomes[0].broken).toEqual(["the final condition"]);
});

test.each(["atomics", "plain"])(
  "with %s, primitives, atomic blocks and an idle server work in every trial",
  async (accesses) => {
    function client(s, t) {
      for (let n = 1; n <= 10; n++) {
        s.jobs.send({ n });
        s.guard.lock();
        s.locked++;
        s.guard.unlock();
        t.atomic(() => s.atomic++);
      }
    }
    const office = program({
      shared: () => ({ jobs: channel(2), guard: mutex(), unused: monitor(), locked: 0, atomic: 0, served: 0 }),
      threads: {
        a: client,
        b: client,
        server(s, t) {
          for (;;) s.served += t.idle(() => s.jobs.receive()).n;
        },
      },
    });
    const result = await race(office, { ...UNHURRIED, trials: 3, accesses });
    expect(result).toMatchObject({ ended: "finished", serialised: true });
    expect(result.outcomes).toMatchObject([{ count: 3, shared: { locked: 20, atomic: 20, served: 110 } }]);
  },
);

test("a deadlock ends in a time-out that says where each thread is", async () => {
  const stuck = program({
    shared: () => ({ gate: semaphore(0), go: false }),
    threads: {
      sleeper: (s) => s.gate.wait(),
      spinner(s) {
        while (!s.go);
      },
    },
  });
  const result = await race(stuck, { seconds: 0.1, graceSeconds: 2 });
  expect(result.ended).toBe("stuck");
  expect(result.stragglers.map(({ thread, doing }) => `${thread} ${doing}`)).toEqual([
    "sleeper is blocked on gate",
    "spinner is still running, and about to use go",
  ]);
  expect(view(result)["text/plain"]).toContain("`while (!s.go);`");
});

test("a failed assertion is a result, and an error names its line", async () => {
  const alone = (body) => race(program({ shared: () => ({ x: 0 }), threads: { body } }), UNHURRIED);
  expect(await alone((s, t) => t.assert(s.x, "x is 0"))).toMatchObject({
    ended: "assertion",
    stragglers: [{ doing: "fails an assertion: x is 0" }],
  });
  await expect(alone((s, t) => t.add(s, "x", 0.5))).rejects.toThrow(
    /line 1: on real threads t.add is for whole numbers/,
  );
});

test("says why when there is no shared memory", async () => {
  vi.stubGlobal("SharedArrayBuffer", undefined);
  await expect(race(peterson)).rejects.toThrow("buridan serve");
});

test.each([
  [testAndReset, { threads: 65 }, "from 1 to 64"],
  [testAndReset, { trials: 2 }, "Use rounds or seconds"],
  [testAndReset, { seconds: 0 }, "above 0"],
  [testAndReset, { padded: ["nope"] }, 'no shared cell "nope"'],
  [{}, {}, "race takes what lock"],
])("refuses bad input %#", (subject, options, message) => expect(race(subject, options)).rejects.toThrow(message));
