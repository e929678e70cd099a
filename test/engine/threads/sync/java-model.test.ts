// Random programs, whose endings must be those of a model that shares no code with the engine.
import fc from "fast-check";
import { expect, test } from "vitest";
import { check, mutex, outcomes, program, semaphore } from "buridan";

/** `move` changes a copy of the state, or says false if the thread cannot move. Gives the logs of the runs that finish. */
function explore(start, move) {
  const [seen, logs] = [new Set([JSON.stringify(start)]), new Set()];
  let canStick = false;
  for (const text of seen) {
    const { todo, log } = JSON.parse(text);
    const movers = [...todo.keys()].filter((thread) => {
      const next = JSON.parse(text);
      return todo[thread].length > 0 && move(next, thread) !== false && seen.add(JSON.stringify(next));
    });
    if (todo.flat().length === 0) logs.add(log);
    else canStick ||= movers.length === 0;
  }
  return { logs: [...logs].sort(), canStick };
}

function found(definition) {
  const logs = new Set(outcomes(definition).outcomes.map(({ shared }) => shared.log));
  return { logs: [...logs].sort(), canStick: check(definition).deadlockFree === "fails" };
}

const scripts = (line) => fc.array(fc.array(line, { minLength: 1, maxLength: 2 }), { minLength: 3, maxLength: 3 });

/** A positive line acquires, and a negative one releases. As in Java, the first in the queue helps itself. */
function moveWithPermits(state, thread) {
  const { todo, queue, weak } = state;
  const [line] = todo[thread];
  if (line === "log") state.log += thread;
  else if (line < 0) state.free -= line;
  else if (!weak && !queue.includes(thread)) return queue.push(thread);
  else if (state.free < line || (!weak && queue.shift() !== thread)) return false;
  else state.free -= line;
  return todo[thread].shift();
}

test("acquire and release end as a model of Java's semaphore does", () => {
  const kinds = new Set();
  function agrees(lines, free, options) {
    function body(s, t) {
      for (const line of lines[t.id]) {
        if (line < 0) s.gate.release(-line);
        else s.gate.acquire(line);
        if (line > 0) t.atomic(() => (s.log += t.id));
      }
    }
    const shared = () => ({ gate: semaphore(free, options), log: "" });
    const todo = lines.map((own) => own.flatMap((line) => (line > 0 ? [line, "log"] : [line])));
    const expected = explore({ todo, free, weak: options.weak, queue: [], log: "" }, moveWithPermits);
    expect(found(program({ shared, uses: { lines }, threads: [body, body, body] }))).toEqual(expected);
    kinds.add(`${expected.logs.length > 0} ${expected.canStick}`);
  }
  const options = fc.constantFrom({}, { negative: false }, { weak: true });
  const property = fc.property(scripts(fc.constantFrom(1, 1, 2, 2, 3, -1, -2, -3)), fc.nat(3), options, agrees);
  fc.assert(property, { seed: 1, numRuns: 120 });
  expect(kinds.size).toBe(3);
});

/** The mutex is a flag, since without a doorway no ending tells whether it has a queue. */
function moveWithConditions(state, thread) {
  const [verb, condition] = state.todo[thread].shift();
  const waiters = state.waiters[condition];
  if (verb === "lock" && (state.isHeld || state.waiters.flat().includes(thread))) return false;
  if (verb === "lock") state.isHeld = true;
  else if (verb === "signal") waiters.shift();
  else if (verb === "broadcast") waiters.length = 0;
  else if (verb === "log") state.log += thread;
  else state.isHeld = false;
  if (verb === "wait") waiters.push(thread);
  return true;
}

test("two conditions of one mutex end as a model of them does", () => {
  const kinds = new Set();
  function agrees(lines, weak) {
    function body(s, t) {
      for (const [verb, condition] of lines[t.id]) {
        s.lock.lock();
        s.conditions[condition][verb]();
        s.log += t.id;
        s.lock.unlock();
      }
    }
    function shared() {
      const lock = mutex({ weak });
      return { conditions: [lock.newCondition(), lock.newCondition()], lock, log: "" };
    }
    const stepsOf = (line) => [["lock"], line, ...(line[0] === "wait" ? [["lock"]] : []), ["log"], ["unlock"]];
    const start = { todo: lines.map((own) => own.flatMap(stepsOf)), isHeld: false, waiters: [[], []], log: "" };
    const expected = explore(start, moveWithConditions);
    expect(found(program({ shared, uses: { lines }, threads: [body, body, body] }))).toEqual(expected);
    kinds.add(`${expected.logs.length > 0} ${expected.canStick}`);
  }
  const line = fc.tuple(fc.constantFrom("wait", "signal", "broadcast"), fc.constantFrom(0, 0, 1));
  fc.assert(fc.property(scripts(line), fc.boolean(), agrees), { seed: 1, numRuns: 40 });
  expect(kinds.size).toBe(3);
});
