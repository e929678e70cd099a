// What a body may not do is refused at its line, with a remedy. Nothing is silently treated as atomic.
import { expect, test } from "vitest";
import { BuridanError, check, lock, program, simulate } from "buridan";

const shared = () => ({ x: 0, list: [0, 0] });
const withLine = (line, uses) =>
  program({ shared, uses, threads: { a: (0, eval)(`(s, t) => {\n s.x;\n ${line}\n}`) } });

test.each([
  ["s.x = N;", /cannot see N.*uses: \{ N \}/],
  ["s.x = Math.random();", /t\.choose/],
  ["s.x = Math['ran' + 'dom']();", /t\.choose/],
  ["s.x = Date.now();", /clock/],
  ["[][['__proto__']].x = 1;", /cannot use __proto__/],
  ["Array[['prototype']].x = 1;", /cannot use prototype/],
  ["console.assert(s.x === 1);", /t\.assert/],
  ["s.y = 1;", /s\.y does not exist/],
  ["s.list[2];", /s\.list\[2\] does not exist/],
  ["s.list['pu' + 'sh'](1);", /its length is fixed/],
  ["s['li' + 'st'] = [1, 1];", /not a single cell/],
  ["s.x = undefined;", /a cell holds/],
  ["s.x = /a/;", /RegExp cannot be shared/],
  ["const node = { next: null }; s.x = node; node.nxt = null;", /Object#1\.nxt does not exist/],
  ["s.x = JSON.stringify(s.list);", /many cells/],
  ["s.x = s.list + '';", /many cells/],
  ["`a`.replace(`a`, () => s.list[0]);", /cannot pause/],
  ["const seen = s.x; while (seen === 0);", /without ever taking a step/],
  ["const f = () => 1 + f(); f();", /calls nest/],
  ["t.atomic(() => { while (s.x === 0); });", /atomic block does not end|keeps looping/],
  ["Math.seen = s.x;", /cannot change/],
  ["t.seen = s.x;", /cannot change/],
  ["t.exchange(s.x, 1);", /container and key/],
  ["t.pause(-1);", /0 or more/],
  ["class A {}", /class/],
  ["(async () => s.x)();", /async/],
  ["(async () => s.x)();", /buridan\/async/],
  ["t.testAndSet(s, 'x');", /t\.exchange/],
  ["t.compareAndSwap(s, 'x', 0, 1);", /t\.compareAndSet.*t\.compareExchange/],
  ["t.compareAndSet(s.x, 0, 1);", /t\.compareAndSet names its cell/],
  ["t.compareAndSet(s, 'x', 0, 1, 2);", /only 4 arguments/],
  ["t.getAndIncrement(s, 'x');", /t\.add/],
  ["t.fork(() => {});", /t\.spawn/],
  ["t.spawn(s.x);", /takes a function/],
  ["t.spawn(() => {}); t.join(1);", /what t\.spawn has returned/],
])("%s", (line, message) => {
  for (const engine of [check, simulate]) {
    const attempt = () => engine(withLine(line));
    expect(attempt).toThrow(BuridanError);
    expect(attempt).toThrow(message);
    expect(attempt).toThrow("line 3");
  }
});

test("data in uses is copied, and cannot carry state from step to step", () => {
  const limits = { most: 1 };
  const reading = withLine("s.x = limits.most;", { limits });
  limits.most = 2;
  expect(simulate(reading).shared.x).toBe(1);
  expect(() => check(withLine("limits.most++;", { limits }))).toThrow(/cannot change/);
  expect(() => check(withLine("seen.push(1);", { seen: [] }))).toThrow(BuridanError);
});

test("a helper in uses takes steps like a body", () => {
  const bump = (s) => s.x++;
  const racing = program({
    shared,
    uses: { bump },
    threads: { a: (s) => bump(s), b: (s) => bump(s) },
    final: (s) => s.x === 2,
  });
  expect(check(racing).final).toBe("fails");
});

test.each([
  [() => lock({ shared }), /thread must be a function/],
  [() => lock({ shared, thread() {}, threads: 2 }), /no option "threads"/],
  [() => check(lock({ shared, thread() {} })), /takes no step/],
  [() => check(lock({ shared: (n) => ({ flag: new Array(n) }), thread: (s) => s.flag[0] })), /fill\(0\)/],
  [() => check(lock({ shared: (n) => ({ node: new Array(n).fill({ a: 0 }) }), thread: (s) => s.node })), /one object/],
  [() => lock({ shared, thread: (0, eval)("(s) => t.critical()") }), /second parameter/],
  [() => check(lock({ shared: () => ({ m: new WeakMap() }), thread() {} })), /your own classes/],
  [() => program({ shared, threads: {} }), /at least one thread/],
  [() => check({ shared }), /takes what lock/],
])("%s", (attempt, message) => expect(attempt).toThrow(message));

test.each([
  "while (true) { while (t.exchange(s, 'x', 1)); t.critical(); s.x = 0; }",
  "while (t.exchange(s, 'x', 1)); t.critical(); t.critical(() => {}); s.x = 0;",
])("a lock's body is one round: %s", (code) => {
  const body = (0, eval)(`(s, t) => {\n ${code}\n}`);
  for (const run of [check, simulate, (looping) => simulate(looping, { processors: 1 })])
    expect(() => run(lock({ shared, thread: body }))).toThrow(/line 2: .*one round/);
  expect(check(program({ shared, threads: { a: body, b: body } })).mutualExclusion).toBe("holds");
});
