/**
 * Turns a list of instructions into a JavaScript function that can stop at any
 * of them and go on later. All its state is in the frame, where the checker can see it.
 *
 *     case 2: f.pc = 2; if ((r[5] = m.fetch(r[3], "turn", …)) === PAUSE) return;
 *     case 3: …
 * @module
 */
import type { Node } from "acorn";
import { fix, PAUSE, type Code } from "../run/values.js";

export interface Label {
  pc: number;
  /** For a handler that only closes iterators, and for the jump over such a closing: the registers that have those. */
  closes?: number[];
}

export interface Instruction {
  /** "pausing" computes a value that may need a step or a call first; a "branch" jumps if `js` is true. */
  kind: "plain" | "pausing" | "branch" | "jump" | "return" | "throw";
  /** An expression over the registers `r`, the constants `k0`, `k1`… and the thread `m`. */
  js: string;
  /** The register that gets its value. */
  target?: number;
  to?: Label;
  /** Where to go if it throws. */
  handler?: Label;
  node: Node;
}

type Facts = Pick<Code, "registers" | "isArrow" | "listing" | "variables">;

export function assemble(instructions: Instruction[], constants: unknown[], facts: Facts): Code {
  const entries = entriesOf(instructions);
  const cases = instructions.map(
    (instruction, pc) => `${entries.has(pc) ? `case ${pc}: ` : ""}f.pc = ${pc}; ${statement(instruction, pc)}`,
  );
  const named = `const [PAUSE, ${constants.map((_, index) => `k${index}`)}] = constants;`;
  const text = `"use strict"; ${named} return function (m, f) { const r = f.r; for (;;) switch (f.pc) {\n${cases.join("\n")}\n} };`;
  let live: number[][] | undefined;
  return fix({
    ...facts,
    run: new Function("constants", text)([PAUSE, ...constants]),
    sites: instructions.map(({ node }) => facts.listing && { listing: facts.listing, node }),
    targets: instructions.map(({ target }) => target ?? -1),
    handlers: instructions.map(({ handler }) => handler?.pc),
    closes: instructions.map(({ handler }) => handler?.closes),
    tails: instructions.map((_, pc) => tailAt(instructions, pc)),
    liveAt: (pc) => (live ??= liveRegisters(instructions))[pc],
  });
}

/** Where the function can be entered. Between two such places, JavaScript's own compiler can drop repeated checks. */
function entriesOf(instructions: Instruction[]): Set<number | undefined> {
  const reached = instructions.flatMap(({ kind, to, handler }, pc) => [
    kind === "pausing" ? pc + 1 : 0,
    to?.pc,
    handler?.pc,
  ]);
  return new Set([0, ...reached]);
}

function statement({ kind, js, target, to }: Instruction, pc: number): string {
  const jump = to && `${to.pc <= pc ? "m.turn(); " : ""}f.pc = ${to.pc}; continue;`;
  switch (kind) {
    case "plain":
      return target === undefined ? `${js};` : `r[${target}] = ${js};`;
    case "pausing":
      return `if ((r[${target}] = ${js}) === PAUSE) return;`;
    case "branch":
      return `if (${js}) { ${jump} }`;
    case "jump":
      return jump!;
    case "return":
      return `return m.return(${js});`;
    case "throw":
      return `throw ${js};`;
  }
}

function tailAt(instructions: Instruction[], pc: number): Code["tails"][number] {
  const { handler } = instructions[pc];
  if (instructions[pc].kind !== "pausing" || (handler && !handler.closes)) return undefined;
  let result = `r[${instructions[pc].target}]`;
  for (let at = pc + 1; ;) {
    const { kind, js, target, to } = instructions[at];
    if (kind === "return") return js === result ? "returned" : js === "undefined" ? "discarded" : undefined;
    if ((kind === "jump" || to?.closes) && to!.pc > at) at = to!.pc;
    else if (kind === "plain" && js === result) [result, at] = [`r[${target}]`, at + 1];
    else return undefined;
  }
}

/** The classic backward analysis: a register is live if some path reads it before writing it. */
function liveRegisters(instructions: Instruction[]): number[][] {
  const before = instructions.map(
    ({ js }) => new Set([...js.matchAll(/\br\[(\d+)\]/g)].map((match) => Number(match[1]))),
  );
  const after = (pc: number): number[] => {
    const { kind, target, to, handler } = instructions[pc];
    const next = kind === "plain" || kind === "pausing" || kind === "branch" ? before[pc + 1] : [];
    const normal = [...next, ...(to ? before[to.pc] : [])].filter((register) => register !== target);
    return [...new Set([...normal, ...(handler ? before[handler.pc] : [])])].sort((a, b) => a - b);
  };
  for (let grew = true; grew;) {
    grew = false;
    for (let pc = instructions.length - 1; pc >= 0; pc--) {
      const known = before[pc].size;
      for (const register of after(pc)) before[pc].add(register);
      grew ||= before[pc].size > known;
    }
  }
  return instructions.map((_, pc) => after(pc));
}
