// Moir and Anderson's wait-free renaming on a grid of splitters (Raynal, chapter 9).
import { program } from "buridan";

const IDS = [17, 42, 99];
const N = IDS.length;

const Direction = Object.freeze({ Stop: "stop", Right: "right", Down: "down" } as const);

class Splitter {
  last?: number;
  closed = false;

  direction(id: number) {
    this.last = id;
    if (this.closed) return Direction.Right;
    this.closed = true;
    return this.last === id ? Direction.Stop : Direction.Down;
  }
}

function* range(n: number) {
  for (let i = 0; i < n; i++) yield i;
}

function newName(grid: Splitter[][], id: number): number {
  let [row, col] = [0, 0];
  walk: while (row + col < N - 1) {
    switch (grid[row][col].direction(id)) {
      case Direction.Stop:
        break walk;
      case Direction.Right:
        col++;
        break;
      case Direction.Down:
        row++;
        break;
    }
  }
  const diagonal = row + col;
  return (diagonal * (diagonal + 1)) / 2 + row;
}

interface State {
  grid: Splitter[][];
  names: Record<number, number>;
}

export default program({
  shared: (): State => ({
    grid: [...range(N - 1)].map((row) => Array.from(range(N - 1 - row), () => new Splitter())),
    names: {},
  }),
  threads: IDS.map((id) => (s: State) => {
    s.names[id] = newName(s.grid, id);
  }),
  invariants: {
    "names are distinct": (s) => new Set(Object.values(s.names)).size === Object.keys(s.names).length,
    "names are small": (s) => Object.values(s.names).every((name) => name < (N * (N + 1)) / 2),
  },
  final: (s) => IDS.every((id) => id in s.names),
});
