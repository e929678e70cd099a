/**
 * Finds the text and the place of a function, given only the function.
 *
 * `toString()` gives text without a file or a line. Our hosts therefore remember
 * each source that they load, and the text is looked up there. Under any other
 * host the function's own text is all there is, and its lines count from 1.
 * @module
 */
import {
  parse,
  type Class,
  type Function as FunctionNode,
  type MethodDefinition,
  type Node,
  type Program,
  type Property,
} from "acorn";
import { ancestor, simple } from "acorn-walk";
import { BuridanError, type Place } from "../../core/errors.js";
import { stackOf } from "../../core/stacks.js";

/** A file or a cell. Line n of `js` is line n of `text`, less its types. */
export interface Source {
  file: string;
  text: string;
  js: string;
  /** For a cell: what stack traces call it. */
  script?: string;
  /** Its functions and classes run with markers in them, so one that has none is not from here, whatever its text. */
  isMarked?: boolean;
  /** For a file: how to get what each name at its top stands for. It is not enumerable, so no copy has it. */
  readonly topLevel?: [name: string, get: () => unknown][];
}

export interface LocatedFunction {
  source: Source;
  node: FunctionNode;
}

export interface LocatedClass {
  source: Source;
  node: Class;
}

// Kept on globalThis so that a module can add itself without importing anything.
const REGISTRY = "buridan.sources";
const remembered = ((globalThis as Record<symbol, unknown>)[Symbol.for(REGISTRY)] ??= []) as Source[];
const programs = new WeakMap<Source, Program>();
const located = new WeakMap<object, LocatedFunction | undefined>();
const parsed = new WeakMap<Source, { node: FunctionNode; text: string }[]>();

export function rememberSource(source: Source): void {
  remembered.push(source);
}

const amongCells = new WeakSet<Source>();

/** For a source that shares its top-level names with the other cells, whatever it is called. */
export function rememberCell(source: Source): void {
  amongCells.add(source);
  rememberSource(source);
}

export const sharesNames = (source: Source): boolean => amongCells.has(source);

/** For a host that lives long, and sees one reader's cells after another's. */
export function forgetSource(source: Source): void {
  if (remembered.includes(source)) remembered.splice(remembered.indexOf(source), 1);
}

/** One line of JavaScript that does what `rememberSource` does. Bodies may use those of its `names` that are given. */
export function registration(source: Source, names?: string[]): string {
  const literal = JSON.stringify(source).replace(/[\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16)}`);
  const getters = names?.map((name) => `[${JSON.stringify(name)},()=>${name}]`);
  const entry = getters ? `globalThis.Object.defineProperty(${literal},"topLevel",{value:[${getters}]})` : literal;
  return `(globalThis[Symbol.for("${REGISTRY}")]??=[]).push(${entry});`;
}

/** A directive, since bundlers keep those while they drop comments. */
export function markerFor(source: Source, node: Node): string {
  return `"buridan ${node.start} ${source.file}";`;
}

export const sourceOfScript = (name: string): Source | undefined =>
  remembered.findLast(({ script }) => script === name);

export const isCell = ({ file }: Source): boolean => /^cell \d+$/.test(file);

/** The remembered cells that mention this word. */
export function cellsNewestFirst(word: string): Source[] {
  return remembered
    .filter((source) => isCell(source) && source.js.includes(word) && parsable(source).length > 0)
    .reverse();
}

export function programOf(source: Source): Program {
  const options = { ecmaVersion: "latest", sourceType: "module", locations: true, ranges: true } as const;
  if (!programs.has(source)) programs.set(source, parse(source.js, options));
  return programs.get(source)!;
}

/** Every function in a source, with the text that its `toString()` gives. */
export function functionsIn(source: Source): { node: FunctionNode; text: string }[] {
  const known = parsed.get(source);
  if (known) return [...known];
  const found: { node: FunctionNode; text: string }[] = [];
  ancestor(programOf(source), {
    Function(node: FunctionNode, _state: unknown, parents: Node[]) {
      const parent = parents.at(-2) as Property | MethodDefinition;
      const isMethod =
        parent.type === "MethodDefinition" || (parent.type === "Property" && (parent.method || parent.kind !== "init"));
      const start = isMethod && parent.value === node ? parent.start : node.start;
      found.push({ node, text: source.js.slice(start, node.end) });
    },
  });
  parsed.set(source, found);
  return [...found];
}

/** Given this, a function that has a peephole returns a getter for each variable that it has captured. */
export const CAPTURED = "buridan.captured";
const PEEPHOLES =
  /if\([\w$]+==="buridan\.captured"\)return\{[^}]*\};|[\w$]+==="buridan\.captured"\?\{[^}]*\}:|static\[Symbol\.for\("buridan\.private"\)\]\(o\)\{return\{[^}]*\}\}/g;

/** Less what peepholes.ts has added. */
const ownText = (fn: unknown): string => Function.prototype.toString.call(fn).replace(PEEPHOLES, "");

/** `name` stands in for the file when the function comes from no remembered source. */
export function locate(fn: (...args: never[]) => unknown, name: string): LocatedFunction {
  const found = lookUp(fn, name);
  if (found) return found;
  throw new BuridanError(
    `${name} has no source text that can be compiled. Write it as a plain function, not a bound one or a class.`,
  );
}

/** As `locate`, for a function that need not have a text. It is asked often, so it remembers. */
export function tryToLocate(fn: (...args: never[]) => unknown, name: string): LocatedFunction | undefined {
  if (!located.has(fn)) located.set(fn, lookUp(fn, name));
  return located.get(fn);
}

function lookUp(fn: (...args: never[]) => unknown, name: string): LocatedFunction | undefined {
  const text = ownText(fn);
  return byMarker(text) ?? byText(text) ?? parseFunction(text, name);
}

export const TOO_DEEP = "this code nests too deeply to be read. Move its inner parts into helpers, or use a loop.";

/** The parser reports a full stack as a syntax error, and everything else as a RangeError. */
export const isOutOfStack = (error: unknown): boolean =>
  !(error instanceof BuridanError) && /call stack|stack space|too much recursion/.test(String(error));

/** Runs `work`, which walks the syntax of a function by recursion. */
export function unlessTooDeep<T>({ source, node }: LocatedFunction, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isOutOfStack(error) ? new BuridanError(TOO_DEEP, placeOf(source, node)) : error;
  }
}

/** A function as it was written, less its types, even if a bundler has rewritten it. */
export function textOf(fn: (...args: never[]) => unknown): string {
  const text = ownText(fn);
  return byMarker(text)?.text ?? text;
}

export function placeOf(source: Source, node: Node): Place {
  const line = node.loc!.start.line;
  return { file: source.file, line, text: source.text.split("\n", line)[line - 1] };
}

/**
 * The line of the function `node` that was running when `error` was made, if its stack tells.
 * That function's frame is the last of the reader's own above the frame of our `caller`.
 */
export function placeInStack(error: unknown, caller: string, { source, node }: LocatedFunction): Place | undefined {
  const file = source.file.split(/[\\/]/).at(-1)!;
  const frames = stackOf(error).split("\n");
  const end = frames.findIndex((frame) => frame.includes(`at ${caller} `) || frame.startsWith(`${caller}@`));
  // A stack keeps only its innermost frames, so the caller's may be missing.
  const above = end < 0 ? frames : frames.slice(0, end);
  const own = above.findLast((frame) => [file, encodeURI(file), "buridan-cell-"].some((name) => frame.includes(name)));
  const line = Number(/:(\d+):\d+\)?$/.exec(own ?? "")?.[1]);
  if (!(line >= node.loc!.start.line && line <= node.loc!.end.line)) return undefined;
  return { file: source.file, line, text: source.text.split("\n", line)[line - 1] };
}

/** The text has the markers of the functions inside it too, and those start later. */
function firstMarkerIn(text: string): { source?: Source; start: number } {
  const markers = [...text.matchAll(/["']buridan (\d+) (.+?)["'](?=;|\s*\})/g)];
  const [, start, file] = markers.sort((a, b) => Number(a[1]) - Number(b[1]))[0] ?? [];
  return { source: remembered.findLast((candidate) => candidate.file === file), start: Number(start) };
}

function byMarker(text: string): (LocatedFunction & { text: string }) | undefined {
  const { source, start } = firstMarkerIn(text);
  const match = source && functionsIn(source).find(({ node }) => node.start === start);
  return match && { source, ...match };
}

const sourcesWith = (text: string): Source[] => remembered.filter(({ js, isMarked }) => !isMarked && js.includes(text));

/** Newest first: a cell that was run again has replaced its earlier self. */
function byText(text: string): LocatedFunction | undefined {
  for (const source of sourcesWith(text).reverse()) {
    const match = parsable(source).find((candidate) => candidate.text === text);
    if (match) return { source, node: match.node };
  }
  return undefined;
}

/** Every place that a function may come from, since the same text can be written twice. */
export function candidatesFor(fn: (...args: never[]) => unknown): LocatedFunction[] {
  const text = ownText(fn);
  const marked = byMarker(text);
  if (marked) return [marked];
  return sourcesWith(text).flatMap((source) =>
    parsable(source).flatMap((one) => (one.text === text ? [{ source, node: one.node }] : [])),
  );
}

/** Every place that a class may come from, newest first. Where no host has loaded it, that is its own text. */
export function candidatesForClass(type: (...args: never[]) => unknown): LocatedClass[] {
  const text = ownText(type);
  const { source: home, start } = firstMarkerIn(text);
  const around = home && classesIn(home).find(({ node }) => node.start <= start && start < node.end);
  if (around) return [around];
  const hasText = ({ source, node }: LocatedClass): boolean => source.js.slice(node.start, node.end) === text;
  const found = sourcesWith(text).flatMap((source) => classesIn(source).filter(hasText));
  return found.length > 0
    ? found.reverse()
    : classesIn({ file: type.name || "class", text, js: `(${text})` }).filter(hasText);
}

/** The inner ones first. None, if it cannot be parsed. */
export function classesIn(source: Source): LocatedClass[] {
  const found: LocatedClass[] = [];
  try {
    simple(programOf(source), { Class: (node) => void found.push({ source, node }) });
  } catch (error) {
    if (isOutOfStack(error)) throw new BuridanError(`${source.file}: ${TOO_DEEP}`);
  }
  return found;
}

/** A function or a method, from its text alone. */
export function parseFunction(text: string, name: string): LocatedFunction | undefined {
  for (const js of [`(${text})`, `({${text}})`]) {
    const source = { file: name, text, js };
    const match = parsable(source).find((candidate) => candidate.text === text);
    if (match) return { source, node: match.node };
  }
  return undefined;
}

/** As `functionsIn`, but none if the source cannot be parsed. */
export function parsable(source: Source): { node: FunctionNode; text: string }[] {
  try {
    return functionsIn(source);
  } catch (error) {
    if (isOutOfStack(error)) throw new BuridanError(`${source.file}: ${TOO_DEEP}`);
    return [];
  }
}
