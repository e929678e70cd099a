/**
 * The reader's own progress properties, such as "a waiting writer eventually writes".
 *
 * Each says that whenever one condition is true, another is true then or later. It fails
 * by a fair run that comes to the first and never to the second. A run that ends counts.
 * @module
 */
import type { Condition } from "../threads/condition.js";
import { testIn } from "./conditions.js";
import { refuted } from "./explain.js";
import type { Model, Reader } from "./model.js";
import type { Finding } from "./results.js";
import { Column } from "./search/column.js";
import { fairCycle } from "./search/fair-cycle.js";
import { pathToEdge, someEdge, type Region } from "./search/graph.js";
import type { Search } from "./search/search.js";
import type { Turn } from "./search/system.js";
import { walk, type Moment } from "./walk.js";

export interface StatedProgress {
  title: string;
  /** As the reader wrote them. */
  written: Condition<never>[];
  whenever(read: Reader): boolean;
  eventually(read: Reader): boolean;
}

export function progressOf(model: Model): StatedProgress[] {
  return model.definition.progress.map(({ name, whenever, eventually }) => ({
    title: name,
    written: whenever ? [whenever, eventually] : [eventually],
    whenever: whenever ? testIn(model, whenever, `whenever of "${name}"`) : () => true,
    eventually: testIn(model, eventually, `eventually of "${name}"`),
  }));
}

const [UNMET, MET, OWED, ASKS] = [0, 1, 2, 3];

/** How a promise stands in each state. It is filled as the search goes, so that the budget covers the conditions too. */
export class Ledger {
  readonly promise: StatedProgress;
  readonly status = new Column(Uint16Array);
  wasEverDue = false;

  constructor(promise: StatedProgress) {
    this.promise = promise;
  }

  noteNext(read: Reader): void {
    const asks = this.promise.whenever(read);
    this.wasEverDue ||= asks;
    this.status.push(this.promise.eventually(read) ? MET : asks ? ASKS : UNMET);
  }
}

/** A counterexample, if the search holds one. */
export function brokenPromise(model: Model, search: Search, ledger: Ledger): Finding | undefined {
  const status = ledger.status.items.subarray(0, search.expanded);
  const sources: number[] = [];
  for (let state = 0; state < search.expanded; state++) if (status[state] === ASKS) sources.push(state);
  spreadDebt(search, status, sources);
  const owed: Region = { hasState: (state) => status[state] >= OWED, hasEdge: () => true };
  const lasso = fairCycle(search, owed);
  if (!lasso) return undefined;
  // The shortest way to the cycle may not pass where the promise is made.
  const prefix = status[lasso.entry] === ASKS ? lasso.prefix : wayThrough(search, owed, sources, lasso.entry);
  return brokenIn(walk(model, [...prefix, ...lasso.cycle]).history(), prefix.length, ledger.promise);
}

/** Marks every state that can follow one of `sources` with the promise still unkept. */
function spreadDebt(search: Search, status: Uint16Array, sources: number[]): void {
  const queue = [...sources];
  for (const state of queue) {
    someEdge(search, state, (edge) => {
      const next = search.targets.items[edge];
      if (status[next] === UNMET) {
        status[next] = OWED;
        queue.push(next);
      }
      return false;
    });
  }
}

function wayThrough(search: Search, region: Region, sources: number[], goal: number): Turn[] {
  const path = pathToEdge(search, region, sources, (edge) => search.targets.items[edge] === goal)!;
  return search.turnsTo(path.from, path.edges);
}

/** Judges one fair run, which repeats from the moment `cycleStart` on. */
export function brokenIn(history: Moment[], cycleStart: number, promise: StatedProgress): Finding | undefined {
  const lastMet = history.findLastIndex(({ read }) => promise.eventually(read));
  const since = history.findIndex(({ read }, index) => index > lastMet && promise.whenever(read));
  if (lastMet >= cycleStart || since < 0) return undefined;
  const last = history.at(-1)!;
  const trace = last.trace(cycleStart);
  const opening = since === 0 ? "From the start" : `From step ${since} on`;
  const reason =
    cycleStart < trace.steps.length
      ? "a fair cycle repeats for ever without it happening"
      : last.model.isFinished(last.read)
        ? "every thread finishes without it happening"
        : "the run can stop for good without it happening";
  return refuted("progress", promise.title, trace, [], `${opening} it is due, but ${reason}.`);
}
