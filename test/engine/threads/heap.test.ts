// Programs that make objects and link them: each right one beside a broken twin.
import { expect, test } from "vitest";
import { check, dataRaces, lock, monitor, mutex, outcomes, program, simulate, step } from "buridan";
import { checkLinearizable, clients, concurrentObject, specification } from "buridan/histories";
import { endings, expectSimulatedEndingsKnown, failure, texts } from "./sync/support.js";

class Node {
  next = null;
  constructor(value) {
    this.value = value;
  }
}

function push(s, t, node) {
  for (;;) {
    const top = s.top;
    node.next = top;
    if (t.compareExchange(s, "top", top, node) === top) return;
  }
}

function pop(s, t) {
  for (;;) {
    const top = s.top;
    if (top === null || t.compareExchange(s, "top", top, top.next) === top) return top;
  }
}

const uses = { Node, push, pop };
const valuesFrom = (node) => (node ? [node.value, ...valuesFrom(node.next)] : []);

test("a stack that allocates for ever has a finite search, and a timed run recycles its nodes", () => {
  const worker = (s, t) => {
    for (;;) {
      push(s, t, new Node(t.id));
      t.assert(pop(s, t) !== null);
      t.progress();
    }
  };
  const endless = program({ shared: () => ({ top: null }), uses, threads: [worker, worker] });
  expect(check(endless)).toMatchObject({ assertions: "holds", deadlockFree: "holds", starvationFree: "fails" });
  // Its cycle ends with other nodes than it began with.
  failure(endless, "starvationFree");
  for (const machine of [{}, { caches: true }, { processors: 1, quantum: 3 }]) {
    const { shared, cells, ended } = simulate(endless, { until: 20_000, ...machine });
    expect(ended).toBe("time");
    expect(valuesFrom(shared.top).length).toBeLessThan(3);
    expect(Object.keys(cells).join()).not.toMatch(/#\d{4}/);
  }
});

test.each(["sc", "pso"])("a node stays its maker's own until a compare-and-swap stores it, under %s", (memory) => {
  const pusher = (s, t) => push(s, t, new Node(t.id));
  const both = program({ shared: () => ({ top: null }), uses, threads: [pusher, pusher] });
  expect(texts(step(both, "T0 T1 T1 T0 T0 T0", { memory })).slice(3)).toEqual([
    "T0 finds top = Node#1, not null",
    "T0 reads top = Node#1",
    "T0 finds top = Node#1, sets it to Node#2",
  ]);
  expect(endings(both, (s) => valuesFrom(s.top).join())).toEqual(["0,1", "1,0"]);
  expectSimulatedEndingsKnown(both);
});

test("t.compareAndSet says whether it stored, also of an object, and gives back all that it did not store", () => {
  const claim = (s, t) => {
    let count = 0;
    const mine = { id: t.id, lock: mutex(), tally: new Map([["next", () => ++count]]) };
    if (t.compareAndSet(s, "owner", null, mine)) t.add(s, "winners", 1);
    mine.lock.lock();
    mine.tally.get("next")();
    t.assert(count === 1 && !t.compareAndSet(s, "owner", {}, mine));
  };
  const contest = program({
    shared: () => ({ owner: null, winners: 0 }),
    uses: { mutex },
    threads: [claim, claim],
    final: (s) => s.winners === 1 && s.owner.lock.holder === `T${s.owner.id}`,
  });
  expect(check(contest).verdict).toBe("holds");
  expectSimulatedEndingsKnown(contest);
});

test("nodes that are used again bring ABA back", () => {
  const stack = (again) =>
    program({
      shared: () => ({ top: Object.assign(new Node("a"), { next: new Node("b") }), taken: [] }),
      uses: { ...uses, again },
      threads: {
        slow: (s, t) => pop(s, t),
        quick(s, t) {
          const first = pop(s, t);
          s.taken.push(pop(s, t)?.value);
          push(s, t, again ? first : new Node("c"));
        },
      },
      final: (s) => !valuesFrom(s.top).includes(s.taken[0]),
    });
  expect(check(stack(false)).verdict).toBe("holds");
  failure(stack(true), "final");
  expectSimulatedEndingsKnown(stack(true));
});

test("an object that escapes is shared through every alias, also its maker's", () => {
  const aliased = program({
    shared: () => ({ box: null }),
    threads: {
      maker(s) {
        const inner = { n: 0 };
        const kept = { list: [inner], map: new Map([[inner, inner]]), get: () => inner };
        s.box = { inner };
        kept.list[0].n++;
        kept.map.get(inner).n++;
        kept.get().n++;
      },
      other: (s) => s.box && (s.box.inner.n += 10),
    },
  });
  expect(endings(aliased, (s) => s.box.inner.n)).toEqual([10, 11, 12, 13, 3]);
  expect(texts(step(aliased, "maker*3"))).toEqual([
    "maker writes box ← Object#1",
    "maker reads Object#2.n = 0",
    "maker writes Object#2.n ← 1",
  ]);
  expect(dataRaces(aliased, { atomic: ["box"] }).races[0].cell).toBe("Object#2.n");
  expect(dataRaces(aliased, { atomic: ["box", "Object.n"] }).raceFree).toBe("holds");
});

test("double-checked locking breaks under PSO, unless a fence comes before publishing", () => {
  const lazy = (fenced) => {
    const get = (s, t) => {
      if (s.instance === null) {
        s.m.lock();
        if (s.instance === null) {
          const made = new Node(42);
          if (fenced) t.fence();
          s.instance = made;
        }
        s.m.unlock();
      }
      t.assert(s.instance.value === 42);
    };
    return program({ shared: () => ({ instance: null, m: mutex() }), uses: { Node, fenced }, threads: [get, get] });
  };
  for (const memory of ["sc", "tso"]) expect(check(lazy(false), { memory }).verdict).toBe("holds");
  const { trace } = failure(lazy(false), "assertions", { memory: "pso" });
  expect(trace.steps.at(-2).text).toBe("reads Node#1.value = 0");
  expect(check(lazy(true), { memory: "pso" }).verdict).toBe("holds");
});

test("the MCS lock holds with a new node in each round, and not if a leaver does not wait for its successor", () => {
  const mcs = (waits) =>
    lock({
      shared: () => ({ tail: null }),
      uses: { waits },
      thread(s, t) {
        const mine = { locked: true, next: null };
        const ahead = t.exchange(s, "tail", mine);
        if (ahead) {
          ahead.next = mine;
          while (mine.locked);
        }
        t.critical();
        if (mine.next === null && t.compareExchange(s, "tail", mine, null) === mine) return;
        while (waits && mine.next === null);
        if (mine.next) mine.next.locked = false;
      },
    });
  expect(check(mcs(true), { threads: 3 }).verdict).toBe("holds");
  expect(check(mcs(true), { memory: "pso" }).verdict).toBe("holds");
  failure(mcs(false), "deadlockFree");
  const { violations, entries } = simulate(mcs(true), { threads: 4, until: 20_000, caches: true });
  expect([violations, entries > 100]).toEqual([0, true]);
});

test("a cell may point at a part of s, and a CLH lock that keeps its node deadlocks", () => {
  const clh = (swaps) =>
    lock({
      shared: (n) => {
        const nodes = Array.from({ length: n + 1 }, () => ({ busy: false }));
        return { nodes, tail: nodes[n], own: Array.from({ length: n }, (_, id) => id) };
      },
      uses: { swaps },
      thread(s, t) {
        const mine = s.nodes[s.own[t.id]];
        mine.busy = true;
        const ahead = t.exchange(s, "tail", mine);
        while (ahead.busy);
        t.critical();
        mine.busy = false;
        if (swaps) s.own[t.id] = s.nodes.indexOf(ahead);
      },
    });
  expect(check(clh(true)).verdict).toBe("holds");
  expect(failure(clh(false), "deadlockFree").trace.initial.cells.tail).toBe("→nodes[2]");
});

class Link {
  lock = mutex();
  constructor(key, next) {
    this.key = key;
    this.next = next;
  }
}

const set = specification({
  initial: { has: [false, false, false] },
  methods: {
    add: ({ has }, key) => !has[key] && (has[key] = true),
    remove: ({ has }, key) => has[key] && !(has[key] = false),
  },
});

test("a linked set is linearizable with hand-over-hand locking, and not if a walker lets go too soon", () => {
  const linkedSet = (holdsOn) => {
    function find(s, key) {
      let before = s.head;
      before.lock.lock();
      for (;;) {
        const at = before.next;
        if (at.key >= key) return (holdsOn && at.lock.lock(), [before, at]);
        if (holdsOn) at.lock.lock();
        before.lock.unlock();
        if (!holdsOn) at.lock.lock();
        before = at;
      }
    }
    const release = (before, at) => (holdsOn && at.lock.unlock(), before.lock.unlock());
    return concurrentObject({
      shared: () => ({ head: new Link(-1, new Link(99, null)) }),
      uses: { Link, mutex, find, release, holdsOn },
      methods: {
        add(s, t, key) {
          const [before, at] = find(s, key);
          const isNew = at.key !== key;
          if (isNew) before.next = new Link(key, at);
          return (release(before, at), isNew);
        },
        remove(s, t, key) {
          const [before, at] = find(s, key);
          const isThere = at.key === key;
          if (isThere) before.next = at.next;
          return (release(before, at), isThere);
        },
      },
    });
  };
  const scripts = { alice: "add(1); remove(1)", bob: "add(2); remove(2)" };
  expect(checkLinearizable(clients(linkedSet(true), scripts, { rounds: Infinity }), set).verdict).toBe("holds");
  expect(checkLinearizable(clients(linkedSet(false), scripts), set).verdict).toBe("fails");
});

class Buffer {
  items = [];
  m = monitor({ conditions: ["filled"] });
  put(item) {
    this.m.enter();
    this.items.push(item);
    this.m.broadcast("filled");
    this.m.leave();
  }
  take(again) {
    this.m.enter();
    if (this.items.length === 0) this.m.wait("filled");
    while (again && this.items.length === 0) this.m.wait("filled", 5);
    const item = this.items.shift();
    this.m.leave();
    return item;
  }
  get size() {
    return this.items.length;
  }
}

test.each(["shared", "a thread"])("a monitor's queue needs while, not if, when %s makes it", (maker) => {
  const market = (again) => {
    const buyer = (s, t) => {
      while (!s.stall?.buffer);
      t.assert(s.stall.buffer.take(again).n > 0);
    };
    const farmer = (s) => {
      s.stall ??= { buffer: new Buffer() };
      for (const n of [1, 2]) s.stall.buffer.put({ n });
    };
    return program({
      shared: () => ({ stall: maker === "shared" ? { buffer: new Buffer() } : null }),
      uses: { Buffer, monitor, again },
      threads: [farmer, buyer, buyer],
      invariants: { small: (s) => !s.stall || s.stall.buffer.size <= 2 },
      final: (s) => s.stall.buffer instanceof Buffer && s.stall.buffer.items.every((item) => item.n > 5),
    });
  };
  expect(check(market(true), { only: ["assertions", "invariants", "final"] }).verdict).toBe("holds");
  expect(check(market(false)).traces.assertions.steps.at(-1).text).toMatch(/throws TypeError/);
});

test("two unguarded pushes can lose an item, and two writes to different indices cannot", () => {
  const both = (body) => program({ shared: () => ({ items: [] }), threads: [body, body] });
  const pushing = both((s, t) => s.items.push(t.id));
  // As in JavaScript, the late write of a length can also cut off an item, and leave a hole.
  expect(endings(pushing, (s) => s.items.join())).toEqual(["0", "0,", "0,1", "1", "1,", "1,0"]);
  expect(outcomes(both((s, t) => (s.items[t.id] = t.id))).outcomes.map(({ shared }) => shared.items)).toEqual([[0, 1]]);
  expectSimulatedEndingsKnown(pushing);
});

test("a Map holds objects, as keys too, and a loop goes through a copy", () => {
  const body = (s, t) => {
    if (!s.byName.has("hay")) s.byName.set("hay", { bales: 0 });
    s.seen.add(s.byName.get("hay"));
    for (const [, stock] of s.byName) t.add(stock, "bales", 1);
  };
  const barn = program({
    shared: () => ({ byName: new Map(), seen: new Set() }),
    threads: [body, body],
    invariants: { counted: (s) => [...s.seen].every((stock) => stock.bales >= 0) },
  });
  expect(check(barn).verdict).toBe("holds");
  expect(endings(barn, (s) => `${s.seen.size} ${s.byName.get("hay").bales}`)).toEqual(["1 2", "2 1", "2 2"]);
});

test.each([
  [
    (s) => {
      for (;;) s.top = { next: s.top };
    },
    /over 256 Object objects/,
  ],
  [
    (s) => {
      for (;;) s.log.push(1);
    },
    /log holds over 256 items/,
  ],
])("what grows without end is unknown, and is named", (body, message) => {
  const growing = program({ shared: () => ({ top: null, log: [] }), threads: [body] });
  expect(check(growing, { only: "assertions" })).toMatchObject({
    verdict: "unknown",
    stopped: expect.stringMatching(message),
  });
  const both = program({ shared: () => ({ top: null, log: [] }), threads: [body, body] });
  expect(check(both, { only: "assertions", maxStates: 3000 }).stopped).toMatch(/Object objects|log holds/);
});

test("a condition knows an outside constant that a cell points at, and an optional field", () => {
  const DONE = { why: "finished" };
  const shared = () => ({ slot: undefined });
  const body = (s) => ((s.slot = DONE), (s.slot = undefined));
  const marking = program({ shared, uses: { DONE }, threads: [body], invariants: { never: (s) => s.slot !== DONE } });
  expect(failure(marking, "invariants").trace.steps[0].text).toBe("writes slot ← DONE");
});

test("a trace has the heap, with the pointers of cells and of threads", () => {
  const popping = program({
    shared: () => ({ top: new Node(1) }),
    uses,
    threads: [pop, (s, t) => push(s, t, new Node(2))],
  });
  expect(step(popping, "T0 T1 T1").trace.steps.at(-1).after.heap).toEqual({
    objects: [
      {
        name: "Node#2",
        fields: [
          { key: "next", text: "Node#1", to: "Node#1" },
          { key: "value", text: "2" },
        ],
      },
      {
        name: "Node#1",
        fields: [
          { key: "next", text: "null" },
          { key: "value", text: "1" },
        ],
      },
    ],
    pointers: [
      { name: "top", to: "Node#2" },
      { name: "top", to: "Node#1", thread: 0 },
    ],
  });
});

test("a condition may call a method only if that does no more than look", () => {
  const asking = (holds) =>
    program({ shared: () => ({ b: new Buffer() }), threads: [(s) => s.b.put(1)], invariants: { holds } });
  failure(
    asking((s) => s.b.size === 0),
    "invariants",
  );
  expect(() => check(asking((s) => s.b.take() === 1))).toThrow(/may only read/);
  expect(() => check(asking((s) => s.b.items.pop() !== 2))).toThrow(/may only read/);
  expect(() => check(asking((s) => s.b.items.lenght < 2))).toThrow(/does not exist/);
});
