/**
 * Built-ins written again, to be compiled like bodies, so that `s.flag.some(…)` reads one cell per step and stops at
 * the first hit. Each touches its elements in the order in which JavaScript's own does.
 *
 * None of these is ever called as it stands: the compiler takes its text. So each uses only what a body may use,
 * and no other name of this file.
 * @module
 */

type List = unknown[];
type Fields = Record<string, unknown>;
type Visit = (item: unknown, index: unknown, list: unknown) => unknown;
type Combine = (total: unknown, item: unknown, index: number, list: List) => unknown;
type Order = (a: unknown, b: unknown) => number;
type Call = (...args: unknown[]) => unknown;
type Walk = { source?: Iterator<unknown>; item?: unknown };

/** For local and shared arrays alike. `i in this` skips a hole. */
export const ARRAY_METHODS = {
  forEach(this: List, f: Visit, self: unknown): void {
    for (let i = 0, n = this.length; i < n; i++) if (i in this) f.call(self, this[i], i, this);
  },
  map(this: List, f: Visit, self: unknown): List {
    const out = new Array(this.length);
    for (let i = 0, n = this.length; i < n; i++) if (i in this) out[i] = f.call(self, this[i], i, this);
    return out;
  },
  filter(this: List, f: Visit, self: unknown): List {
    const out = [];
    for (let i = 0, n = this.length; i < n; i++) {
      if (!(i in this)) continue;
      const x = this[i];
      if (f.call(self, x, i, this)) out.push(x);
    }
    return out;
  },
  flatMap(this: List, f: Visit, self: unknown): List {
    const out = [];
    for (let i = 0, n = this.length; i < n; i++) if (i in this) out.push(...[f.call(self, this[i], i, this)].flat());
    return out;
  },
  some(this: List, f: Visit, self: unknown): boolean {
    for (let i = 0, n = this.length; i < n; i++) if (i in this && f.call(self, this[i], i, this)) return true;
    return false;
  },
  every(this: List, f: Visit, self: unknown): boolean {
    for (let i = 0, n = this.length; i < n; i++) if (i in this && !f.call(self, this[i], i, this)) return false;
    return true;
  },
  find(this: List, f: Visit, self: unknown): unknown {
    for (let i = 0, n = this.length; i < n; i++) {
      const x = this[i];
      if (f.call(self, x, i, this)) return x;
    }
    return undefined;
  },
  findIndex(this: List, f: Visit, self: unknown): number {
    for (let i = 0, n = this.length; i < n; i++) if (f.call(self, this[i], i, this)) return i;
    return -1;
  },
  findLast(this: List, f: Visit, self: unknown): unknown {
    for (let i = this.length - 1; i >= 0; i--) {
      const x = this[i];
      if (f.call(self, x, i, this)) return x;
    }
    return undefined;
  },
  findLastIndex(this: List, f: Visit, self: unknown): number {
    for (let i = this.length - 1; i >= 0; i--) if (f.call(self, this[i], i, this)) return i;
    return -1;
  },
  reduce(this: List, f: Combine, ...first: List): unknown {
    let total = first[0];
    let started = first.length > 0;
    for (let i = 0, n = this.length; i < n; i++) {
      if (!(i in this)) continue;
      total = started ? f(total, this[i], i, this) : this[i];
      started = true;
    }
    if (!started) throw new TypeError("Reduce of empty array with no initial value");
    return total;
  },
  reduceRight(this: List, f: Combine, ...first: List): unknown {
    let total = first[0];
    let started = first.length > 0;
    for (let i = this.length - 1; i >= 0; i--) {
      if (!(i in this)) continue;
      total = started ? f(total, this[i], i, this) : this[i];
      started = true;
    }
    if (!started) throw new TypeError("Reduce of empty array with no initial value");
    return total;
  },
  /** By binary insertion, which is stable. JavaScript leaves open which pairs are compared. */
  toSorted(this: List, order: Order = (a, b) => (`${a}` < `${b}` ? -1 : 1)): List {
    const items = [...this];
    const out: List = [];
    for (const x of items) {
      if (x === undefined) continue;
      let [low, high] = [0, out.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (order(x, out[middle]) < 0) high = middle;
        else low = middle + 1;
      }
      out.splice(low, 0, x);
    }
    while (out.length < items.length) out.push(undefined);
    return out;
  },
  sort(this: List, order?: Order): List {
    const sorted = this.filter(() => true).toSorted(order);
    for (let i = 0; i < sorted.length; i++) this[i] = sorted[i];
    for (let i = sorted.length; i < this.length; i++) delete this[i];
    return this;
  },
  flat(this: List, depth = 1): List {
    const out: List = [];
    this.forEach((x) => (depth >= 1 && Array.isArray(x) ? out.push(...x.flat(depth - 1)) : out.push(x)));
    return out;
  },
  concat(this: List, ...more: List): List {
    const out: List = [];
    for (const part of [this, ...more]) {
      const items = Array.isArray(part) ? part : [part];
      const base = out.length;
      items.forEach((x, i) => void (out[base + i] = x));
      out.length = base + items.length;
    }
    return out;
  },
};

/**
 * Local arrays have JavaScript's own versions of these. Most first apply that version to a list of the indices,
 * which costs no step, and so learn which cells to touch.
 */
export const SHARED_ARRAY_METHODS = {
  at(this: List, index: number): unknown {
    const i = [...Array(this.length).keys()].at(index);
    return i === undefined ? i : this[i];
  },
  slice(this: List, from?: number, to?: number): List {
    return [...Array(this.length).keys()].slice(from, to).map((i) => this[i]);
  },
  includes(this: List, x: unknown, from?: number): boolean {
    return [...Array(this.length).keys()].slice(from).some((i) => [this[i]].includes(x));
  },
  indexOf(this: List, x: unknown, from?: number): number {
    return [...Array(this.length).keys()].slice(from).find((i) => this[i] === x) ?? -1;
  },
  lastIndexOf(this: List, x: unknown, from = -1): number {
    const end = from < 0 ? Math.max(0, this.length + from + 1) : from + 1;
    return [...Array(this.length).keys()].slice(0, end).findLast((i) => this[i] === x) ?? -1;
  },
  fill(this: List, x: unknown, from?: number, to?: number): List {
    for (const i of [...Array(this.length).keys()].slice(from, to)) this[i] = x;
    return this;
  },
  reverse(this: List): List {
    for (let i = 0, j = this.length - 1; i < j; i++, j--) {
      const low = this[i];
      const high = this[j];
      this[i] = high;
      this[j] = low;
    }
    return this;
  },
  sort(this: List, order?: Order): List {
    [...this].sort(order).forEach((x, i) => void (this[i] = x));
    return this;
  },
  copyWithin(this: List, target: number, from?: number, to?: number): List {
    const targets = [...Array(this.length).keys()].slice(target);
    const sources = [...Array(this.length).keys()].slice(from, to).slice(0, targets.length);
    const moves = sources.map((i, k) => [i, targets[k]]);
    if (sources.includes(targets[0]) && sources[0] < targets[0]) moves.reverse();
    for (const [i, j] of moves) this[j] = this[i];
    return this;
  },
  with(this: List, index: number, x: unknown): List {
    return [...Array(this.length).keys()].with(index, -1).map((i) => (i < 0 ? x : this[i]));
  },
  toReversed(this: List): List {
    return [...Array(this.length).keys()].reverse().map((i) => this[i]);
  },
  toSpliced(this: List, ...args: List): List {
    // Each new item is wrapped, to tell it from an index.
    const wrapped = args.map((x, k) => (k < 2 ? x : [x])) as [number, number];
    return [...Array(this.length).keys()].toSpliced(...wrapped).map((i) => (Array.isArray(i) ? i[0] : this[i]));
  },
  join(this: List, separator?: string): string {
    return [...this].join(separator);
  },
  toString(this: List): string {
    return [...this].toString();
  },
};

/** For a shared array that grows. Shortening it drops the items beyond, so there is no need to delete them. */
export const RESIZING_METHODS = {
  push(this: List, ...items: List): number {
    let n = this.length;
    for (const x of items) this[n++] = x;
    this.length = n;
    return n;
  },
  pop(this: List): unknown {
    const n = this.length;
    const last = n > 0 ? this[n - 1] : undefined;
    this.length = Math.max(0, n - 1);
    return last;
  },
  shift(this: List): unknown {
    const n = this.length;
    const first = n > 0 ? this[0] : undefined;
    for (let i = 1; i < n; i++) this[i - 1] = this[i];
    this.length = Math.max(0, n - 1);
    return first;
  },
  unshift(this: List, ...items: List): number {
    const n = this.length;
    for (let i = n - 1; i >= 0 && items.length > 0; i--) this[i + items.length] = this[i];
    for (let i = 0; i < items.length; i++) this[i] = items[i];
    this.length = n + items.length;
    return n + items.length;
  },
  splice(this: List, ...args: List): List {
    const n = this.length;
    const start = n - Array(n).slice(args[0] as number).length;
    const removed = [...Array(n).keys()].splice(...(args.slice(0, 2) as [number, number])).map((i) => this[i]);
    const items = args.slice(2);
    const by = items.length - removed.length;
    if (by < 0) for (let i = start + removed.length; i < n; i++) this[i + by] = this[i];
    if (by > 0) for (let i = n - 1; i >= start + removed.length; i--) this[i + by] = this[i];
    for (let i = 0; i < items.length; i++) this[start + i] = items[i];
    this.length = n + by;
    return removed;
  },
};

export const FUNCTIONS = {
  fromIterable(items: List, f: (x: unknown, i: number) => unknown = (x) => x, self?: unknown): List {
    const out: List = [];
    for (const x of items) out.push(f.call(self, x, out.length));
    return out;
  },
  /** For `Array.from({ length: n }, …)`. */
  fromLength(items: List, f: (x: unknown, i: number) => unknown = (x) => x, self?: unknown): List {
    const out = [];
    for (let i = 0, n = Math.trunc(items.length); i < n; i++) out.push(f.call(self, items[i], i));
    return out;
  },
  values(of: Fields): List {
    return Object.keys(of).map((key) => of[key]);
  },
  entries(of: Fields): List {
    return Object.keys(of).map((key) => [key, of[key]]);
  },
  fromEntries(entries: [string, unknown][]): Fields {
    const out: Fields = {};
    for (const entry of entries) out[entry[0]] = entry[1];
    return out;
  },
  hasOwn(of: Fields, key: unknown): boolean {
    return Object.keys(of).includes(String(key)) || (key === "length" && Array.isArray(of));
  },
  assign(into: Fields, ...sources: Fields[]): Fields {
    for (const from of sources) for (const key in from) into[key] = from[key];
    return into;
  },
  /** The `...rest` of an object pattern. */
  rest(from: Fields, taken: List): Fields {
    const out: Fields = {};
    for (const key in from) if (!taken.map(String).includes(key)) out[key] = from[key];
    return out;
  },
  /** For `new Map(items)` and `new Set(items)`. */
  collect(Type: new (items: List) => unknown, items: List[]): unknown {
    const all = [];
    for (const x of items) all.push(Type === (Map as unknown) ? [x[0], x[1]] : x);
    return new Type(all);
  },
  iterate(cursor: Walk, items: Iterable<unknown>): Walk {
    cursor.source = items[Symbol.iterator]();
    if (!cursor.source) throw new TypeError("Result of the Symbol.iterator method is not an object");
    return cursor;
  },
  /** An iterator that has ended or thrown is forgotten, so that it is not closed. */
  advance(cursor: Walk): boolean {
    const { source } = cursor;
    cursor.source = undefined;
    if (!source) return false;
    const result = source.next();
    if (result.done) return false;
    cursor.item = result.value;
    cursor.source = source;
    return true;
  },
  /** An error that is on its way already wins over one from closing. */
  close({ source }: Walk, isThrowing: boolean): void {
    if (!source || !("return" in source)) return;
    if (!isThrowing) return void source.return?.();
    try {
      source.return?.();
    } catch {
      return;
    }
  },
  /** For `yield*`. */
  relay(source: Record<string, Call>, { how, value }: { how: string; value: unknown }): unknown {
    if (how === "next" || how in source) return source[how](value);
    if (how === "return") return { value, done: true };
    if ("return" in source) source.return();
    throw new TypeError("The iterator does not provide a 'throw' method.");
  },
  /** The `next` of an array's, a Map's or a Set's iterator. */
  next(this: List): IteratorResult<unknown> {
    for (const value of this) return { value, done: false };
    return { value: undefined, done: true };
  },
  /** For a getter or a setter that a shared object has of its own. */
  callAccessor(fetch: Call, owner: unknown, key: string, args: List): unknown {
    return (fetch(owner, key) as Call).call(owner, ...args);
  },
  forEachEntry(this: Map<unknown, unknown>, f: Visit, self: unknown): void {
    for (const [key, x] of this.entries()) f.call(self, x, key, this);
  },
  chained(step: Call, owner: unknown, args: List): unknown {
    step.call(owner, ...args);
    return owner;
  },
  /** `copy` lists a shared Map's or Set's keys and values in turn. The method called `name` then works on those. */
  onCopy(
    copy: Call,
    owner: unknown,
    Type: new (items: List) => Record<string, Call>,
    name: string,
    args: List,
  ): unknown {
    const flat = copy.call(owner) as List;
    const entries = [];
    for (let i = 0; i < flat.length; i += 2) entries.push(Type === (Map as unknown) ? [flat[i], flat[i + 1]] : flat[i]);
    return new Type(entries)[name](...args);
  },
  hasIndex(list: List, index: number): boolean {
    return index < list.length;
  },
  /** For a function that another thread may have made. */
  callShared(open: Call, rebuild: Call, fn: unknown, self: unknown, args: List): unknown {
    return (rebuild(fn, open(fn)) as Call).call(self, ...args);
  },
  apply(this: Call, self: unknown, args?: List): unknown {
    return this.call(self, ...Array.from(args ?? []));
  },
  bind(this: Call, self: unknown, ...first: List): Call {
    return (...args) => this.call(self, ...first, ...args);
  },
};
