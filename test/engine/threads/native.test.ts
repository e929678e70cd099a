// A compiled body against the same text run by JavaScript itself: same accesses, same order, same result.
import { describe, expect, test } from "vitest";
import { check, program, Random, schedules, simulate } from "buridan";
import { functionOf, initialMemory, randomBody, watched } from "../../support/random-bodies.js";

function natively(text, shared) {
  const [memory, accesses] = [shared(), []];
  const note = ({ kind, cell }, perform) => (accesses.push(`${kind} ${cell}`), perform());
  functionOf(text)(watched(memory, note), { id: 0, count: 1 });
  return { memory, accesses };
}

function expectSame(text, shared) {
  const expected = natively(text, shared);
  const alone = program({ shared, threads: { only: functionOf(text) } });
  const timed = simulate(alone, { record: 10_000 });
  const accesses = timed.timeline.accesses.map(({ kind, cell }) => `${kind} ${cell}`);
  expect({ memory: timed.shared, accesses }, text).toEqual(expected);
  // The stepper saves and restores the thread at every step, which the simulator never does.
  if (accesses.length < 150) expect(schedules(alone).runs[0].shared, text).toEqual(expected.memory);
}

test("seeded random bodies", () => {
  for (let seed = 0; seed < 300; seed++) expectSame(randomBody(seed, { statements: 4, depth: 3 }), initialMemory);
});

test("seeded random bodies with generators, iterators and accessors", () => {
  for (let seed = 0; seed < 150; seed++) expectSame(randomBody(seed, { lazy: true }), initialMemory);
});

const shared = () => ({ a: [3, 1, 2, 1], grid: [[1, 2], [3]], r: { p: 1, q: "two" }, x: 0, out: "" });

describe("shared arrays and records", () => {
  test.each([
    "s.a.map((x, i) => x * i)",
    "s.a.filter((x) => x > s.x + 1)",
    "s.a.flatMap((x) => [x, [x]])",
    "[s.a.some((x) => x === 1), s.a.every((x) => x > 1)]",
    "[s.a.find((x) => x < 3), s.a.findIndex((x) => x > 9), s.a.findLast((x) => x > 1), s.a.findLastIndex((x) => x > 2)]",
    "[s.a.reduce((sum, x) => sum + x), s.a.reduceRight((text, x) => text + x, '')]",
    "[s.a.includes(2), s.a.includes(3, 1), s.a.indexOf(1), s.a.indexOf(1, -1), s.a.lastIndexOf(1, 2), s.a.lastIndexOf(3, -9)]",
    "[s.a.at(-1), s.a.at(9), s.a.slice(1, -1), s.a.join('-'), s.a.concat(s.a, 5), s.grid.flat()]",
    "[[10, undefined, 9, , 1, 'b'].sort(), [3, , 1].toSorted(), ['bb', 'c', 'aa', 'a'].sort((x, y) => x.length - y.length)]",
    "[s.a.toSorted((x, y) => y - x), s.a.toReversed(), s.a.with(1, 9), s.a.toSpliced(1, 2, 7)]",
    "void s.a.fill(0, 1, 3).reverse().sort().copyWithin(1, 0)",
    "[Math.max(...s.a), Array.from(s.a, (x) => -x), [...new Set(s.a)], [...s.a.entries()], [...s.a.keys()]]",
    "[Object.keys(s.r), Object.values(s.r), Object.entries(s.r), { ...s.r }, 'p' in s.r, Array.isArray(s.a)]",
    "(([first, , third, ...rest], { q, ...others }) => [first, third, rest, q, others])(s.a, s.r)",
    "[s.a[s.a[1]]++, --s.x, (s.x **= 2), (s.r.p ??= 5), s.r?.q?.length, typeof s.x]",
  ])("%s", (expression) => expectSame(`(s) => { s.out = JSON.stringify([${expression}]); }`, shared));
});

test("an object that starts empty does what JavaScript's own does, in s and in the heap", () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = new Random(seed);
    const pick = (options) => options[random.below(options.length)];
    const use = (at = `s.d[${pick(["'b'", "'a'", "'size'", "'name'", 2, "'2'", 1])}]`, key = at.slice(4, -1)) =>
      pick([
        ...[`${at} = ${random.below(9)}`, `${at} = (${at} ?? 0) + 1`, `${at} ??= "text"`, at, `delete ${at}`],
        ...[`${key} in s.d`, `s.d.hasOwnProperty(${key})`, `Object.hasOwn(s.d, ${key})`, "s.d instanceof Map"],
        ...["Object.keys(s.d)", "Object.entries(s.d).map(([key, x]) => key + typeof x)", "Object.keys({ ...s.d })"],
      ]);
    const calls = Array.from({ length: 14 }, () => use());
    const body = functionOf(`(s) => { ${seed % 2 ? "s.d = {};" : ""} s.d.z = 0; s.out = JSON.stringify([${calls}]); }`);
    const [empty, expected] = [() => ({ d: {}, out: "" }), { d: {}, out: "" }];
    body(expected);
    const final = (s) => JSON.stringify(s.d) === JSON.stringify(expected.d) && s.out === expected.out;
    const alone = program({ shared: empty, threads: [body], final });
    expect(simulate(alone).shared, String(body)).toEqual(expected);
    expect(check(alone).final, String(body)).toBe("holds");
  }
});

describe("the language", () => {
  test.each([
    "var v = early(); function early() { return s.x + 1; } s.out = v;",
    "const made = []; for (let i = 0; i < 3; i++) made.push(() => i + s.x++); s.out = made.map((f) => f()).join();",
    "for (const key in s.r) s.out += key + s.r[key];",
    "block: { if (!s.x) break block; s.x = 5; } s.x++;",
    "const f = () => { try { throw new RangeError('no'); } finally { s.x++; } }; try { f(); } catch (e) { s.out = e.name + e.message; }",
    "const f = () => { try { return s.x++; } finally { return s.x++; } }; s.out = f();",
    "try { s.x = late; let late = 1; } catch (e) { s.out = e.name; }",
    "const counter = { n: 0, bump() { return (this.n += s.a[this.n]); } }; counter.bump(); s.out = counter.bump();",
    "const m = new Map([[1, 2]]); for (const [k, v] of m) { s.x += v; if (k < 3) m.set(k + 1, s.x); } s.out = m.size;",
    "const fib = (n) => (n < 2 ? s.a[n] : fib(n - 1) + fib(n - 2)); s.out = fib(5);",
    "const f = (a, b = s.x + a, ...more) => a + b + more.length; s.out = f.call(null, 1) + f.apply(null, [1, 2, 3]) + f.bind(null, 2)();",
    "const left = [0, 1, 1, 1]; while (s.x + left.pop()); s.out = left.length;",
    "let n = 4; while (s.x + --n); while (s.x + (n += 1) < 4) {} s.out = n;",
    "let n = 4; const less = () => --n; while (s.x + less()); s.out = n;",
    "let n = 4; const odd = { valueOf: () => --n }; while (s.x + odd); s.out = n;",
    "for (let i = 0; i < 4; i++) while (s.x); s.out = 1;",
    "s.x = -0; const zero = s.x; s.x = NaN; s.out = 1 / zero + ' ' + s.x;",
  ])("%s", (code) => expectSame(`(s) => { ${code} }`, shared));
});

describe("generators and iterators", () => {
  const each = "function* each(list) { try { for (const x of list) s.out += yield x; } finally { s.x++; } return 7; }";
  test.each([
    "const g = each(s.a); s.x = 5; s.out += JSON.stringify([g.next(1), g.next(2), g.return(3), g.next(), g.return(4)]);",
    "const g = each(s.a); s.out += JSON.stringify([g.return(1), g.next()]);",
    "const g = each(s.a); g.next(); try { g.throw(4); } catch (e) { s.out += e; } s.out += g.next().done;",
    "const g = (function* () { s.x += yield* each(s.a); yield* s.grid[0]; yield* 'ab'; })(); s.out += [...g];",
    "const g = (function* () { yield* each(s.a); })(); g.next(); g.next('sent'); s.out += g.return(2).value;",
    "const g = (function* () { try { yield 1; } finally { yield s.x++; } })(); g.next(); s.out = [g.return(5).done, g.next().value].join();",
    "const g = (function* () { yield 1; s.x++; g.next(); })(); try { [...g]; } catch (e) { s.out = e.message; }",
    "out: for (const x of each(s.a)) for (const y of each(s.a)) { if (y === 1) continue out; if (x === 2) break out; }",
    "const last = () => s.a[0]; const f = () => { for (const x of each(s.a)) return last(); }; s.out = f();",
    "const last = () => s.x++; const g = function* () { yield 1; return last(); }; const f = () => g(); s.out = [...f()].join();",
    "const g = function* () { try { yield 1; } finally { throw 'late'; } }; try { for (const x of g()) throw 'early'; } catch (e) { s.out = e; }",
    "const g = function* () { try { yield 1; } finally { throw 'late'; } }; try { const [x] = g(); } catch (e) { s.out = e; }",
    "const [] = each(s.a), [a, ...rest] = each(s.a), [b, c, d] = each(s.grid[0]); s.out += [a, rest, b, c, d];",
    "s.out += [...new Map(each([s.grid[0]])), ...new Set(each(s.a)), Array.from(each(s.a), (x) => x + s.x)];",
    "const bag = { n: 1, [Symbol.iterator]: () => s.a[Symbol.iterator]() }; s.out = [...bag, ...Object.keys(bag)].join();",
    "const it = s.a.values(); s.out = it.next().value + it.next().value;",
    "const g = (function* () { yield 1; yield 1; yield 1; yield 0; })(); while (s.x + g.next().value); s.out = g.next().done;",
  ])("%s", (code) => expectSame(`(s) => { ${each} ${code} }`, shared));
});

describe("getters and setters of a literal", () => {
  const made = "const o = { a: 1, get b() { return this.a + s.x++; }, set b(v) { s.x = this.a = v; }, c: 3 };";
  test.each([
    "o.b += 2; s.out = [o.b++, (o.b = 9), o.b].join();",
    "s.out = JSON.stringify([{ ...o }, Object.keys(o), Object.values(o), Object.entries(o), 'b' in o]);",
    "const { b, ...rest } = o; Object.assign(o, { b: 4 }); delete o.b; s.out = JSON.stringify([b, rest, o]);",
    "s.out = [{ set b(v) { s.x++; }, ...o }.b, { get a() { return 1; }, a: 2 }.a, { set a(v) {} }.a].join();",
    "try { ({ get ['a' + s.x]() { return 1; } }).a0 = 2; } catch (e) { s.out = e.name; }",
  ])("%s", (code) => expectSame(`(s) => { ${made} ${code} }`, shared));
});
