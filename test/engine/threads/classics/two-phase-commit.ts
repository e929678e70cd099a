// Two-phase commit. A participant votes yes if it can reserve its item; a walk-in shopper competes for stock.
import { program, channel } from "buridan";

enum State {
  Working = "working",
  Prepared = "prepared",
  Committed = "committed",
  Aborted = "aborted",
}

type Command = "prepare" | "commit" | "abort";
type Vote = Readonly<{ from: string; yes: boolean }>;

class Participant {
  state = State.Working;
  stock = 1;
  readonly inbox = channel<Command>(1);

  constructor(readonly name: string) {}

  reserve(t): boolean {
    return t.compareAndSet(this, "stock", 1, 0);
  }

  serve(t, reply: (vote: Vote) => void): void {
    t.assert(this.inbox.receive() === "prepare", "prepare comes first");
    const yes = this.reserve(t);
    this.state = yes ? State.Prepared : State.Aborted;
    reply({ from: this.name, yes });

    if (this.inbox.receive() === "commit") {
      this.state = State.Committed;
    } else {
      if (yes) this.stock = 1;
      this.state = State.Aborted;
    }
  }
}

const NAMES = ["flights", "hotels"] as const;

export default program({
  shared: () => ({ sites: NAMES.map((name) => new Participant(name)), votes: channel<Vote>(NAMES.length) }),
  threads: {
    coordinator({ sites, votes }) {
      sites.forEach((p) => p.inbox.send("prepare"));
      const tally: Record<string, boolean> = {};
      while (Object.keys(tally).length < sites.length) {
        const { from, yes } = votes.receive();
        tally[from] = yes;
      }
      const decision = Object.values(tally).every(Boolean) ? "commit" : "abort";
      sites.forEach((p) => p.inbox.send(decision));
    },
    ...Object.fromEntries(NAMES.map((name, i) => [name, (s, t) => s.sites[i].serve(t, (v) => s.votes.send(v))])),
    shopper(s, t) {
      s.sites.at(-1)!.reserve(t);
    },
  },
  invariants: {
    agreement: (s) => {
      const states = s.sites.map((p) => p.state);
      return !(states.includes(State.Committed) && states.includes(State.Aborted));
    },
  },
  final: (s) => [State.Committed, State.Aborted].some((end) => s.sites.every((p) => p.state === end)),
});
