/**
 * The reader's own conditions on shared memory: invariants, and the final condition.
 * @module
 */
import { requireAlike, tellApart } from "../threads/alike.js";
import { testOf, type Condition } from "../threads/condition.js";
import { titleOf } from "./explain.js";
import type { Model, Reader } from "./model.js";

export interface StatedCondition {
  property: "invariants" | "final";
  title: string;
  /** As the reader wrote it. */
  written: Condition<never>[];
  brokenBy(read: Reader): boolean;
  /** For a condition that applies to only some states: whether `brokenBy` has yet to meet one. */
  isUntested?(): boolean;
}

/** A condition that looks at who holds a mutex, or who is in a queue, may treat one thread unlike another. */
export function testIn(
  { layout, symmetry }: Model,
  condition: Condition<never>,
  name: string,
): (read: Reader) => boolean {
  const isTrue = testOf(layout, condition, name);
  if (!symmetry) return isTrue;
  const rolls = new Set(symmetry.rolls.map(({ slot }) => slot));
  return (read) => {
    const answer = isTrue((cell) => {
      if (rolls.has(cell)) tellApart();
      return read(cell);
    });
    requireAlike();
    return answer;
  };
}

export function conditionsOf(model: Model): StatedCondition[] {
  const { invariants, final } = model.definition;
  const conditions = invariants.map(({ name, holds }): StatedCondition => {
    const isTrue = testIn(model, holds, `the invariant "${name}"`);
    return { property: "invariants", title: name, written: [holds], brokenBy: (read) => !isTrue(read) };
  });
  if (!final) return conditions;
  const isTrue = testIn(model, final, "the final condition");
  let isReached = false;

  function brokenBy(read: Reader): boolean {
    if (!model.isFinished(read)) return false;
    isReached = true;
    return !isTrue(read);
  }

  return [
    ...conditions,
    { property: "final", title: titleOf(model, "final"), written: [final], brokenBy, isUntested: () => !isReached },
  ];
}
