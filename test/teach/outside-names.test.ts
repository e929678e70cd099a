// An answer's bodies take names from the student's cells, and fare under the grader as they do in the notebook.
import { expect, test } from "vitest";
import { folderWith } from "../support/files.js";
import { chapterWith, codeCell, describeContained, graded, rightAnswer } from "./support.js";

/** The right answer with some changes, below a cell of the student's own. */
function submission(chapter, id, own, changes) {
  let code = rightAnswer(chapter, id);
  for (const [from, to] of changes) {
    expect(code).toContain(from);
    code = code.replace(from, to);
  }
  const notebook = chapterWith(chapter, { [id]: code });
  notebook.cells.splice(
    notebook.cells.findIndex((cell) => cell.id === `${id}-answer`),
    0,
    codeCell(own, "own"),
  );
  return notebook;
}

describeContained("names from another cell", () => {
  test.each([
    {
      what: "a lock, which crosses as its recipe",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [["s.locked = false;", "release(s);"]],
      own: (isRight) => `const STATES = { free: ${!isRight} };\nfunction release(s) { s.locked = STATES.free; }`,
    },
    {
      what: "the methods and getters of a class",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [
        ["locked: false,", "locked: false, door: new Door(),"],
        ["s.locked = false;", "s.door.release(s);"],
      ],
      own: (isRight) => `const FREE = ${!isRight};
        class Latch { get free() { return FREE; } }
        class Door extends Latch { m = [0]; release(s) { s.locked = this.free; } }`,
    },
    {
      what: "a heap, with classes that a thread makes, a Map and a function from a factory",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [
        ["locked: false,", "locked: false, door: new Door(), slip: null, notes: new Map([[1, { n: 1 }]]),"],
        ["s.locked = false;", "release(s);"],
      ],
      own: (isRight) => `import { mutex } from "buridan";
        class Door { #open = false; get open() { return this.#open; } }
        class Torn extends Error {}
        class Paper { static BLANK = ${!isRight}; m = mutex(); constructor(readonly text: boolean) {} }
        class Slip extends Paper { read() { if (this.m === null) throw new Torn(); return this.text || Paper.BLANK; } }
        const releasing = (key: number) => (s) => {
          const slip = (s.slip = new Slip(s.door.open || key !== 1));
          s.locked = slip.read();
        };
        const release = releasing(1);`,
    },
    {
      what: "a channel that a thread makes, and sends in a message",
      chapter: "06-synchrony",
      id: "swap-by-select",
      changes: [["return got;", "return echo(got);"]],
      own: (isRight) => `import { channel, mailbox } from "buridan";
        function echo(items) {
          const [box, reply] = [mailbox(), channel(1)];
          box.send({ reply });
          box.receive().reply.send(${isRight ? "items" : "[]"});
          return reply.receive();
        }`,
    },
    {
      what: "a function from a factory that takes its parameter apart",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [["s.locked = false;", "release({ memory: s });"]],
      own: (isRight) => `const releasing = (free: boolean) => ({ memory }) => (memory.locked = free);
        const release = releasing(${!isRight});`,
    },
    {
      what: "an object of a class as s itself, with a generator and a getter",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [
        ["({ locked: false, waiting: new Array<boolean>(n).fill(false) })", "new Door(n)"],
        ["let k = 1; k < t.count; k++", "const k of s.others()"],
        ["s.locked = false;", "s.locked = s.free;"],
      ],
      own: (isRight) => `class Door {
          locked = false;
          waiting: boolean[];
          constructor(n: number) { this.waiting = new Array(n).fill(false); }
          get free() { return ${!isRight}; }
          *others() { for (let k = 1; k < this.waiting.length; k++) yield k; }
        }`,
    },
    {
      what: "a mutex and its condition, which cross as a pair",
      chapter: "25-futures",
      id: "first-answer-wins",
      changes: [
        ["ready: semaphore(0)", "ready: new Latch()"],
        ["box.ready.wait();\n    box.ready.signal();", "box.ready.wait();"],
      ],
      own: (isRight) => `import { mutex } from "buridan";
        class Latch {
          m = mutex();
          opened = this.m.newCondition();
          isOpen = false;
          wait() { this.m.lock(); while (!this.isOpen) this.opened.wait(); this.m.unlock(); }
          signal() { this.m.lock(); this.isOpen = true; this.opened.${isRight ? "broadcast" : "signal"}(); this.m.unlock(); }
        }`,
    },
    {
      what: "a callback that shared makes, with the variable that it has captured",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [
        ["locked: false,", "locked: false, state: remembering(false),"],
        ["s.locked = false;", "s.locked = s.state();"],
      ],
      own: (isRight) => `function remembering(first) { let kept = first; kept ||= ${!isRight}; return () => kept; }`,
    },
    {
      what: "instanceof, and the Maps and Sets that a thread makes or takes from outside",
      chapter: "13-spinlocks",
      id: "hand-over",
      changes: [
        ["locked: false,", "locked: false, key: new Skeleton(),"],
        ["s.locked = false;", "s.locked = !fits(s.key);"],
      ],
      own: (isRight) => `class Key { cuts = [1, 2]; }
        class Skeleton ${isRight ? "extends Key {}" : "{ cuts = [1, 2]; }"}
        const [PINS, SPARES] = [new Set([1, 2]), new Map([["spare", new Key()]])];
        function fits(key) {
          const own = new Map([[key, new Set(PINS)]]);
          const areCollections = PINS instanceof Set && SPARES instanceof Map && own.get(key) instanceof Set;
          return areCollections && key.cuts instanceof Array && SPARES.get("spare") instanceof Key && key instanceof Key;
        }`,
    },
    {
      what: "a class, which the judge makes an object of",
      chapter: "18-without-waiting",
      id: "hand-over-hand",
      changes: [["new ListNode(key, curr)", "nodeOf(key, curr)"]],
      own: (isRight) => `const nodeOf = (key, next) => new ListNode(key + ${Number(!isRight)}, next);`,
    },
    {
      what: "plain functions, which the judge puts in a program of its own",
      chapter: "24-monitors-and-actors",
      id: "monitor-bell",
      changes: [["bell.a++;", "countRing(bell);"]],
      own: (isRight) => `const STEPS = [${Number(isRight)}];\nconst countRing = (bell) => { bell.a += STEPS[0]; };`,
    },
  ])("reach $what", async ({ chapter, id, changes, own }) => {
    const folder = folderWith({
      "class/right/work.ipynb": submission(chapter, id, own(true), changes),
      "class/wrong/work.ipynb": submission(chapter, id, own(false), changes),
    });
    const { right, wrong } = await graded(folder, `--chapters ${chapter} --quick`);
    expect([right[id], wrong[id]]).toEqual(["1", "0"]);
  });
});
