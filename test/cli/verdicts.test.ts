// Slips that could earn a false `holds`, and programs that could outlast their budget, as the command line meets them.
import { expect, test } from "vitest";
import { buridan } from "../support/command.js";
import { folderWith } from "../support/files.js";

const [HOLDS, FAILS, REFUSED, UNKNOWN] = [0, 1, 2, 3];
const IMPORTS = 'import { lock, monitor, mutex, program, semaphore } from "buridan";';

async function checked(definition, flags = "", before = "") {
  const folder = folderWith({ "it.ts": `${IMPORTS} ${before}\nexport default ${definition};` });
  const { status, stdout, stderr } = await buridan(folder, `check it.ts ${flags}`.trim());
  return { status, said: (stdout + stderr).replace(/\s+/g, " ") };
}

const running = (code) => `program({ shared: () => ({ x: 0 }), threads: { a(s, t) { ${code} } } })`;
const keeping = (invariant) =>
  `program({ shared: () => ({ x: 0 }), threads: { a(s) { for (let i = 1; i < 50; i++) s.x = i; } }, invariants: { it: ${invariant} } })`;
const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, "s.x = 1;");

test.each([
  {
    name: "a lock that loops for ever and never unlocks",
    definition: `lock({ shared: () => ({ want: [false, false], turn: 0 }), thread(s, t) { while (true) {
      s.want[t.id] = true; s.turn = 1 - t.id; while (s.want[1 - t.id] && s.turn === 1 - t.id); t.critical(); } } })`,
    status: REFUSED,
    says: /line 3: .*one round/,
  },
  {
    name: "a misspelt cell in an invariant",
    definition: `program({ shared: () => ({ inA: false, inB: false }), threads: { a(s) { s.inA = true; }, b(s) { s.inB = true; } },
      invariants: { "never both": (s) => {
        return !(s.inA && s.inb); } } })`,
    status: REFUSED,
    says: /line 4: .*Did you mean s\.inB\?/,
  },
  {
    name: "a semaphore as a number",
    definition: `program({ shared: () => ({ m: semaphore(1) }), threads: { a(s) { s.m.wait(); s.m.signal(); } },
      invariants: { binary: (s) => s.m <= 1 } })`,
    status: REFUSED,
    says: /line 3: .*s\.m\.count/,
  },
  {
    name: "a lock that only a full store buffer would save",
    definition: `lock({ shared: () => ({ want: [false, false], note: [[0, 0, 0, 0], [0, 0, 0, 0]] }), thread(s, t) {
      s.want[t.id] = true; s.note[t.id].fill(0); while (s.want[1 - t.id]); t.critical(); s.want[t.id] = false; } })`,
    flags: "--memory tso --only mutualExclusion",
    status: FAILS,
    says: /store buffers of 8/,
  },
  {
    name: "a name in uses that hides another",
    before: 'const amount = 10, change = (amount: number) => (s, t) => { t.add(s, "balance", amount); };',
    definition: `program({ shared: () => ({ balance: 0 }), uses: { amount }, threads: { alice: change(amount), bob: change(-500) },
      invariants: { "never overdrawn": (s) => s.balance >= 0 } })`,
    status: REFUSED,
    says: /line 1: .*uses lists another value/,
  },
  {
    name: "a getter in shared",
    definition: `program({ shared: () => ({ a: 100, b: 100, get total() { return this.a + this.b; } }),
      threads: { thief(s) { s.a -= 50; } }, invariants: { conserved: (s) => s.total === 200 } })`,
    status: FAILS,
    says: /conserved/,
  },
  {
    name: "a final condition that is never reached",
    definition:
      "lock({ shared: () => ({ m: mutex() }), thread(s, t) { s.m.lock(); t.critical(); s.m.unlock(); }, final: (s) => false })",
    flags: "--json",
    status: UNKNOWN,
    says: /"final": ?"unknown"/,
  },
  {
    name: "progress in an atomic block",
    definition: running("for (;;) t.atomic(() => { s.x = 1 - s.x; t.progress(); });"),
    status: HOLDS,
    says: /keeps making progress/,
  },
  {
    name: "an invariant with a memory",
    before: "let last = 0;",
    definition: keeping("(s) => { const ok = s.x >= last; last = s.x; return ok; }"),
    status: REFUSED,
    says: /changes last/,
  },
  {
    name: "a built-in called on a shared array",
    definition:
      "program({ shared: () => ({ a: [3, 1, 2] }), threads: { p(s, t) { t.assert([].includes.call(s.a, 3)); } } })",
    status: HOLDS,
    says: /No schedule makes an assertion fail/,
  },
  {
    name: "a wait with a timeout",
    definition: `program({ shared: () => ({ m: monitor({ conditions: ["c"] }), data: 0 }), threads: {
      reader(s, t) { s.m.enter(); if (s.data === 0) s.m.wait("c", 50); t.assert(s.data === 7); s.m.leave(); },
      writer(s, t) { t.sleep(1000); s.m.enter(); s.data = 7; s.m.signal("c"); s.m.leave(); } } })`,
    status: FAILS,
    says: /reader fails an assertion/,
  },
  {
    name: "an invariant that walks a circular list",
    definition: `program({ shared: () => ({ top: 0, next: [-1, -1] }),
      threads: { a(s) { s.next[1] = s.top; s.top = 1; }, b(s) { s.next[1] = s.top; s.top = 1; } },
      invariants: { short: (s) => { let n = 0; for (let i = s.top; i !== -1; i = s.next[i]) n++; return n <= 2; } } })`,
    flags: "--max-seconds 2",
    status: REFUSED,
    says: /line 4: the invariant "short" does not return/,
  },
  {
    name: "an invariant that loops late in the search, and reads nothing meanwhile",
    definition: keeping("(s) => { const x = s.x; while (x === 40); return true; }"),
    flags: "--max-seconds 2",
    status: REFUSED,
    says: /does not return/,
  },
  {
    name: "a shared that never returns",
    definition: "program({ shared: () => { for (;;); }, threads: { a() {} } })",
    status: REFUSED,
    says: /shared does not return/,
  },
  {
    name: "thirty choices in one atomic block",
    definition: running("t.atomic(() => { for (let i = 0; i < 30; i++) s.x = t.choose([0, 1]); });"),
    flags: "--max-seconds 2",
    status: UNKNOWN,
    says: /budget of 2 seconds|too many choices/,
  },
  {
    name: "a step that computes for hours",
    definition: running('s.x = 1; /(a+)+b/.test("a".repeat(60)); s.x = 2;'),
    flags: "--max-seconds 0.5",
    status: UNKNOWN,
    says: /budget of 0.5 seconds/,
  },
  {
    name: "a thread that computes for hours before its first step",
    definition: running("for (;;) { t.pause(1); for (let i = 0; i < 5e6; i++); }"),
    flags: "--max-seconds 0.5",
    status: REFUSED,
    says: /time ran out within a single step/,
  },
  {
    name: "sixteen finally blocks, each in the last",
    definition: running(nested(16, (inner) => `try { s.x; } finally { ${inner} }`)),
    status: REFUSED,
    says: /too many finally blocks/,
  },
  {
    name: "thousands of ifs, each in the last",
    definition: running(nested(5000, (inner) => `if (s.x === 0) { ${inner} }`)),
    status: REFUSED,
    says: /nests too deeply/,
  },
])("$name", async ({ definition, flags, before, status, says }) => {
  expect(await checked(definition, flags, before)).toEqual({ status, said: expect.stringMatching(says) });
});

test.each([400, 600, 1000])("%i nested ifs are checked, or refused in plain words", async (depth) => {
  const { status, said } = await checked(running(nested(depth, (inner) => `if (s.x === 0) { ${inner} }`)));
  expect(said).toMatch(status === HOLDS ? /Every thread finishes/ : /nests too deeply/);
});
