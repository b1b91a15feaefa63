// Runs the tests. Arguments are those of `deno test`, such as a folder or `--filter`.

import { V8_FLAGS } from "./build.ts";

const args = ["test", "-A", "--no-check", "--parallel", V8_FLAGS, ...Deno.args];
const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
Deno.exit(code);
