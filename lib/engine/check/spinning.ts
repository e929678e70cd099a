/**
 * Finds busy waiting: steps that can repeat for ever while no thread gets anything done.
 * Fairness plays no part. A thread that blocks takes no steps, however long the others dawdle.
 * @module
 */
import type { Definition } from "../threads/define.js";
import { Model } from "./model.js";
import { anyCycle } from "./search/any-cycle.js";
import type { Region } from "./search/graph.js";
import { Search, type Budget } from "./search/search.js";
import { PROGRESS } from "./search/system.js";
import { byShortcut } from "./shortcuts.js";
import type { Trace } from "./trace.js";
import { lassoTrace } from "./walk.js";

/** A run that ends in such a cycle, if the search finds one. */
export function spinning(definition: Definition, budget: Budget): Trace | undefined {
  return byShortcut(new Model(definition, {}), budget, spinIn, ({ trace }) => trace !== undefined).trace;
}

function spinIn(model: Model, budget: Budget): { states: number; stopped?: string; trace?: Trace } {
  const search = new Search(model).run({ keepEdges: true }, budget);
  const inVain: Region = { hasState: () => true, hasEdge: (edge) => !search.has(edge, PROGRESS) };
  const lasso = anyCycle(search, inVain);
  return { states: search.reached, stopped: search.stopped, trace: lasso && lassoTrace(model, lasso) };
}
