/**
 * The operations of `t` that read a cell and write it in one step.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { quote } from "../../../core/options.js";
import { compileLibraryCode } from "../compile/functions.js";
import { Group, List } from "../group.js";
import { isStorable, takeBack, type Moved } from "../heap/publish.js";
import * as ops from "../operations.js";
import { cellsOfClass } from "../statics.js";
import { isDictionary } from "./dictionaries.js";
import { isClassType } from "./instances.js";
import { cellIn } from "./members.js";
import { storable } from "./thread.js";
import { intrinsic, type Callable, type Runner } from "./values.js";

export const exchange = intrinsic((thread, args) => {
  const [owner, key, value] = withOwnerShared(thread, args);
  const cell = cellOf("exchange", owner, key);
  return thread.hand(ops.exchange, cell, storable(owner, value));
});

export const add = intrinsic((thread, args) => {
  const [owner, key, amount] = withOwnerShared(thread, args);
  const cell = cellOf("add", owner, key);
  if (typeof amount !== "number") throw new BuridanError(`t.add needs a number to add, not ${quote(amount)}.`);
  return thread.request(ops.add, cell, amount);
});

/** The step needs pointers, so the thread's own objects are lent to the heap. If it stores nothing, they come back. */
const withLoan = compileLibraryCode(
  `(swap, owner, key, expected, value) => {
    const loan = lend(expected, value);
    const old = swap(owner, key, expected, value);
    if (old !== expected) recall(loan);
    return old;
  }`,
  {
    lend: intrinsic((thread, values) => {
      const loan: Moved = new Map();
      thread.allocator?.expectLoan?.();
      thread.share(values, loan);
      return loan;
    }),
    recall: intrinsic((thread, [loan]) => takeBack(thread.frames, loan as Moved)),
  },
);

function compareAndSwap(name: string): Callable {
  const swap = intrinsic((thread, args) => {
    const [owner, key, expected, value] = withOwnerShared(thread, args);
    const cell = cellOf(name, owner, key);
    if (!isStorable(expected) || !isStorable(value))
      return thread.call(withLoan, undefined, [swap, owner, key, expected, value]);
    return thread.hand(ops.compareExchange, cell, storable(owner, value), storable(owner, expected));
  });
  return swap;
}

export const compareExchange = compareAndSwap("compareExchange");

export const compareAndSet = compileLibraryCode(
  "(owner, key, expected, value) => swap(owner, key, expected, value) === expected",
  { swap: compareAndSwap("compareAndSet") },
);

/** An operation on an object that is still the thread's own shares it, since the step needs a cell. */
function withOwnerShared(thread: Runner, args: unknown[]): [owner: Group, ...unknown[]] {
  const [owner, key] = args;
  if (isClassType(owner)) return [cellsOfClass(thread, owner, key) as Group, ...args.slice(1)];
  return (typeof owner === "object" && !isStorable(owner) ? thread.share(args) : args) as [Group];
}

function cellOf(name: string, object: unknown, key: unknown): number {
  if (object instanceof List && key === "length")
    throw new BuridanError(`t.${name} cannot change the length of an array. Keep a count in a cell of its own.`);
  if (object instanceof Group) return cellIn(object, key);
  if (isDictionary(object))
    throw new BuridanError(
      `${object.path} starts empty, so it has no cell for t.${name}. Give it its keys at the start.`,
    );
  throw new BuridanError(
    `t.${name} names its cell by container and key, as in t.${name}(s, "turn", …) or t.${name}(s.flag, 0, …).`,
  );
}
