/**
 * Questions about a program that are not verdicts: what can happen, how can it end, and what does it all look like?
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { aFunction, checkOptions } from "../../core/options.js";
import type { Condition } from "../threads/condition.js";
import { requireDefinition, type Definition } from "../threads/define.js";
import type { Scalar, Stored } from "../threads/layout.js";
import { write } from "../threads/operations.js";
import { cellsInReach, reachable, shown } from "../threads/snapshot.js";
import { Primitive } from "../threads/sync/primitive.js";
import { withEnoughRoom } from "./buffers.js";
import { conditionsOf, testIn } from "./conditions.js";
import { isExhaustive, searched } from "./explain.js";
import { Model, type Reader } from "./model.js";
import type { Outcomes, PossibleResult, Run, Schedules, StateGraph } from "./results.js";
import { budgetRules, Search, type Budget } from "./search/search.js";
import { identity } from "./search/system.js";
import { settingRules, type Setting } from "./setting.js";
import { runTo } from "./step.js";
import { byShortcut } from "./shortcuts.js";
import { unsetKeyIn } from "./unset-keys.js";
import { Moment, walk } from "./walk.js";

const MOST_SCHEDULES = 1000;
const LONGEST_SCHEDULE = 200;
const MOST_OUTCOMES = 1000;
const LARGEST_GRAPH = 2000;

function checkArguments(caller: string, definition: Definition, options: Setting, rules = {}): void {
  requireDefinition(caller, definition);
  checkOptions(caller, options, { ...settingRules, ...rules });
}

const readerOf =
  (search: Search, state: number): Reader =>
  (slot) =>
    search.states.value(state, slot);

/** Whether some schedule makes `condition` true of shared memory. */
export function possible<Shared>(
  definition: Definition<Shared>,
  condition: (s: Shared) => boolean,
  options: Setting & Budget = {},
): PossibleResult {
  checkArguments("possible", definition, options, budgetRules);
  if (aFunction(condition))
    throw new BuridanError("possible needs a condition on shared memory, as in possible(bank, (s) => s.balance < 0).");
  return withEnoughRoom(definition, options, (whole, all) =>
    byShortcut(
      whole,
      all,
      (model, budget) => lookFor(model, condition, budget),
      ({ answer }) => answer === "yes",
    ),
  );
}

function lookFor(model: Model, condition: Condition<never>, budget: Budget): PossibleResult {
  const isTrue = testIn(model, condition, "the condition");
  const search = new Search(model);
  let witness: number | undefined;
  search.run(
    {
      state: (state) => (witness = isTrue(readerOf(search, state)) ? state : undefined),
      satisfied: () => witness !== undefined,
    },
    budget,
  );
  const about = { kind: "buridan/possible", ...searched(model, search, witness !== undefined) } as const;
  if (witness !== undefined) return { ...about, answer: "yes", trace: walk(model, search.turnsTo(witness)).trace() };
  if (!isExhaustive(model, search)) return { ...about, answer: "unknown" };
  const explanation = unsetKeyIn(model, search, condition);
  return explanation ? { ...about, answer: "unknown", explanation } : { ...about, answer: "no" };
}

/** Every way in which shared memory can end up once all threads have finished. */
export function outcomes<Shared>(definition: Definition<Shared>, options: Setting & Budget = {}): Outcomes<Shared> {
  checkArguments("outcomes", definition, options, budgetRules);
  return withEnoughRoom(definition, options, (model, budget) => outcomesOf(model, budget));
}

function outcomesOf<Shared>(model: Model, budget: Budget): Outcomes<Shared> {
  requireEnding("outcomes", model);
  const search = new Search(model).run({ keepEdges: true }, budget);
  const paths = isExhaustive(model, search) && countPaths(search);
  const found = new Map<unknown, Outcomes<Shared>["outcomes"][number]>();
  for (let state = 0; state < search.expanded; state++) {
    const read = readerOf(search, state) as (cell: number) => Stored;
    if (!model.isFinished(read)) continue;
    const cells = model.layout.named(read);
    // Only what a reader sees counts, and that includes the messages left in a channel.
    const primitives = [...model.layout.primitives, ...reachable(model.layout, read).map(({ object }) => object)];
    const hidden = primitives.map((one) => one instanceof Primitive && JSON.stringify(one.observe({ get: read })));
    const isShown = (cell: number): boolean =>
      model.layout.names[cell] !== undefined && cell !== model.layout.unseenCell;
    const key = identity([
      ...cellsInReach(model.layout, read)
        .filter(isShown)
        .flatMap((cell) => [cell, read(cell)]),
      ...hidden,
    ]);
    if (!found.has(key))
      found.set(key, {
        shared: model.layout.snapshot(read) as Shared,
        cells,
        trace: walk(model, search.turnsTo(state)).trace(),
      });
    if (found.size > MOST_OUTCOMES)
      throw new BuridanError(
        `"${model.definition.name}" has over ${MOST_OUTCOMES} outcomes. Use possible to ask about one of them.`,
      );
    if (paths) found.get(key)!.schedules = (found.get(key)!.schedules ?? 0) + paths[state];
  }
  return { kind: "buridan/outcomes", ...searched(model, search), outcomes: [...found.values()] };
}

/** How many schedules reach each state. Undefined if a cycle makes that infinite, or a number cannot hold it exactly. */
function countPaths(search: Search): Float64Array | undefined {
  const { expanded, firstEdge, targets } = search;
  const uncounted = new Int32Array(expanded);
  for (const target of targets.items.subarray(0, targets.length)) uncounted[target]++;
  const paths = new Float64Array(expanded).fill(1, 0, 1);
  const ready = uncounted[0] === 0 ? [0] : [];
  for (const state of ready) {
    for (const next of targets.items.subarray(firstEdge.items[state], firstEdge.items[state + 1])) {
      paths[next] += paths[state];
      if (--uncounted[next] === 0) ready.push(next);
    }
  }
  return ready.length === expanded && paths.every(Number.isSafeInteger) ? paths : undefined;
}

/** Every run of a small program, one by one, until nobody can move. */
export function schedules<Shared>(definition: Definition<Shared>, setting: Setting = {}): Schedules<Shared> {
  checkArguments("schedules", definition, setting);
  return schedulesOf(new Model(definition, setting));
}

function schedulesOf<Shared>(model: Model): Schedules<Shared> {
  const { definition } = model;
  requireEnding("schedules", model);
  const ends: Moment[] = [];

  function extend(moment: Moment, length: number): void {
    if (length > LONGEST_SCHEDULE || ends.length >= MOST_SCHEDULES) {
      throw new BuridanError(
        `"${definition.name}" has too many schedules to list, or an endless one. Use outcomes or check, which merge them.`,
      );
    }
    const turns = model.actors.flatMap((_name, actor) =>
      moment.moves(actor).map((_move, choice) => ({ actor, choice })),
    );
    if (turns.length === 0) ends.push(moment);
    for (const turn of turns) extend(moment.after(turn), length + 1);
  }

  extend(new Moment(model), 0);
  const roomier = model.roomier();
  if (roomier) return schedulesOf(roomier);
  return { kind: "buridan/schedules", name: definition.name, runs: ends.map((last): Run<Shared> => runTo(last)) };
}

function requireEnding(caller: string, { isLock, bounds, definition }: Model): void {
  if (isLock && !bounds.rounds)
    throw new BuridanError(
      `${caller} needs runs that end, and the threads of "${definition.name}" repeat for ever. Add { rounds: 1 }.`,
    );
}

/** Before and after the read in `s.x = s.x + 10` a thread is on one line, and only this tells the two states apart. */
function writesAhead({ model, read }: Moment): { toWrite?: Record<number, Scalar> } {
  const requests = model.isLock ? [] : model.threads.map((_name, thread) => model.local(thread, read).request);
  const writes = requests.flatMap(({ op, value }, thread) => (op === write ? [[thread, shown(value)]] : []));
  return writes.length > 0 ? { toWrite: Object.fromEntries(writes) } : {};
}

/** All the states of a small program, and the steps between them. */
export function stateGraph(definition: Definition, setting: Setting = {}): StateGraph {
  checkArguments("stateGraph", definition, setting);
  const model = new Model(definition, setting);
  const search = new Search(model).run({}, { maxStates: LARGEST_GRAPH });
  if (!search.complete)
    throw new BuridanError(
      `"${definition.name}" has over ${LARGEST_GRAPH} states, too many for a graph. Use fewer threads or rounds.`,
    );
  const conditions = conditionsOf(model);
  const moments = Array.from(
    { length: search.expanded },
    (_, state) => new Moment(model, search.states.valuesOf(state)),
  );
  const isBad = ({ read }: Moment): boolean =>
    (read(model.insideSlot) as number) > 1 || conditions.some(({ brokenBy }) => brokenBy(read));
  return {
    kind: "buridan/graph",
    name: definition.name,
    bounds: model.bounds,
    threads: model.threads,
    states: moments.map((moment) => ({ ...moment.picture(), bad: isBad(moment), ...writesAhead(moment) })),
    edges: moments.flatMap((moment, from) =>
      search.successors(from).map((turn) => ({ ...moment.after(turn).step(), from, to: turn.to })),
    ),
  };
}
