// A model that follows a script, behind the streaming APIs of Anthropic, OpenAI and Google. A step is one of
//   {say: TEXT}   {shell: COMMAND, ...ARGUMENTS}   {write: PATH, content}   {tool: NAME, input, namespace}
// of which the second and third become calls of the client's own tools. Codex's write_stdin gets the latest session's id.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

function sendEvents(response, events) {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  response.end(events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''));
}

const anthropic = {
  offered: ({ tools = [] }) => tools.map(({ name }) => name),
  shell: (command, more) => ({ tool: 'Bash', input: { command, ...more } }),
  write: (path, content) => ({ tool: 'Write', input: { file_path: path, content } }),
  events({ say, tool, input }, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = tool
      ? [{ type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(input) }]
      : [{ type: 'text', text: '' }, { type: 'text_delta', text: say }];
    return [
      { type: 'message_start', message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const openai = {
  // Newer models get their tools within the input.
  offered: ({ input, tools = input.flatMap((item) => item.tools ?? []) }) => tools.flatMap(({ name, type, tools: inner }) => inner?.map((one) => `${name}.${one.name}`) ?? name ?? type),
  shell: (cmd, more) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30000, ...more } }),
  write: (path, content) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/^(?=.|\n)/gm, '+')}*** End Patch\n`,
  }),
  events({ say, tool, input, namespace }, id) {
    const call = { call_id: `call_${id}`, name: tool, namespace };
    let item = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: say }] };
    if (typeof input === 'string') item = { type: 'custom_tool_call', ...call, input };
    else if (tool) item = { type: 'function_call', ...call, arguments: JSON.stringify(input) };
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
    ];
  },
};

const google = {
  offered: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  shell: (command, more) => ({ tool: 'run_shell_command', input: { command, ...more } }),
  write: (path, content) => ({ tool: 'write_file', input: { file_path: path, content } }),
  events: ({ say, tool, input }) => [{
    candidates: [{ content: { role: 'model', parts: [tool ? { functionCall: { name: tool, args: input } } : { text: say }] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  }],
};

const APIS = [[/\/messages(\?|$)/, anthropic], [/\/responses$/, openai], [/:streamGenerateContent/, google]];

// Gives `{requests, close}`. Each request that took a step is kept as `{tools, body}`.
export async function serveScript(steps, port) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const text = await readText(request);
    const api = APIS.find(([path]) => path.test(request.url))?.[1];
    if (!api || !text) return response.writeHead(404).end();
    const body = JSON.parse(text);
    const tools = api.offered(body);
    // A request without tools is the client's own, such as for a title.
    if (tools.length === 0) return sendEvents(response, api.events({ say: 'Untitled' }, 'aside'));
    const { shell, write, content, ...step } = steps[requests.length] ?? { say: 'The script has ended.' };
    requests.push({ tools, body });
    if (step.tool === 'write_stdin') step.input.session_id = Number(text.match(/(?<=running with session ID )\d+/g).at(-1));
    const next = shell ? api.shell(shell, step) : write ? api.write(write, content) : step;
    return sendEvents(response, api.events(next, `${process.hrtime.bigint()}`));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { requests, close: () => server.close().closeAllConnections() };
}
