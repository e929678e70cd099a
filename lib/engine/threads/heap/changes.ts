/**
 * Reads from a program's text which parts of `shared` may change their shape.
 *
 * `s.flag[i]` is one step because `s.flag` is always the same array. But if some line says `s.head = node`, then
 * `s.head` is a cell, and reading it is a step too. The text decides, so that a schedule means the same in every run.
 * It goes by names alone. A change that it has not foreseen is refused when it comes, so no guess can hide a step.
 * @module
 */
import type { AnyNode, CallExpression, Function as FunctionNode, MemberExpression } from "acorn";
import { full } from "acorn-walk";
import { PARTS, type Callable } from "../run/values.js";
import { targetsOf } from "../slips/effects.js";
import { isFunction, keyOf, methodOf } from "../slips/reading.js";
import type { LocatedFunction } from "../sources.js";

const RESIZES = /^(push|pop|shift|unshift|splice)$/;
const NEVER_AN_OBJECT = /^(TemplateLiteral|(Unary|Binary|Update)Expression)$/;
const MADE_HERE = /^(New|Object|Array)Expression$/;
const DEEPEST = 8;

/** Stands for the object that a variable of unknown origin holds, which may be `s`. */
const UNKNOWN = "?";

/** A part goes by its last name: "head" for `s.queue.head`, and "rows[]" for `s.rows[i]`. One of `s` itself is "s.head". */
export class Changes {
  private readonly replaced = new Set<string>();
  private readonly resized = new Set<string>();
  private readonly filled = new Set<string>();
  private readonly assigned = new Set<string | undefined>();
  private readonly written = new Set<string | undefined>();
  private readonly texts: Set<string>;
  private optional?: Set<string>;
  /** For each variable's name: the expressions that it gets its values from, and what it adds to their names. */
  private readonly sources = new Map<string, { node: AnyNode; rename?: (name: string) => string }[]>();

  /** The variables of `shared`, whose objects are not a thread's own. */
  private readonly sharedVariables: string[];

  /** `helpers` has the names by which the listings call one another. `maker` is `shared`, if that is one of them. */
  constructor(listings: LocatedFunction[] = [], helpers: Record<string, unknown> = {}, maker?: LocatedFunction) {
    this.sharedVariables = (maker ? nodesOf(maker) : []).flatMap((node) =>
      node.type === "VariableDeclarator" && node.id.type === "Identifier" ? [node.id.name] : [],
    );
    this.texts = new Set(listings.map(({ source }) => source.text));
    const nodes = listings.flatMap(nodesOf);
    const functions = listings.flatMap((listing) =>
      nodesOf(listing).flatMap((node) => (isFunction(node) ? [[nameOf(listing, node), node] as const] : [])),
    );
    for (const [name, helper] of Object.entries(helpers)) {
      const listing = (helper as Callable | undefined)?.[PARTS]?.code.listing;
      if (listing) functions.push([name, listing.node as never]);
    }
    for (const node of nodes) this.noteSources(node, functions);
    for (const listing of listings) for (const node of nodesOf(listing)) this.noteChange(node, isConstructor(listing));
  }

  mayBeReplaced(name: string): boolean {
    return this.replaced.has(name);
  }

  /** Whether some line gives a field of this name a value that does not depend on its last, as `n++` does. */
  mayBeAssigned(key: string): boolean {
    return this.assigned.has(key);
  }

  mayBeWritten(key: string): boolean {
    return this.written.has(key);
  }

  /** Whether the text says that a field of this name may have no value, as `next?: Node` and `result: undefined` do. */
  isOptional(key: string): boolean {
    // With only `n++`, it would be NaN for ever.
    if (this.written.has(key) && !this.assigned.has(key)) return false;
    const declaration = /([#\w$]+)\s*(?:\?\s*:|[:=](?:[\w$<>[\]\s|]*\|)?\s*undefined\b)/g;
    this.optional ??= new Set(
      [...this.texts].flatMap((text) => [...text.matchAll(declaration)].map(([, name]) => name)),
    );
    return this.optional.has(key);
  }

  mayBeFilled(name: string): boolean {
    return this.filled.has(name);
  }

  /** An array that starts empty is of no use unless it grows. */
  mayBeResized(name: string, isEmpty: boolean): boolean {
    return this.resized.has(name) || (isEmpty && (this.resized.size > 0 || this.filled.has(name)));
  }

  private noteSources(node: AnyNode, functions: (readonly [string, FunctionNode])[]): void {
    if (node.type === "VariableDeclarator" && node.init) this.bind(node.id, node.init);
    else if (node.type === "AssignmentExpression") this.bind(node.left, node.right);
    else if (node.type === "ForOfStatement" && node.left.type === "VariableDeclaration")
      this.bind(node.left.declarations[0].id, node.right, itemOf);
    else if (node.type === "CallExpression") {
      const called = node.callee.type === "Identifier" ? node.callee.name : methodOf(node);
      for (const [name, { params }] of functions)
        if (name === called) node.arguments.forEach((given, at) => this.bind(params[at], given));
      const [visitor] = node.arguments;
      if (isFunction(visitor) && node.callee.type === "MemberExpression")
        this.bind(visitor.params[0], node.callee.object, itemOf);
    }
  }

  private bind(pattern: AnyNode | null | undefined, node: AnyNode, rename?: (name: string) => string): void {
    if (pattern?.type === "Identifier")
      this.sources.set(pattern.name, [...(this.sources.get(pattern.name) ?? []), { node, rename }]);
    else if (pattern?.type === "ArrayPattern") for (const item of pattern.elements) this.bind(item, node, itemOf);
    else if (pattern?.type === "ObjectPattern")
      for (const one of pattern.properties)
        if (one.type === "Property") this.bind(one.value, node, () => keyOf(one) ?? "");
  }

  private noteChange(node: AnyNode, isInConstructor: boolean): void {
    if (node.type === "CallExpression") return this.noteCall(node);
    if (node.type !== "AssignmentExpression" && node.type !== "UpdateExpression") return;
    const isPlain = node.type === "AssignmentExpression" && /^(\?\?|\|\||&&)?=$/.test(node.operator);
    for (const target of targetsOf(node.type === "UpdateExpression" ? node.argument : node.left)) {
      // A constructor that a thread runs fills in a new object, and none of those that `shared` made.
      if (target.type !== "MemberExpression" || (isInConstructor && target.object.type === "ThisExpression")) continue;
      if (isPlain) this.assigned.add(fieldOf(target));
      this.noteWrite(target.object, fieldOf(target), isPlain && mayBeObject(node.right));
    }
  }

  private noteCall(call: CallExpression): void {
    const { callee, arguments: args } = call;
    if (RESIZES.test(methodOf(call)))
      for (const name of this.namesOf((callee as MemberExpression).object)) this.resized.add(name);
    if (/^(exchange|compareExchange|compareAndSet)$/.test(methodOf(call)) && args.length > 2) {
      const key = args[1].type === "Literal" && typeof args[1].value === "string" ? args[1].value : undefined;
      this.assigned.add(key);
      this.noteWrite(args[0], key, mayBeObject(args.at(-1)!));
    }
  }

  private noteWrite(owner: AnyNode, key: string | undefined, isOfObject: boolean): void {
    this.written.add(key);
    for (const name of this.namesOf(owner)) {
      if (key === "length") this.resized.add(name);
      else this.filled.add(name);
      if (isOfObject) this.replaced.add(key ?? itemOf(name));
      if (isOfObject && name === UNKNOWN) this.replaced.add(`s.${key}`);
    }
  }

  /** The names of the parts that an expression may stand for. None, if it is sure to be something that a thread made. */
  private namesOf(node: AnyNode, within: string[] = []): string[] {
    const inner = (one: AnyNode): string[] => this.namesOf(one, within);
    switch (node.type) {
      case "MemberExpression":
        return fieldOf(node) === undefined ? inner(node.object).map(itemOf) : [fieldOf(node)!];
      case "ChainExpression":
        return inner(node.expression);
      case "ConditionalExpression":
        return [node.consequent, node.alternate].flatMap(inner);
      case "LogicalExpression":
        return [node.left, node.right].flatMap(inner);
      case "Identifier": {
        const sources = this.sources.get(node.name);
        if (!sources || node.name === "s" || within.length > DEEPEST) return [UNKNOWN];
        if (within.includes(node.name)) return [];
        const names = sources.flatMap(({ node: source, rename = (name) => name }) =>
          this.namesOf(source, [...within, node.name]).map((name) => rename(name)),
        );
        return [...new Set(this.sharedVariables.includes(node.name) ? [...names, node.name, UNKNOWN] : names)];
      }
      default:
        return MADE_HERE.test(node.type) ? [] : [""];
    }
  }
}

const itemOf = (name: string): string => `${name}[]`;

/** Undefined for an index. */
const fieldOf = (node: MemberExpression): string | undefined =>
  /^\d+$/.test(keyOf(node) ?? "") ? undefined : keyOf(node);

const mayBeObject = (node: AnyNode): boolean =>
  node.type === "Literal" ? node.value === null : !NEVER_AN_OBJECT.test(node.type);

const known = new WeakMap<LocatedFunction, AnyNode[]>();
const OF_INTEREST = /^(VariableDeclarator|ForOfStatement|(Assignment|Update|Call)Expression)$|Function/;

function nodesOf(listing: LocatedFunction): AnyNode[] {
  if (!known.has(listing)) {
    const nodes: AnyNode[] = [];
    full(listing.node, (node) => void (OF_INTEREST.test(node.type) && nodes.push(node as AnyNode)));
    known.set(listing, nodes);
  }
  return known.get(listing)!;
}

/** From the text in front of it, as in `const put = (…) =>` and `put(…) {`. */
function nameOf({ source }: LocatedFunction, { id, start }: FunctionNode): string {
  return id?.name ?? /([#\w$]+)\s*[=:]?\s*$/.exec(source.js.slice(Math.max(0, start - 60), start))?.[1] ?? "";
}

const isConstructor = (listing: LocatedFunction): boolean => nameOf(listing, listing.node) === "constructor";
