/**
 * The things that exercises ask for again and again.
 * @module
 */
import { check } from "../engine/check/check.js";
import { overtaking, type OvertakingOptions } from "../engine/check/overtaking.js";
import type { CheckResult, Finding, Property, Run, Searched, Verdict } from "../engine/check/results.js";
import type { Schedule } from "../engine/check/schedule.js";
import type { Budget } from "../engine/check/search/search.js";
import { describeBriefly, type Setting } from "../engine/check/setting.js";
import { step } from "../engine/check/step.js";
import { BuridanError } from "../core/errors.js";
import type { Criterion } from "../core/feedback.js";
import { quote, type Rule } from "../core/options.js";
import { isDefinition, type Definition } from "../engine/threads/define.js";
import type { OperationKind } from "../engine/threads/operations.js";
import type { Profile } from "./exercise.js";
import { carriedOn, judging } from "./in-full.js";
import { faultInSamples } from "./sample.js";

/** An answer whose states never end is told so within seconds. States, not time, so that every machine agrees. */
export const BUDGET = { maxStates: 1_000_000, maxMegabytes: 300 };
/** For where a right answer can be large. The black-white bakery, as it is printed, has four million states for three. */
export const LARGE_BUDGET = { maxStates: 5_000_000, maxMegabytes: 600 };

/** The states in which a search with a large budget looks for a fault first. */
const GLANCE = 300_000;

export const OUTCOMES: Record<Verdict, Criterion["outcome"]> = {
  holds: "passed",
  fails: "failed",
  unknown: "inconclusive",
};

export const READS_AND_WRITES: OperationKind[] = ["read", "write"];

export function criterion(title: string, isMet: boolean, whyNot: string, evidence?: unknown): Criterion {
  return met(title, isMet) ? { title, outcome: "passed" } : { title, outcome: "failed", explanation: whyNot, evidence };
}

/** A guess, whose evidence holds the answer and so is shown only once the guess is right. */
export function predicted(title: string, isRight: boolean, whyNot: string, evidence: unknown): Criterion {
  return met(title, isRight) ? { title, outcome: "passed", evidence } : criterion(title, false, whyNot);
}

/** A target that shows its measurement even when it is met, so that the reader sees how much room is left. */
export function target(title: string, isMet: boolean, measurement: string): Criterion {
  return { title, outcome: met(title, isMet) ? "passed" : "failed", explanation: measurement };
}

/** JavaScript would take "fails", or a promise, for true. */
function met(title: string, isMet: unknown): boolean {
  if (!isMet || isMet === true) return isMet === true;
  throw new BuridanError(`The judge must give true or false for "${title}", not ${quote(isMet)}.`);
}

export const allPassed = (criteria: Criterion[]): boolean => criteria.every(({ outcome }) => outcome === "passed");

/** The answer, if it has the form that `rule` asks for. */
export function given<T>(answer: unknown, rule: Rule): T {
  const fault = rule(answer);
  if (fault) throw new BuridanError(`The answer must be ${fault}, but it is ${quote(answer)}.`);
  return answer as T;
}

export function givenLock(answer: unknown): Definition {
  return given(answer, (value) =>
    isDefinition(value) && value.kind === "buridan/lock" ? undefined : "a lock, made by lock({ … })",
  );
}

export interface Checked {
  criteria: Criterion[];
  /** One for each setting that was tried. */
  results: CheckResult[];
  /** The first counterexample to a property, if there is one. */
  failure(property: Property): Finding | undefined;
}

/** A setting in which a judge checks an answer. It may have a budget of its own. */
export interface Bounded extends Setting, Budget {
  /** A smaller setting, to check instead if the budget runs out before any fault is found. */
  orElse?: Bounded;
}

type Titles = Partial<Record<Property, string>>;

/**
 * One criterion for each property, which must hold in every setting. Put the smallest setting first,
 * since the first that goes wrong is the last one tried. A thread that halts, or that never leaves its
 * epilogue, wants nothing more and so satisfies most properties: that is looked for too.
 * `titles` gives a criterion the exercise's own words, in place of "Assertions" or "Final condition".
 */
export function holdsIn(
  definition: Definition,
  settings: Bounded[],
  properties: Property[],
  titles: Titles = {},
): Checked {
  const results = untilOneGoesWrong(settings, (setting) => checkIn(definition, setting, properties));
  const passed = `Checked with ${describeBriefly(results.map(({ bounds }) => bounds))}.`;
  const checked = verdictsOf(results, properties, titles, {
    passed,
    unmet: `With ${describeBriefly([results.at(-1)!.bounds])}:`,
  });
  return withTheRest(checked, settings, (rest) => holdsIn(definition, rest, properties, titles));
}

/** The same for several programs, whose names say what is special about each. */
export function holdsInEach(programs: Definition[], properties: Property[], titles: Titles = {}): Checked {
  const results = untilOneGoesWrong(programs, (program) => checkIn(program, {}, properties));
  const checked = verdictsOf(results, properties, titles, { unmet: `${results.at(-1)!.name}.` });
  if (judging.inFull) return withTheRest(checked, programs, (rest) => holdsInEach(rest, properties, titles));
  // The programs after a failure were not tried, so nothing can be said to have passed.
  const unmet = checked.criteria.filter(({ outcome }) => outcome !== "passed");
  return unmet.length > 0 ? { ...checked, criteria: unmet } : checked;
}

function withTheRest<Case>(checked: Checked, cases: Case[], checkAll: (rest: Case[]) => Checked): Checked {
  const rest = cases.slice(checked.results.length);
  if (rest.length === 0) return checked;
  return { ...checked, criteria: carriedOn(checked.criteria, () => checkAll(rest).criteria) };
}

function untilOneGoesWrong<Case>(cases: Case[], checkOne: (one: Case) => CheckResult): CheckResult[] {
  if (cases.length === 0)
    throw new BuridanError("The judge has nothing to check the answer in. Give it a setting or a program.");
  const results: CheckResult[] = [];
  for (const one of cases) {
    results.push(checkOne(one));
    if (results.at(-1)!.verdict !== "holds") break;
  }
  return results;
}

function checkIn(definition: Definition, { orElse, ...setting }: Bounded, properties: Property[]): CheckResult {
  const hasFaults = Boolean(setting.crash || setting.cellFailure);
  const mustExit = !hasFaults || properties.includes("deadlockFree") || properties.includes("starvationFree");
  const only: Property[] = [...properties, "assertions", ...(mustExit ? ["exits" as const] : [])];
  const options = { ...BUDGET, ...setting, only };
  // A search goes on after one fault, to decide the other properties. A wrong answer need not wait long for that.
  const glance = options.maxStates > BUDGET.maxStates && check(definition, { ...options, maxStates: GLANCE });
  const result = glance && glance.verdict !== "unknown" ? glance : check(definition, options);
  return result.verdict === "unknown" && orElse ? checkIn(definition, orElse, properties) : result;
}

/** The last result decides. `words` are the explanation of a pass, and how that of anything else begins. */
function verdictsOf(
  results: CheckResult[],
  properties: Property[],
  titles: Titles,
  words: { passed?: string; unmet: string },
): Checked {
  const { findings, stopped } = results.at(-1)!;
  const shown = new Set<string>();
  const criteria = findings
    .filter((finding) => isWorthShowing(finding, findings, properties))
    .map(({ property, title: usual, verdict, explanation, trace }): Criterion => {
      const title = titles[property as Property] ?? usual;
      if (verdict === "holds") return { title, outcome: "passed", explanation: words.passed };
      // A deadlock is also a starvation, and its trace need not be read twice.
      const evidence = shown.has(explanation) ? undefined : trace;
      shown.add(explanation);
      const why = stopped && !trace ? unfinished(stopped) : explanation;
      return { title, outcome: OUTCOMES[verdict], explanation: `${words.unmet} ${why}`, evidence };
    });
  return {
    criteria,
    results,
    failure: (property) => findings.find((finding) => finding.property === property && finding.trace),
  };
}

/** Every fault is, and every property that was asked for. One left undecided matters only if nothing has failed. */
function isWorthShowing({ property, verdict }: Finding, findings: Finding[], asked: Property[]): boolean {
  const isAsked = (one: Finding["property"]): boolean => asked.includes(one as Property);
  if (verdict !== "unknown") return verdict === "fails" || isAsked(property);
  if (findings.some((other) => other.verdict === "fails")) return false;
  return isAsked(property) || !findings.some((other) => isAsked(other.property) && other.verdict === "unknown");
}

/** Met unless some random schedule goes wrong. For a case that is too large to search, after the smaller ones. */
export function holdsInSamples(
  title: string,
  definition: Definition,
  profile: Profile,
  setting: Setting = {},
): Criterion {
  const fault = faultInSamples(definition, profile, setting);
  if (!fault) return { title, outcome: "passed", explanation: "Tried under some random schedules." };
  return criterion(title, false, `"${fault.title}" fails. ${fault.explanation}`, fault.trace);
}

function unfinished(stopped = ""): string {
  return `${stopped.split(". ")[0]}. Does a number in your answer grow without limit?`;
}

/** Goes by what the threads did in any schedule, so a forbidden instruction cannot hide behind another name. */
export function usesOnly(
  { results }: { results: Pick<CheckResult, "operations">[] },
  allowed: OperationKind[],
  title: string,
): Criterion {
  const harmless: OperationKind[] = ["enter", "leave", "assert"];
  const used = new Set(results.flatMap(({ operations }) => operations));
  const forbidden = [...used].filter((kind) => !allowed.includes(kind) && !harmless.includes(kind));
  return criterion(
    title,
    forbidden.length === 0,
    `The answer uses ${forbidden.map((kind) => `\`${kind}\``).join(" and ")}.`,
  );
}

/**
 * A cell can point at any amount of state, and a function can carry the judge's own callbacks to another thread.
 * So this refuses an answer that used the heap in any schedule, or if `kinds` are given, that put one of those there.
 */
export function refuseHeap({ results }: { results: Pick<Searched, "heap">[] }, rule: string, kinds?: string[]): void {
  const found = results.flatMap(({ heap = [] }) => heap).find((kind) => kinds?.includes(kind) ?? true);
  if (found) throw new BuridanError(`The answer keeps something in the heap (${found}). ${rule}`);
}

/**
 * For an answer that must serve any number. `release(n)` makes a stock of permits that no crowd could empty, so this
 * compares memory after a few threads with memory after `extra` more: has a semaphore lost a permit to each of them?
 */
export function usesUpPermits(afterFew: unknown, afterMany: unknown, extra: number, seen = new Set()): boolean {
  if (Object(afterFew) !== afterFew || Object(afterMany) !== afterMany || seen.has(afterFew)) return false;
  const [few, many] = [afterFew, afterMany] as Record<string, number>[];
  if (Object.keys(few).join() === "count") return many.count >= 0 && few.count - many.count >= extra;
  return Object.keys(few).some((key) => usesUpPermits(few[key], many[key], extra, seen.add(few)));
}

export function overtakenAtMost(definition: Definition, most: number, options: OvertakingOptions): Criterion {
  const { bound, bounds, trace, stopped } = overtaking(definition, { ...BUDGET, ...options });
  const title = `Overtaken at most ${most === 1 ? "once" : `${most} times`}, with ${describeBriefly([bounds])}`;
  if (bound === "unknown") return { title, outcome: "inconclusive", explanation: unfinished(stopped) };
  const often = bound === "unbounded" ? "any number of" : bound;
  return criterion(
    title,
    bound !== "unbounded" && bound <= most,
    `Others can enter ${often} times while one thread waits.`,
    trace,
  );
}

/** Steps through a break exercise's answer, which is a schedule or `{ prefix, cycle }`. */
export function runOf<Shared>(definition: Definition<Shared>, answer: unknown, setting: Setting = {}): Run<Shared> {
  if (typeof answer !== "object" || answer === null || Array.isArray(answer))
    return step(definition, answer as Schedule, setting);
  const { prefix, cycle } = answer as { prefix: Schedule; cycle?: Schedule };
  return step(definition, prefix, { ...setting, cycle });
}

/** Met by any run that breaks the property. The run is shown either way. */
export function breaks(run: Run, property: Property, title: string): Criterion {
  if (run.unclosed) return criterion(title, false, run.unclosed, run.trace);
  const finding = run.broken.find((candidate) => candidate.property === property);
  if (finding) return { title, outcome: "passed", explanation: finding.explanation, evidence: run.trace };
  const unfair = `The cycle is not fair: ${run.neglected.join(" and ")} could move all along, and never ${run.neglected.length > 1 ? "do" : "does"}.`;
  return criterion(title, false, run.neglected.length > 0 ? unfair : "That does not happen in this run.", run.trace);
}
