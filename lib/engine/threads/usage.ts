/**
 * Learns what a program does with its shared memory, before that is laid out.
 * Part of the program is the methods of the objects that `shared` makes, which show only once it has run.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { labels } from "../../core/options.js";
import { pathTo } from "../../core/strict.js";
import { isCallback } from "./callbacks.js";
import { anatomyOf, type Anatomy } from "./classes.js";
import { Changes } from "./heap/changes.js";
import { isRecord, type Layout, type Usage } from "./layout.js";
import { Accessor, classOf, inheritedNames, ownFields, refuseHiddenFields, type ClassType } from "./run/instances.js";
import { isFixed, PARTS, type Callable } from "./run/values.js";
import { sampleOf } from "./sample.js";
import { inspectBody } from "./slips/inspect.js";
import type { LocatedFunction } from "./sources.js";
import { isCollection } from "./sync/collection.js";
import { Blueprint } from "./sync/primitive.js";
import { compilationOf, type Compilation } from "./uses.js";

type Names = Record<string, unknown>;
export type Instances = Map<object, Anatomy & { path: string }>;

/** The objects of classes and the functions in what `shared` has returned. The layout will refuse anything else. */
export function surveyOf(shared: unknown, path = "s"): { instances: Instances; hasCallbacks: boolean } {
  const instances: Instances = new Map();
  let hasCallbacks = false;
  const paths = new Map<unknown, string>(typeof shared === "object" && shared !== null ? [[shared, path]] : []);
  for (const [value, path] of paths as Map<object, string>) {
    const isData = isRecord(value) || Array.isArray(value) || isCollection(value);
    const anatomy = isData || value instanceof Blueprint ? undefined : anatomyOf(value, path);
    hasCallbacks ||= isRecord(value) && hasUnlistedFunction(value);
    if (anatomy) instances.set(value, { ...anatomy, path });
    for (const [key, inner] of anatomy?.fields ?? (isData ? partsOf(value) : [])) {
      if (typeof inner === "object" && inner !== null && !paths.has(inner)) paths.set(inner, pathTo(path, key));
      hasCallbacks ||= isCallback(inner);
    }
  }
  return { instances, hasCallbacks };
}

/** A getter, a setter or an iterator. */
const hasUnlistedFunction = (record: object): boolean =>
  Symbol.iterator in record ||
  Object.values(Object.getOwnPropertyDescriptors(record)).some(({ get, set }) => get ?? set);

/** No getter is called. */
function partsOf(data: object): [string, unknown][] {
  if (isCollection(data)) return [...data.entries()].flat().map((part) => ["…", part]);
  return Object.keys(data).map((key) => [key, Object.getOwnPropertyDescriptor(data, key)!.value]);
}

const knownChanges = new WeakMap<LocatedFunction[], Changes>();

/** Also has the definition's `listings` followed by the methods', and the outside names that all of those see. */
type FullUsage = Usage & { listings: LocatedFunction[]; visible?: Names };

export function usageOf(instances: Instances, own: LocatedFunction[], uses: Names): FullUsage {
  const compilation = compilationOf.get(own[0]);
  if (instances.size === 0 && !compilation?.statics.size) {
    if (!knownChanges.has(own)) knownChanges.set(own, new Changes(own, uses));
    return { listings: own, changes: knownChanges.get(own)!, instanceOf: () => undefined };
  }
  if (!compilation) refuseClasses([...instances.values()][0].path, "this program");
  const types = new Map<unknown, ClassType>();
  // A static field may hold an object of another class, which has static fields in its turn.
  for (let known = -1; known < instances.size;) {
    known = instances.size;
    for (const { type } of instances.values()) if (!types.has(type)) types.set(type, compilation.addClass(type!));
    for (const [{ name }, fields] of compilation.statics)
      for (const [object, anatomy] of surveyOf(fields, name).instances) instances.set(object, anatomy);
  }
  return {
    ...codeOf(compilation, own),
    instanceOf(object) {
      const { type, fields, path } = instances.get(object) ?? {};
      if (!fields) return undefined;
      refuseHiddenFields(types.get(type), fields, path!);
      return { type: types.get(type), fields };
    },
  };
}

/** For what `maker`, a compiled `shared`, has returned. */
export function usageOfCompiled(compilation: Compilation, own: LocatedFunction[], maker: LocatedFunction): FullUsage {
  return {
    ...codeOf(compilation, own, maker),
    instanceOf: (object) => classOf(object) && { type: classOf(object), fields: ownFields(object) },
    inspect(value) {
      // It is a frozen copy, which a function would go on using in place of the cells.
      if (typeof value !== "object" || !isFixed(value)) return;
      const name = labels.get(value!) ?? "what comes from outside";
      throw new BuridanError(
        `shared holds a function or a getter, so it must make its own objects. Copy ${name} there.`,
      );
    },
  };
}

/** What is known from the code alone, once all of it has been compiled. */
function codeOf(
  compilation: Compilation,
  own: LocatedFunction[],
  maker?: LocatedFunction,
): Omit<FullUsage, "instanceOf"> {
  const { visible, statics } = compilation;
  const listings = [...new Set([...own, ...compilation.listings])];
  return { listings, visible, statics, changes: new Changes(listings, visible, maker) };
}

/** Reads each method for slips, with a sample of one of its objects. */
export function inspectMethods(layout: Layout, visible: Names): void {
  const inspected = new Set<LocatedFunction | undefined>([undefined]);
  for (const group of layout.objects) {
    for (const fn of functionsOf(group.type)) {
      const listing = fn?.[PARTS]?.code.listing;
      if (!inspected.has(listing)) inspectBody(listing!, [], visible, sampleOf(layout, "body", group));
      inspected.add(listing);
    }
  }
}

function functionsOf(type: ClassType | undefined): (Callable | undefined)[] {
  const members = inheritedNames(type).map((name) => type!.prototype[name]);
  return members.flatMap((member) => (member instanceof Accessor ? [member.get, member.set] : [member as Callable]));
}

/** For what works on a copy of a definition's code, which lacks the classes. */
export function refuseClasses(path: string, who: string): never {
  throw new BuridanError(
    `${path} is an object of a class, which ${who} cannot take. Use a plain object, and functions that take it.`,
  );
}
