/**
 * Runs a course's TypeScript files from their text. So a notebook, a page and the grader all run the same judges,
 * and `hint` can load them without an `await`.
 * @module
 */
import { transform } from "sucrase";
import { BuridanError } from "../../core/errors.js";
import { transpile, transpileModule } from "../../engine/threads/transpile.js";
import { checkImport, importsIn, placeIn, type Import } from "../syntax.js";

export type Exports = Record<string, unknown>;

/** Texts by their paths from the course's folder, such as "17-semaphores/oven.ts". */
export type Files = Record<string, string>;

/** Gives "buridan", one of its subpaths, or whatever other package the host has. */
export type ImportPackage = (specifier: string) => Exports;

/** The files that `import "./a.js"` may mean in the file `importer`, likeliest first. */
export function pathsFor(specifier: string, importer = ""): string[] {
  const steps = importer.split("/").slice(0, -1);
  for (const step of specifier.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== ".") steps.push(step);
  }
  const path = steps.join("/");
  return [path, path.replace(/\.js$/, ".ts"), `${path}.ts`, `${path}/index.ts`];
}

const known = new Map<string, { text: string; imports: Import[] }>();

/** A file is read again before each judging, and has seldom changed. */
export function importsOf(text: string, path: string): Import[] {
  if (known.get(path)?.text !== text) known.set(path, { text, imports: importsIn(transpile(text, path)) });
  return known.get(path)!.imports;
}

export class Modules {
  readonly #files: Files;
  readonly #importPackage: ImportPackage;
  readonly #nameOf: (path: string) => string;
  readonly #isSealed: boolean;
  readonly #started = new Set<string>();
  readonly #loaded = new Map<string, Exports>();

  /** `nameOf` gives a file's name in traces. A judge's files are sealed, as they hand their functions to answers. */
  constructor(files: Files, importPackage: ImportPackage, nameOf = (path: string): string => path, isSealed = false) {
    this.#isSealed = isSealed;
    this.#files = files;
    this.#importPackage = importPackage;
    this.#nameOf = nameOf;
  }

  import(specifier: string, importer = ""): Exports {
    if (!specifier.startsWith(".")) return this.#importPackage(specifier);
    const path = pathsFor(specifier, importer).find((each) => Object.hasOwn(this.#files, each));
    if (!path) throw new BuridanError(`there is no file ${specifier}. Check the path.`);
    if (this.#started.has(path) && !this.#loaded.has(path))
      throw new BuridanError(`${path} and ${importer} import each other. Move what both need to a third file.`);
    try {
      this.#started.add(path);
      if (!this.#loaded.has(path)) this.#loaded.set(path, this.#run(path));
      return this.#loaded.get(path)!;
    } finally {
      this.#started.delete(path);
    }
  }

  #run(path: string): Exports {
    const text = this.#files[path];
    if (path.endsWith(".json")) return { default: JSON.parse(text), __esModule: true };
    const imported = this.#importsOf(path);
    const marked = transpileModule(text, this.#nameOf(path), { forBundlers: true, isSealed: this.#isSealed });
    const { code } = transform(marked, { transforms: ["imports"], disableESTransforms: true });
    const exports: Exports = {};
    try {
      const body = (0, eval)(`(function (exports, require) {${code}\n})\n//# sourceURL=${encodeURI(path)}`);
      body(exports, (specifier: string) => imported.get(specifier) ?? {});
      return exports;
    } catch (error) {
      throw explained(error as Error, path, text);
    }
  }

  /** An import that no code reads is one of types, and is dropped as TypeScript would drop it. */
  #importsOf(path: string): Map<string, Exports> {
    const imported = new Map<string, Exports>();
    for (const request of importsOf(this.#files[path], path)) {
      const { specifier, place, bindings } = request;
      if (bindings.length > 0 && !bindings.some(({ isRead }) => isRead)) continue;
      try {
        imported.set(specifier, this.import(specifier, path));
      } catch (error) {
        if ((error as BuridanError).place) throw error;
        throw new BuridanError(`cannot import "${specifier}": ${(error as Error).message.split("\n")[0]}`, place);
      }
      checkImport(request, imported.get(specifier)!);
    }
    return imported;
  }
}

function explained(error: Error, file: string, text: string): BuridanError {
  if (error instanceof BuridanError && error.place) return error;
  const problem = error instanceof BuridanError ? error.problem : String(error);
  const line = parseInt(String(error?.stack).split(`${encodeURI(file)}:`)[1]);
  if (line) return new BuridanError(problem, placeIn({ file, text }, line));
  const rule = error instanceof SyntaxError ? " It cannot use import.meta, or await outside a function." : "";
  return new BuridanError(`${file} does not load. ${problem}.${rule}`);
}
