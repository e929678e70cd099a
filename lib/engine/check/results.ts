/**
 * What the checker and the stepper answer. All of it is plain data.
 * @module
 */
import type { Scalar } from "../threads/layout.js";
import type { OperationKind } from "../threads/operations.js";
import type { Bounds } from "./setting.js";
import type { Picture, Step, Trace } from "./trace.js";

/** A search that did not see every run, or never came to test the property, says "unknown" and not "holds". */
export type Verdict = "holds" | "fails" | "unknown";

/** What `check` can decide. docs/engine/checking.md says what each means. */
export type Property =
  "mutualExclusion" | "deadlockFree" | "starvationFree" | "exits" | "assertions" | "invariants" | "final" | "progress";

/** The verdict on one property, in words and with its evidence. */
export interface Finding {
  property: Property | "possible" | "firstComeFirstServed";
  /** Such as "Mutual exclusion", or an invariant's own name. */
  title: string;
  verdict: Verdict;
  /** One sentence: what holds, or what goes wrong and to whom. */
  explanation: string;
  /** The counterexample. For "possible", the run that shows it. */
  trace?: Trace;
}

/** What every search reports about itself. */
export interface Searched {
  name: string;
  /** The setting that was searched. The result says nothing of any other. */
  bounds: Bounds;
  /** How many different states were reached. */
  states: number;
  /** Present if some threads were interchangeable: how many of the states the search had to keep. A budget counts these. */
  kept?: number;
  /** Present if the heap was used: what was in it, such as "Node", "Array", "mutex" or "function". */
  heap?: string[];
  /** Present if a budget or a full store buffer kept runs from the search. It says which, and what to do. */
  stopped?: string;
}

/** A property is absent if it was not asked for, or if the program states none of its kind. */
export interface CheckResult extends Searched, Partial<Record<Property, Verdict>> {
  kind: "buridan/check";
  /** "fails" if any finding does, otherwise "unknown" if any is. */
  verdict: Verdict;
  findings: Finding[];
  /** The first counterexample of each property that fails. */
  traces: Partial<Record<Property, Trace>>;
  /** The kinds of operation that the search saw a thread ask for. */
  operations: OperationKind[];
}

export interface OvertakingResult extends Searched {
  kind: "buridan/overtaking";
  /** The most entries by others while one thread waits. */
  bound: number | "unbounded" | "unknown";
  /** Where the count starts: at `t.doorway()`, or after the body's first step. */
  from: "doorway" | "first step";
  /** A run that reaches the bound, or the most that an unfinished search found. */
  trace?: Trace;
  /** Whoever is waiting before another thread starts also enters before it. */
  firstComeFirstServed: Verdict;
  /** The details of `firstComeFirstServed`. */
  order: Finding;
}

export interface PossibleResult extends Searched {
  kind: "buridan/possible";
  answer: "yes" | "no" | "unknown";
  /** Why the answer is unknown, if the search did finish. */
  explanation?: string;
  /** A shortest run to such a state. */
  trace?: Trace;
}

/** A run under a schedule that the reader wrote. */
export interface Run<Shared = unknown> {
  kind: "buridan/run";
  trace: Trace;
  /** Shared memory at the end, in the shape that the program gave it. */
  shared: Shared;
  /** Whether every thread has come to its end. */
  finished: boolean;
  /** Who could move next. */
  ready: string[];
  /** The properties that this very run breaks. Findings here have no trace of their own. */
  broken: Finding[];
  /** For a run with a cycle: who was owed a step in it and got none. A fair cycle has nobody here. */
  neglected: string[];
  /** Present if the cycle does not end in the state where it began: a sentence that says what differs. */
  unclosed?: string;
}

/** Every complete run of a small program. */
export interface Schedules<Shared = unknown> {
  kind: "buridan/schedules";
  name: string;
  runs: Run<Shared>[];
}

/** Every way in which shared memory can end up. */
export interface Outcomes<Shared = unknown> extends Searched {
  kind: "buridan/outcomes";
  /** `schedules` counts the schedules that end so. It is absent if threads can loop, or the search was stopped. */
  outcomes: { shared: Shared; cells: Picture["cells"]; schedules?: number; trace: Trace }[];
}

/** All the states of a small program. State 0 is the first, and states are numbered breadth first. */
export interface StateGraph {
  kind: "buridan/graph";
  name: string;
  bounds: Bounds;
  threads: string[];
  /**
   * `bad` marks two threads inside, or a broken invariant or final condition.
   * `toWrite` has, by thread, the value that a program's thread is about to write.
   */
  states: (Picture & { bad: boolean; toWrite?: Record<number, Scalar> })[];
  edges: (Omit<Step, "after"> & { from: number; to: number })[];
}
