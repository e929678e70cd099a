/**
 * Programs, locks and what they share, as `buridan` exports them.
 * @module
 */
export { lock, program, type Body, type Definition, type LockSpec, type Progress, type ProgramSpec } from "./define.js";
export type { Scalar } from "./layout.js";
export type { Handle, Variation } from "./run/handle.js";
export { solution, type Part, type Solution } from "./solution.js";
export { barrier, type Barrier } from "./sync/barrier.js";
export { channel, mailbox, type Channel, type Mailbox, type Pattern } from "./sync/channel.js";
export type { Condition } from "./sync/lock-condition.js";
export { monitor, type Discipline, type Monitor, type MonitorOptions } from "./sync/monitor.js";
export { mutex, type Mutex, type MutexOptions, type Protocol } from "./sync/mutex.js";
export type { Spawned } from "./sync/nursery.js";
export type { SelectCase, Selected } from "./sync/select.js";
export { semaphore, type Semaphore, type SemaphoreOptions } from "./sync/semaphore.js";
