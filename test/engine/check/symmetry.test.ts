import { describe, expect, test } from "vitest";
import { barrier, channel, check, lock, monitor, mutex, possible, program, Random, replay, semaphore } from "buridan";
import { decide } from "../../../lib/engine/check/check.js";
import { endlessWait, isWaiting, localAt } from "../../../lib/engine/check/liveness.js";
import { Model } from "../../../lib/engine/check/model.js";
import { fairCycle } from "../../../lib/engine/check/search/fair-cycle.js";
import { Search } from "../../../lib/engine/check/search/search.js";
import { PROGRESS } from "../../../lib/engine/check/search/system.js";
import { inTeams } from "../../../lib/engine/check/teams.js";
import { functionOf } from "../../support/random-bodies.js";

const DISCIPLINES = ["signal and continue", "signal and urgent wait", "signal and wait", "signal and exit"];

const withCondition = (key) => ({ key, turn: key.newCondition() });

/** Some teams of threads that use a few primitives at random, and perhaps go round for ever. */
function randomSubject(seed) {
  const random = new Random(seed);
  const pick = (...options) => options[random.below(options.length)];
  const [weak, discipline, capacity] = [pick(false, false, true), pick(...DISCIPLINES), pick(0, 1)];
  const isMesa = discipline === DISCIPLINES[0];
  const plain = () =>
    pick(
      "s.x = (s.x + 1) % 3;",
      "s.up = !s.up;",
      "while (s.up);",
      "s.up = t.choose([true, false]);",
      "t.assert(s.x < 2);",
      "",
    );
  const kinds = [
    (inner) => `${plain()} ${inner}`,
    (inner) => `while (t.exchange(s, "up", true)); ${inner} s.up = false;`,
    (inner) =>
      `s.gate.wait(); ${inner} ${pick("s.gate.signal();", "s.gate.signal();", "if (s.x < 2) s.gate.signal();")}`,
    (inner) => `if (s.gate.tryWait(1)) { ${inner} s.gate.signal(); }`,
    (inner) => `s.key.lock(); ${inner} s.key.unlock();`,
    (inner) => `s.key.lock(); if (s.up = !s.up) s.turn.wait(); else s.turn.signal(); s.key.unlock(); ${inner}`,
    (inner) => `s.gate.release(); s.gate.acquire(2); ${inner} s.gate.release();`,
    (inner) => `s.stile.wait(); ${inner}`,
    (inner) => `if (t.exchange(s, "up", !s.up)) s.pipe.send(s.x); else s.x = t.idle(() => s.pipe.receive()); ${inner}`,
    (inner) => `t.select([{ send: s.pipe, message: 1 }, { receive: s.pipe }]); ${inner}`,
    (inner) =>
      `s.room.enter(); if (s.up = !s.up) s.room.wait("go"); else s.room.signal("go"); s.room.leave(); ${inner}`,
  ];
  const favourites = [pick(...kinds), pick(...kinds)];
  const round = (core) => pick(...favourites)(pick(core, core, pick(...favourites)(core)));
  const spec = {
    shared: () => ({
      x: 0,
      up: false,
      gate: semaphore(1, { weak }),
      ...withCondition(mutex({ weak, reentrant: true })),
      stile: barrier(2),
      pipe: channel(capacity),
      room: monitor({ conditions: ["go"], discipline, spurious: isMesa && weak }),
    }),
    invariants: { small: (s) => s.x < 2 || s.up },
    progress: { lowered: { whenever: (s) => s.up, eventually: (s) => !s.up } },
  };
  if (seed % 3 === 0)
    return [
      lock({ ...spec, thread: functionOf(`(s, t) => { ${round("t.critical();")} }`) }),
      { threads: pick(2, 3, 3, 4) },
    ];
  const body = () =>
    functionOf(
      `(s, t) => { ${pick("for (;;)", "for (;;)", "")} { ${round(pick("t.progress();", "t.progress();", "s.x = 1;"))} } }`,
    );
  const [a, b] = [body(), body()];
  const threads = pick([a, a], [a, a, a], [a, b, a], [b, a, a], [a, b, a, b], [a, a, a, a]);
  return [program({ ...spec, threads, final: (s) => s.x !== 1 }), {}];
}

const SEEDS = Number(process.env.SEEDS ?? 120);

test("a search by classes agrees with the plain one, and its counterexamples replay", () => {
  const seen = new Set();
  for (let seed = 0; seed < SEEDS; seed++) {
    const [subject, setting] = randomSubject(seed);
    const model = new Model(subject, setting);
    const plain = decide(model, undefined, { maxStates: 6000 });
    if (plain.stopped) continue;
    const reduced = decide(inTeams(model), undefined, {});
    const summary = ({ states, findings, operations }) => [states, operations, findings.map(({ verdict }) => verdict)];
    expect(summary(reduced), `seed ${seed}`).toEqual(summary(plain));
    expect(reduced.kept).toBeLessThanOrEqual(plain.states);
    for (const { property, verdict, trace } of reduced.findings) {
      seen.add(`${property} ${verdict}`);
      if (!trace) continue;
      const { broken, neglected } = replay(subject, trace);
      expect([broken.some((one) => one.property === property), neglected], `seed ${seed}`).toEqual([true, []]);
      if (trace.cycleStart === undefined) expect(trace.steps).toHaveLength(plain.traces[property].steps.length);
    }
  }
  for (const property of ["mutualExclusion", "invariants", "deadlockFree", "starvationFree", "progress"])
    expect([...seen]).toEqual(expect.arrayContaining([`${property} holds`, `${property} fails`]));
}, 600_000);

test("ruling out the states in which some thread cannot linger loses no fair cycle", () => {
  const verdicts = new Set();
  for (let seed = 0; seed < SEEDS; seed++) {
    const [subject, setting] = randomSubject(seed);
    const model = new Model(subject, {
      ...setting,
      ...[{}, { memory: "tso", bufferSize: 1 }, { crash: { where: "anywhere" } }][seed % 5],
    });
    const search = new Search(model).run({ keepEdges: true }, { maxStates: 2000 });
    const starves = [...model.threads.keys()].some((thread) =>
      fairCycle(search, {
        hasState: (state) => isWaiting(model, "starvationFree", localAt(model, search, thread, state)),
        hasEdge: (edge) => !search.has(edge, PROGRESS) || search.actorOf(edge) !== thread,
      }),
    );
    expect(endlessWait(model, search, "starvationFree") !== undefined, `seed ${seed}`).toBe(starves);
    verdicts.add(starves);
  }
  expect(verdicts.size).toBe(2);
}, 600_000);

function teller(s) {
  s.key.lock();
  s.x++;
  s.key.unlock();
}

const bank = (more = {}) =>
  program({ shared: () => ({ key: mutex(), x: 0 }), threads: { ann: teller, bob: teller, cat: teller }, ...more });

describe("what tells threads apart", () => {
  test("nothing does here", () => {
    const { kept, states } = check(bank({ final: (s) => s.x === 3 }));
    expect(kept * 4).toBeLessThan(states);
  });

  test.each(["ann", "bob", "cat"])("a condition that names %s", (name) => {
    const isLast = (s) => s.x === 3 && s.key.holder === name;
    expect(possible(bank(), isLast).answer).toBe("yes");
    expect(check(bank({ invariants: { notLast: (s) => !isLast(s) } })).invariants).toBe("fails");
    const progress = {
      served: { whenever: (s) => s.key.waiting[0] === name, eventually: (s) => s.key.holder === name },
    };
    expect(check(bank({ progress })).progress).toBe("holds");
  });

  test.each(["t.id", "({ ...t }).id", "JSON.parse(JSON.stringify(t)).id", "Object.values(t)[0]"])(
    "a late look at %s",
    (id) => {
      const body = functionOf(`(s, t) => { if (t.add(s, "x", 1) === 2) try { s.last = ${id}; } catch {} }`);
      const three = program({ shared: () => ({ x: 0, last: -1 }), threads: [body, body, body] });
      for (const last of [0, 1, 2]) expect(possible(three, (s) => s.last === last).answer).toBe("yes");
    },
  );

  test("an object that is shared late", () => {
    function body(s, t) {
      if (t.add(s, "x", 1) === 1) s.box = { v: 1 };
    }
    const result = check(program({ shared: () => ({ x: 0, box: null }), threads: [body, body, body] }));
    expect([result.verdict, result.kept]).toEqual(["holds", undefined]);
  });

  test("store buffers and faults", () => {
    for (const setting of [{ memory: "tso" }, { crash: { where: "anywhere" } }, { overlap: { garbage: [0] } }])
      expect(inTeams(new Model(bank(), setting))).toBeUndefined();
  });
});

test("functions that a loop makes of one text are alike", () => {
  const threads = Array.from({ length: 4 }, () => (s) => void s.x++);
  expect(check(program({ shared: () => ({ x: 0 }), threads })).kept).toBeDefined();
});

test("sixteen threads are decided, and one that can starve is shown doing so", () => {
  const gate = (weak) =>
    lock({
      shared: () => ({ gate: semaphore(1, { weak }) }),
      thread(s, t) {
        s.gate.wait();
        t.critical();
        s.gate.signal();
      },
    });
  expect(check(gate(false), { threads: 16 }).verdict).toBe("holds");
  const { mutualExclusion, traces } = check(gate(true), { threads: 16 });
  expect(mutualExclusion).toBe("holds");
  expect(traces.starvationFree.steps.length).toBeLessThan(10);
  expect(replay(gate(true), traces.starvationFree).broken).toMatchObject([{ property: "starvationFree" }]);
});
