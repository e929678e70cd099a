// Chang and Roberts: leader election on a one-way ring.
import { program, channel } from "buridan";

type Message = { kind: "election"; uid: number } | { kind: "elected"; uid: number };

const UIDS = [5, 9, 2];
const N = UIDS.length;

export default program({
  shared: () => ({ inbox: UIDS.map(() => channel<Message>(N + 1)), leader: UIDS.map((): number | null => null) }),
  threads: UIDS.map((me, i) => (s) => {
    const left = s.inbox[i];
    const right = s.inbox[(i + 1) % N];
    right.send({ kind: "election", uid: me });
    while (true) {
      const msg = left.receive();
      switch (msg.kind) {
        case "election":
          if (msg.uid > me) right.send(msg);
          else if (msg.uid === me) right.send({ kind: "elected", uid: me });
          break;
        case "elected":
          s.leader[i] = msg.uid;
          if (msg.uid !== me) right.send(msg);
          return;
        default:
          throw new Error(`unknown message ${msg satisfies never}`);
      }
    }
  }),
  invariants: { "at most one leader": (s) => UIDS.filter((uid, i) => s.leader[i] === uid).length <= 1 },
  final: (s) => s.leader.every((uid) => uid === Math.max(...UIDS)),
});
