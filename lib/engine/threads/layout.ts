/**
 * Lays shared memory out as a row of numbered cells.
 *
 * `{ flag: [false, false], turn: 0 }` becomes the cells flag[0], flag[1] and turn.
 * What no thread replaces keeps its place, so finding a cell in it is free and only touching one is a step.
 * Whatever a cell points at lies in the heap, whose cells are added as they are needed.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { OverLimit } from "../../core/limits.js";
import { didYouMean } from "../../core/nearest.js";
import { quote } from "../../core/options.js";
import { anatomyOf, fieldsOf, refuseAccessors } from "./classes.js";
import { Group, List, noMembers, type Member } from "./group.js";
import { Changes } from "./heap/changes.js";
import { ofArray, ofBlueprint, ofCollection, ofFields, ofFunction, ofVariable, type Makeup } from "./heap/designs.js";
import { Heap } from "./heap/heap.js";
import { moveToHeap, type Allocator } from "./heap/publish.js";
import { isRecord, isScalar, type Scalar, type Stored } from "./operations.js";
import { refuseToShareGenerator } from "./run/generators.js";
import { withAccessorsApart, type ClassType } from "./run/instances.js";
import { Box, partsOfFunction } from "./run/values.js";
import { namedCells, snapshotOf, type Read } from "./snapshot.js";
import { staticsBeside, type Statics } from "./statics.js";
import { entriesOf, isCollection, isEmptyRecord, SharedCollection } from "./sync/collection.js";
import { Blueprint, homeFor, pathOf, Primitive, type Home, type Neighbourhood } from "./sync/primitive.js";

export { Group, isRecord, isScalar, type Member, type Scalar, type Stored };

const MOST_CELLS = 100_000;

/** An object of a class, taken apart. */
export interface Instance {
  type?: ClassType;
  fields: [name: string, value: unknown][];
}

/** What is known of the program that will use the memory. */
export interface Usage {
  changes: Changes;
  /** The first values of the static fields that need cells. */
  statics?: Map<ClassType, object>;
  instanceOf(object: object, path: string): Instance | undefined;
  /** May refuse an object or a function that is about to be shared. */
  inspect?(value: unknown): void;
}

const NO_PROGRAM: Usage = {
  changes: new Changes(),
  instanceOf(object, path) {
    const anatomy = anatomyOf(object, path);
    return anatomy && { fields: anatomy.fields };
  },
};

export class Layout implements Neighbourhood {
  /** Undefined for a hidden cell. */
  readonly names: (string | undefined)[] = [];
  /** What the cells hold at the start. Those that are added later start blank, which is `undefined`. */
  readonly initial: Stored[] = [];
  readonly root: Group;
  readonly statics: Statics = new Map();
  readonly heap = new Heap(this);
  /** The semaphores, mutexes and the like that keep their place, in the order of their cells. */
  readonly primitives: Primitive[] = [];
  /** The objects of classes that keep their place. */
  readonly objects: Group[] = [];
  /** The threads' names, by which a primitive says who holds it. */
  readonly threads: string[];
  /** A cell that has a name, and is no part of `s`. */
  unseenCell?: number;
  private readonly threadNumbers: Map<unknown, number>;
  private readonly usage: Usage;
  /** What each object that `shared` made has become. */
  private readonly seen = new Map<unknown, Group | Primitive>();
  /** The cells that start with pointers, which are filled in last. */
  private readonly pointing: [cell: number, values: unknown[], isList: boolean][] = [];
  private isBuilt = false;

  constructor(shared: unknown, threads: string[], usage = NO_PROGRAM) {
    this.threads = threads;
    this.threadNumbers = new Map(threads.map((name, thread) => [name, thread]));
    this.usage = usage;
    if (Object(shared) !== shared || !usage.instanceOf(shared as object, "s")) plainShared(shared);
    this.root = this.placeGroup(shared as object, "", "") as Group;
    for (const [type, fields] of usage.statics ?? [])
      this.statics.set(type, this.placeGroup(fields, type.name, type.name));
    staticsBeside.set(this.heap, this.statics);
    if (this.pointing.length > 0) this.fillHeap();
    this.isBuilt = true;
  }

  threadCalled(name: Stored): number | undefined {
    return this.threadNumbers.get(name);
  }

  /** Such as "s.flag", for an object that `shared` returned. */
  pathOfOriginal(object: object): string | undefined {
    const name = this.seen.get(object)?.name;
    return name === undefined ? undefined : pathOf(name);
  }

  /** A copy of memory in the reader's own shape. */
  snapshot(read: Read): unknown {
    return snapshotOf(this.root, read);
  }

  /** A copy of memory by the cells' names. */
  named(read: Read): Record<string, Scalar> {
    return namedCells(this, read);
  }

  /** The cells with this name, or inside what has this name. */
  cellsUnder(name: string): number[] {
    const matches = (own = ""): boolean => own === name || own.startsWith(`${name}[`) || own.startsWith(`${name}.`);
    const cells = this.names.flatMap((own, cell) => (matches(own) ? [cell] : []));
    if (cells.length > 0) return cells;
    throw new BuridanError(
      `There is no shared cell "${name}". Shared memory has ${Object.keys(this.root.members).join(", ")}.${didYouMean(name, Object.keys(this.root.members))}`,
    );
  }

  /** Adds a primitive of the library's own, before any engine has begun. */
  addUnseen<Made extends Primitive>(build: (home: Home) => Made): Made {
    const addCell = (name: string | undefined, first: Stored): number => {
      this.initial.push(first);
      return this.names.push(name) - 1;
    };
    const made = build(homeFor({ name: "threads", layout: this, addCell }));
    this.unseenCell = made.cell;
    return made;
  }

  /** For an engine that keeps something of its own behind the first cells. Later cells come after that. */
  skipTo(cell: number): void {
    this.names.length = cell;
  }

  addCell(name: string | undefined, value: Stored): number {
    if (this.names.length >= MOST_CELLS) {
      const problem = `over ${MOST_CELLS.toLocaleString("en")} cells`;
      if (!this.isBuilt) throw new BuridanError(`Shared memory has ${problem}. Use fewer.`);
      const { pools, addresses } = this.heap;
      const sizes = pools.map((pool) => addresses.filter(({ kind }) => kind.pool === pool).length);
      const what = pools.length > 0 ? `${pools[sizes.indexOf(Math.max(...sizes))].name} objects` : "its arrays";
      throw new OverLimit(
        `the heap grows to ${problem}, mostly in ${what}. Drop the references to objects that are no longer needed.`,
      );
    }
    if (!this.isBuilt) this.initial.push(value);
    return this.names.push(name) - 1;
  }

  /** `part` is the name that it goes by in `Changes`. */
  private place(value: unknown, name: string, part: string, mayBeReplaced: boolean): Member {
    if (isScalar(value) || (value === undefined && mayBeReplaced)) return this.addCell(name, value);
    this.usage.inspect?.(value);
    if (partsOfFunction(value)) return this.addPointer(name, value);
    if (typeof value !== "object") throw unsharable(value, `s.${name}`);
    const isPinned = value instanceof Blueprint && !value.recipe;
    if (this.seen.has(value) || (mayBeReplaced && !isPinned)) return this.addPointer(name, value);
    if (value instanceof Blueprint) return this.placePrimitive(value, value, name);
    const isDictionary = isEmptyRecord(value) && this.usage.changes.mayBeFilled(part);
    if (!isDictionary && !isCollection(value)) return this.placeGroup(value, name, part);
    const made = this.placePrimitive(new Blueprint((home) => new SharedCollection(home, value)), value, name);
    this.pointing.push([(made as SharedCollection).entriesCell, entriesOf(value).flat(), true]);
    return made;
  }

  private addPointer(name: string, value: unknown): number {
    const cell = this.addCell(name, null);
    this.pointing.push([cell, [value], false]);
    return cell;
  }

  private placeGroup(value: object, name: string, part: string): Group {
    if (Array.isArray(value)) return this.placeArray(value, name, part);
    const { type, fields } = this.partsOf(value, pathOf(name));
    const group = Object.assign(new Group(name, noMembers()), { type });
    this.seen.set(value, group);
    for (const [key, inner] of fields) {
      const { changes } = this.usage;
      const isOptional =
        inner === undefined && ((type !== undefined && changes.mayBeAssigned(key)) || changes.isOptional(key));
      // The methods of `s` itself call it `this`.
      const mayBeReplaced = isOptional || changes.mayBeReplaced(name || type ? key : `s.${key}`);
      group.hasOptionalField ||= inner === undefined;
      group.members[key] = this.place(inner, name ? `${name}.${key}` : key, key, mayBeReplaced);
    }
    if (!isRecord(value)) this.objects.push(group);
    return group;
  }

  private placeArray(items: unknown[], name: string, part: string): Group {
    const { changes } = this.usage;
    refuseAccessors(items, pathOf(name));
    const mayBeReplaced = changes.mayBeReplaced(`${part}[]`);
    // One first value for all is what is meant, if threads replace it and never change it.
    const isKept = (item: unknown): boolean =>
      !Array.isArray(item) && !Object.keys(item ?? {}).some((key) => changes.mayBeWritten(key));
    if (!mayBeReplaced || !isKept(items[0])) refuseRepeats(items, pathOf(name));
    if (changes.mayBeResized(part, items.length === 0)) {
      const list = this.heap.addList(name);
      this.seen.set(items, list);
      this.initial[list.lengthCell] = items.length;
      for (const [index, item] of items.entries()) this.pointing.push([list.item(index), [item], false]);
      return list;
    }
    const group = new Group(name, noMembers(), items.length);
    this.seen.set(items, group);
    group.hasOptionalField = items.includes(undefined);
    for (let index = 0; index < items.length; index++)
      group.members[index] = this.place(items[index], `${name}[${index}]`, `${part}[]`, mayBeReplaced);
    return group;
  }

  private placePrimitive({ build, contents }: Blueprint, original: object, name: string): Primitive {
    const primitive = build(homeFor({ name, layout: this, addCell: (own, first) => this.addCell(own, first) }));
    // All that changes must lie in its cells, where the checker sees it.
    Object.freeze(primitive);
    this.primitives.push(primitive);
    for (const [at, value] of contents.entries()) this.pointing.push([primitive.cell + at, [value], false]);
    this.seen.set(original, primitive);
    return primitive;
  }

  private partsOf(value: unknown, path: string): Instance {
    if (isRecord(value)) return { fields: withAccessorsApart(fieldsOf(value, path)) };
    refuseToShareGenerator(value);
    const instance = typeof value === "object" && this.usage.instanceOf(value!, path);
    if (instance) return instance;
    throw unsharable(value, path);
  }

  private fillHeap(): void {
    const { heap, initial } = this;
    const allocator: Allocator = {
      heap,
      allocate(kind) {
        const index = (initial[kind.pool.cell] ?? 0) as number;
        initial[kind.pool.cell] = index + 1;
        return kind.at(index);
      },
      initialise: (cell, value) => void (initial[cell] = value),
    };
    moveToHeap(
      allocator,
      this.seen,
      (value) => {
        const makeup = this.makeupOf(value);
        // A function may well have captured a constant, and no cell stands for that.
        if (!partsOfFunction(value)) makeup.contents((inner) => void this.usage.inspect?.(inner));
        return makeup;
      },
      (refer) => {
        for (const [cell, values, isList] of this.pointing) {
          for (const value of values) this.usage.inspect?.(value);
          initial[cell] = isList ? values.map(refer) : refer(values[0]);
        }
      },
    );
  }

  private makeupOf(value: unknown): Makeup {
    const path = "something in s";
    if (Array.isArray(value)) return (refuseRepeats(value, "an array"), ofArray(value));
    if (isCollection(value) || isEmptyRecord(value)) return ofCollection(value);
    if (value instanceof Box) return ofVariable(value);
    if (partsOfFunction(value)) return ofFunction(value as object, partsOfFunction(value)!);
    if (value instanceof Blueprint && value.recipe) return ofBlueprint(value);
    if (value instanceof Blueprint)
      throw new BuridanError(
        "a future, a wire or a similar primitive cannot be in the heap. Make it a member of s, and refer to that.",
      );
    const { type, fields } = this.partsOf(value, path);
    for (const [key, inner] of fields)
      if (inner instanceof Blueprint && inner.recipe?.[0] === "condition") inner.title ??= key.replace("#", "");
    return ofFields(fields, type);
  }
}

/** For code that adds members of its own to what `shared` returns, and would lose the methods of a class. */
export function plainShared(shared: unknown): Record<string, unknown> {
  if (isRecord(shared)) return shared;
  const [what, other] = Object(shared) === shared ? ["a plain object", "."] : ["an object", `, not ${quote(shared)}.`];
  throw new BuridanError(`shared must return ${what}, as in () => ({ turn: 0 })${other}`);
}

/** As after `new Array(n).fill({ … })`, which is seldom meant. */
function refuseRepeats(items: unknown[], path: string): void {
  if (items.length < 2 || typeof items[0] !== "object" || items[0] === null) return;
  if (items.some((item) => item !== items[0])) return;
  throw new BuridanError(
    `${path}[0] and ${path}[1] are one object. Make one each, as in Array.from({ length: n }, () => …).`,
  );
}

function unsharable(value: unknown, path: string): BuridanError {
  if (typeof value === "bigint") return new BuridanError(`${path} is a BigInt, which cannot be shared. Use a number.`);
  if (ArrayBuffer.isView(value))
    return new BuridanError(`${path} is a typed array, which cannot be shared. Use a plain one, such as [0, 0, 0].`);
  return new BuridanError(
    `${path} starts as ${quote(value)}, but a cell holds a boolean, a number, a string, null or an object. ${remedyFor(value)}.`,
  );
}

function remedyFor(value: unknown): string {
  if (value === undefined) return "Give it a first value, such as null, or as in new Array(n).fill(0)";
  if (value instanceof Map || value instanceof Set)
    return "A class that extends a Map or a Set cannot be shared: keep one in a field";
  if (typeof value === "function")
    return "This function cannot be shared here: call it, make it a method of a class, or pass it s";
  return "Group them in arrays, plain objects, Maps, Sets and objects of your own classes";
}

/** What `for…in` and `Object.keys` look at. */
export function membersOf(owner: unknown): object {
  if (owner instanceof Primitive) return owner.refuse();
  if (owner instanceof List)
    throw new BuridanError(`${owner.path} grows, so it has no fixed keys. Use for…of, or its keys().`);
  if (!(owner instanceof Group)) return owner as object;
  return owner.type
    ? Object.fromEntries(Object.entries(owner.members).filter(([key]) => key[0] !== "#"))
    : owner.members;
}
