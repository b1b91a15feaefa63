// Shares costly work with one more thread, which runs this same program. A small job never starts it.

export type TaskName = "entry" | "landing" | "record" | "outline" | "structure";
export type TaskTable = Record<TaskName, (input: never) => Promise<unknown>>;

const THREAD = "second core";
/** In milliseconds of work: what is worth starting the thread for, and how much may wait for it. */
const WORTH = 200;
const BACKLOG = 150;
const IDLE_MS = 2000;

interface Sent {
  readonly cost: number;
  /** Without a result, the work is done here after all, so that a failure is the usual one. */
  settle(reply: { json?: string }): void;
}

let program: string | undefined;
let thread: { readonly worker: Worker; isReady: boolean } | undefined;
let idle: ReturnType<typeof setTimeout> | undefined;
let [spent, waiting, count] = [0, 0, 0];
const sent = new Map<number, Sent>();

export const isSecondCore = (): boolean => "name" in self && self.name === THREAD;

/** For the program's own entry point. A caller of the library gets no thread. */
export function allowSecondCore(url: string): void {
  if (navigator.hardwareConcurrency > 1) program = url;
}

function stop(): void {
  thread?.worker.terminate();
  thread = undefined;
  for (const one of sent.values()) one.settle({});
  sent.clear();
  [spent, waiting] = [0, 0];
}

function received({ data }: MessageEvent<{ id?: number; json?: string }>): void {
  if (thread) thread.isReady = true;
  const one = sent.get(data.id ?? -1);
  sent.delete(data.id ?? -1);
  waiting -= one?.cost ?? 0;
  one?.settle(data);
  if (sent.size > 0) return;
  clearTimeout(idle);
  idle = setTimeout(() => sent.size === 0 && stop(), IDLE_MS);
}

function start(url: string): void {
  const worker = new Worker(url, { type: "module", name: THREAD });
  worker.onmessage = received;
  worker.onerror = (event) => {
    event.preventDefault();
    program = undefined;
    stop();
  };
  thread = { worker, isReady: false };
}

/** What `task` gives, which the table has under `name`. Its result must survive JSON. `cost` is in milliseconds. */
export async function onEitherCore<I, R>(
  name: TaskName,
  task: (input: I) => Promise<R>,
  input: I,
  cost: number,
): Promise<R> {
  spent += cost;
  if (program && !thread && spent > WORTH) start(program);
  if (!thread?.isReady || waiting > BACKLOG) return await task(input);
  const id = count++;
  waiting += cost;
  thread.worker.postMessage({ id, name, input });
  const { json } = await new Promise<{ json?: string }>((settle) => sent.set(id, { cost, settle }));
  return json === undefined ? await task(input) : JSON.parse(json);
}

export function serveTasks(table: TaskTable): void {
  const reply = (message: object): void => Reflect.get(self, "postMessage")(message);
  async function serve({ id, name, input }: { id: number; name: TaskName; input: never }): Promise<void> {
    reply({ id, json: await table[name](input).then(JSON.stringify, () => undefined) });
  }
  addEventListener("message", (event) => event instanceof MessageEvent && serve(event.data));
  reply({});
}
