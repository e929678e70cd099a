/**
 * Collects the instructions of one function, and hands out its registers.
 *
 * r[0] is `this`, r[1] the arguments and r[2] the function itself. The variables
 * that it captures come next, and the rest are handed out and taken back like a stack.
 * @module
 */
import type { Expression, Function as FunctionNode, Node } from "acorn";
import { Group } from "../group.js";
import { OWNER } from "../run/generators.js";
import type { Variable } from "../scopes.js";
import type { Instruction, Label } from "./code.js";
import type { Unit } from "./unit.js";

/** JavaScript for a value that is already known: a register, a constant or a literal. */
export type Operand = string;

/** Something that `break`, `continue` or `return` may have to pass on its way out. */
export type Enclosure =
  | { kind: "loop" | "switch" | "label"; labels: string[]; exit: Label; next?: Label }
  | { kind: "finally"; cleanUp(): void; handler?: Label };

/** A pattern may hold an expression, and that a function, and so on round. The parts reach each other through this. */
export interface Grammar {
  expression(b: Builder, node: Expression): Operand;
  closure(b: Builder, node: FunctionNode): Operand;
}

export const THIS = "r[0]";
export const ARGUMENTS = "r[1]";
export const ITSELF = "r[2]";

export class Builder {
  readonly unit: Unit;
  readonly instructions: Instruction[] = [];
  readonly variables = new Map<Variable, Operand>();
  enclosures: Enclosure[] = [];
  handler?: Label;
  registers = 3;
  private readonly grammar: Grammar;
  readonly isConstructor: boolean;
  private readonly isGenerator: boolean;
  private top = 3;
  private node: Node;

  constructor(grammar: Grammar, unit: Unit, node: FunctionNode) {
    this.grammar = grammar;
    this.unit = unit;
    this.node = node;
    this.isConstructor = unit.context?.isConstructor === true && unit.listing?.node === node;
    this.isGenerator = node.generator;
  }

  expression(node: Expression): Operand {
    return this.grammar.expression(this, node);
  }

  /** Emits the making of an inner function. */
  closure(node: FunctionNode): Operand {
    return this.grammar.closure(this, node);
  }

  register(): Operand {
    this.registers = Math.max(this.registers, this.top + 1);
    return `r[${this.top++}]`;
  }

  /** Takes back the registers that `work` used. */
  borrowing(work: () => void): void {
    const top = this.top;
    work();
    this.top = top;
  }

  /** What `work` emits is reported at `node`. */
  at<T>(node: Node, work: () => T): T {
    const outer = this.node;
    this.node = node;
    const result = work();
    this.node = outer;
    return result;
  }

  compute(js: string, into = this.register()): Operand {
    this.emit("plain", js, { target: Number(into.slice(2, -1)) });
    return into;
  }

  /** For what may take a step or call a function. */
  pausing(js: string): Operand {
    const into = this.register();
    this.emit("pausing", js, { target: Number(into.slice(2, -1)) });
    return into;
  }

  /** `object[key]`. The look-up is spelt out here, since JavaScript engines speed one up by where it stands. */
  get(object: Operand, key: Operand): Operand {
    const shared = `m.fetch(${object}, ${key}, ${object}.members[${key}])`;
    const local = `m.member(${object}, ${key}, ${object}[${key}])`;
    return this.pausing(`${object} instanceof ${this.unit.constant(Group)} ? ${shared} : ${local}`);
  }

  /** `object[key] = value`, spelt out like `get`. */
  set(object: Operand, key: Operand, value: Operand): void {
    const shared = `m.store(${object}, ${key}, ${object}.members[${key}], ${value})`;
    this.pausing(`${object} instanceof ${this.unit.constant(Group)} ? ${shared} : m.set(${object}, ${key}, ${value})`);
  }

  call(fn: Operand, self: Operand, args: string): Operand {
    return this.pausing(`m.call(${fn}, ${self}, ${args})`);
  }

  label(): Label {
    return { pc: -1 };
  }

  place(label = this.label()): Label {
    label.pc = this.instructions.length;
    return label;
  }

  jump(to: Label): void {
    this.emit("jump", "", { to });
  }

  jumpIf(condition: string, to: Label): void {
    this.emit("branch", condition, { to });
  }

  /** Emits `work` so that it runs only if `condition` is true. */
  when(condition: string, work: () => void, skip = this.label()): void {
    this.jumpIf(`!(${condition})`, skip);
    work();
    this.place(skip);
  }

  inside(enclosure: Enclosure, work: () => void): void {
    this.enclosures.push(enclosure);
    work();
    this.enclosures.pop();
  }

  /** Emits each `finally` on the way out to the enclosure at `depth`, and then `arrive`. */
  leaveFor(depth: number, arrive: () => void): void {
    const { enclosures, handler } = this;
    for (let level = enclosures.length - 1; level > depth; level--) {
      const enclosure = enclosures[level];
      if (enclosure.kind !== "finally") continue;
      this.enclosures = enclosures.slice(0, level);
      this.handler = enclosure.handler;
      enclosure.cleanUp();
    }
    arrive();
    Object.assign(this, { enclosures, handler });
  }

  return(value: Operand): void {
    this.leaveFor(-1, () => this.emit("return", this.isGenerator ? `r[${OWNER}].finish(${value})` : value));
  }

  /** Emits `work`, and then `rescue` for when it throws. */
  guarded(work: () => void, rescue: (error: Operand) => void, handler = this.label()): void {
    const outer = this.handler;
    const done = this.label();
    this.handler = handler;
    work();
    this.handler = outer;
    this.jump(done);
    this.place(handler);
    rescue(this.compute("m.caught"));
    this.place(done);
  }

  /** Emits `work`, with `cleanUp` on each way out of it. */
  finally(work: () => void, cleanUp: (isThrowing?: boolean) => void, handler?: Label): void {
    const enclosure = { kind: "finally", cleanUp, handler: this.handler } as const;
    const rethrow = (error: Operand): void => {
      cleanUp(true);
      this.emit("throw", error);
    };
    this.guarded(() => this.inside(enclosure, work), rethrow, handler);
    cleanUp();
  }

  emit(kind: Instruction["kind"], js: string, more: Partial<Instruction> = {}): void {
    this.unit.countInstruction(this.node);
    this.instructions.push({ kind, js, node: this.node, handler: this.handler, ...more });
  }
}

/** With "[" escaped, so that no string can look like a register. */
export function text(value: string): Operand {
  return JSON.stringify(value).replaceAll("[", "\\x5b");
}
