/**
 * The compiler's front door: a JavaScript function goes in, and one that can pause at every step comes out.
 * @module
 */
import type { Function as FunctionNode } from "acorn";
import { findNodeAt } from "acorn-walk";
import { closure, fix, type AnyFunction, type Box, type Callable, type Code } from "../run/values.js";
import type { Variable } from "../scopes.js";
import { locate, parseFunction, type LocatedFunction } from "../sources.js";
import { ARGUMENTS, Builder, ITSELF, THIS, type Operand } from "./builder.js";
import { assemble } from "./code.js";
import { expression } from "./expressions.js";
import { bind } from "./patterns.js";
import { statement } from "./statements.js";
import { Unit, type ClassContext } from "./unit.js";
import { initialise, openScope } from "./variables.js";
import { startGenerator } from "./yields.js";

/** `uses` holds the names that the function may take from outside. */
export function compile(
  { source, node }: LocatedFunction,
  uses: Record<string, unknown>,
  isReaders = true,
  context?: ClassContext,
): Code {
  // As an expression, a declared function sees its own name without needing a scope around it.
  const outermost = node.type === "FunctionDeclaration" ? { ...node, type: "FunctionExpression" } : node;
  return compileFunction(new Unit({ source, node: outermost }, uses, isReaders, context), outermost, []);
}

/** A function must come from a module that the build marks, or a minifier would have changed its text. */
export function compileLibraryCode(code: string | AnyFunction, uses: Record<string, unknown> = {}): Callable {
  const located = typeof code === "string" ? parseFunction(code, "prelude")! : locate(code, "prelude");
  return fix(closure({ code: compile(located, uses, false), boxes: [], self: undefined }));
}

const makeClosure = (code: Code, boxes: Box[], self: unknown): Callable => closure({ code, boxes, self });

function closureOf(b: Builder, node: FunctionNode): Operand {
  const references = b.unit.scopeOf(node, "outer")!.through;
  const captured = [...new Set(references.flatMap(({ resolved }) => resolved ?? []))];
  const code = compileFunction(b.unit, node, captured);
  const boxes = captured.map((variable) => b.variables.get(variable));
  const needsThis =
    code.isArrow && findNodeAt(node, undefined, undefined, (type) => type === "ThisExpression" || type === "Super");
  return b.compute(
    `${b.unit.constant(makeClosure)}(${b.unit.constant(code)}, [${boxes}], ${needsThis ? THIS : "undefined"})`,
  );
}

function compileFunction(unit: Unit, node: FunctionNode, captured: Variable[]): Code {
  if (node.async) {
    unit.refuse(
      node,
      "a body pauses at each step by itself, so leave out async and await. To check async code over every order, write a scenario, with buridan/async.",
    );
  }
  const b = new Builder({ expression, closure: closureOf }, unit, node);
  for (const variable of captured) b.variables.set(variable, b.register());
  if (node.type === "FunctionExpression" && node.id) {
    openScope(b, unit.scopeOf(node, "outer"));
    initialise(b, node.id, ITSELF);
  }
  openScope(b, unit.scopeOf(node));
  node.params.forEach((parameter, index) => {
    if (parameter.type === "RestElement")
      bind(b, parameter.argument, () => b.compute(`${ARGUMENTS}.slice(${index})`), "declare");
    else bind(b, parameter, () => b.compute(`${ARGUMENTS}[${index}]`), "declare");
  });
  if (node.generator) startGenerator(b);
  if (node.body.type === "BlockStatement") node.body.body.forEach((inner) => statement(b, inner));
  b.return(node.body.type === "BlockStatement" ? "undefined" : expression(b, node.body));
  const variables = [...b.variables].map(([{ name, scope }, register]) => {
    const { start, end } = scope.block as unknown as FunctionNode;
    return { name, register: Number(register.slice(2, -1)), start, end };
  });
  const isArrow = node.type === "ArrowFunctionExpression";
  const facts = { registers: b.registers, isArrow, listing: unit.listing, variables };
  return assemble(b.instructions, unit.constants, facts);
}
