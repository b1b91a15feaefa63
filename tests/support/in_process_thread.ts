// The thread of in_process.ts.

import { workerData } from "node:worker_threads";
import { main } from "../../lib/cli/main.ts";

async function run({ args, cwd, variables }) {
  const printed = { stdout: "", stderr: "" };
  const code = await main(args, {
    cwd,
    env: { get: (name) => variables[name], toObject: () => ({ ...variables }) },
    stdout: (text) => printed.stdout += text,
    stderr: (text) => printed.stderr += text,
    stdin: () => new Blob().stream(),
    terminal: false,
    // Signals go to the main thread alone.
    signal: new AbortController().signal,
  }).catch((error) => {
    printed.stderr += error.stack;
    return 2;
  });
  return { code, ...printed };
}

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

async function answerScript(connection, password) {
  let call = "";
  for await (const text of connection.readable.pipeThrough(new TextDecoderStream())) {
    call += text;
    if (!call.endsWith("\0end of call\0")) continue;
    const [given, cwd, count, ...rest] = call.split("\0").slice(0, -2);
    if (given !== password) return;
    const variables = Object.fromEntries(rest.splice(Number(count)).map((variable) => variable.split(/=(.*)/s, 2)));
    const { code, stdout, stderr } = await run({ args: rest, cwd, variables });
    const reply = `printf %s ${quoted(stdout)}; printf %s ${quoted(stderr)} >&2; exit ${code}`;
    await new Blob([reply]).stream().pipeTo(connection.writable);
    return;
  }
}

function listen() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const password = crypto.randomUUID();
  async function serve() {
    for await (const connection of listener) answerScript(connection, password).catch(() => {});
  }
  serve();
  return { port: listener.addr.port, password };
}

const { port, answered } = workerData;
port.on("message", async (message) => {
  port.postMessage(message.listen ? listen() : await run(message));
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});
