// Runs countersign's commands in this process, with no build. They run on a second thread, so that a test can wait for
// one as it waits for git, and so that a shell script which the test is waiting for can call one too.

import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { once } from "../../lib/runtime/memoized.ts";

const thread = once(() => {
  const { port1: port, port2: theirs } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const options = { workerData: { port: theirs, answered }, transferList: [theirs] };
  new Worker(new URL("./in_process_thread.ts", import.meta.url), options).unref();
  return { port, answered };
});

function ask(message) {
  const { port, answered } = thread();
  Atomics.store(answered, 0, 0);
  port.postMessage(message);
  if (Atomics.wait(answered, 0, 0, 300_000) === "timed-out") throw new Error(`no answer to ${message.args}`);
  return receiveMessageOnPort(port).message;
}

/** Gives `{ code, stdout, stderr }`. */
export const runInProcess = (args, cwd, variables) => ask({ args, cwd, variables });

/** A bash script that hands its arguments, folder and variables to the thread. It passes on no stdin. */
export function forwardingScript() {
  const { port, password } = ask({ listen: true });
  return `#!/usr/bin/env bash
exec 3<>/dev/tcp/127.0.0.1/${port}
{ printf '%s\\0' ${password} "$PWD" $# "$@"; env -0; printf 'end of call\\0'; } >&3
eval "$(cat <&3)"
`;
}
