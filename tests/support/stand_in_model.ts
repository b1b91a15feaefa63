// Runs a command beside a stand-in model on loopback, which judges nothing: it plays back the turns in a file.
// Arguments: that file, a file for the requests that it gets, and the command.
//
// A turn is `{ answer }`, `{ tool, input }`, Codex's `{ script }`, "drop" or "rate limit". The last one is repeated.

export const PORT = 8471;

const events = (all) => all.map((one) => `${one.type ? `event: ${one.type}\n` : ""}data: ${JSON.stringify(one)}\n\n`);

function anthropic({ answer, tool = "StructuredOutput", input = answer }, request, id) {
  const hasAnswered = JSON.stringify(request.messages.at(-1)).includes("Structured output provided");
  const block = hasAnswered
    ? { type: "text", text: "" }
    : { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} };
  const delta = hasAnswered
    ? { type: "text_delta", text: "Done." }
    : { type: "input_json_delta", partial_json: JSON.stringify(input) };
  const usage = { input_tokens: 100, output_tokens: 20 };
  return events([
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: request.model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: hasAnswered ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ]);
}

function openai({ answer, tool, input, script }, _request, id) {
  const item = script
    ? { type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input: script }
    : tool
    ? { type: "function_call", call_id: `call_${id}`, name: tool, arguments: JSON.stringify(input) }
    : {
      type: "message",
      role: "assistant",
      id: `msg_${id}`,
      content: [{ type: "output_text", text: JSON.stringify(answer) }],
    };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return events([
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ]);
}

function google({ answer, tool, input }) {
  const part = tool ? { functionCall: { name: tool, args: input } } : { text: JSON.stringify(answer) };
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
  return events([
    { candidates: [{ content: { role: "model", parts: [] } }] },
    { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata },
  ]);
}

const PROTOCOLS = [[/\/messages$/, anthropic], [/\/responses$/, openai], [/:streamGenerateContent$/, google]];

if (import.meta.main) {
  const [turnsFile, log, program, ...args] = Deno.args;
  const turns = JSON.parse(Deno.readTextFileSync(turnsFile));
  let count = 0;
  const server = Deno.serve({ hostname: "127.0.0.1", port: PORT, onListen() {} }, async (request) => {
    const [, render] = PROTOCOLS.find(([path]) => path.test(new URL(request.url).pathname)) ?? [];
    if (request.headers.has("upgrade")) return new Response(null, { status: 426 });
    if (!render || request.method !== "POST") return new Response(null, { status: 404 });
    const body = await request.text();
    Deno.writeTextFileSync(log, `${body.replaceAll("\n", " ")}\n`, { append: true });
    const turn = turns[Math.min(count++, turns.length - 1)];
    if (turn === "rate limit") {
      const error = {
        type: "rate_limit_error",
        code: 429,
        status: "RESOURCE_EXHAUSTED",
        message: "Rate limit reached",
      };
      return Response.json({ type: "error", error }, { status: 429, headers: { "retry-after": "1" } });
    }
    // After a dropped stream, Claude Code asks again for the whole answer at once.
    if (render === anthropic && !JSON.parse(body).stream) {
      const content = [{ type: "tool_use", id: `toolu_${count}`, name: "StructuredOutput", input: turn.answer }];
      const usage = { input_tokens: 100, output_tokens: 20 };
      return Response.json({
        id: `msg_${count}`,
        type: "message",
        role: "assistant",
        model: JSON.parse(body).model,
        content,
        stop_reason: "tool_use",
        usage,
      });
    }
    const all = render(turn === "drop" ? { answer: { findings: [] } } : turn, JSON.parse(body), count);
    return new Response((turn === "drop" ? all.slice(0, 1) : all).join(""), {
      headers: { "content-type": "text/event-stream" },
    });
  });
  const { code } = await new Deno.Command(program, { args }).spawn().status;
  await server.shutdown();
  Deno.exit(code);
}
