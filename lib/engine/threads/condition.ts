/**
 * A reader's condition, such as an invariant, made into a test that is as strict as a body.
 *
 * Its text is read for slips, it sees memory through a strict view, and it must give the same answer to the same
 * values. That lets the test remember answers, so that the search seldom has to run the condition at all.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { mindTheTime } from "../../core/limits.js";
import { quote } from "../../core/options.js";
import { strict, type StrictOptions } from "../../core/strict.js";
import type { Layout, Stored } from "./layout.js";
import { blaming, endless, supervising } from "./native.js";
import { sampleOf } from "./sample.js";
import { inspectCondition } from "./slips/inspect.js";
import { noteLengths } from "./slips/overrun.js";
import { tryToLocate } from "./sources.js";
import { showingStatics } from "./statics.js";
import { viewOf, type KeysAsked } from "./view.js";

export type Condition<Shared> = (s: Shared) => boolean;
/** Gives the cells of one state, now or later. */
type Reader = (cell: number) => unknown;
type Test = (read: Reader) => boolean;

/** Look at this cell, and go on by what it holds. */
interface Question {
  cell: number;
  next: Map<unknown, Question | boolean>;
}

const MOST_READS = 1_000_000;
const MOST_QUESTIONS = 2000;
const FIRST_CALLS = 8;
const MINUS_ZERO = Symbol("-0");

/** A Map would take -0 for 0. */
const keyOf = (value: unknown): unknown => (value === 0 && 1 / value < 0 ? MINUS_ZERO : value);

/** For a condition on plain data that has the shape of `sample`, if it has one shape. `name` is as in 'the invariant "small"'. */
export function testOfData<Data>(
  condition: Condition<Data>,
  name: string,
  sample?: Data,
  options?: StrictOptions,
): (data: Data) => boolean {
  const ask = askerOf(condition, name, sample);
  return (data) => ask(strict(data, nameOfArgument(condition, name), options));
}

const tests = new WeakMap<Layout, Map<unknown, { test: Test; asked: KeysAsked }>>();

/** For a condition on shared memory. It sees memory itself, and not what waits in a store buffer. */
export function testOf(layout: Layout, condition: Condition<never>, name: string): Test {
  const known = tests.get(layout) ?? new Map();
  if (!known.has(condition)) tests.set(layout, known.set(condition, newTest(layout, condition, name)));
  return known.get(condition)!.test;
}

/** What its test has read of dictionaries so far. A remembered answer would have read the same again. */
export const keysAskedBy = (layout: Layout, condition: Condition<never>): KeysAsked =>
  tests.get(layout)?.get(condition)?.asked ?? new Map();

function newTest(layout: Layout, condition: Condition<never>, name: string): { test: Test; asked: KeysAsked } {
  const sample = sampleOf(layout, "condition");
  noteLengths(layout.root, sample);
  const ask = askerOf(condition, name, sample);
  const answers = new Answers();
  let current: Reader;
  let first: Reader | undefined;
  const seen = new Map<number, unknown>();
  let [reads, calls] = [0, 0];

  function readCell(cell: number): Stored {
    if (++reads > MOST_READS) throw endless(name);
    const value = current(cell);
    if (answers.hasRoom) seen.set(cell, value);
    return value as Stored;
  }

  const { s, statics, asked } = viewOf(layout, nameOfArgument(condition, name), readCell);

  function learn(read: Reader): boolean {
    mindTheTime();
    current = read;
    reads = 0;
    if (answers.hasRoom) seen.clear();
    const answer = statics.length > 0 ? showingStatics(statics, () => ask(s as never)) : ask(s as never);
    if (answers.hasRoom && !answers.add(seen, answer)) blaming(condition, name, () => refuseMemory(name));
    return answer;
  }

  function test(read: Reader): boolean {
    if (!answers.hasRoom) return learn(read);
    first ??= read;
    calls++;
    if (calls > FIRST_CALLS && (calls & (calls - 1)) !== 0) return answers.to(read) ?? learn(read);
    // Now and then it is asked about the first state again, which shows up a helper that keeps a count of its own.
    const answer = learn(read);
    learn(first);
    return answer;
  }

  return { test, asked };
}

function refuseMemory(name: string): never {
  throw new BuridanError(
    `${name} gives different results for the same state. It must depend only on its argument and on constants.`,
  );
}

function nameOfArgument(condition: Condition<never>, name: string): string {
  const [parameter] = tryToLocate(condition, name)?.node.params ?? [];
  return parameter?.type === "Identifier" ? parameter.name : "s";
}

function askerOf<Data>(condition: Condition<Data>, name: string, sample: unknown): (s: Data) => boolean {
  const located = tryToLocate(condition, name);
  if (located) inspectCondition(located, sample);
  return (s) =>
    supervising(condition, name, () => {
      const answer: unknown = condition(s);
      if (typeof answer === "boolean") return answer;
      // Nobody will wait for it, and its error would end the process.
      if (answer instanceof Promise) answer.catch(() => {});
      const given = answer instanceof Promise ? "a promise" : quote(answer);
      throw new BuridanError(`${name} must return true or false, and it returned ${given}.`);
    });
}

/** A decision tree of the answers so far. It fills up if a condition reads much, and is then of no more use. */
class Answers {
  /** Its one entry is the first question, or the answer of a condition that asks none. */
  private readonly top = new Map<unknown, Question | boolean>();
  private questions = 0;

  get hasRoom(): boolean {
    return this.questions < MOST_QUESTIONS;
  }

  to(read: Reader): boolean | undefined {
    let at = this.top.get(0);
    while (typeof at === "object") at = at.next.get(keyOf(read(at.cell)));
    return at;
  }

  /** `seen` has the cells that were read, in order. False if this contradicts an earlier answer. */
  add(seen: Map<number, unknown>, answer: boolean): boolean {
    let [next, key]: [Question["next"], unknown] = [this.top, 0];
    for (const [cell, value] of seen) {
      if (!next.has(key)) {
        next.set(key, { cell, next: new Map() });
        this.questions++;
      }
      const question = next.get(key)!;
      if (typeof question === "boolean" || question.cell !== cell) return false;
      [next, key] = [question.next, keyOf(value)];
    }
    if (!next.has(key)) next.set(key, answer);
    return next.get(key) === answer;
  }
}
