/**
 * Two ways to search fewer states for the same verdicts: teams.ts for threads that are alike, and steady.ts for a heap.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { assumingAlike } from "../threads/alike.js";
import type { Model } from "./model.js";
import type { Searched } from "./results.js";
import { DEFAULT_STATES, type Budget } from "./search/search.js";
import { SteadyFields } from "./steady.js";
import { inTeams } from "./teams.js";

/** So many states are searched in a moment. */
const FEW_STATES = 100_000;

/**
 * Asks a question by whichever shortcut the model allows. Where that finds a run to show or an error, and states are few,
 * the plain search is asked too: its runs can be shorter, with no laps to bring everybody home and no needless reads.
 */
export function byShortcut<Result extends Pick<Searched, "states" | "stopped">>(
  model: Model,
  budget: Budget,
  ask: (model: Model, budget: Budget) => Result,
  showsRun: (result: Result) => boolean,
): Result {
  if (!model.isPlain) return ask(model, budget);
  const few = { ...budget, maxStates: Math.min(FEW_STATES, budget.maxStates ?? DEFAULT_STATES) };
  const steady = new SteadyFields(model);
  let teamed = inTeams(model);
  let result: Result | undefined;
  try {
    result = teamed && assumingAlike(() => ask(teamed!, budget))?.result;
    if (!result) teamed = undefined;
    result ??= steady.ask((inStrides) => ask(inStrides, budget));
  } catch (error) {
    if (error instanceof BuridanError && (teamed || steady.hasHelped)) ask(model, few);
    throw error;
  }
  if (!(teamed || steady.hasHelped) || result.stopped || result.states > few.maxStates || !showsRun(result))
    return result;
  const plain = ask(model, few);
  return plain.stopped ? result : plain;
}
