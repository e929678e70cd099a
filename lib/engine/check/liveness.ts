/**
 * The properties that say a wait must end. Each fails by a fair cycle in which the wait goes on.
 *
 * In a deadlock or a livelock, someone is trying and nobody gets on.
 * In starvation, one thread is trying and does not get on, whatever the others do.
 * @module
 */
import type { LocalState } from "./automaton.js";
import { refuted, titleOf } from "./explain.js";
import type { Model } from "./model.js";
import type { Finding } from "./results.js";
import { fairCycleOfClasses } from "./search/fair-classes.js";
import { fairCycle } from "./search/fair-cycle.js";
import type { Lasso, Region } from "./search/graph.js";
import { lingering } from "./search/lingering.js";
import type { Search } from "./search/search.js";
import { PROGRESS } from "./search/system.js";
import { walk } from "./walk.js";

export const WAITS = ["deadlockFree", "starvationFree", "exits"] as const;
export type Wait = (typeof WAITS)[number];

export function isWaiting({ isLock }: Model, property: Wait, { trying, phase, isIdle }: LocalState): boolean {
  return property === "exits" ? isLock && (phase === "inside" || phase === "leaving") : trying && !isIdle;
}

/** A class is dearer than a state, since each of its threads has to be followed. */
const FIRST_PART = { states: 2 ** 17, classes: 2 ** 10 };

/** Threads of which one might wait for ever, and where: one region for each of them, or one for them all. */
interface Suspect {
  team: number[];
  regions: Region[];
}

/** A lasso, and the team of the thread that waits in it. */
interface Found {
  lasso: Lasso;
  team: number[];
}

export function endlessWait(model: Model, search: Search, property: Wait): Finding | undefined {
  const suspects = suspectsOf(model, search, property);
  let best: Found | undefined;
  const first = model.symmetry ? FIRST_PART.classes : FIRST_PART.states;
  // A large search that has a fair cycle mostly has one near the start, so ever larger parts of it are tried first.
  for (let below = first; !best && below * 6 < search.expanded; below *= 8)
    best = shortestLasso(search, suspects, below);
  best ??= shortestLasso(search, suspects);
  if (!best) return undefined;
  const { prefix, cycle } = best.lasso;
  const last = walk(model, [...prefix, ...cycle]);
  const loop = last.history().slice(prefix.length);
  const getsOn = (thread: number): boolean =>
    loop.slice(1).some(({ arrival }) => arrival!.turn.actor === thread && arrival!.event.flags & PROGRESS);
  const stuck = (threads: number[]): number[] =>
    threads.filter(
      (thread) => !getsOn(thread) && loop.every(({ read }) => isWaiting(model, property, model.local(thread, read))),
    );
  const victims = property === "deadlockFree" ? stuck([...model.threads.keys()]) : stuck(best.team).slice(0, 1);
  const names = victims.map((thread) => model.threads[thread]);
  const finding = refuted(property, titleOf(model, property), last.trace(prefix.length), names);
  if (finding.explanation.startsWith("Livelock") && victims.every((thread) => hasNoGoal(model, thread)))
    finding.explanation += " If a thread is meant to loop for ever, call t.progress() after its useful work.";
  return finding;
}

/** In no run so far has it ended, or done anything that counts as getting on. */
function hasNoGoal({ isLock, automata }: Model, thread: number): boolean {
  return !isLock && (["end", "progress", "enter"] as const).every((kind) => !automata[thread].kindsSeen.has(kind));
}

function shortestLasso(search: Search, suspects: Suspect[], below?: number): Found | undefined {
  const length = ({ prefix, cycle }: Lasso): number => prefix.length + cycle.length;
  let best: Found | undefined;
  for (const { team, regions } of suspects) {
    const parts = regions.map((region) => ({ ...region, below }));
    const lasso = parts.length > 1 ? fairCycleOfClasses(search, parts, team) : fairCycle(search, parts[0]);
    if (lasso && (!best || length(lasso) < length(best.lasso))) best = { lasso, team };
  }
  return best;
}

function suspectsOf(model: Model, search: Search, property: Wait): Suspect[] {
  const [{ states }, { firstLocalSlot }] = [search, model];
  const everyone = [...model.threads.keys()];
  const isDeadlock = property === "deadlockFree";
  const inVain = lingeringOf(model, search, PROGRESS);
  const othersLinger = everyLingers(model, search, isDeadlock ? inVain : lingeringOf(model, search, 0));
  const stuck = inVain.map((lingers, thread) => {
    const locals = states.heldBy(firstLocalSlot + thread) as LocalState[];
    return lingers.map((can, number) => can & +isWaiting(model, property, locals[number]));
  });
  const isStuck = (thread: number, state: number): boolean =>
    stuck[thread][states.field(state, firstLocalSlot + thread)] === 1;
  const nobodyGetsOn = (edge: number): boolean => !search.has(edge, PROGRESS);
  // An idle thread stops waiting without getting on. So then one thread must wait throughout, not just some thread at each moment.
  if (isDeadlock && !model.automata.some(({ idles }) => idles)) {
    const hasState = (state: number): boolean =>
      othersLinger(state) && everyone.some((thread) => isStuck(thread, state));
    return [{ team: everyone, regions: [{ hasState, hasEdge: nobodyGetsOn }] }];
  }
  const regionOf = (thread: number): Region => ({
    hasState: (state) => isStuck(thread, state) && othersLinger(state),
    hasEdge: (edge) => nobodyGetsOn(edge) || (!isDeadlock && search.actorOf(edge) !== thread),
  });
  return teamsOf(model)
    .filter(([first]) => stuck[first].includes(1))
    .map((team) => ({ team, regions: team.map(regionOf) }));
}

const teamsOf = ({ symmetry, threads }: Model): number[][] =>
  symmetry?.teams ?? threads.map((_name, thread) => [thread]);

/** By thread, the local states that it can have in a fair cycle. */
function lingeringOf(model: Model, search: Search, barred: number): Uint8Array[] {
  const tables: Uint8Array[] = [];
  for (const team of teamsOf(model)) {
    const lingers = lingering(search, team, (thread) => model.firstLocalSlot + thread, barred);
    for (const thread of team) tables[thread] = lingers;
  }
  return tables;
}

function everyLingers({ firstLocalSlot }: Model, { states }: Search, tables: Uint8Array[]): (state: number) => boolean {
  const telling = [...tables.keys()].filter((thread) => tables[thread].includes(0));
  return (state) => {
    for (const thread of telling) if (!tables[thread][states.field(state, firstLocalSlot + thread)]) return false;
    return true;
  };
}

export function localAt({ firstLocalSlot }: Model, search: Search, thread: number, state: number): LocalState {
  return search.states.value(state, firstLocalSlot + thread) as LocalState;
}
