// Seeded programs with classes, allocation, aliases and spawning, each written twice: as a reader would, and as
// generators that JavaScript itself runs, which stop before each access to something that has escaped.
import { Random } from "buridan";

const PLAIN = {
  get: (owner, key) => `${owner}[${key}]`.replace(/\["(\w+)"\]$/, ".$1"),
  set: (owner, key, value) => `(${PLAIN.get(owner, key)} = ${value})`,
  load: (name) => name,
  store: (name, value) => `(${name} = ${value})`,
  declare: (name, value) => `let ${name} = ${value};`,
  call: (text) => text,
  star: "",
  t: (name, ...args) => `t.${name}(${args})`,
  pile: (name, ...args) => `s.pile.${name}(${args})`,
  push: (list, item) => `${list}.push(${item})`,
  capturing: (fn) => fn,
  spawn: (body) => `t.spawn((s, t) => { if (false) a = b = kept; ${body} })`,
};

const NATIVE = {
  get: (owner, key) => `(yield* m.get(${owner}, ${key}))`,
  set: (owner, key, value) => `(yield* m.set(${owner}, ${key}, ${value}))`,
  load: (name) => NATIVE.get(name, '"is"'),
  store: (name, value) => NATIVE.set(name, '"is"', value),
  declare: (name, value) => `const ${name} = { is: ${value} };`,
  call: (text) => `(yield* ${text})`,
  star: "*",
  t: (name, ...args) => `(yield* m.${name}(${args}))`,
  pile: (name, ...args) => `(yield* m.${name}(s.pile, ${args}))`,
  push: (list, item) => `(yield* m.push(${list}, ${item}))`,
  capturing: (fn, name) => `Object.assign(${fn}, { ${name} })`,
  spawn: (body) => `(yield* m.spawn([a, b, kept], function* () { ${body} }))`,
};

function classes({ get, set, call, star }) {
  return `class Node { next = null; constructor(v) { this.v = v; }
      ${star}bump(by) { return ${set("this", '"v"', `${get("this", '"v"')} + by`)}; } }
    class Twig extends Node { mark = 7; constructor(v) { super(v + 1); }
      ${star}bump(by) { return ${call("super.bump(2 * by)")}; } }
    function${star} bump(node, by) { return node instanceof Node ? ${call("node.bump(by)")} : ${set("node", '"v"', "by")}; }`;
}

/** With `callbacks`, it also makes functions that have captured a variable, a node and an array. */
function shared(callbacks, { load, store, declare, star, push, capturing }) {
  const first = "const head = new Node(5); const pile = [head];";
  if (!callbacks) return `() => { ${first} return { head, pile }; }`;
  const swap = `function${star} (node) { const old = ${load("last")}; ${store("last", "node")}; return old; }`;
  const keep = `function${star} (node) { ${push("pile", "node")}; return head; }`;
  return `() => { ${first} ${declare("last", "new Twig(1)")}
    return { head, pile, swap: ${capturing(swap, "last")}, keep: ${keep} }; }`;
}

function body(seed, { statements, spawns, callbacks }, { get, set, load, store, declare, call, star, t, pile, spawn }) {
  const random = new Random(seed);
  const pick = (...options) => options[random.below(options.length)];
  const variable = () => pick("a", "b");

  function node(depth) {
    const simple = [() => load(variable()), () => get("s", '"head"'), () => get(get("kept", '"list"'), 0)];
    const made = [() => `new Node(${pick(0, 1)})`, () => "new Twig(0)", () => `({ v: 3, next: ${load("a")} })`];
    if (callbacks && depth > 0 && random.below(3) > 0)
      return call(`${get("s", pick('"swap"', '"swap"', '"keep"'))}(${node(0)})`);
    if (depth === 0) return pick(...simple, ...simple, ...made)();
    return pick(
      () => node(0),
      () => node(0),
      () => `(${get(node(depth - 1), '"next"')} ?? ${load("b")})`,
      () => t("exchange", "s", '"head"', node(0)),
      () => `(${t("compareExchange", node(0), '"next"', pick("null", load("a")), node(0))} ?? ${load("a")})`,
      () => `(${pile(pick("pop", "shift"))} ?? ${load("a")})`,
    )();
  }

  const statement = () =>
    pick(
      () => set("s", '"head"', node(1)),
      () => set(node(0), '"next"', pick(node(1), node(0), "null")),
      () => store(variable(), node(1)),
      () => set(get("kept", '"list"'), 0, node(1)),
      () => set(node(1), '"v"', `+(${node(0)} === ${node(0)})`),
      () => call(`bump(${node(1)}, ${pick(1, 2)})`),
      () => pile("push", node(0)),
    )() + ";";

  const lines = Array.from({ length: statements }, statement);
  if (spawns) lines.splice(0, 0, `const child = ${spawn(statement())};`);
  if (spawns && random.below(2)) lines.push(`${t("join", "child")};`, set("s", '"head"', load("a")) + ";");
  // The dead line says that head and pile change, so that they are cells in every program.
  return `function${star} (s, t) {
    if (false) s.pile.push((s.head = null));
    ${declare("a", `new Node(${seed % 3})`)} ${declare("b", "new Twig(4)")}
    const kept = { list: [${load("a")}] };
    ${lines.join("\n    ")}
  }`;
}

/** `spawns` makes the first thread start another. */
export function randomHeapProgram(seed, { threads, statements, spawns = false, callbacks = false }) {
  const textIn = (style) => {
    const bodies = Array.from({ length: threads }, (_, id) =>
      body(10 * seed + id, { statements, spawns: spawns && id === 0, callbacks }, style),
    );
    return `(m) => { ${classes(style)} return { shared: ${shared(callbacks, style)}, uses: { Node, Twig, bump }, threads: [${bodies}] }; }`;
  };
  const [plain, native] = [PLAIN, NATIVE].map((style) => (0, eval)(`"use strict"; (${textIn(style)})`));
  return { text: textIn(PLAIN), spec: plain(), native };
}

/** The same text for two heaps exactly if they differ in nothing but their addresses. */
export function shapeOf(root) {
  const numbers = new Map([[root, 0]]);
  const nameOf = (value) => {
    if (typeof value === "function" || /^→function/.test(value)) return "function";
    if (Object(value) !== value) return String(value);
    if (!numbers.has(value)) numbers.set(value, numbers.size);
    return `@${numbers.get(value)}`;
  };
  const parts = [];
  for (const object of numbers.keys())
    parts.push(
      Array.isArray(object)
        ? Array.from(object, nameOf)
        : Object.entries(object).map(([key, value]) => key + nameOf(value)),
    );
  return parts.join(" | ");
}

/** Runs natively to the end, and gives memory. `choose` picks one of the threads that can move. */
export function runNatively(native, choose) {
  const escaped = new WeakSet();
  const share = (value) => {
    if (Object(value) !== value || escaped.has(value)) return;
    escaped.add(value);
    Object.values(value).forEach(share);
  };
  const threads = [];
  const begin = (run) => threads[threads.push({ run, next: run.next() }) - 1];
  const m = {
    *get(owner, key) {
      if (escaped.has(owner)) yield;
      return owner[key];
    },
    *set(owner, key, value) {
      if (escaped.has(owner)) yield share(value);
      return (owner[key] = value);
    },
    *compareExchange(owner, key, expected, value) {
      yield void (escaped.has(owner) || [owner, expected, value].forEach(share));
      const old = owner[key];
      if (old === expected) share((owner[key] = value));
      return old;
    },
    *exchange(owner, key, value) {
      yield share(value);
      return [owner[key], (owner[key] = value)][0];
    },
    *push(list, item) {
      const length = yield* m.get(list, "length");
      yield* m.set(list, length, item);
      yield* m.set(list, "length", length + 1);
    },
    *pop(list) {
      const length = yield* m.get(list, "length");
      const item = length > 0 ? yield* m.get(list, length - 1) : undefined;
      yield* m.set(list, "length", Math.max(0, length - 1));
      return item;
    },
    *shift(list) {
      const length = yield* m.get(list, "length");
      const item = length > 0 ? yield* m.get(list, 0) : undefined;
      for (let at = 1; at < length; at++) yield* m.set(list, at - 1, yield* m.get(list, at));
      yield* m.set(list, "length", Math.max(0, length - 1));
      return item;
    },
    *spawn(captured, child) {
      yield captured.forEach(share);
      // It takes a step to start, and another to finish.
      return begin(
        (function* () {
          yield;
          yield* child();
          yield;
        })(),
      );
    },
    *join(child) {
      yield child;
    },
  };
  const { shared, threads: bodies } = native(m);
  const s = shared();
  share(s);
  for (const thread of bodies) begin(thread(s));
  for (;;) {
    const ready = threads.filter(({ next }) => !next.done && (next.value?.next.done ?? true));
    if (ready.length === 0) return s;
    const thread = ready[choose(ready.length)];
    thread.next = thread.run.next();
  }
}
