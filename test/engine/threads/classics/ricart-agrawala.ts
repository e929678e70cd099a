// Ricart-Agrawala distributed mutual exclusion (Ben-Ari, chapter 10).
import { program, mutex, channel } from "buridan";

interface TicketRequest {
  readonly from: number;
  readonly ticket: number;
}

class Site {
  readonly requests = channel<TicketRequest>(2);
  readonly replies = channel<number>(2);
  private readonly lock = mutex();
  private readonly deferred = new Set<number>();
  private requesting = false;
  private myTicket = 0;
  private highest = 0;

  constructor(readonly id: number) {}

  enter(sites: Site[]) {
    this.lock.lock();
    this.requesting = true;
    this.myTicket = this.highest + 1;
    this.lock.unlock();

    const peers = sites.filter((site) => site !== this);
    for (const peer of peers) peer.requests.send({ from: this.id, ticket: this.myTicket });
    peers.forEach(() => this.replies.receive());
  }

  leave(sites: Site[]) {
    this.lock.lock();
    this.requesting = false;
    for (const id of this.deferred) sites[id].replies.send(this.id);
    this.deferred.clear();
    this.lock.unlock();
  }

  serve(sites: Site[]) {
    const { from, ticket } = this.requests.receive();
    this.lock.lock();
    this.highest = Math.max(this.highest, ticket);
    if (!this.requesting || ticket < this.myTicket) sites[from].replies.send(this.id);
    else this.deferred.add(from);
    this.lock.unlock();
  }
}

type Network = { sites: Site[]; inside: boolean[] };

const main =
  (i: number) =>
  ({ sites, inside }: Network) => {
    sites[i].enter(sites);
    inside[i] = true;
    inside[i] = false;
    sites[i].leave(sites);
  };
const receiver =
  (i: number) =>
  ({ sites }: Network) =>
    sites[i].serve(sites);

export default program({
  shared: (): Network => ({ sites: [new Site(0), new Site(1)], inside: [false, false] }),
  threads: { main0: main(0), receive0: receiver(0), main1: main(1), receive1: receiver(1) },
  invariants: { "mutual exclusion": (s) => s.inside.filter(Boolean).length <= 1 },
});
