/**
 * State as a reader's condition sees it. JavaScript turns a misspelt name into `undefined` and an array into `NaN`,
 * which make many conditions true. Here both are errors, and so is any change.
 * @module
 */
import { BuridanError } from "./errors.js";
import { didYouMean } from "./nearest.js";
import { count, listed } from "./words.js";

export interface StrictOptions {
  /** Whether the list at this path grows and shrinks. Past its end it has `undefined`, and its items are not watched. */
  varies?(path: string): boolean;
  /** For data whose members and items come and go. A missing one is `undefined`, and this hears of each member asked for. */
  onMember?(path: string, key: string, record: object): void;
}

/** JSON.stringify and `await` ask every object for these. */
export const ASKED_OF_ANYTHING = ["toJSON", "then"];
const MOST_NAMES_SHOWN = 12;

/** A read-only view of plain arrays and objects. `path` is how the reader writes it, such as "s". */
export function strict<Data>(data: Data, path: string, options: StrictOptions = {}): Data {
  if (!isPlain(data)) return data;
  const varies = Array.isArray(data) && options.varies?.(path) === true;
  const views = new WeakMap<object, unknown>();

  function get(target: object, key: string | symbol): unknown {
    const value = (target as Record<string | symbol, unknown>)[key];
    if (options.onMember && typeof key === "string" && !ASKED_OF_ANYTHING.includes(key)) {
      if (!Array.isArray(target)) options.onMember(path, key, target);
      if (value === undefined && !(Array.isArray(target) && isName(key))) return undefined;
    }
    if (typeof key === "symbol")
      return key === Symbol.toPrimitive ? (hint: string) => asText(target, path, hint) : value;
    if (value === undefined && !(key in target) && !ASKED_OF_ANYTHING.includes(key) && !(varies && /^-?\d+$/.test(key)))
      throw noSuchMember(path, key, Array.isArray(target) ? target.length : Object.keys(target));
    if (typeof value !== "object" || value === null || varies) return value;
    if (!views.has(value)) views.set(value, strict(value, pathTo(path, key), options));
    return views.get(value);
  }

  function change(_target: object, key: string | symbol): never {
    return onlyLooks(path, String(key));
  }

  // A proxy must give a frozen object's members exactly as they are.
  const target = Object.isFrozen(data) ? Object.assign(Array.isArray(data) ? [] : {}, data) : data;
  return new Proxy(target, { get, set: change, defineProperty: change, deleteProperty: change }) as Data;
}

export function onlyLooks(path: string, key: string): never {
  throw new BuridanError(`a condition may only read, but this changes ${pathTo(path, key)}. Work on a copy.`);
}

/** `known` is the names of a record's members, or the length of an array. */
export function noSuchMember(path: string, key: string, known: readonly string[] | number): BuridanError {
  const missing = `${pathTo(path, key)} does not exist`;
  if (typeof known === "number") {
    const hint = isName(key) && didYouMean(key, Object.getOwnPropertyNames(Array.prototype), `${path}.`);
    return new BuridanError(
      `${missing}: ${path} has ${count(known, "item")}.${hint || " Mend the index, or the size."}`,
    );
  }
  const shown =
    known.length > MOST_NAMES_SHOWN ? `${known.slice(0, MOST_NAMES_SHOWN).join(", ")} and more` : listed(known);
  return new BuridanError(`${missing}: ${path} has ${shown || "no members"}.${didYouMean(key, known, `${path}.`)}`);
}

export function pathTo(path: string, key: string): string {
  return isName(key) ? `${path}.${key}` : `${path}[${key}]`;
}

function isName(key: string): boolean {
  return /^[\p{L}_$][\p{L}\d_$]*$/u.test(key) && !["undefined", "null", "NaN", "true", "false"].includes(key);
}

function isPlain(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** An array may be written out, as `join` does with the rows of a grid. Nothing may become a number. */
function asText(target: object, path: string, hint: string): string {
  if (hint === "string" && Array.isArray(target)) return String(target);
  const example = pathTo(path, Object.keys(target)[0] ?? "length");
  throw new BuridanError(
    `${path} is an object or an array, but is used here as one value. Pick a part of it, such as ${example}.`,
  );
}
