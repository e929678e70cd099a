/**
 * What `buridan/exercises` exports. It has no exercises until a host fills its shelf.
 * @module
 */
export type { Criterion, Hint, Judgement, Outcome } from "../core/feedback.js";
export { parametersOf } from "./exercise.js";
export type { Exercise, Kind, Profile, Report, Stepping, Variants } from "./exercise.js";
export { drawn, drawnBreak, pick, shuffled, type Drawing, type DrawnBreak } from "./drawn.js";
export { hint, judge, type JudgeOptions } from "./judge.js";
export { addExercises, exercises } from "./shelf.js";
export { evaluated, functionOf, partsShownIn, shownIn } from "./statement.js";

// What an answer must do.
export { inEveryOrder } from "./actor-criteria.js";
export { allPassed, breaks, BUDGET, criterion, given, givenLock, OUTCOMES, predicted } from "./criteria.js";
export { holdsIn, holdsInEach, holdsInSamples, LARGE_BUDGET, type Bounded } from "./criteria.js";
export {
  overtakenAtMost,
  READS_AND_WRITES,
  refuseHeap,
  runOf,
  target,
  usesOnly,
  usesUpPermits,
  type Checked,
} from "./criteria.js";
export { CLOSE_THE_CYCLE, fairLock, predictedFlaws } from "./lock-criteria.js";
export type { Case, Diagnoses, FairLockRules } from "./lock-criteria.js";
export { culpritOf, OBJECT_BUDGET, onlyWith, upheld } from "./object-criteria.js";
export { puzzle } from "./puzzle/judge.js";
export type { Crowd, Demand, Puzzle, Role, Rule as PuzzleRule, Scene, Seen } from "./puzzle/puzzle.js";
export { afterMicrotasks, holdsInScenes, lent, remark, type AsyncRules, type AsyncScene } from "./scenario-criteria.js";
export { reportOn, type Attempt, type Trial } from "./trials.js";

// What form it must have.
export { consult } from "../core/consult.js";
export { aBoolean, aFunction, aNumber, anObject, aString, between, checkOptions, listOf } from "../core/options.js";
export { must, nonNegative, oneOf, positive, someNumbers, wholeNumber, type Rule } from "../core/options.js";
export { testOfData } from "../engine/threads/condition.js";
export { instantiate } from "../engine/threads/define.js";
export { blaming } from "../engine/threads/native.js";

// The wording of feedback.
export { quote } from "../core/options.js";
export { sum } from "../core/statistics.js";
export { count, listed, percent } from "../core/words.js";
export { rounded } from "../figures/text.js";
