/**
 * Compiles statements into branches and jumps.
 *
 * A `finally` block is compiled once for each way out of its `try`. Where the
 * thread will go afterwards is then part of where it is, and not a hidden variable.
 * @module
 */
import type * as js from "acorn";
import { findNodeAt } from "acorn-walk";
import { Group } from "../group.js";
import { Primitive } from "../sync/primitive.js";
import type { Builder } from "./builder.js";
import type { Label } from "./code.js";
import { expression, unsupported } from "./expressions.js";
import { bind, closing, hasMore, openCursor, takeItem } from "./patterns.js";
import { inScope, renewScope } from "./variables.js";

/** `labels` are those written in front of the statement. */
export function statement(b: Builder, node: js.Statement, labels: string[] = []): void {
  b.at(node, () =>
    b.borrowing(() => {
      switch (node.type) {
        case "EmptyStatement":
        case "DebuggerStatement":
        case "FunctionDeclaration":
          return undefined;
        case "ExpressionStatement":
          return void expression(b, node.expression);
        case "VariableDeclaration":
          return declaration(b, node);
        case "BlockStatement":
          return inScope(b, node, () => node.body.forEach((inner) => statement(b, inner)));
        case "IfStatement":
          return choice(b, node);
        case "SwitchStatement":
          return cases(b, node);
        case "LabeledStatement":
          return labelled(b, node, [...labels, node.label.name]);
        case "DoWhileStatement":
          return doLoop(b, node, labels);
        case "WhileStatement":
        case "ForStatement":
          return inScope(b, node, () => testedLoop(b, node, labels));
        case "ForInStatement":
        case "ForOfStatement":
          return eachLoop(b, node, labels);
        case "BreakStatement":
        case "ContinueStatement":
          return jumpOut(b, node);
        case "ReturnStatement":
          return returnFrom(b, node);
        case "ThrowStatement":
          return b.emit("throw", expression(b, node.argument));
        case "TryStatement":
          if (!node.finalizer) return tryCatch(b, node);
          return b.finally(
            () => tryCatch(b, node),
            () => statement(b, node.finalizer!),
          );
        default:
          return unsupported(b, node);
      }
    }),
  );
}

function declaration(b: Builder, { kind, declarations }: js.VariableDeclaration): void {
  for (const { id, init } of declarations) {
    if (init || kind !== "var") bind(b, id, () => (init ? expression(b, init) : "undefined"), "declare");
  }
}

function choice(b: Builder, { test, consequent, alternate }: js.IfStatement): void {
  const done = b.label();
  b.when(expression(b, test), () => {
    statement(b, consequent);
    if (alternate) b.jump(done);
  });
  if (alternate) statement(b, alternate);
  b.place(done);
}

function cases(b: Builder, node: js.SwitchStatement): void {
  const value = expression(b, node.discriminant);
  const exit = b.label();
  const starts = node.cases.map(() => b.label());
  inScope(b, node, () =>
    b.inside({ kind: "switch", labels: [], exit }, () => {
      node.cases.forEach(({ test }, index) => test && b.jumpIf(`${value} === ${expression(b, test)}`, starts[index]));
      b.jump(starts[node.cases.findIndex(({ test }) => !test)] ?? exit);
      node.cases.forEach(({ consequent }, index) => {
        b.place(starts[index]);
        consequent.forEach((inner) => statement(b, inner));
      });
    }),
  );
  b.place(exit);
}

function labelled(b: Builder, node: js.LabeledStatement, labels: string[]): void {
  const exit = b.label();
  b.inside({ kind: "label", labels, exit }, () => statement(b, node.body, labels));
  b.place(exit);
}

/** Emits a loop's body, and leaves the builder where `continue` goes. */
function loopBody(b: Builder, body: js.Statement, labels: string[], exit: Label): void {
  const next = b.label();
  b.inside({ kind: "loop", labels, exit, next }, () => statement(b, body));
  b.place(next);
}

function doLoop(b: Builder, node: js.DoWhileStatement, labels: string[]): void {
  const exit = b.label();
  const again = b.place();
  loopBody(b, node.body, labels, exit);
  b.jumpIf(expression(b, node.test), again);
  b.place(exit);
}

function testedLoop(b: Builder, node: js.WhileStatement | js.ForStatement, labels: string[]): void {
  const { init, test, update, body } = node as js.ForStatement;
  if (init?.type === "VariableDeclaration") declaration(b, init);
  else if (init) expression(b, init);
  renewScope(b, node);
  const exit = b.label();
  const again = b.place();
  if (test) b.jumpIf(`!${expression(b, test)}`, exit);
  loopBody(b, body, labels, exit);
  renewScope(b, node);
  if (update) expression(b, update);
  if (isSpin(node)) b.emit("plain", "m.spin()");
  b.jump(again);
  b.place(exit);
}

/** A `while (…);` whose test changes no local, except perhaps through a call. */
function isSpin(node: js.WhileStatement | js.ForStatement): boolean {
  const { type, body } = node;
  const isEmpty = body.type === "EmptyStatement" || (body.type === "BlockStatement" && body.body.length === 0);
  const changes = (inner: string, found: js.Node): boolean =>
    ["AssignmentExpression", "UpdateExpression"].includes(inner) || (found as js.UnaryExpression).operator === "delete";
  return type === "WhileStatement" && isEmpty && !findNodeAt(node, undefined, undefined, changes);
}

/** The keys of something shared are listed once. One of the thread's own may be deleted while the loop goes on. */
const stillHas = (owner: unknown, key: string): boolean =>
  owner instanceof Primitive || owner instanceof Group || key in Object(owner);

function eachLoop(b: Builder, node: js.ForInStatement | js.ForOfStatement, labels: string[]): void {
  const { left, right, body } = node;
  const overKeys = node.type === "ForInStatement";
  const items = b.register();
  inScope(b, node, () => b.compute(expression(b, right), items));
  const cursor = openCursor(b, overKeys ? b.call("m.syntax.keys", "undefined", `[${items} ?? {}]`) : items);
  closing(b, cursor, () => {
    const exit = b.label();
    const again = b.place();
    b.jumpIf(`!${b.at(right, () => hasMore(b, cursor))}`, exit);
    inScope(b, node, () => {
      const item = b.at(right, () => takeItem(b, cursor));
      if (overKeys) b.jumpIf(`!${b.unit.constant(stillHas)}(${items}, ${item})`, again);
      if (left.type === "VariableDeclaration") bind(b, left.declarations[0].id, () => item, "declare");
      else bind(b, left, () => item, "assign");
      loopBody(b, body, labels, exit);
    });
    b.jump(again);
    b.place(exit);
  });
}

function jumpOut(b: Builder, { type, label }: js.BreakStatement | js.ContinueStatement): void {
  const breaks = type === "BreakStatement";
  const depth = b.enclosures.findLastIndex((enclosure) => {
    if (enclosure.kind === "finally" || (!breaks && enclosure.kind !== "loop")) return false;
    return label ? enclosure.labels.includes(label.name) : enclosure.kind !== "label";
  });
  const { exit, next } = b.enclosures[depth] as { exit: Label; next: Label };
  b.leaveFor(depth, () => b.jump(breaks ? exit : next));
}

function returnFrom(b: Builder, { argument }: js.ReturnStatement): void {
  if (argument && b.isConstructor) b.unit.refuse(argument, "a constructor cannot return a value here. Use a function.");
  b.return(argument ? expression(b, argument) : "undefined");
}

function tryCatch(b: Builder, { block, handler }: js.TryStatement): void {
  if (!handler) return statement(b, block);
  b.guarded(
    () => statement(b, block),
    (error) =>
      inScope(b, handler, () => {
        if (handler.param) bind(b, handler.param, () => error, "declare");
        statement(b, handler.body);
      }),
  );
}
