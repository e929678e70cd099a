/**
 * A kit is a chapter's exercises as plain data: the files of its judges, and what its notebook says.
 * It is read from a folder, and can be sent to a page or to the grader. Its judges load when one is first wanted.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { checkExercise, type Exercise } from "../../judge/exercise.js";
import type { Listed, Shelf, Texts } from "../../judge/shelf.js";
import { Modules, type Files, type ImportPackage } from "./modules.js";

export const JUDGES_ENDING = ".exercises.ts";

/** The folder, among a course's chapters, of the judges that students never get. */
export const SECRET = "secret/";

export interface Kit {
  /** Such as "13-spinlocks", or "secret/13-spinlocks". */
  chapter: string;
  /** Where it was read. A page is not told. */
  folder: string;
  /** The chapter's exercises file, and the files that it imports. */
  files: Files;
  /** By exercise. */
  texts: Record<string, Texts>;
}

/** The files of a kit run once, and again only if it has changed. */
const loaded = new Map<string, Exercise[]>();

export class KitShelf implements Shelf {
  readonly #kits: (id?: string) => Iterable<Kit>;
  readonly #importPackage: ImportPackage;

  /** `kits` gives those that may have an exercise, nearest first. Without an id, it gives them all. */
  constructor(kits: (id?: string) => Iterable<Kit>, importPackage: ImportPackage) {
    this.#kits = kits;
    this.#importPackage = importPackage;
  }

  find(id: string): { exercise: Exercise; kit: Kit } | undefined {
    for (const kit of this.#kits(id)) {
      const exercise = this.exercisesIn(kit).find((each) => each.id === id);
      if (exercise) return { exercise, kit };
    }
    return undefined;
  }

  exercise(id: string): Exercise | undefined {
    return this.find(id)?.exercise;
  }

  texts(id: string): Texts | undefined {
    for (const { texts } of this.#kits(id)) if (Object.hasOwn(texts, id)) return texts[id];
    return undefined;
  }

  list(): Listed[] {
    const all = [...this.#kits()].flatMap((kit) =>
      this.exercisesIn(kit).map(({ id, kind, title }) => ({ id, chapter: kit.chapter, kind, title })),
    );
    return all.filter(({ id }, at) => all.findIndex((nearer) => nearer.id === id) === at);
  }

  exercisesIn(kit: Kit): Exercise[] {
    const key = JSON.stringify(kit);
    if (!loaded.has(key)) loaded.set(key, this.#load(kit));
    return loaded.get(key)!;
  }

  #load({ chapter, files }: Kit): Exercise[] {
    const file = chapter + JUDGES_ENDING;
    const modules = new Modules(files, this.#importPackage, (path) => `buridan/exercises/${path}`, true);
    const { default: list } = modules.import(`./${file}`);
    if (!Array.isArray(list)) throw new BuridanError(`${file} must end with: export default [yourExercise, …];`);
    for (const exercise of list) checkExercise(exercise, `An exercise in ${file}`);
    const twice = list.find(({ id }, at) => list.findIndex((first) => first.id === id) !== at);
    if (twice) throw new BuridanError(`${file} has two exercises with the id "${twice.id}". Give one of them another.`);
    return list;
  }
}
