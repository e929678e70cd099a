/**
 * A key that a dictionary lacks is `undefined`, so `s.votes.alcie !== 2` is true whatever Alice does.
 * Only the whole search shows that no run sets such a key. A condition that rests on one has then not been tested.
 * @module
 */
import type { AnyNode, MemberExpression } from "acorn";
import { ancestor } from "acorn-walk";
import { didYouMean, misspelt } from "../../core/nearest.js";
import { pathTo } from "../../core/strict.js";
import { keysAskedBy, type Condition } from "../threads/condition.js";
import { addressOf } from "../threads/heap/address.js";
import { isDictionary } from "../threads/run/dictionaries.js";
import { keyOf } from "../threads/slips/reading.js";
import { tryToLocate } from "../threads/sources.js";
import type { SharedCollection } from "../threads/sync/collection.js";
import type { Model } from "./model.js";
import type { Search } from "./search/search.js";

/** A place where a condition's text reads a member. The key is undefined if it is computed. */
interface Lookup {
  key: string | undefined;
  expectsValue: boolean;
}

/** After a complete search: a sentence about a key that the condition reads by mistake, if there seems to be one. */
export function unsetKeyIn(model: Model, search: Search, condition: Condition<never>): string | undefined {
  for (const [dictionary, asked] of keysAskedBy(model.layout, condition)) {
    const known = keysEverIn(model, search, dictionary);
    const unasked = known.filter((key) => !asked.has(key));
    const findsSome = unasked.length < known.length;
    for (const key of asked) {
      if (known.includes(key) || !(misspelt(key, unasked) || isCountedOn(condition, key, findsSome))) continue;
      const owner = addressOf(dictionary) ? "dictionary" : dictionary.path;
      const hint = didYouMean(key, known, `${owner}.`);
      return `No run sets ${pathTo(owner, key)}, so it is always undefined.${hint} To say that it is never set, use Object.hasOwn or in.`;
    }
  }
  return undefined;
}

/** Those of the heap change places, so their keys are taken together. */
function keysEverIn({ heap }: Model, { states }: Search, dictionary: SharedCollection): string[] {
  const alike = addressOf(dictionary) ? heap.addresses.map(({ object }) => object).filter(isDictionary) : [dictionary];
  const contents = alike.flatMap(({ entriesCell }) => states.heldBy(entriesCell) as (string[] | undefined)[]);
  return [...new Set(contents.flatMap((flat) => flat?.filter((_part, at) => at % 2 === 0) ?? []))];
}

/** Whether the text takes the key to be there. A computed key that `findsSome` is a loop over names, which may miss a few. */
function isCountedOn(condition: Condition<never>, key: string, findsSome: boolean): boolean {
  const all = lookupsIn(condition);
  const named = all.filter((lookup) => lookup.key === key);
  const lookups = named.length > 0 || findsSome ? named : all.filter((lookup) => lookup.key === undefined);
  return lookups.length > 0 && lookups.every(({ expectsValue }) => expectsValue);
}

function lookupsIn(condition: Condition<never>): Lookup[] {
  const lookups: Lookup[] = [];
  const located = tryToLocate(condition, "the condition");
  const note = (node: MemberExpression, _state: unknown, around: AnyNode[]): void =>
    void lookups.push({ key: keyOf(node), expectsValue: expectsValue(around.at(-2)!) });
  if (located) ancestor(located.node, { MemberExpression: note });
  return lookups;
}

/** As in `… !== 2` and `… + 1`, and unlike `… === undefined`, `… ?? 0` and `!…`. */
const expectsValue = (parent: AnyNode): boolean =>
  parent.type === "BinaryExpression" && !isNothing(parent.left) && !isNothing(parent.right);

/** Some tools write `undefined` as `void 0`. */
const isNothing = (node: AnyNode): boolean =>
  (node.type === "Identifier" && node.name === "undefined") ||
  (node.type === "UnaryExpression" && node.operator === "void") ||
  (node.type === "Literal" && node.raw === "null");
