// A slip is refused at its line or gets its true verdict, and a right program that looks like one is let through.
// Each program is run as a host runs it, with its source remembered.
import { describe, expect, test } from "vitest";
import * as buridan from "buridan";
import { rememberSource } from "../../../lib/engine/threads/sources.js";

const { BuridanError, check, possible, simulate, step } = buridan;
let files = 0;

/** The value of the last line. */
function evaluate(...lines) {
  const js = [...lines.slice(0, -1), `(${lines.at(-1)});`].join("\n");
  rememberSource({ file: `slip${++files}.ts`, text: js, js });
  return new Function(...Object.keys(buridan), "text", "return eval(text)")(...Object.values(buridan), js);
}

const SHARED =
  `() => ({ x: 0, inA: false, inB: false, list: [0, 1], nodes: [{ next: 1 }, { next: -1 }], gate: semaphore(1),
  m: mutex(), room: monitor({ conditions: ["c"] }), ch: channel(1), all: barrier(1) })`.replace("\n", "");
const OUTSIDE =
  "let last = 0; const seen = new Set(), box = { n: 0 }, isUp = (s) => s.inA, later = async (s) => s.inA;";
const THREADS = "threads: { a(s) { s.inA = true; s.x = 1; }, b(s) { s.inB = true; } }";

const stating = (property) => evaluate(OUTSIDE, `program({ shared: ${SHARED}, ${THREADS},\n${property} })`);
const withBody = (line) =>
  evaluate(OUTSIDE, `program({ shared: ${SHARED}, uses: { isUp }, threads: { a(s, t) {\n${line}\n} } })`);

function expectRefusal(attempt, message, line) {
  let error;
  try {
    attempt();
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(BuridanError);
  expect(error.problem).toMatch(message);
  if (line) expect(error.place.line).toBe(line);
}

describe("a condition", () => {
  test.each([
    ["(s) => !(s.inA && s.inb)", /s\.inb does not exist.*Did you mean s\.inB\?/],
    ["({ inA, inb }) => !(inA && inb)", /inb does not exist/],
    ["(m) => !m?.ina", /m\.ina does not exist.*Did you mean m\.inA\?/],
    ["(s) => !s.list[2]", /s\.list\[2\] does not exist/],
    ["(s) => !s.list.at(9)", /s\.list\[9\] does not exist/],
    ["(s) => !s.nodes.at(-3)", /s\.nodes\[-3\] does not exist/],
    ["(s) => { const [a, b, c] = s.list; return !(a && b && c); }", /c lies past the end/],
    ["({ list: [, , c] }) => !c", /c lies past the end/],
    ["(s) => !s.list[s.x - 2]", /s\.list\[-\d\] does not exist/],
    ["(s) => !s.list[s.inA]", /s\.list\[(false|true)\] does not exist/],
    ["(s) => !(s.list.lenght > 2)", /Did you mean s\.list\.length\?/],
    ["(s) => s.nodes.every((node) => node.nxt !== 0)", /Did you mean s\.nodes\[0\]\.next\?/],
    ["(s) => !(s.gate.cuont > 1)", /Did you mean s\.gate\.count\?/],
    ["(s) => s.m.owner !== 'b'", /s\.m\.owner does not exist/],
    ["(s) => !s.room.waiting.d", /s\.room\.waiting\.d does not exist/],
    ["(s) => !(s.ch.messages.size > 1)", /size does not exist/],
    ["(s) => !s.x.value", /s\.x is one value/],
    ["(s) => !s.inA[0]", /s\.inA is one value/],
    ["(s) => !(s.gate > 1)", /Did you mean s\.gate\.count\?/],
    ["(s) => s.gate !== 2", /used here as one value/],
    ["(s) => !(s.list > 5)", /whole array/],
    ["(s) => s.list !== 5", /whole array/],
    ["(s) => s.list !== [1, 1]", /whole array/],
    ["(s) => !(Math.max(s.list) > 5)", /used here as one value/],
    ["(s) => (s.list ? true : false)", /whole array/],
    ["(s) => s.list && s.x < 5", /whole array/],
    ["(s) => s.nodes.every((node) => node !== 0)", /used here as one value/],
    ["(s) => s.list.filter((n) => n > 0) !== 2", /whole array/],
    ["(s) => !(s.room.waiting.c > 1)", /whole array/],
    ["(s) => s.inA || !!s.list.some", /not called/],
    ["(s) => s.x < 0 || !!isUp", /isUp is named here, but not called/],
    ["(s) => !s.list.some((n) => { n > 0; })", /returns nothing/],
    ["(s) => isUp", /returned a function/],
    ["(s) => s.x", /returned \d/],
    ["(s) => { s.x < 5; }", /returned undefined/],
    ["async (s) => s.x < 5", /promise/],
    ["(s) => Promise.resolve(false)", /promise/],
    ["(s) => s.list.every(async (n) => n > 5)", /promise/],
    ["(s) => { const ok = s.x >= last; last = s.x; return ok; }", /changes last/],
    ["(s) => ++box.n > 0", /changes box\.n/],
    ["(s) => { const alias = box; alias.n = s.x; return true; }", /changes alias\.n/],
    ["(s) => { [last] = s.list; return true; }", /changes last/],
    ["(s) => seen.add(s.x).size < 5", /changes seen/],
    ["(s) => (globalThis.noted = true)", /changes globalThis\.noted/],
    ["(s) => (s.inA = true)", /changes s\.inA/],
    ["(s) => s.list.reverse()[0] < 5", /changes s\.list/],
    ["(s) => Math.random() < 2", /depend on chance/],
    ["(s) => Date.now() > 0", /depend on chance/],
  ])("%s is refused", (condition, message) => {
    for (const property of [`invariants: { it: ${condition} }`, `final: ${condition}`])
      expectRefusal(() => check(stating(property)), message, 3);
  });

  test("is as strict wherever it is asked", () => {
    const slip = "(s) => !s.inb";
    const attempts = [
      () => check(stating(`progress: { it: { eventually: ${slip} } }`)),
      () => check(stating(`progress: { it: { whenever: ${slip}, eventually: (s) => s.inA } }`)),
      () => possible(stating(""), evaluate(slip)),
      () => step(stating(`invariants: { it: ${slip} }`), "a"),
      () => buridan.schedules(stating(`final: ${slip}`)),
      () => buridan.stateGraph(stating(`invariants: { it: ${slip} }`)),
    ];
    for (const attempt of attempts) expectRefusal(attempt, /Did you mean s\.inB\?/);
  });

  test("is read together with its helpers", () => {
    expectRefusal(() => check(stating("invariants: { it: (s) => !!later(s) }")), /promise/, 1);
    const noting = "let most = 0; function note(n) { most = Math.max(most, n); return most; }";
    const condition = evaluate(noting, "(s) => note(s.x) > 5");
    expectRefusal(() => possible(stating(""), condition), /changes most/, 1);
  });

  test("whose memory lies where its text does not show is caught by its answers", () => {
    const counter =
      "const make = () => { let most = 0; return (n) => n >= (most = Math.max(most, n)); }, rises = make();";
    const condition = evaluate(counter, "(s) => !rises(s.x)");
    expectRefusal(() => possible(stating(""), condition), /different results for the same state/);
  });

  test.each([
    ["(s) => s.list.join() === '0,1' && `${s.list}` === '0,1' && JSON.stringify(s.list) === '[0,1]'", "holds"],
    ["(s) => Math.max(...s.list) + s.list.reduce((a, b) => a + b) === 2", "holds"],
    ["(s) => { const copy = [...s.list]; copy.sort().push(3); return copy.length === 3; }", "holds"],
    [
      "(s) => { const met = new Set(); for (let i = 0; i >= 0; i = s.nodes[i].next) met.add(i); return met.size === 2; }",
      "holds",
    ],
    ["(s) => { const first = s.nodes.filter((node) => node.next > 5)[0]; return !first; }", "holds"],
    ["(s) => !s.nodes.find((node) => node.next > 5)", "holds"],
    ["(s) => s.nodes.indexOf(s.nodes[1]) === 1 && s.nodes[0] !== s.nodes[1]", "holds"],
    ["(s) => s.list.at(-1) === 1 && s.nodes.at(0).next === 1 && s.ch.messages.at(-1) === undefined", "holds"],
    ["(s) => { const [a, b, c = 2, ...rest] = s.list, [m] = s.ch.messages; return a + b + c === 3 && !m; }", "holds"],
    ["(s) => s.list && s.list.length === 2", "holds"],
    ["(s) => s.ch.messages[0] === undefined && s.ch.messages[s.ch.messages.length - 1] === undefined", "holds"],
    ["(s) => s.m.holder?.startsWith('a') !== true && s.room.waiting.c.length === 0", "holds"],
    ["(s) => Object.values(s).length === 10 && 'x' in s", "holds"],
    ["(s) => !seen.has(s.x) && box.n === last", "holds"],
    ["(s) => !(isUp(s) && s.inB)", "fails"],
    ["(s) => s.gate.count > s.x", "fails"],
  ])("%s is let through", (condition, verdict) => {
    expect(check(stating(`invariants: { it: ${condition} }`)).invariants).toBe(verdict);
  });
});

describe("a body", () => {
  test.each([
    ["s.x = t.ID;", /Did you mean t\.id\?/],
    ["if (t.cuont > 1) s.x = 1;", /Did you mean t\.count\?/],
    ["const { me } = t;", /t\.me does not exist/],
    ["t.asert(false);", /Did you mean t\.assert\?/],
    ["s.gate.down();", /Did you mean s\.gate\.wait\?/],
    ["s.room.unlock();", /Did you mean s\.room\.leave\?/],
    ["s.room.notifyAll();", /Did you mean s\.room\.broadcast\?/],
    ["s.gate.singal();", /Did you mean s\.gate\.signal\?/],
    ["t.assert(!s.x.up);", /s\.x is one value/],
    ["t.assert(s.list.size !== 2);", /does not exist/],
    ["t.assert(s.list);", /whole array/],
    ["while (!s.list);", /whole array/],
    ["if (s.list === true) s.x = 1;", /whole array/],
    ["if (s.gate > 0) s.x = 1;", /used here as one value/],
    ["if (s.gate === 0) s.x = 1;", /used here as one value/],
    ["s.x = Math.min(s.gate, 1);", /is a semaphore/],
    ["s.x = [s.gate, s.m][t.id] + 1;", /is a semaphore/],
    ["s.m.lock(); s.m.unlock;", /s\.m\.unlock is named here, but not called/],
    ["t.fence;", /not called/],
    ["if (s.m.tryLock) s.x = 1;", /not called/],
    ["while (!s.gate.tryWait);", /not called/],
    ["const { critical } = t; critical;", /not called/],
    ["t.atomic(() => s.gate.signal);", /not called/],
    ["s.x = t.now + 1;", /not called/],
    ["isUp;", /not called/],
    ["t.assert(() => s.x === 1);", /never called|given a function/],
    ["t.assert([() => false][0]);", /given a function/],
    ["t.assert((s.x = 1));", /assigns, and does not compare/],
    ["t.assert('s.x === 1');", /always counts as true/],
    ["t.assert(isUp);", /not called/],
    ["t.assert(s.x + 1, 2);", /message in words/],
    ["s.room.enter(); s.room.wait('c', 50, 60);", /takes only 2 arguments, so 60/],
    ["s.room.enter(50);", /takes no arguments/],
    ["s.gate.signal(2);", /takes no arguments/],
    ["s.gate.wait(10);", /takes no arguments/],
    ["s.m.tryLock(-1);", /0 or more/],
    ["s.room.enter(); s.room.wait('c', undefined);", /0 or more/],
    ["t.atomic(() => s.m.tryLock(5));", /cannot wait/],
    ["t.select([{ receive: s.ch }, { after: '5' }]);", /0 or more/],
    ["t.select([{ receive: s.ch, after: 5 }]);", /not a send or a receive/],
    ["t.select([{ receive: s.ch }, { after: 5 }, 'default']);", /only one way/],
    ["s.ch.send(1, 2);", /takes only 1 argument/],
    ["s.ch.receive(50);", /in order/],
    ["t.select([{ receive: s.ch }], 50);", /takes only 1 argument/],
    ["t.select([{ receive: s.ch, when: () => false }]);", /when must be true or false/],
    ["t.choose([0], [1]);", /takes only 1 argument/],
    ["t.exchange(s, 'x', 0, 1);", /takes only 3 arguments/],
    ["t.fence(s.x);", /takes no arguments/],
    ["t.critical(() => {}, 5);", /takes only 1 argument/],
    ["t.assert([].includes.call(s.nodes[0], 1));", /many cells/],
    ["[].push.call(s.list, 1);", /its length is fixed/],
  ])("%s is refused", (line, message) => {
    for (const engine of [check, simulate]) expectRefusal(() => engine(withBody(line)), message, 3);
  });

  test.each([
    "t.assert([].includes.call(s.list, 1) && [].indexOf.apply(s.list, [1]) === 1 && [].join.bind(s.list)() === '0,1');",
    "t.assert([].slice.call(s.list).length === 2 && [].some.call(s.list, (n) => n === 1));",
    "[].reverse.call(s.list); t.assert(s.list[0] === 1);",
    "const node = s.nodes.find((one) => one.next > 5); t.assert(!node);",
    "let node = null; node = s.nodes[0]; t.assert(node && node.next === 1);",
    "const use = (lock) => { if (lock) lock.lock(); }; use(null); use(s.m); t.assert(s.m !== s.nodes[0]);",
    "const { assert, id } = t; assert(id === 0, 'the first');",
    "t.assert(Array.isArray(s.list) && typeof s.nodes[0] === 'object' && s.x.toFixed(1) === '0.0');",
  ])("%s means what it does in JavaScript", (line) => {
    expect(check(withBody(line))).toMatchObject({ verdict: "holds", assertions: "holds" });
  });

  test("makes progress inside an atomic block too", () => {
    expect(check(withBody("for (;;) t.atomic(() => { s.x = 1 - s.x; t.progress(); });")).verdict).toBe("holds");
    expect(check(withBody("for (;;) t.atomic(() => { s.x = 1 - s.x; });")).verdict).toBe("fails");
  });
});

describe("what a definition is given", () => {
  test.each([
    ["shared: () => ({ a: 1 }), uses: { box: { get n() { return 1; } } }", /uses\.box\.n is a getter/],
    ["shared: () => ({ a: Math.random() < 0.5 })", /depend on chance/],
    ["shared: () => ({ gate: semaphore(1, {}, 5) })", /takes nothing more/],
    ["shared: () => ({ all: barrier(2, 50) })", /takes nothing more/],
    ["shared: () => ({ a: 1 }), invariant: {}", /Did you mean invariants\?/],
  ])("%s is refused", (fields, message) => {
    expectRefusal(() => check(evaluate(`program({ ${fields}, threads: { a() {} } })`)), message);
  });

  const adding = (uses, threads) =>
    `program({ shared: () => ({ x: 0, ch: channel(2) }), uses: ${uses}, threads: ${threads} })`;

  test.each([
    ["const n = 1, by = (n) => (s) => { s.x += n; };", "{ n }", "{ a: by(n), b: by(-5) }"],
    ["const n = 1, by = (n) => (s) => { s.ch.send({ n }); };", "{ n }", "{ a: by(-5) }"],
    ["const n = 1;", "{ n: 2 }", "{ a(s) { s.x += n; } }"],
    ["const n = [1], other = [2];", "{ n: other }", "{ a(s) { s.x += n[0]; } }"],
    ["const n = 1, all = {}; for (const n of [1, -5]) all['p' + n] = (s) => { s.x += n; };", "{ n }", "all"],
    ["const n = 1; function by(n) { return (s) => { s.x += n; }; }", "{ n, add: by(-5) }", "{ a(s) { add(s); } }"],
  ])("uses may not hide another value: %s", (before, uses, threads) => {
    expectRefusal(() => evaluate(before, adding(uses, threads)), /uses lists another value/);
  });

  test.each([
    ["const n = 3;", adding("{ n }", "{ a(s) { s.x += n; } }")],
    ["const n = 3, given = { n };", adding("{ ...given }", "{ a(s) { s.x += n; } }")],
    ["const n = 1;", `((n) => ${adding("{ n }", "{ a(s) { s.x += n; } }")})(3)`],
    ["const n = [3];", adding("{ n: [...n] }", "{ a(s) { s.x += n[0]; } }")],
    ["const n = [3];", adding("{ n: structuredClone(n) }", "{ a(s) { s.x += n[0]; } }")],
    ["const size = 3;", adding("{ n: size }", "{ a(s) { s.x += n; } }")],
  ])("uses may list what the body sees: %s", (before, definition) => {
    expect(simulate(evaluate(before, definition)).shared.x).toBe(3);
  });
});
