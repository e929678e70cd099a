// The search in strides against the plain one, on programs whose fields are steady, change at once, or change late.
import { expect, test } from "vitest";
import { check, lock, mutex, possible, program, Random, replay } from "buridan";
import { decide } from "../../../lib/engine/check/check.js";
import { Model } from "../../../lib/engine/check/model.js";
import { Search } from "../../../lib/engine/check/search/search.js";
import { SteadyFields } from "../../../lib/engine/check/steady.js";
import { functionOf } from "../../support/random-bodies.js";
import { randomHeapProgram, shapeOf } from "../../support/random-heaps.js";

const SEEDS = Number(process.env.SEEDS ?? 90);

/** Threads that link, read, change and spin on nodes, and perhaps go round for ever. */
function randomSubject(seed) {
  const random = new Random(seed);
  const pick = (...options) => options[random.below(options.length)];
  const made = () => `{ v: ${pick(0, 1)}, next: null }`;
  const statement = () =>
    pick(
      "p = s.head;",
      "p = p.next ?? p;",
      "s.x = p.v;",
      "s.x = s.head.v;",
      `s.head = ${made()};`,
      `if (!p.v) t.compareExchange(p, "next", null, { v: 1, next: null });`,
      `t.compareAndSet(p, "v", ${pick(0, 1, 2)}, ${pick(0, 1)});`,
      `if (s.x) p.v = ${pick(0, 1)};`,
      "if (p.next?.v) p.next = null;",
      "while (p.v);",
      "while (!p.next);",
      "t.assert(p.v === p.v);",
      "t.assert(!p.next || p.next);",
      "s.m.lock(); s.x = p.v; s.m.unlock();",
      "t.atomic(() => { s.x = p.v = 1 - p.v; });",
    );
  const some = () => Array.from({ length: 1 + random.below(2) }, statement).join(" ");
  const round = (middle) => `let p = s.head; if (false) s.head = p; ${some()} ${middle} ${some()}`;
  const spec = {
    shared: () => ({ head: { v: 0, next: null }, x: 0, m: mutex() }),
    invariants: { low: (s) => s.x === 0 || s.head.v === 1 },
    progress: { lowered: { whenever: (s) => s.x === 1, eventually: (s) => s.x === 0 } },
  };
  if (seed % 3 === 0) return lock({ ...spec, thread: functionOf(`(s, t) => { ${round("t.critical();")} }`) });
  const body = () => functionOf(`(s, t) => { ${pick("for (;;)", "", "")} { ${round(pick("t.progress();", ""))} } }`);
  return program({ ...spec, threads: Array.from({ length: pick(2, 2, 3) }, body), final: (s) => s.x === 0 });
}

test("a search in strides gives the plain one's verdicts, and its counterexamples replay", () => {
  const seen = new Set();
  let shortened = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const subject = randomSubject(seed);
    const model = new Model(subject, {});
    const plain = decide(model, undefined, { maxStates: 6000 });
    if (plain.stopped) continue;
    const quick = new SteadyFields(model).ask((inStrides) => decide(inStrides, undefined, {}));
    const summary = ({ findings }) => findings.map(({ title, verdict }) => `${title} ${verdict}`);
    expect(summary(quick), `seed ${seed}`).toEqual(summary(plain));
    if (quick.states === plain.states) continue;
    shortened++;
    for (const { property, verdict, trace } of quick.findings) {
      seen.add(`${property} ${verdict}`);
      if (!trace) continue;
      const { broken, neglected } = replay(subject, trace);
      expect([broken.some((one) => one.property === property), neglected], `seed ${seed}`).toEqual([true, []]);
    }
  }
  expect(shortened).toBeGreaterThan(SEEDS / 3);
  for (const property of ["invariants", "final", "deadlockFree", "starvationFree", "progress"])
    expect([...seen]).toEqual(expect.arrayContaining([`${property} holds`, `${property} fails`]));
}, 600_000);

test("it comes to all that memory can hold, also with arrays, callbacks and spawned threads", () => {
  const memoriesOf = (model) => {
    const { states } = new Search(model).run({}, {});
    const read = (state) => (slot) => states.value(state, slot);
    return new Set(Array.from({ length: states.size }, (_, state) => shapeOf(model.layout.snapshot(read(state)))));
  };
  for (let seed = 0; seed < SEEDS; seed++) {
    const size = { threads: 2, statements: 2, callbacks: seed % 3 === 1, spawns: seed % 9 === 2 };
    const { text, spec } = randomHeapProgram(seed, size);
    const model = new Model(program(spec), {});
    expect(new SteadyFields(model).ask(memoriesOf), text).toEqual(memoriesOf(model));
  }
}, 600_000);

test("a field that changes only late, after the search has relied on it, still shows its race", () => {
  const late = (changes) =>
    program({
      shared: () => ({ box: null, ticks: 0, torn: false }),
      uses: { changes },
      threads: {
        writer(s) {
          s.box = { n: 1 };
          while (s.ticks < 20) s.ticks++;
          if (changes) s.box.n = 2;
        },
        reader(s) {
          const { box } = s;
          if (box) s.torn = box.n !== box.n;
        },
      },
      final: (s) => !s.torn,
    });
  expect([false, true].map((changes) => check(late(changes)).final)).toEqual(["holds", "fails"]);
  expect([false, true].map((changes) => possible(late(changes), (s) => s.torn).answer)).toEqual(["no", "yes"]);
});
