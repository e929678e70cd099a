// Channels that threads make, which lie in the heap.
import { expect, test } from "vitest";
import { channel, check, mailbox, outcomes, program, Random, simulate, step } from "buridan";
import { Model } from "../../../../lib/engine/check/model.js";
import { Search } from "../../../../lib/engine/check/search/search.js";
import { functionOf } from "../../../support/random-bodies.js";
import { endings, failure, texts } from "./support.js";

const MACHINES = [{}, { caches: true }, { processors: 1, quantum: 2 }];

function server(s, t) {
  for (;;) {
    const { n, reply } = t.idle(() => s.requests.receive());
    reply.send(2 * n);
  }
}

const impatient = (capacity) =>
  program({
    uses: { capacity, channel },
    shared: () => ({ requests: channel(), got: 0 }),
    threads: {
      server,
      client(s, t) {
        const reply = channel(capacity);
        s.requests.send({ n: 1, reply });
        s.got = t.select([{ receive: reply }, { after: 5 }]).message ?? -1;
      },
    },
  });

test("a client that gives up leaves its server stuck, unless the reply channel has room", () => {
  expect(failure(impatient(0), "deadlockFree").explanation).toContain("server waits for a receiver on channel#1");
  expect(check(impatient(1)).verdict).toBe("holds");
  expect(endings(impatient(1), ({ got }) => got)).toEqual([-1, 2]);
});

test("a trace and its picture name the channel briefly", () => {
  const run = step(impatient(1), "server client server server");
  expect(texts(run).slice(2)).toEqual([
    "server receives { n: 1, reply: channel#1 } from requests",
    "server sends 2 on channel#1",
  ]);
  expect(run.trace.steps[3].after.heap.objects).toEqual([{ name: "channel#1", fields: [{ key: "", text: "[2]" }] }]);
});

const asking = (times) => {
  function client(s, t) {
    for (let asked = 0; asked < times; asked += times === Infinity ? 0 : 1) {
      const reply = channel();
      s.requests.send({ n: t.id, reply });
      t.assert(reply.receive() === 2 * t.id);
      t.progress();
    }
  }
  return program({
    uses: { times, channel },
    shared: () => ({ requests: channel(1) }),
    threads: [server, client, client],
  });
};

test("a new reply channel for each request, for ever, is a finite search", () => {
  expect(check(asking(Infinity)).verdict).toBe("holds");
});

test("the simulator reuses channels, or these would not fit in its memory", () => {
  expect(simulate(asking(13_000), { until: 1e9 }).ended).toBe("finished");
});

test.each(MACHINES)("a channel that only a message points at is not reused: %j", (machine) => {
  function hoarder(s, t) {
    for (let n = 0; n < 300; n++) {
      const box = mailbox();
      box.send(n);
      s.boxes.send([box]);
    }
    for (let n = 0; n < 300; n++) t.assert(t.atomic(() => s.boxes.tryReceive())[0].tryReceive() === n);
  }
  const hoard = program({ uses: { mailbox }, shared: () => ({ boxes: mailbox() }), threads: [hoarder] });
  expect(simulate(hoard, machine).ended).toBe("finished");
});

test("a constructor makes a mailbox, and a cell that starts with a channel is given another", () => {
  class Actor {
    inbox = mailbox();
  }
  const relay = program({
    uses: { Actor, channel, mailbox },
    shared: () => ({ actors: [], next: channel(1), got: 0 }),
    threads: {
      main(s, t) {
        s.next = channel();
        s.actors.push(new Actor());
        t.spawn(() => s.next.send(s.actors[0].inbox.receive([s.next])[1]));
        s.actors[0].inbox.send([channel(), 1]);
        s.actors[0].inbox.send([s.next, 2]);
        s.got = s.next.receive();
      },
    },
  });
  expect(endings(relay, ({ got }) => got)).toEqual([2]);
  for (const machine of MACHINES) expect(simulate(relay, machine).shared.got).toBe(2);
});

/** Each thread has channels of its own, which it may pass round through `hub`. Nothing waits for ever. */
function randomTwins(seed) {
  const random = new Random(seed);
  const pick = (...options) => options[random.below(options.length)];
  const capacities = [];
  const fresh = () => `FRESH${capacities.push(random.below(2)) - 1}`;
  const one = () => pick("a", "b");
  const timed = (cases) => `t.select([${cases}, { after: 3 }])`;
  const note = (selected) =>
    `{ const got = ${selected}; log += got.index + ":" + got.message?.n; b = got.message?.c ?? b; }`;
  const send = (on) => `{ send: ${on}, message: { n: ${random.below(99)}, c: ${one()} } }`;
  const actions = [
    () => note(timed(`{ receive: ${one()} }, ${send(one())}`)),
    () => note(timed(`{ receive: a }, { receive: ${pick("b", "s.hub")} }`)),
    () => note(timed(send(one()))),
    () => `a = ${fresh()}; s.hub.trySend({ n: 0, c: a });`,
    () => `s.hub.trySend({ n: 1, c: ${fresh()} });`,
  ];
  const bodies = [0, 1].map((id) => {
    const meets = note(timed(id === 0 ? send("s.hub") : "{ receive: s.hub }"));
    const rest = [0, 1].map(() => pick(...actions)()).join(" ");
    return `(s, t) => { let a = ${fresh()}, b = a, log = ""; ${meets} ${rest} s.logs[${id}] = log; }`;
  });
  const twin = (source) =>
    program({
      uses: { channel },
      shared: () => ({ hub: channel(seed % 2), pool: capacities.map((room) => channel(room)), logs: ["", ""] }),
      threads: bodies.map((body) => functionOf(body.replace(/FRESH(\d+)/g, (_all, nth) => source(nth)))),
    });
  return { bodies, made: twin((nth) => `channel(${capacities[nth]})`), fixed: twin((nth) => `s.pool[${nth}]`) };
}

function endingsOfSearch(model) {
  const { states, complete } = new Search(model).run({}, {});
  expect(complete).toBe(true);
  const readers = Array.from({ length: states.size }, (_, state) => (slot) => states.value(state, slot));
  const finished = readers.filter((read) => model.isFinished(read));
  return { size: states.size, logs: new Set(finished.map((read) => String(model.layout.snapshot(read).logs))) };
}

test("random programs end alike with channels of shared and with their own, tidied or not", () => {
  let merged = 0;
  for (let seed = 0; seed < 24; seed++) {
    const { bodies, made, fixed } = randomTwins(seed);
    const expected = new Set(outcomes(fixed).outcomes.map(({ shared }) => String(shared.logs)));
    const model = new Model(made, { memory: ["sc", "tso", "pso"][seed % 3] });
    const tidy = endingsOfSearch(model);
    const untidy = endingsOfSearch(Object.assign(Object.create(model), { tidierFor: undefined }));
    expect(tidy.logs, bodies.join("\n")).toEqual(expected);
    expect(untidy.logs, bodies.join("\n")).toEqual(expected);
    expect(expected).toContain(String(simulate(made, MACHINES[seed % 3]).shared.logs));
    if (tidy.size < untidy.size) merged++;
  }
  expect(merged).toBeGreaterThan(12);
});
