/**
 * Stops the JavaScript that a worker thread is running, and keeps the thread and its variables.
 * Only the debugger's protocol can do that: `worker.terminate()` would lose them.
 * @module
 */
import { Session, type Runtime } from "node:inspector";
import { BEFORE_BREAK_IN, NOT_YET } from "../core/limits.js";

export interface Debugger {
  breakIn(): void;
}

/** Attaches to the worker that was started under this name. */
export function connectDebugger(workerName: string): Debugger {
  const inspector = new Session();
  let sessionId: string | undefined;
  let [id, warning] = [0, 0];
  inspector.connect();
  inspector.on("NodeWorker.attachedToWorker", ({ params }) => {
    if (params.workerInfo.title.endsWith(workerName)) sessionId = params.sessionId;
  });
  inspector.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  function send(method: string, params?: object): void {
    const message = JSON.stringify({ id: ++id, method, params });
    if (sessionId) inspector.post("NodeWorker.sendMessageToWorker", { sessionId, message });
  }
  inspector.on("NodeWorker.receivedMessageFromWorker", ({ params }) => {
    const reply = JSON.parse(params.message) as { id?: number; result?: Runtime.EvaluateReturnType };
    if (reply.id === warning && reply.result?.result.value !== NOT_YET) send("Runtime.terminateExecution");
  });
  return {
    breakIn() {
      send("Runtime.evaluate", { expression: `globalThis["${BEFORE_BREAK_IN}"]?.()` });
      warning = id;
    },
  };
}
