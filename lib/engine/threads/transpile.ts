/**
 * The one transform from TypeScript to JavaScript that all our hosts share:
 * the cell runner, the command line's loader and the library's own build.
 *
 * It keeps every line where it was, and it keeps the original text, so that
 * a trace can show a thread's steps beside the lines that the reader wrote.
 * @module
 */
import { tokenizer } from "acorn";
import MagicString from "magic-string";
import { transform } from "sucrase";
import { BuridanError } from "../../core/errors.js";
import { afterArrow, withPeepholes } from "./peepholes.js";
import { isWithin, namesAtTop } from "./scopes.js";
import {
  classesIn,
  functionsIn,
  isOutOfStack,
  markerFor,
  parsable,
  registration,
  TOO_DEEP,
  type Source,
} from "./sources.js";

/** Strips types. A host that evaluates `js` itself first hands the result to `rememberSource`. */
export function transpile(original: string, file: string): Source {
  const text = original.replace(/\r\n?/g, "\n");
  try {
    const { code } = transform(text, {
      transforms: ["typescript"],
      disableESTransforms: true,
      keepUnusedImports: true,
    });
    return { file, text, js: code };
  } catch (error) {
    const line = (error as { loc?: { line: number } }).loc?.line ?? 1;
    const problem = (error as Error).message.replace(/ \(\d+:\d+\)$/, "");
    if (isOutOfStack(error)) throw new BuridanError(`${file}: ${TOO_DEEP}`);
    throw new BuridanError(`syntax error: ${problem}`, { file, line, text: text.split("\n")[line - 1] });
  }
}

/**
 * A module that remembers its own source when it is loaded. A bundler rewrites
 * the text by which a function is looked up, so `forBundlers` marks each one. Unless it `isLibrary`,
 * its bodies can look up its top-level names, which keeps a bundler from dropping any.
 * One that `isSealed` gets no peepholes, so code that is handed one of its functions cannot see what that has captured.
 */
export function transpileModule(
  original: string,
  file: string,
  { forBundlers = false, isLibrary = false, isSealed = false } = {},
): string {
  const source = { ...transpile(original.replace(/^#!/, "//"), file), isMarked: forBundlers };
  // Code that cannot be parsed is left for its host, which will say why.
  const isPlain = isLibrary || isSealed || parsable(source).length === 0;
  const js = isPlain ? new MagicString(source.js) : withPeepholes(source);
  if (forBundlers) addMarkers(js, source);
  return registration(source, isLibrary ? undefined : namesAtTop(source)) + js.toString();
}

/** A marker is a directive, so it goes before any peephole. */
function addMarkers(js: MagicString, source: Source): void {
  const functions = functionsIn(source);
  for (const { node } of functions) {
    const marker = markerFor(source, node);
    if (node.body.type === "BlockStatement") js.prependLeft(node.body.start + 1, marker);
    else js.prependLeft(afterArrow(source.js, node), `{${marker}return(`).appendLeft(node.end, ")}");
  }
  // A class is found by the markers in it, and it may have only fields.
  for (const { node } of classesIn(source))
    if (!functions.some((inner) => isWithin(inner.node, node)))
      js.appendLeft(node.body.start + 1, `static[Symbol.for("buridan.marker")](){${markerFor(source, node)}}`);
}

/** Code without its types, comments, spacing, commas and semicolons. Code that cannot be read stays as it is. */
export function essenceOf(code: string): string {
  try {
    const { js } = transpile(code, "code");
    const tokens = [...tokenizer(js, { ecmaVersion: "latest" })].map(({ start, end }) => js.slice(start, end));
    return tokens.filter((token) => token !== ";" && token !== ",").join(" ");
  } catch {
    return code;
  }
}
