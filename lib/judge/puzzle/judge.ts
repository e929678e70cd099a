/**
 * Judges a solution to a puzzle: each scene in turn, as far as the first that goes wrong, or in full.
 * @module
 */
import { consult } from "../../core/consult.js";
import { BuridanError } from "../../core/errors.js";
import type { Criterion } from "../../core/feedback.js";
import { aBoolean, must } from "../../core/options.js";
import { listed } from "../../core/words.js";
import { check } from "../../engine/check/check.js";
import type { Finding } from "../../engine/check/results.js";
import { spinning } from "../../engine/check/spinning.js";
import type { Trace } from "../../engine/check/trace.js";
import type { Definition } from "../../engine/threads/define.js";
import { blaming } from "../../engine/threads/native.js";
import { Group, Layout, plainShared, type Member } from "../../engine/threads/layout.js";
import type { Solution } from "../../engine/threads/solution.js";
import type { Semaphore } from "../../engine/threads/sync/semaphore.js";
import { BUDGET, criterion, refuseHeap, given } from "../criteria.js";
import type { Exercise, Profile, Report } from "../exercise.js";
import { judging } from "../in-full.js";
import { faultInSamples } from "../sample.js";
import { roomFor } from "./crowd.js";
import { Observers, playersOf } from "./observers.js";
import { checkPuzzle, isEndless, scenesOf, type Demand, type Puzzle, type Rule, type Scene } from "./puzzle.js";
import { Stage, tidied } from "./stage.js";

const ONLY_SEMAPHORES = "Only semaphores and plain cells";
const ACTS_ONCE = "Each call acts once";
const NO_SPINNING = "Nobody spins";
const BINARY = "No semaphore ever holds two permits";

/** The states of a search that is over in about a second. */
const SHORT_SEARCH = 150_000;

/** An exercise whose answer is a `solution`: semaphores and cells, and a part for each kind of thread. */
export function puzzle(spec: Puzzle): Exercise {
  checkPuzzle(spec);
  for (const scene of scenesOf(spec)) rehearse(spec, scene);
  const { id, title, hints, starter } = spec;
  return { id, kind: "build", title, hints, starter, judge: (answer, profile) => judge(spec, answer, profile) };
}

/** Asks the scene's conditions about its start, so that a slip in one is shown to its author, and not to a student. */
function rehearse(spec: Puzzle, scene: Scene): void {
  const seen = new Observers(spec, scene).seenThrough(() => 0);
  for (const { title, holds } of [...spec.rules, ...(scene.rules ?? [])])
    if (!consult(`The rule "${title}"`, () => holds(seen), aBoolean))
      throw new BuridanError(`The rule "${title}" is false before anybody has moved, so no answer can keep it.`);
  const cues = scene.cast.flatMap(({ arrivesWhen, staysUntil }) => [arrivesWhen, staysUntil]);
  for (const cue of cues) if (cue) consult("An arrivesWhen or staysUntil", () => cue(seen, 1), aBoolean);
  if (scene.ending) consult("A scene's ending", () => scene.ending!(seen), aBoolean);
}

function judge(spec: Puzzle, answer: unknown, profile: Profile): Report {
  const solution = givenSolution(spec, answer);
  const stage = new Stage(spec, solution);

  const rulesOf = (scene: Scene): Rule[] => [...spec.rules, ...(scene.rules ?? [])];
  const layoutOf = ({ n = 1 }: Scene): Layout =>
    blaming(solution.shared, "shared", () => new Layout(plainShared(solution.shared(n)), []));

  function programFor(scene: Scene): Definition {
    const { root } = layoutOf(scene);
    const program = stage.programFor(scene, rulesOf(scene));
    if (spec.binary)
      program.invariants.push({ name: BINARY, holds: (s) => countsIn(root, s).every((count) => count <= 1) });
    return program;
  }

  function faultIn(scene: Scene, demand: Demand): Report | undefined {
    const foreign = foreignPrimitive(layoutOf(scene));
    if (foreign) return foreign;
    const program = programFor(scene);
    const finding = faultInScene(program, scene, profile, spec.binary);
    // Nothing watches the count of a semaphore that a part makes.
    const made = stage.makers.find((maker) => maker !== "semaphore" || spec.binary);
    const remedy = `A part makes a ${made}. Use semaphores that \`shared\` makes.`;
    if (made) return { criteria: [criterion(ONLY_SEMAPHORES, false, remedy)] };
    if (finding?.verdict === "fails") return explain(finding, scene, rulesOf(scene), demand);
    if (finding) return tooLarge(program, demand);
    return scene.sampled ? undefined : spinIn(program);
  }

  function faultUnder(demand: Demand): Report | undefined {
    for (const scene of demand.scenes ?? []) {
      const fault = faultIn(scene, demand);
      if (fault) return fault;
    }
    for (const crowd of demand.crowds ?? []) {
      const room = roomFor(crowd, solution, demand.title);
      if (room.outcome !== "passed") return { criteria: [room], diagnosis: demand.mistake };
    }
    return undefined;
  }

  /** Whether one rule, or the ban on spinning, is kept in every scene, whatever else goes wrong there. */
  function keptEverywhere(title: string): Criterion["outcome"] {
    let outcome: Criterion["outcome"] = "passed";
    for (const scene of scenesOf(spec)) {
      const whole = programFor(scene);
      const invariants = whole.invariants.filter(({ name }) => name === title);
      const program = { ...whole, invariants, final: undefined };
      if (title === NO_SPINNING && scene.sampled) continue;
      if (title === NO_SPINNING && spinIn(program)) return "failed";
      // A search for spinning that runs out finds none, so it counts only if a search of all the states ends.
      const [finding] = scene.sampled
        ? [faultInSamples(program, profile)]
        : check(program, { ...BUDGET, only: title === NO_SPINNING ? "assertions" : "invariants" }).findings;
      if (finding?.verdict === "fails" && finding.property === "invariants") return "failed";
      if (finding && finding.verdict !== "holds") outcome = "inconclusive";
    }
    return outcome;
  }

  const always = [...spec.rules.map(({ title }) => title), ...(spec.binary ? [BINARY] : [])];
  const passed = (title: string): Criterion => ({ title, outcome: "passed" });

  /** For partial credit, all that the first fault left open. A demand is met only if its scenes have no fault at all. */
  function rest(fault: Report, from: number): Criterion[] {
    if (!judging.inFull || scenesOf(spec).some((scene) => foreignPrimitive(layoutOf(scene)))) return [];
    const decide = (title: string, outcomeOf: () => Criterion["outcome"]): Criterion[] => {
      if (fault.criteria.some((shown) => shown.title === title)) return [];
      try {
        return [{ title, outcome: outcomeOf() }];
      } catch (error) {
        if (error instanceof BuridanError) return [{ title, outcome: "inconclusive", explanation: error.message }];
        throw error;
      }
    };
    const outcomeUnder = (demand: Demand, at: number): Criterion["outcome"] =>
      (at === 0 ? fault : faultUnder(demand))?.criteria[0].outcome ?? "passed";
    return [
      ...spec.demands.slice(from).flatMap((demand, at) => decide(demand.title, () => outcomeUnder(demand, at))),
      ...[...always, NO_SPINNING].flatMap((title) => decide(title, () => keptEverywhere(title))),
    ];
  }

  const met: Criterion[] = [];
  for (const demand of spec.demands) {
    const fault = faultUnder(demand);
    if (fault) return { ...fault, criteria: [...met, ...fault.criteria, ...rest(fault, met.length)] };
    met.push(passed(demand.title));
  }
  return { criteria: [...always.map(passed), ...met, passed(NO_SPINNING)] };
}

function givenSolution({ acts }: Puzzle, answer: unknown): Solution {
  const isSolution = (value: unknown): boolean => (value as Solution | null)?.kind === "buridan/solution";
  const solution = given<Solution>(answer, must("a solution, made by solution({ … })", isSolution));
  const missing = Object.keys(acts).filter((part) => !Object.hasOwn(solution.parts, part));
  if (missing.length > 0)
    throw new BuridanError(`The solution has no part called ${missing.join(" or ")}. Keep the starter's names.`);
  return solution;
}

function foreignPrimitive({ primitives }: Layout): Report | undefined {
  const foreign = primitives.find(({ noun }) => noun !== "semaphore");
  if (!foreign) return undefined;
  return {
    criteria: [criterion(ONLY_SEMAPHORES, false, `\`s.${foreign.name}\` is a ${foreign.noun}.`)],
    diagnosis: "The puzzle is to build that from semaphores. For a lock, use `semaphore(1)`.",
  };
}

function faultInScene(program: Definition, scene: Scene, profile: Profile, isBinary = false): Finding | undefined {
  if (scene.sampled === true) return faultInSamples(program, profile);
  const finding = faultInSearch(program, scene, scene.sampled ? SHORT_SEARCH : BUDGET.maxStates, isBinary);
  return scene.sampled && finding?.verdict === "unknown" ? faultInSamples(program, profile) : finding;
}

/** A property that fails, or else one that the search could not decide. */
function faultInSearch(program: Definition, scene: Scene, maxStates: number, isBinary: boolean): Finding | undefined {
  // In a scene that ends, a thread that starves is also a deadlock or a spin.
  const waiting = isEndless(scene) ? "starvationFree" : "deadlockFree";
  const result = check(program, { ...BUDGET, maxStates, only: ["assertions", "invariants", "final", waiting] });
  // A semaphore that moves from cell to cell could be out of sight when its count is 2.
  const foreign = ["function", "Map", "Set", "dictionary", ...(isBinary ? ["semaphore"] : [])];
  refuseHeap(
    { results: [result] },
    `Share only semaphores${isBinary ? " that keep their place" : ""} and plain cells.`,
    foreign,
  );
  const { findings } = result;
  return findings.find(({ verdict }) => verdict === "fails") ?? findings.find(({ verdict }) => verdict === "unknown");
}

function tooLarge({ name }: Definition, { title }: Demand): Report {
  const explanation = `With ${name}, there are too many states to search. Does a number grow without limit?`;
  return { criteria: [{ title, outcome: "inconclusive", explanation }] };
}

/** The count of each semaphore, found by walking the layout and an invariant's view side by side. */
function countsIn(member: Member, view: unknown): number[] {
  if (typeof member === "number") return [];
  if (!(member instanceof Group)) return [(view as Semaphore).count];
  return Object.entries(member.members).flatMap(([key, inner]) =>
    countsIn(inner, (view as Record<string, unknown>)[key]),
  );
}

function explain(finding: Finding, scene: Scene, rules: Rule[], demand: Demand): Report {
  const { property, title, explanation, trace } = finding;
  const failed = (what: string, why: string, diagnosis?: string): Report => ({
    criteria: [criterion(what, false, `With ${trace!.name}: ${why}`, tidied(trace!))],
    diagnosis,
  });
  if (property === "assertions" && trace!.steps.at(-1)!.text.includes("throws"))
    return failed(demand.title, explanation);
  if (property === "assertions") return failed(ACTS_ONCE, explanation.replace(" fails an assertion: it", ""));
  if (property === "final") return failed(demand.title, howItEnds(trace!), demand.mistake);
  if (property !== "invariants") return failed(demand.title, whyStuck(trace!, scene) ?? explanation, demand.mistake);
  const last = trace!.steps.at(-1);
  const when = last ? `when ${last.actor} ${last.text}, in step ${trace!.steps.length}` : "from the start";
  return failed(title, `this is broken ${when}.`, rules.find((rule) => rule.title === title)?.mistake);
}

function howItEnds({ steps, initial, threads }: Trace): string {
  const ending = steps.at(-1)?.after ?? initial;
  const waiting = threads.filter((_name, thread) => ending.threads[thread].idle);
  return `the run can end with ${listed(waiting) || "nobody"} still waiting.`;
}

/** For a run that is stuck because the judge is keeping a thread in its act. */
function whyStuck({ steps, initial }: Trace, scene: Scene): string | undefined {
  const { threads } = steps.at(-1)?.after ?? initial;
  const isActing = (thread: number): boolean =>
    steps.findLast((step) => step.thread === thread)?.text.startsWith("begins to") ?? false;
  const players = playersOf(scene).map((player, id) => ({ ...player, ...threads[id], isIn: isActing(id) }));
  const namesOf = (some: typeof players): string => listed(some.map(({ name }) => name));
  const kept = players.filter(({ isIn, blocked }) => isIn && blocked);
  const missing = players.filter(({ isIn, meetsInRound }) => meetsInRound && !isIn);
  const waiting = players.filter(({ isIn, blocked, idle }) => blocked && !isIn && !idle);
  if (kept.length === 0 || missing.length + waiting.length === 0) return undefined;
  const others = missing.length > 0 ? `${namesOf(missing)} can never join in` : `${namesOf(waiting)} can never go on`;
  return `the judge keeps ${namesOf(kept)} in the act, and ${others}.`;
}

function spinIn(program: Definition): Report | undefined {
  const trace = spinning(program, BUDGET);
  if (!trace) return undefined;
  return {
    criteria: [
      criterion(NO_SPINNING, false, `With ${program.name}: the last steps can repeat for ever.`, tidied(trace)),
    ],
    diagnosis: "A thread that has to wait should block on a semaphore, and not spin.",
  };
}
