import { program, mutex, semaphore } from "buridan";

type Atom = "H" | "O";

class Reactor {
  private readonly hydrogenReady = semaphore(0);
  private readonly mayBond = semaphore(0);
  private readonly bonded = semaphore(0);
  private readonly m = mutex();
  molecule = "";

  private bond(atom: Atom): void {
    this.m.lock();
    this.molecule += atom;
    this.m.unlock();
  }

  arrive(atom: Atom): void {
    switch (atom) {
      case "H":
        this.hydrogenReady.release();
        this.mayBond.acquire();
        this.bond(atom);
        this.bonded.release();
        break;
      case "O":
        this.hydrogenReady.acquire(2);
        this.mayBond.release(2);
        this.bonded.acquire(2);
        this.bond(atom);
        break;
    }
  }
}

export default program({
  shared: () => ({ reactor: new Reactor() }),
  threads: { h1: (s) => s.reactor.arrive("H"), h2: (s) => s.reactor.arrive("H"), o: (s) => s.reactor.arrive("O") },
  final: (s) => s.reactor.molecule === "HHO",
});
