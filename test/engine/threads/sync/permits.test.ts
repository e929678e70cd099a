// Java's `acquire(n)` and `release(n)`.
import { expect, test } from "vitest";
import { check, program, semaphore, simulate, step } from "buridan";
import { race } from "buridan/race";
import { expectSimulatedEndingsKnown, failure, texts } from "./support.js";

const STYLES = [{}, { negative: false }, { weak: true }];

function coaches(isAtOnce, options = {}) {
  function coach(s) {
    if (isAtOnce) s.spaces.acquire(2);
    else for (let i = 0; i < 2; i++) s.spaces.wait();
    s.spaces.release(2);
  }
  return program({
    shared: () => ({ spaces: semaphore(2, options) }),
    uses: { isAtOnce },
    threads: { a: coach, b: coach, c: coach },
    final: (s) => s.spaces.count === 2,
  });
}

test.each(STYLES)("with %o, two waits can deadlock where acquire(2) cannot", (options) => {
  failure(coaches(false, options), "deadlockFree");
  expect(check(coaches(true, options)).verdict).toBe("holds");
  expectSimulatedEndingsKnown(coaches(true, options));
});

test("it runs on real threads", async () => {
  const { outcomes } = await race(coaches(true), { trials: 20 });
  expect(outcomes.map(({ shared }) => shared)).toEqual([{ spaces: { count: 2 } }]);
});

const carPark = (options) =>
  program({
    shared: () => ({ spaces: semaphore(1, options) }),
    threads: { coach: (s) => s.spaces.acquire(2), car: (s) => s.spaces.acquire(), owner: (s) => s.spaces.release(3) },
  });

test.each([
  [{}, ["-1", "-2", "1"]],
  [{ negative: false }, ["1", "1", "1"]],
])("with %o, a car queues behind a coach, and one release wakes both", (options, counts) => {
  const run = step(carPark(options), "coach car owner coach car");
  expect(texts(run)).toEqual([
    "coach joins the queue of spaces, for 2 permits",
    "car joins the queue of spaces",
    "owner gives 3 permits to spaces, which wakes coach and car",
    "coach takes 2 permits from spaces",
    "car takes a permit from spaces",
  ]);
  const pictures = run.trace.steps.slice(0, 3).map(({ after }) => after.primitives.spaces);
  expect(pictures.map(([count]) => count)).toEqual(counts);
  expect(pictures[1][1]).toBe("queue: coach ×2, car");
});

test("a scheduler serves an urgent newcomer from what a less urgent waiter could not use", () => {
  const urgent = program({
    shared: () => ({ spaces: semaphore(1) }),
    threads: {
      coach: (s) => s.spaces.acquire(2),
      ambulance(s, t) {
        t.sleep(50);
        s.spaces.acquire();
        s.spaces.release(2);
      },
    },
  });
  const ending = (priority) =>
    simulate(urgent, { processors: 1, tasks: { coach: { priority: 1 }, ambulance: { priority } } });
  expect([ending(2).ended, ending(0).ended]).toEqual(["finished", "deadlock"]);
});

test.each([
  [1, "b waits for spaces, held by a, who has finished."],
  [2, "b waits for spaces."],
])("a thread that takes two permits and gives back %i", (back, report) => {
  const stuck = program({
    shared: () => ({ spaces: semaphore(2), isDone: false }),
    uses: { back },
    threads: {
      a(s) {
        s.spaces.acquire(2);
        s.spaces.release(back);
        s.isDone = true;
      },
      b(s) {
        while (!s.isDone);
        s.spaces.acquire(3);
      },
    },
  });
  expect(failure(stuck, "deadlockFree").explanation).toContain(report);
});

test.each([
  [(s) => s.gate.wait(50), /use tryWait\(time\), and for several permits acquire\(n\)/],
  [(s) => s.gate.signal(2), /use release\(n\)/],
  [(s) => s.gate.acquire(-1), /s\.gate\.acquire is given -1, and needs a whole number from 0 to 1000/],
  [(s) => s.gate.acquire(1e9), /from 0 to 1000/],
  [(s) => s.gate.release(1.5), /s\.gate\.release is given 1\.5/],
  [(s) => s.gate.release(undefined), /is given undefined/],
  [(s) => s.gate.acquire(1, 50), /takes only 1 argument/],
])("%s is refused", (body, message) => {
  expect(() => check(program({ shared: () => ({ gate: semaphore(1) }), threads: [body] }))).toThrow(message);
});
