/**
 * Visits every state of a system, breadth first, so that the first path to anything is a shortest one.
 *
 * Actors are tried in their order, so a system always gives the same traces.
 *
 * If a and b commute and a comes first, then "b, a" only leads where "a, b" has been. So a sleeps
 * after b, and goes on sleeping until a move disturbs it (Godefroid's sleep sets). That skips most
 * look-ups and loses no state. A search that keeps its edges wants them all, and lets nobody sleep.
 *
 * In a system with a symmetry, a "state" here is the one that is kept of its class, and it is twins that sleep.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { mindTheTime, OutOfTime, OverLimit, within } from "../../../core/limits.js";
import { positive, wholeNumber } from "../../../core/options.js";
import { withProgress } from "../../../core/progress.js";
import { count } from "../../../core/words.js";
import { Agenda, Item } from "./agenda.js";
import { Column } from "./column.js";
import { MoveTable, type KnownMove } from "./move-table.js";
import { Sorter } from "./sorter.js";
import { StateSet } from "./state-set.js";
import { shuffled, turnsFrom, turnsInto, type Hop } from "./symmetry.js";
import { EDGE_FLAG_BITS, type Places, type System, type Tidier, type Turn } from "./system.js";

export interface Budget {
  /** The default is 5 million. */
  maxStates?: number;
  /** The default is 120. */
  maxSeconds?: number;
  /** For the search's own tables. The default is 1,000. */
  maxMegabytes?: number;
}

export const DEFAULT_STATES = 5_000_000;
export const DEFAULT_SECONDS = 120;

export const budgetRules = {
  maxStates: wholeNumber(1, 200_000_000),
  maxSeconds: positive,
  maxMegabytes: wholeNumber(1, 4000),
};

export interface Watcher {
  /** Whether to keep the edges, which finding cycles needs. */
  keepEdges?: boolean;
  /** Sees each state once. */
  state?(state: number): void;
  /** Sees each move that has a flag beyond an edge's own. */
  alarm?(flags: number, state: number, turn: Turn): void;
  /** A sentence for a reader who is waiting, to go with the count of states. */
  advice?(): string | undefined;
  /** Ends the search when nothing more is wanted of it. */
  satisfied?(): boolean;
}

const { FROM, ACTOR, CHOICE, FLAGS, SLEEPERS, HASH, WORDS } = Item;
const EDGE_FLAGS = 2 ** EDGE_FLAG_BITS - 1;
export const MOST_ACTORS = 2 ** (16 - EDGE_FLAG_BITS);
/** What finding components will need for each state. */
const BYTES_FOR_CYCLES = 20;

const turnsOf = ({ actor, choice, steps }: Hop): Turn[] =>
  Array.from({ length: steps }, (_, step) => ({ actor, choice: step === 0 ? choice : 0 }));

export class Search {
  readonly system: System;
  readonly states: StateSet;
  /** The states below this number have had all their moves tried. The others are no evidence of anything. */
  expanded = 0;
  /** Why a budget ended the search, if one did. */
  stopped?: string;
  /** State s has the edges from firstEdge[s] up to firstEdge[s + 1]. */
  readonly firstEdge = new Column(Int32Array);
  readonly targets = new Column(Int32Array);
  private readonly labels = new Column(Uint16Array);
  private readonly parents = new Column(Int32Array);
  /** For each state, the actors that sleep in it. */
  private readonly sleepers = new Column(Uint16Array);
  readonly table: MoveTable;
  private readonly sorter?: Sorter;
  /** How many states the classes have besides those that are kept. */
  private unkept = 0;
  private readonly tidier?: Tidier;
  private readonly agenda: Agenda;
  /** Where the agenda's next item begins. */
  private item = 0;

  constructor(system: System & { tidierFor?(states: StateSet): Tidier }) {
    this.system = system;
    this.states = new StateSet(system.initial);
    this.sorter = system.symmetry && new Sorter(system.symmetry, this.states);
    this.tidier = this.sorter ? undefined : system.tidierFor?.(this.states);
    this.table = new MoveTable(system, this.states);
    this.agenda = new Agenda(this.states, this.table, system.actors.length, this.sorter, this.tidier);
    this.parents.push(-1);
    this.sleepers.push(this.sorter?.twins() ?? 0);
    this.firstEdge.push(0);
  }

  get complete(): boolean {
    return this.expanded === this.states.size;
  }

  /** How many states have been reached, kept or not. */
  get reached(): number {
    return this.states.size + this.unkept;
  }

  run(watcher: Watcher, budget: Budget): this {
    const { maxSeconds = DEFAULT_SECONDS } = budget;
    const describe = (): string => [count(this.reached, "state"), watcher.advice?.() ?? []].flat().join(". ");
    try {
      withProgress((report) => within(maxSeconds, () => this.visitAll(watcher, budget, () => report(describe))));
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      const why = error instanceof OutOfTime ? `at its budget of ${maxSeconds} seconds.` : `because ${error.problem}`;
      this.stopped = `The search stopped ${why}`;
    }
    if (this.stopped && this.tidier?.growth) this.stopped += ` By then ${this.tidier.growth}.`;
    return this;
  }

  actorOf(edge: number): number {
    return this.labels.items[edge] >> EDGE_FLAG_BITS;
  }

  has(edge: number, flag: number): boolean {
    return (this.labels.items[edge] & flag) !== 0;
  }

  placeAfter(edge: number, place: number): number {
    return this.agenda.places.items[edge * this.system.actors.length + place];
  }

  placesAfter(edge: number): Places {
    return this.agenda.places.items.subarray(edge * this.system.actors.length, (edge + 1) * this.system.actors.length);
  }

  /** The turns along a path of edges that starts at `state`. */
  turnsAlong(state: number, edges: number[]): Turn[] {
    const hops = this.hopsAlong(state, edges);
    return this.sorter ? turnsFrom(hops) : hops.flatMap(turnsOf);
  }

  /** The turns of a cycle of edges, taken until every actor is as it was. */
  turnsRound(state: number, edges: number[]): Turn[] {
    return this.turnsAlong(state, new Array<number[]>(this.lapsOf(state, edges)).fill(edges).flat());
  }

  /** How often a cycle must be taken to bring every actor back to its own place, or to a twin's. */
  lapsOf(state: number, edges: number[]): number {
    const eldest = [...this.system.actors.keys()];
    for (const team of this.system.symmetry?.teams ?? [])
      team.forEach((actor, at) => this.sleepers.items[state] & (1 << actor) && (eldest[actor] = eldest[team[at - 1]]));
    for (let laps = 1, now = eldest; ; laps++) {
      if (this.sorter) now = edges.reduce((before, edge) => shuffled(before, this.placesAfter(edge)), now);
      if (now.every((actor, place) => actor === eldest[place])) return laps;
    }
  }

  /** A shortest schedule from the first state, and from there on along some edges. */
  turnsTo(state: number, edges: number[] = []): Turn[] {
    const back: Hop[] = [];
    for (let at = state; at > 0; at = this.parents.items[at])
      back.push(this.hopsFrom(this.parents.items[at]).find(({ to }) => to === at)!);
    const hops = back.reverse().concat(this.hopsAlong(state, edges));
    return this.sorter ? turnsInto(hops) : hops.flatMap(turnsOf);
  }

  /** For a state that was expanded, in the order of its edges. */
  successors(state: number): (Turn & { to: number })[] {
    return this.hopsFrom(state).map(({ actor, choice, to }) => ({ actor, choice, to }));
  }

  private hopsAlong(state: number, edges: number[]): Hop[] {
    return edges.map((edge) => {
      const hop = this.hopsFrom(state)[edge - this.firstEdge.items[state]];
      state = hop.to;
      return hop;
    });
  }

  private hopsFrom(state: number): (Hop & { to: number })[] {
    return this.system.actors.flatMap((_name, actor) =>
      this.table.optionsOf(actor, state).moves.map((move, choice) => {
        const to = this.after(state, move);
        return { actor, choice, to, steps: move.steps, places: this.sorter?.places.slice() ?? [] };
      }),
    );
  }

  /** Whether states are put in a standard form after each move, so that they hold more than the move wrote. */
  get isTidying(): boolean {
    return this.tidier?.isNeeded === true;
  }

  private after(state: number, { writes }: KnownMove): number {
    const next = this.states.after(
      state,
      writes,
      (draft) => this.sorter?.sort(draft, 0) ?? (!this.isTidying || this.tidier!.tidy(draft, 0)),
    );
    this.table.keepUp();
    return next;
  }

  private visitAll(
    watcher: Watcher,
    { maxStates = DEFAULT_STATES, maxMegabytes = 1000 }: Budget,
    report: () => void,
  ): void {
    let learned = 0;
    while (!this.complete && !this.stopped && !watcher.satisfied?.()) {
      if (this.states.size > maxStates) {
        this.stopped = `The search stopped at its budget of ${count(maxStates, "state")}.`;
      } else if (this.expanded % 4096 === 4095 || this.table.bytes !== learned) {
        learned = this.table.bytes;
        report();
        mindTheTime();
        if (this.outgrows(maxMegabytes * 2 ** 20, watcher))
          this.stopped = `The search stopped at its budget of ${maxMegabytes.toLocaleString("en")} MB.`;
      }
      if (!this.stopped) this.visit(watcher);
    }
  }

  private visit(watcher: Watcher): void {
    const { agenda, expanded: state } = this;
    const isListed = state < agenda.end;
    let actor = -1;
    try {
      watcher.state?.(state);
      if (!isListed) for (actor = 0; actor < this.system.actors.length; actor++) this.table.optionsOf(actor, state);
    } catch (error) {
      if (error instanceof OutOfTime) throw error;
      if (error instanceof OverLimit) return void (this.stopped = `The search stopped because ${error.problem}`);
      throw error instanceof BuridanError ? this.withSchedule(error, state, actor) : error;
    }
    if (!isListed) {
      agenda.listFrom(state, watcher.keepEdges ? undefined : this.sleepers.items);
      this.item = 0;
    }
    this.expand(state, watcher);
    this.expanded++;
  }

  private expand(state: number, watcher: Watcher): void {
    const { items, length, stride } = this.agenda;
    const { keepEdges } = watcher;
    let at = this.item;
    for (; at < length && items[at + FROM] === state; at += stride) {
      const flags = items[at + FLAGS];
      const next = this.states.add(items, at + WORDS, items[at + HASH]);
      if (next === this.parents.length) {
        this.parents.push(state);
        this.sleepers.push(items[at + SLEEPERS]);
        if (this.sorter) this.unkept += this.sorter.sizeOfClass(items[at + SLEEPERS]) - 1;
      }
      if (keepEdges) {
        this.targets.push(next);
        this.labels.push((items[at + ACTOR] << EDGE_FLAG_BITS) | (flags & EDGE_FLAGS));
      }
      if (flags > EDGE_FLAGS) watcher.alarm?.(flags, state, { actor: items[at + ACTOR], choice: items[at + CHOICE] });
    }
    this.item = at;
    if (keepEdges) this.firstEdge.push(this.targets.length);
  }

  /** What was learned lives on JavaScript's heap and is slow to fill, so it gets only a quarter of the budget. */
  private outgrows(bytes: number, { keepEdges }: Watcher): boolean {
    const learned = this.table.bytes + this.system.bytes + (this.sorter?.bytes ?? 0) + (this.tidier?.bytes ?? 0);
    const edges = this.targets.bytes + this.firstEdge.bytes;
    // To follow one actor of a team takes a copy of the graph for each of its places.
    const copies = Math.max(0, ...(this.system.symmetry?.teams.map(({ length }) => length) ?? []));
    const forCycles = copies * edges + Math.max(1, copies) * this.states.size * BYTES_FOR_CYCLES;
    const graph = keepEdges ? edges + this.labels.bytes + this.agenda.places.bytes + forCycles : 0;
    return (
      learned > bytes / 4 || learned + graph + this.states.bytes + this.parents.bytes + this.sleepers.bytes > bytes
    );
  }

  private withSchedule(error: BuridanError, state: number, actor: number): BuridanError {
    const turns = [...this.turnsTo(state), ...(actor < 0 ? [] : [{ actor, choice: 0 }])];
    const names = turns.map((turn) => this.system.actors[turn.actor] + (turn.choice ? `:${turn.choice}` : ""));
    if (names.length > 0 && names.length <= 100) error.message += `\nA schedule that leads there: ${names.join(" ")}`;
    return error;
  }
}
