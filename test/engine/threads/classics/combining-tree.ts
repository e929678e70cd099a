// Software combining tree (Herlihy & Shavit, 12.3).
import { program, monitor } from "buridan";

enum CStatus {
  IDLE,
  FIRST,
  SECOND,
  RESULT,
  ROOT,
}

class PanicException extends Error {}

abstract class Synchronized {
  protected readonly mon = monitor();

  protected synchronized<R>(body: () => R): R {
    this.mon.enter();
    try {
      return body();
    } finally {
      this.mon.leave();
    }
  }

  protected waitUntil(condition: () => boolean) {
    while (!condition()) this.mon.wait();
  }
}

class TreeNode extends Synchronized {
  locked = false;
  status: CStatus;
  firstValue = 0;
  secondValue = 0;
  result = 0;

  constructor(readonly parent?: TreeNode) {
    super();
    this.status = parent ? CStatus.IDLE : CStatus.ROOT;
  }

  private panic(): never {
    throw new PanicException(`unexpected node state ${CStatus[this.status]}`);
  }

  precombine(): boolean {
    return this.synchronized(() => {
      this.waitUntil(() => !this.locked);
      switch (this.status) {
        case CStatus.IDLE:
          this.status = CStatus.FIRST;
          return true;
        case CStatus.FIRST:
          this.locked = true;
          this.status = CStatus.SECOND;
          return false;
        case CStatus.ROOT:
          return false;
        default:
          return this.panic();
      }
    });
  }

  combine(combined: number): number {
    return this.synchronized(() => {
      this.waitUntil(() => !this.locked);
      this.locked = true;
      this.firstValue = combined;
      switch (this.status) {
        case CStatus.FIRST:
          return this.firstValue;
        case CStatus.SECOND:
          return this.firstValue + this.secondValue;
        default:
          return this.panic();
      }
    });
  }

  op(combined: number): number {
    return this.synchronized(() => {
      switch (this.status) {
        case CStatus.ROOT: {
          const prior = this.result;
          this.result += combined;
          return prior;
        }
        case CStatus.SECOND:
          this.secondValue = combined;
          this.locked = false;
          this.mon.broadcast();
          this.waitUntil(() => this.status === CStatus.RESULT);
          this.locked = false;
          this.mon.broadcast();
          this.status = CStatus.IDLE;
          return this.result;
        default:
          return this.panic();
      }
    });
  }

  distribute(prior: number): void {
    this.synchronized(() => {
      switch (this.status) {
        case CStatus.FIRST:
          this.status = CStatus.IDLE;
          this.locked = false;
          break;
        case CStatus.SECOND:
          this.result = prior + this.firstValue;
          this.status = CStatus.RESULT;
          break;
        default:
          this.panic();
      }
      this.mon.broadcast();
    });
  }
}

class CombiningTree {
  private readonly leaves: TreeNode[];

  constructor(width: number) {
    const nodes = [new TreeNode()];
    for (let i = 1; i < width - 1; i++) nodes.push(new TreeNode(nodes[(i - 1) >> 1]));
    this.leaves = nodes.slice(-width / 2);
  }

  getAndIncrement(me: number): number {
    const leaf = this.leaves[Math.floor(me / 2)];
    let stop = leaf;
    while (stop.precombine()) stop = stop.parent!;

    const stack: TreeNode[] = [];
    let combined = 1;
    for (let node = leaf; node !== stop; node = node.parent!) {
      combined = node.combine(combined);
      stack.push(node);
    }
    const prior = stop.op(combined);
    while (stack.length > 0) stack.pop()!.distribute(prior);
    return prior;
  }
}

const shared = () => ({ tree: new CombiningTree(4), got: [-1, -1, -1] });

export default program({
  shared,
  threads: [0, 1, 2].map((me) => (s: ReturnType<typeof shared>) => {
    s.got[me] = s.tree.getAndIncrement(me);
  }),
  final: (s) => s.got.toSorted((a, b) => a - b).every((value, i) => value === i),
});
