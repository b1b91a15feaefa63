// Any number of object look-ups through one `git cat-file`, which stays open.

import { LIMITS } from "../runtime/limits.ts";
import type { Shell } from "../runtime/shell.ts";
import { concatBytes, encodeText, lossyText } from "../text/encoding.ts";
import { gitFailure, spawnGit } from "./run.ts";

export interface GitObject {
  readonly id: string;
  readonly type: string;
  /** Null when only the id was asked for, or the object is past the size limit. */
  readonly bytes: Uint8Array | null;
}

interface Request {
  resolve(object: GitObject | null): void;
  reject(error: unknown): void;
}

export class ObjectReader {
  readonly #withContents: boolean;
  readonly #child: Deno.ChildProcess;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #complaint: Promise<string>;
  readonly #finished: Promise<void>;
  readonly #requests = new Map<number, Request>();
  #asked = 0;
  #unsent = "";
  #sending = Promise.resolve();
  #buffer: Uint8Array = new Uint8Array();
  #failure: Error | null = null;

  constructor(shell: Shell, mode: "--batch" | "--batch-check") {
    this.#withContents = mode === "--batch";
    this.#child = spawnGit(shell, ["cat-file", mode], { input: "" });
    this.#writer = this.#child.stdin.getWriter();
    this.#reader = this.#child.stdout.getReader();
    this.#complaint = new Response(this.#child.stderr).text();
    this.#finished = this.#answer();
  }

  /** Whether git has gone, so that nothing more can be asked. */
  get ended(): boolean {
    return this.#failure !== null;
  }

  /** The object that a revision expression names, or null. */
  get(name: string): Promise<GitObject | null> {
    if (/[\n\r\0]/.test(name)) return Promise.resolve(null);
    if (this.#failure) return Promise.reject(this.#failure);
    if (this.#unsent === "") this.#sending = this.#sending.then(() => this.#send());
    this.#unsent += `${name}\n`;
    return new Promise((resolve, reject) => this.#requests.set(this.#asked++, { resolve, reject }));
  }

  async close(): Promise<void> {
    await this.#writer.close().catch(() => {});
    await this.#finished;
    await this.#child.status;
  }

  /** Everything that was asked for while the last write was under way goes out in one. */
  async #send(): Promise<void> {
    const names = this.#unsent;
    this.#unsent = "";
    await this.#writer.write(encodeText(names)).catch(() => {});
  }

  async #answer(): Promise<void> {
    for (let answered = 0, header; (header = await this.#line()) !== null; answered++) {
      const [, id, type = "", size] = /^([0-9a-f]{40,64}) (\w+) (\d+)$/.exec(header) ?? [];
      const bytes = id && this.#withContents ? await this.#body(Number(size)) : null;
      if (bytes === undefined) break;
      this.#requests.get(answered)?.resolve(id ? { id, type, bytes } : null);
      this.#requests.delete(answered);
    }
    const complaint = (await this.#complaint).trim();
    this.#failure = gitFailure("cat-file", complaint);
    for (const request of this.#requests.values()) request.reject(this.#failure);
  }

  async #line(): Promise<string | null> {
    let end;
    while ((end = this.#buffer.indexOf(10)) < 0) {
      const { value } = await this.#reader.read();
      if (!value) return null;
      this.#buffer = concatBytes([this.#buffer, value]);
    }
    const line = lossyText(this.#buffer.subarray(0, end));
    this.#buffer = this.#buffer.subarray(end + 1);
    return line;
  }

  /** Undefined when git ended in the middle of it. */
  async #body(size: number): Promise<Uint8Array | null | undefined> {
    if (size < this.#buffer.length) {
      const whole = this.#buffer.subarray(0, size);
      this.#buffer = this.#buffer.subarray(size + 1);
      return whole;
    }
    const body = size > LIMITS.fileBytes ? null : new Uint8Array(size + 1);
    for (let at = 0; at <= size;) {
      if (this.#buffer.length === 0) {
        const { value } = await this.#reader.read();
        if (!value) return undefined;
        this.#buffer = value;
      }
      const part = this.#buffer.subarray(0, size + 1 - at);
      body?.set(part, at);
      at += part.length;
      this.#buffer = this.#buffer.subarray(part.length);
    }
    return body && body.subarray(0, size);
  }
}
