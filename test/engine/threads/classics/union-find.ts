// Lock-free union-find, after Anderson and Woll: link one root under the other with a CAS.
import { program } from "buridan";

class DisjointSets {
  readonly parent: number[];

  constructor(n: number) {
    this.parent = Array.from({ length: n }, (_, i) => i);
  }

  find(x: number): number {
    const p = this.parent[x];
    return p === x ? x : this.find(p);
  }

  union(t, x: number, y: number): void {
    do {
      [x, y] = [this.find(x), this.find(y)];
    } while (x !== y && !t.compareAndSet(this.parent, x, x, y));
  }

  isForest(): boolean {
    return this.parent.every((_, start) => {
      const seen = new Set<number>();
      for (let x = start; this.parent[x] !== x; x = this.parent[x]) {
        if (seen.has(x)) return false;
        seen.add(x);
      }
      return true;
    });
  }
}

const EDGES: [number, number][] = [
  [0, 1],
  [1, 0],
];

export default program({
  shared: () => ({ sets: new DisjointSets(3) }),
  threads: EDGES.map((edge) => (s, t) => s.sets.union(t, ...edge)),
  invariants: { "parents form a forest": (s) => s.sets.isForest() },
  final: (s) => s.sets.find(0) === s.sets.find(1),
});
