// Tricolour marking after Dijkstra et al., with the mutator running alongside the collector.
import { program } from "buridan";

type Colour = "white" | "grey" | "black";

class Cell {
  static readonly FIELDS = ["left", "right"] as const;

  colour: Colour = "white";
  freed = false;
  left: Cell | null = null;
  right: Cell | null = null;

  *children(): IterableIterator<Cell> {
    for (const field of Cell.FIELDS) {
      const child = this[field];
      if (child) yield child;
    }
  }

  shade(): void {
    if (this.colour === "white") this.colour = "grey";
  }
}

function reachable(cell: Cell, seen = new Set<Cell>()): Set<Cell> {
  if (!seen.has(cell)) {
    seen.add(cell);
    for (const child of cell.children()) reachable(child, seen);
  }
  return seen;
}

export default program({
  shared() {
    const heap = [new Cell(), new Cell(), new Cell()];
    const [root, a, b] = heap;
    root.left = a;
    a.left = b;
    return { root, heap };
  },
  threads: {
    collector({ root, heap }) {
      root.shade();
      let grey: Cell | undefined;
      while ((grey = heap.find((c) => c.colour === "grey"))) {
        for (const child of grey.children()) child.shade();
        grey.colour = "black";
      }
      for (const cell of heap) cell.freed ||= cell.colour === "white";
    },
    mutator({ root }) {
      const a = root.left!;
      root.right = a.left;
      a.left = null;
    },
  },
  invariants: { "nothing reachable is freed": (s) => [...reachable(s.root)].every((c) => !c.freed) },
});
