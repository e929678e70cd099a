import { program, type Handle } from "buridan";

abstract class Consensus<T> {
  protected readonly proposed: Record<number, T> = {};

  decide(t: Handle, value: T): T {
    this.proposed[t.id] = value;
    return this.proposed[this.elect(t)];
  }

  protected abstract elect(t: Handle): number;
}

class CasConsensus<T> extends Consensus<T> {
  static readonly UNDECIDED = -1;
  winner: number = CasConsensus.UNDECIDED;

  protected override elect(t: Handle): number {
    return t.compareAndSet(this, "winner", CasConsensus.UNDECIDED, t.id) ? t.id : this.winner;
  }
}

const COLOURS = ["red", "green", "blue"];

const shared = () => ({ protocol: new CasConsensus<string>(), decisions: {} as Record<string, string> });

const proposer = (colour: string) => (s: ReturnType<typeof shared>, t: Handle) => {
  s.decisions[colour] = s.protocol.decide(t, colour);
};

export default program({
  shared,
  threads: Object.fromEntries(COLOURS.map((colour) => [colour, proposer(colour)])),
  final: (s) => {
    const decided = Object.values(s.decisions);
    return decided.length === 3 && new Set(decided).size === 1 && COLOURS.includes(decided[0]);
  },
});
