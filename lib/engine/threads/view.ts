/**
 * Shared memory as a condition sees it: in the reader's own shape, strict, and quick enough to be read in every state.
 * A pointer leads to the view of its object, so a condition can walk the heap, and call the methods that only look.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { ASKED_OF_ANYTHING, noSuchMember, onlyLooks, strict } from "../../core/strict.js";
import { Group, indexOf, List, SharedFunction, type Member } from "./group.js";
import type { Layout } from "./layout.js";
import { hasOwnIterator } from "./run/cursors.js";
import { GeneratorObject } from "./run/generators.js";
import { glance, glancesAt, iterate } from "./run/glance.js";
import { Accessor, CLASS, inheritedNames, shownKey, type ClassType } from "./run/instances.js";
import { inheritedBy } from "./run/members.js";
import { originals, type Callable } from "./run/values.js";
import type { Read } from "./snapshot.js";
import { SharedCollection } from "./sync/collection.js";
import { Primitive } from "./sync/primitive.js";

type Fields = Record<string, unknown>;

/** Only of a configurable member may a strict view give a view in turn. */
const SHOWN = { enumerable: true, configurable: true };

/** For each dictionary, the keys whose values have been asked for. */
export type KeysAsked = Map<SharedCollection, Set<string>>;

/** `name` is what the condition calls its argument. Each cell is fetched from `read` whenever it is looked at. */
export function viewOf(
  layout: Layout,
  name: string,
  read: Read,
): { s: unknown; statics: [ClassType, object][]; asked: KeysAsked } {
  const asked: KeysAsked = new Map();
  const views = new Map<unknown, unknown>();
  const viewed = new Map<unknown, unknown>();
  const memory = { heap: layout.heap, read, see, given };
  const pathTo = ({ name: own }: Group | Primitive): string =>
    own.includes("#") ? own : own ? `${name}.${own}` : name;

  function see(value: unknown): unknown {
    if (Object(value) !== value) return value;
    if (value instanceof GeneratorObject) return glancesAt(value, memory);
    if (value instanceof Accessor)
      throw new BuridanError("a method cannot hand a condition a new object that has a getter. Return its values.");
    // A cell may point at an outside constant, which the condition knows by its original.
    if (!(value instanceof Group || value instanceof Primitive)) return originals.get(value as object) ?? value;
    if (value instanceof SharedCollection && value.noun !== "dictionary") return copyOf(value);
    if (!views.has(value)) {
      const view =
        value instanceof Primitive ? ofPrimitive(value) : value instanceof List ? ofList(value) : ofGroup(value);
      views.set(value, view);
      viewed.set(view, value);
    }
    return views.get(value);
  }

  const copyOf = (collection: SharedCollection): object => collection.fill(collection.blank(), { get: read }, see);

  /** One view serves for every state, since an empty object is often there only to be compared with ===. */
  function ofDictionary(dictionary: SharedCollection): unknown {
    const change = (_target: object, key: string | symbol): never => onlyLooks(pathTo(dictionary), String(key));
    const keys = new Set<string>();
    asked.set(dictionary, keys);
    return new Proxy(
      {},
      {
        get(_target, key) {
          if (typeof key === "string" && !(key in {}) && !ASKED_OF_ANYTHING.includes(key)) keys.add(key);
          return Reflect.get(copyOf(dictionary), key);
        },
        has: (_target, key) => key in copyOf(dictionary),
        ownKeys: () => Object.keys(copyOf(dictionary)),
        getOwnPropertyDescriptor: (_target, key) => Object.getOwnPropertyDescriptor(copyOf(dictionary), key),
        set: change,
        deleteProperty: change,
      },
    );
  }

  function ofPrimitive(primitive: Primitive): unknown {
    if (primitive instanceof SharedCollection) return ofDictionary(primitive);
    const shown = {};
    const first = (cell: number): never => (layout.heap.firstValueOf(cell) ?? layout.initial[cell] ?? null) as never;
    for (const key of Object.keys(primitive.observe({ get: first })))
      Object.defineProperty(shown, key, { ...SHOWN, get: () => primitive.observe({ get: read })[key] });
    return strict(shown, pathTo(primitive), { varies: () => true });
  }

  /** A strict view is a proxy, which is slow. So it stands behind as the prototype, and is asked only for what is not there. */
  function ofGroup(group: Group): unknown {
    if (group instanceof SharedFunction) return methodOf(group as never);
    const path = pathTo(group);
    const [view, behind] = group.isArray ? [[], []] : [{}, {}];
    const define = (key: string, get: () => unknown, enumerable: boolean): void => {
      Object.defineProperty(behind, key, { ...SHOWN, get });
      Object.defineProperty(view, key, { enumerable, get, set: () => onlyLooks(path, key) });
    };
    const own = new Set(Object.keys(group.members).map(shownKey));
    for (const key of new Set([...own, ...inheritedNames(group.type)])) {
      const member = group.members[key] as Member | undefined;
      define(key, member === undefined ? inherited(group, key) : getterOf(member), own.has(key) && key[0] !== "#");
    }
    if (hasOwnIterator(group)) Object.defineProperty(view, Symbol.iterator, { value: methodOf(iterate, group) });
    if (Array.isArray(view)) Object.defineProperty(view, "at", { value: atOf(view, path) });
    const guard = strict(behind as Fields, path);
    // So that `instanceof` finds the reader's own class.
    if (group.type) Object.setPrototypeOf(behind, group.type[CLASS].original.prototype);
    return Object.setPrototypeOf(view, guard);
  }

  function inherited(group: Group, key: string): () => unknown {
    const member = inheritedBy(group, key) as Callable | Accessor;
    if (member instanceof Accessor) return member.get ? methodOf(member.get, group) : () => undefined;
    const method = methodOf(member, group);
    return () => method;
  }

  function getterOf(member: Member): () => unknown {
    if (typeof member === "number") return () => see(read(member));
    let view: unknown;
    return member instanceof SharedCollection ? () => see(member) : () => (view ??= see(member));
  }

  /** Past its end it has `undefined`, as any array that grows. */
  function ofList(list: List): unknown {
    const length = (): number => read(list.lengthCell) as number;
    const has = (key: unknown): boolean => (indexOf(key) ?? Infinity) < Infinity && indexOf(key)! < length();
    const item = (key: unknown): unknown => (has(key) ? see(read(list.item(indexOf(key)!))) : undefined);
    return new Proxy(strict([], pathTo(list), { varies: () => true }), {
      get(guard, key) {
        if (key === Symbol.toPrimitive) return strict(Array.from(views.get(list) as []), pathTo(list))[key as never];
        return key === "length" ? length() : indexOf(key) === undefined ? guard[key as never] : item(key);
      },
      has: (guard, key) => has(key) || key in guard,
      ownKeys: () => [...Array.from({ length: length() }, (_, index) => String(index)), "length"],
      getOwnPropertyDescriptor: (guard, key) =>
        has(key) ? { ...SHOWN, value: item(key) } : Object.getOwnPropertyDescriptor(guard, key),
    });
  }

  /** It is the compiled method that runs, since only that knows the #private fields. */
  function methodOf(method: Callable, self?: Group): (...args: unknown[]) => unknown {
    return function (this: unknown, ...args) {
      return glance(method, self ?? viewed.get(this), args.map(given), memory);
    };
  }

  function given(arg: unknown): unknown {
    if (Object(arg) !== arg || viewed.has(arg)) return viewed.get(arg) ?? arg;
    throw new BuridanError("a condition can hand a method only scalars and shared objects. Read the fields instead.");
  }

  return {
    s: see(layout.root),
    statics: [...layout.statics].map(([type, group]) => [type, see(group) as object]),
    asked,
  };
}

/** JavaScript's own `at` gives undefined past the end, without looking there. */
function atOf(list: unknown[], path: string): (index: number) => unknown {
  return (index) => {
    const item: unknown = Array.prototype.at.call(list, index);
    if (item === undefined) throw noSuchMember(path, String(index), list.length);
    return item;
  };
}
