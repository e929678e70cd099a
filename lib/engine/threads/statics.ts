/**
 * The static fields that change, such as a singleton's `instance`, and those that hold a lock.
 *
 * They are shared memory that is no part of `s`. Each run gives them cells, which start with the values that the class
 * has once `shared` has returned. The class itself is never changed.
 * @module
 */
import type { AnyNode, Class } from "acorn";
import { findNodeAt } from "acorn-walk";
import { BuridanError } from "../../core/errors.js";
import { anatomyElsewhere } from "./classes.js";
import type { Group } from "./group.js";
import { Accessor, CLASS, type ClassType } from "./run/instances.js";
import { fix, intrinsic, type Runner } from "./run/values.js";
import { CHANGING_METHODS, targetsOf } from "./slips/effects.js";
import { keyOf, methodOf } from "./slips/reading.js";
import { programOf, type LocatedClass } from "./sources.js";

/** For each class, the cells of those of its fields. */
export type Statics = Map<ClassType, Group>;

/** By the heap, which is all that a running thread knows of its memory. */
export const staticsBeside = new WeakMap<object, Statics>();

/** While a judge is at work, no static field gets a cell. An answer could keep there what the exercise does not let it share. */
export const judges = { atWork: 0 };

export function cellsOfClass({ allocator }: Runner, type: ClassType, key: unknown): Group {
  const group = allocator && staticsBeside.get(allocator.heap)?.get(type);
  if (group && (key as string) in group.members) return group;
  const where = judges.atWork > 0 ? "in an exercise" : "here";
  throw new BuridanError(
    `the static field ${type.name}.${String(key)} cannot be shared ${where}. Keep what changes in s.`,
  );
}

/** What stands for such a field in a thread's copy of the class. */
export function staticField(type: ClassType, key: string): Accessor {
  const get = intrinsic((thread) => thread.get(cellsOfClass(thread, type, key), key));
  const set = intrinsic((thread, [value], self) => {
    if (self === type) return thread.set(cellsOfClass(thread, type, key), key, value);
    throw new BuridanError(
      `this would give ${(self as ClassType).name} a ${key} of its own. Write ${type.name}.${key}.`,
    );
  });
  return fix(Object.assign(new Accessor(), { get, set }));
}

/** Whether a line of its file or cell changes the field, or what it holds. A change that is not seen is refused when it comes. */
export function isChanged({ source, node }: LocatedClass, key: string): boolean {
  const isOwner = (owner: AnyNode): boolean =>
    owner.type === "Identifier"
      ? owner.name === node.id?.name
      : owner.type === "ThisExpression" && isInStatic(node, owner);
  const isWithin = (part: AnyNode): boolean =>
    part.type === "MemberExpression" && (isOwner(part.object) ? keyOf(part) === key : isWithin(part.object));

  function changes(line: AnyNode): boolean {
    if (line.type === "AssignmentExpression") return targetsOf(line.left).some(isWithin);
    if (line.type === "UpdateExpression") return isWithin(line.argument);
    if (line.type !== "CallExpression") return false;
    const [owner, name] = line.arguments;
    if (/^(exchange|compareExchange|compareAndSet|add)$/.test(methodOf(line)) && line.arguments.length > 2)
      return isWithin(owner) || (isOwner(owner) && name.type === "Literal" && name.value === key);
    return CHANGING_METHODS.includes(methodOf(line)) && isWithin(line.callee);
  }

  return findNodeAt(programOf(source), undefined, undefined, (_type, line) => changes(line as AnyNode)) !== undefined;
}

const isInStatic = ({ body }: Class, { start }: AnyNode): boolean =>
  body.body.some((one) => "static" in one && one.static && one.start <= start && start < one.end);

/** JavaScript itself runs a condition. So while it does, the reader's own classes show what the cells hold. */
export function showingStatics<T>(views: [ClassType, object][], condition: () => T): T {
  const restorers = views.flatMap(([{ [CLASS]: parts }, view]) =>
    (anatomyElsewhere.has(parts.original) ? [] : Object.keys(view)).map((key) => {
      const own = Object.getOwnPropertyDescriptor(parts.original, key)!;
      Object.defineProperty(parts.original, key, { ...Object.getOwnPropertyDescriptor(view, key), configurable: true });
      return () => Object.defineProperty(parts.original, key, own);
    }),
  );
  try {
    return condition();
  } finally {
    for (const restore of restorers) restore();
  }
}
