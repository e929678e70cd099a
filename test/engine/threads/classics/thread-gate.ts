// A recloseable gate (Goetz, 14.2.6).
import { program, monitor } from "buridan";

class ThreadGate {
  private readonly lock = monitor();
  private isOpen = false;
  private arrived = 0;

  close() {
    this.lock.synchronized(() => {
      this.isOpen = false;
    });
  }

  open() {
    this.lock.synchronized(() => {
      this.isOpen = true;
      this.lock.broadcast();
    });
  }

  await() {
    this.lock.synchronized(() => {
      this.arrived++;
      this.lock.broadcast();
      while (!this.isOpen) this.lock.wait();
    });
  }

  awaitArrivals(n: number) {
    this.lock.synchronized(() => {
      while (this.arrived < n) this.lock.wait();
    });
  }
}

export default program({
  shared: () => ({ gate: new ThreadGate(), through: { ann: false, ben: false } }),
  threads: {
    ann({ gate, through }) {
      gate.await();
      through.ann = true;
    },
    ben({ gate, through }) {
      gate.await();
      through.ben = true;
    },
    keeper({ gate }) {
      gate.awaitArrivals(2);
      gate.open();
      gate.close();
    },
  },
  final: (s) => Object.values(s.through).every(Boolean),
});
