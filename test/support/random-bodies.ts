// Seeded thread bodies, as text. They always end, and they keep what they have read in awkward places:
// closures, aliases, collections, half-evaluated expressions and completions that wait for a `finally`.
import { Random } from "buridan";

export const initialMemory = () => ({ x: 0, y: 1, list: [0, 1, 2], out: [0, 0, 0] });

export function randomBody(seed, { statements = 3, depth = 2, lazy = false } = {}) {
  const random = new Random(seed);
  const pick = (...options) => options[random.below(options.length)];
  let names = 0;
  let isInGenerator = false;

  const cell = () => pick("s.x", "s.x", "s.y", "s.list[a & 1]");
  const local = () => pick("a", "b", "p[0]", "q[0]", "box.v");

  function value(d) {
    if (d === 0) return pick(cell, local, local, () => pick(0, 1, 2))();
    const v = () => value(d - 1);
    return pick(
      v,
      () => `(${v()} ${pick("+", "-", "^", "&&", "||", "??")} ${v()})`,
      () => `(${v()} ${pick("<", "===")} ${v()} ? ${v()} : ${v()})`,
      () => `(${pick(local, cell)()} ${pick("=", "+=", "||=", "&&=")} ${v()})`,
      () => `(${pick(local, cell)()}++)`,
      () => `f(${v()})`,
      () => `Math.max(...[${v()}, ${v()}])`,
      () => `Number(\`\${${v()} & 3}\${${v()} & 3}\`)`,
      () => `+seen.has(${v()})`,
      () => `s.list.findIndex((e) => e >= ${v()})`,
      () => `(() => { try { return ${v()}; } finally { ${cell()} = ${v()}; } })()`,
      () => `(function down(n) { return n ? ${v()} + down(n - 1) : 0; })(2)`,
    )();
  }

  function statement(d, loop) {
    const v = () => value(Math.min(d, 2));
    const inner = (within = loop) => statement(d - 1, within);
    const name = `n${names++}`;
    const simple = [
      () => `${pick(local, cell)()} = ${v()};`,
      () => `q = ${v()} ? p : [p[0]];`,
      () => `seen.add(${v()});`,
      () => `f = ((kept) => (e) => e + kept++)(${v()});`,
      () => `[a, b = 2] = [${v()}, ${pick("undefined", "a")}];`,
      () => `({ x: a, y: box.v } = s);`,
      () => `if (${v()}) ${pick(`throw ${v()}`, "return", ...(loop ? [`break ${loop}`, `continue ${loop}`] : []))};`,
    ];
    if (lazy && random.below(2)) return lazyStatement(d, loop, name);
    if (d === 0) return pick(...simple)();
    return pick(
      ...simple,
      () => `if (${v()}) { ${inner()} } else { ${inner()} }`,
      () => `${name}: for (let i = 0; i < 2; i++) { ${inner(name)} f = (e) => e + i; }`,
      () => `${name}: for (const e of ${pick("s.list", "[a, b]", "new Set([a, 1])")}) { b += e; ${inner(name)} }`,
      () => `{ let i = 0; ${name}: do { ${inner(name)} } while (++i < 2 && ${v()}); }`,
      () => `switch (${v()}) { case 0: ${inner()} case 1: ${inner()} break; default: ${inner()} }`,
      () => `try { ${inner()} ${inner()} } finally { ${inner()} }`,
      () => `try { ${inner()} ${inner()} } catch (thrown) { a = thrown; }`,
      () => `{ let a = b + 1; ${inner()} b += a; }`,
    )();
  }

  function generator(d) {
    const outer = isInGenerator;
    isInGenerator = true;
    const [first, second, last] = [0, 1, 2].map(() => statement(d));
    isInGenerator = outer;
    const lines = `try { ${first} yield ${value(1)}; ${second} yield own++; } finally { ${last} } return own;`;
    return `(function* (own = ${value(1)}) { ${lines} })()`;
  }

  /** Generators, iterators written by hand, getters and setters. */
  function lazyStatement(d, loop, name) {
    const v = () => value(1);
    const byHand = () => `{ n: 0, [Symbol.iterator]() { return this; },
      next() { return { done: ++this.n > 2, value: ${cell()} }; }, return() { ${cell()}++; return { done: true }; } }`;
    const items = () => (d > 0 ? pick(() => generator(d - 1), byHand)() : byHand());
    const driven = () => `{ const g = ${generator(d - 1)};
      for (const how of ["next", "${pick("next", "return", "throw")}", "next"]) b += g[how](${v()}).value ?? 0; }`;
    const yields = [() => `b += (yield ${v()}) ?? 0;`, () => `b += (yield* ${pick(items, () => "s.list")()}) ?? 0;`];
    return pick(
      ...(isInGenerator ? [...yields, ...yields] : []),
      () =>
        `box = { kept: ${v()}, get v() { return this.kept + ${cell()}; }, set v(e) { this.kept = e; ${cell()}++; } };`,
      () => `box = { ...box };`,
      () => `[a = 1, , b = 2] = ${items()};`,
      () => `[a = 1] = ${items()};`,
      () => `b += ${pick("Math.max(0, ...", "new Set(", "Array.from(")}${items()}).toString().length;`,
      () => `${name}: for (const e of ${items()}) { b += e; ${d > 0 ? statement(d - 1, pick(name, loop)) : "break;"} }`,
      ...(d > 0 ? [driven] : []),
    )();
  }

  return `(s, t) => {
    let a = t.id, b = 1, p = [0], q = [0], box = { v: 0 }, seen = new Set(), f = (e) => e + a;
    try {
      ${Array.from({ length: statements }, () => statement(depth)).join("\n      ")}
    } catch (thrown) {
      b = thrown;
    } finally {
      p[0] += 5;
      s.out[t.id] = [a, b, p[0], q[0], box.v, f(0), ...seen].join();
    }
  }`;
}

export const functionOf = (text) => (0, eval)(`"use strict"; (${text})`);

/** Shared memory for a body that JavaScript itself runs, with each access to a cell handed to `access`. */
export function watched(shape, access, path = "") {
  const nameOf = (key) => (Array.isArray(shape) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  const isMember = (key) => Object.hasOwn(shape, key) && key !== "length";
  return new Proxy(shape, {
    get(_target, key) {
      if (!isMember(key)) return shape[key];
      if (Object(shape[key]) === shape[key]) return watched(shape[key], access, nameOf(key));
      return access({ kind: "read", cell: nameOf(key) }, () => shape[key]);
    },
    set(_target, key, value) {
      access({ kind: "write", cell: nameOf(key), value }, () => (shape[key] = value));
      return true;
    },
  });
}
