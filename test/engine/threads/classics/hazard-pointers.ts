// Michael's hazard pointers, guarding a configuration record that gets replaced.
import { program } from "buridan";

type Config = { version: number; freed: boolean };

interface Shared {
  current: Config;
  hazards: (Config | null)[];
  retired: Config[];
}

function protect(s: Shared, slot: number): Config {
  const p = s.current;
  s.hazards[slot] = p;
  return p;
}

function retire(s: Shared, old: Config): void {
  s.retired.push(old);
  const inUse = new Set(s.hazards.filter(Boolean));
  s.retired = s.retired.filter((node) => {
    if (inUse.has(node)) return true;
    node.freed = true;
    return false;
  });
}

export default program({
  shared: (): Shared => ({ current: { version: 1, freed: false }, hazards: [null, null], retired: [] }),
  threads: {
    reader(s, t) {
      const config = protect(s, t.id);
      t.assert(!config.freed, `use after free of version ${config.version}`);
      s.hazards[t.id] = null;
    },
    writer(s, t) {
      const fresh = { ...s.current, version: s.current.version + 1 };
      retire(s, t.exchange(s, "current", fresh));
    },
  },
  final: (s) => s.current.version === 2,
});
