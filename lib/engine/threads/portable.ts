/**
 * A definition's code as plain data, which can be sent to a real thread, or edited, and then compiled again.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import type { Definition } from "./define.js";
import { builtInFunction } from "./run/built-ins.js";
import { copyWith } from "./run/deep-copy.js";
import { GLOBALS } from "./run/globals.js";
import { handleFor } from "./run/handle.js";
import { classOf, isClassType, type ClassType } from "./run/instances.js";
import { makersAmong } from "./run/makers.js";
import { PARTS, type AnyFunction, type Callable } from "./run/values.js";
import { functionsIn, placeOf, type LocatedFunction, type Source } from "./sources.js";
import { compileBodies, hasOwnNames } from "./uses.js";

export interface PortableCode {
  sources: Source[];
  /** Both have a `Stand` wherever the definition has a function. */
  bodies: Record<string, unknown>;
  uses: Record<string, unknown>;
}

/** The nth function of a source, or a built-in such as ["Math", "max"]. */
type Stand = { [STANDS_FOR]: { source: number; nth: number } | string[] };
const STANDS_FOR = "buridan/function";
/** `fewestFences` puts the fence itself in `uses`. */
const BUILT_INS: Record<string, unknown> = { ...GLOBALS, fence: handleFor(0, 1).fence };

export function packCode({ bodies, uses, listings }: Definition): PortableCode {
  const apart = listings.find((listing) => hasOwnNames.has(listing));
  if (apart) {
    throw new BuridanError(
      "a name has different values in different parts of the program, which race and fewestFences do not support. Use t.id to tell threads apart.",
      placeOf(apart.source, apart.node),
    );
  }
  const sources = [...new Set(listings.map(({ source }) => source))];

  function standFor(value: object): Stand | undefined {
    if (isClassType(value) || classOf(value))
      throw new BuridanError(
        `this program uses the class ${(classOf(value) ?? (value as ClassType)).name}, which race and fewestFences cannot take. Use check or simulate.`,
      );
    const listing = (value as Callable)[PARTS]?.code.listing;
    if (!listing) return isBuiltIn(value) ? { [STANDS_FOR]: pathOfBuiltIn(value) } : undefined;
    const nth = functionsIn(listing.source).findIndex(({ node }) => node.start === listing.node.start);
    return { [STANDS_FOR]: { source: sources.indexOf(listing.source), nth } };
  }

  const code = { bodies: Object.fromEntries(bodies.map(({ name, body }) => [name, body])), uses };
  return { sources, ...(copyWith(code, standFor) as typeof code) };
}

export function unpackCode({ sources, ...code }: PortableCode): Pick<Definition, "bodies" | "uses" | "listings"> {
  const places = new Map<unknown, LocatedFunction>();

  function functionFor(value: object): unknown {
    const meaning = (value as Partial<Stand>)[STANDS_FOR];
    if (!meaning) return undefined;
    if (Array.isArray(meaning)) return meaning.reduce((owner, key) => owner[key] as typeof owner, BUILT_INS);
    const source = sources[meaning.source];
    // Only its place matters, since the compiler works from the text.
    const placeholder = (): void => {};
    places.set(placeholder, { source, node: functionsIn(source)[meaning.nth].node });
    return placeholder;
  }

  const { bodies, uses } = copyWith(code, functionFor) as {
    bodies: Record<string, AnyFunction>;
    uses: typeof code.uses;
  };
  const { compiled, visible, listings } = compileBodies(bodies, uses, (fn) => places.get(fn)!);
  return { bodies: Object.keys(bodies).map((name, at) => ({ name, body: compiled[at] })), uses: visible, listings };
}

function isBuiltIn(value: object): boolean {
  return typeof value === "function" || Object.values(BUILT_INS).includes(value);
}

/** A body holds our stand-in for some built-ins, so each is compared as a body would see it. */
function pathOfBuiltIn(wanted: object): string[] {
  for (const [name, owner] of Object.entries(BUILT_INS)) {
    if (owner === wanted) return [name];
    const key = Object.getOwnPropertyNames(owner ?? {}).find((key) => asBodySeesIt(owner, key) === wanted);
    if (key) return [name, key];
  }
  const [maker] = makersAmong({ wanted });
  if (maker)
    throw new BuridanError(
      `this program's threads make a ${maker} in the heap, which race and fewestFences cannot take. Make it in shared.`,
    );
  throw new BuridanError("uses holds a built-in function that cannot be copied. Wrap it in a function of your own.");
}

function asBodySeesIt(owner: unknown, key: string): unknown {
  try {
    return builtInFunction((owner as Record<string, Callable>)[key], key);
  } catch {
    return undefined;
  }
}
