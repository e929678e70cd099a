/**
 * What each sort of JavaScript object becomes when it is shared, and what its cells then hold.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { Group, List, noMembers, SharedFunction } from "../group.js";
import type { Stored, Value } from "../operations.js";
import { withAccessorsApart, type ClassType } from "../run/instances.js";
import { Box, UNSET, type ClosureParts } from "../run/values.js";
import { entriesOf, SharedCollection, type Collection, type Dictionary } from "../sync/collection.js";
import { homeFor, type Blueprint } from "../sync/primitive.js";
import type { Design } from "./heap.js";

/** Gives the shared form of a value. An object that has none yet is shared in its turn. */
export type Refer = (value: unknown) => Value;

export interface Makeup extends Design {
  /** By cell. Where it ends early, the other cells have their first values. */
  contents(refer: Refer): Stored[];
  /** By cell, for an object that is filled by plain writes: the key that the cell stands for. */
  keys?: string[];
}

export function ofFields(own: [string, unknown][], type?: ClassType, isFrozen = false): Makeup {
  const fields = withAccessorsApart(own);
  const keys = fields.map(([key]) => key);
  return {
    name: type?.name || "Object",
    type: type ?? Object,
    form: JSON.stringify([keys, isFrozen]),
    keys,
    contents: (refer) => fields.map(([, value]) => refer(value)),
    build({ name, addCell }) {
      const members = noMembers();
      for (const key of keys) members[key] = addCell(`${name}.${key}`);
      return Object.assign(new Group(name, members), { type, isFrozen, isPlain: !isFrozen });
    },
  };
}

export function ofArray(items: unknown[], isFrozen = false): Makeup {
  return {
    name: "Array",
    type: Array,
    form: String(isFrozen),
    keys: ["length", ...Array.from(items.keys(), String)],
    contents: (refer) => [items.length, ...Array.from(items, refer)],
    build: ({ name, addCell }) => Object.assign(new List(name, addCell), { isFrozen }),
  };
}

export function ofCollection(collection: Collection | Dictionary): Makeup {
  const Type = collection instanceof Map ? Map : collection instanceof Set ? Set : Object;
  const entries = entriesOf(collection);
  return {
    name: Type === Object ? "dictionary" : Type.name,
    type: Type,
    form: "",
    contents: (refer) => [entries.length, entries.flatMap((entry) => entry.map(refer))],
    build: (plot) => Object.freeze(new SharedCollection(homeFor(plot), new (Type as MapConstructor)())) as never,
  };
}

export function ofBlueprint({ build, recipe, contents, title = recipe![0] }: Blueprint): Makeup {
  return {
    name: title,
    type: recipe![0],
    form: JSON.stringify([title, recipe]),
    contents: (refer) => contents.map(refer),
    build: (plot) => Object.freeze(build(homeFor(plot))) as never,
  };
}

export function ofVariable({ name = "constant", value }: Box): Makeup {
  return {
    name,
    type: Box,
    form: name,
    keys: ["value"],
    contents: (refer) => [refer(value)],
    build: (plot) => new Group(plot.name, Object.assign(noMembers(), { value: plot.addCell(plot.name) })),
  };
}

export function ofFunction(fn: object, { code, self, boxes }: ClosureParts): Makeup {
  if (Object.keys(fn).length > 0)
    throw new BuridanError("a function that keeps data in its properties cannot be shared. Use an object.");
  const isInlined = boxes.map((box) => box instanceof Box && box.name === undefined && box.value !== UNSET);
  return {
    name: "function",
    type: code,
    form: String(isInlined),
    contents: (refer) => [[self, ...boxes.map((box, at) => (isInlined[at] ? box.value : box))].map(refer)],
    build: ({ name, addCell }) => new SharedFunction(name, addCell(undefined), code, isInlined),
  };
}
