/**
 * What to write in place of a name from Java, C or a textbook.
 * @module
 */

/** Each row has foreign names, and what stands for them here. */
type Advice = [names: RegExp, remedy: string][];

const FOR_T: Advice = [
  [/^(test(And)?Set|tas|getAndSet|swap|xchg)$/i, 'Use t.exchange(s, "taken", true), which returns the old value.'],
  [
    /^(cas|compareAnd(Set|Swap|Exchange))$/i,
    'Use t.compareAndSet(s, "x", expected, value), which says whether it worked, or t.compareExchange for the old value.',
  ],
  [/^(faa|(fetch|get)(And)?(Add|Sub|Inc|Dec)(rement)?)$/i, 'Use t.add(s, "x", 1), which returns the old value.'],
  [/^(mfence|(memory)?Barrier)$/i, "Use t.fence(), or a barrier(n) in shared to make threads meet."],
  [/^(fork|start|go|create|thread)$/, "Use t.spawn((s, t) => { … }), and wait for that thread with t.join."],
  [/^(lock|unlock|synchronized|wait|notify(All)?|signal)$/, "Put a mutex() or a monitor() in shared, and call that."],
  [/^(random|nondet)$/, "Use t.choose([…]), and every choice is tried."],
];

/** Each of a primitive's own methods, and the foreign names for it. */
const SYNONYMS: Record<string, RegExp> = {
  wait: /^(P|down|await(Uninterruptibly|Nanos)?|lock)$/,
  tryWait: /^(tryAcquire|tryLock)$/,
  signal: /^(V|up|post|notify|unlock)$/,
  acquire: /^acquireUninterruptibly$/,
  broadcast: /^(notifyAll|signalAll)$/,
  lock: /^(acquire|enter|wait)$/,
  tryLock: /^(tryAcquire|tryWait)$/,
  unlock: /^(release|leave|exit|signal)$/,
  enter: /^(lock|acquire)$/,
  leave: /^(unlock|release|exit)$/,
  send: /^(put|push|add|enqueue)$/,
  trySend: /^offer$/,
  receive: /^(take|get|recv|shift|dequeue)$/,
  tryReceive: /^poll$/,
};

export const adviceForHandle = (name: string): string | undefined => FOR_T.find(([names]) => names.test(name))?.[1];

/** Names the method of the primitive at `path` that does what `name` does elsewhere. A monitor's come in the order enter, leave, wait. */
export function adviceForPrimitive(path: string, methods: string[], name: string): string | undefined {
  const synonym = methods.find((method) => SYNONYMS[method]?.test(name));
  const warning = synonym === "tryWait" ? " Its argument is a time, not a number of permits." : "";
  return synonym && ` Did you mean ${path}.${synonym}?${warning}`;
}
