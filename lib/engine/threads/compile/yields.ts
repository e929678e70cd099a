/**
 * Compiles `yield` and `yield*`. A generator is resumed with `{ how, value }`, where `how` is "next", "return" or "throw".
 * @module
 */
import type { YieldExpression } from "acorn";
import { begin, OWNER, suspend } from "../run/generators.js";
import type { Builder, Operand } from "./builder.js";
import { openCursor } from "./patterns.js";

/** Emits the pause before a generator's first line. */
export function startGenerator(b: Builder): void {
  obey(b, b.pausing(`${b.unit.constant(begin)}(m, f)`));
}

export function yielding(b: Builder, { argument, delegate }: YieldExpression): Operand {
  const value = argument ? b.expression(argument) : "undefined";
  return delegate ? delegation(b, value) : obey(b, pause(b, value));
}

function pause(b: Builder, value: Operand): Operand {
  return b.pausing(`${b.unit.constant(suspend)}(m, f, r[${OWNER}], { value: ${value}, done: false })`);
}

function obey(b: Builder, order: Operand): Operand {
  const value = b.compute(`${order}.value`);
  b.when(`${order}.how === "throw"`, () => b.emit("throw", value));
  b.when(`${order}.how === "return"`, () => b.return(value));
  return value;
}

/** Passes each order on to the inner iterator, until that is done. */
function delegation(b: Builder, items: Operand): Operand {
  const cursor = openCursor(b, items);
  const order = b.compute(`{ how: "next" }`);
  const again = b.place();
  const result = b.call("m.syntax.relay", "undefined", `[${cursor}.source ?? ${cursor}, ${order}]`);
  const [done, value] = [b.get(result, '"done"'), b.get(result, '"value"')];
  b.when(`!${done}`, () => {
    b.compute(pause(b, value), order);
    b.jump(again);
  });
  b.when(`${order}.how === "return"`, () => b.return(value));
  return value;
}
