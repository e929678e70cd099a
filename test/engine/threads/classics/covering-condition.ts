// OSTEP ch. 30, after Lampson and Redell: a memory allocator whose callers wait for room.
import { program, monitor } from "buridan";

function makeHeap(initiallyFree: number) {
  let bytesLeft = initiallyFree;
  const m = monitor();
  return {
    allocate(size: number) {
      m.enter();
      while (bytesLeft < size) m.wait();
      bytesLeft -= size;
      m.leave();
    },
    free(size: number) {
      m.enter();
      bytesLeft += size;
      m.signal();
      m.leave();
    },
    get bytesLeft() {
      return bytesLeft;
    },
  };
}

export default program({
  shared: () => ({ heap: makeHeap(0) }),
  threads: {
    big({ heap }) {
      heap.allocate(100);
      heap.free(100);
    },
    small({ heap }) {
      heap.allocate(10);
      heap.free(100); // its own 10 bytes and 90 it held from before
    },
    releaser({ heap }) {
      heap.free(50);
    },
  },
  invariants: { "never overcommitted": (s) => s.heap.bytesLeft >= 0 },
  final: (s) => s.heap.bytesLeft === 140,
});
