// A model on loopback that says what it is told to, in the words of OpenAI's and Anthropic's APIs.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const usage = { input_tokens: 1, output_tokens: 1 };
const message = (content) => ({ id: 'msg_1', type: 'message', role: 'assistant', model: 'scripted', content, usage });
const choice = (object, members) => ({ id: 'c1', object, model: 'scripted', choices: [{ index: 0, ...members }] });

const APIS = {
  '/v1/chat/completions': {
    whole: (content) => choice('chat.completion', { message: { role: 'assistant', content }, finish_reason: 'stop' }),
    events: (tokens) => [
      choice('chat.completion.chunk', { delta: { role: 'assistant' } }),
      ...tokens.map((content) => choice('chat.completion.chunk', { delta: { content } })),
      choice('chat.completion.chunk', { delta: {}, finish_reason: 'stop' }),
    ].map((event) => `data: ${JSON.stringify(event)}\n\n`).concat('data: [DONE]\n\n'),
  },
  '/v1/messages': {
    whole: (text) => message([{ type: 'thinking', thinking: 'It may be $1.', signature: '' }, { type: 'text', text }]),
    events: (tokens) => [
      { type: 'message_start', message: message([]) },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      ...tokens.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
      { type: 'message_stop' },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`),
  },
};

// The last events of a stream wait for `mayFinish`.
export async function scriptedModel(replies, mayFinish) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const [api, body] = [APIS[request.url], await json(request)];
    const reply = replies[requests.push(body) - 1];
    response.setHeader('Content-Type', body.stream ? 'text/event-stream' : 'application/json');
    if (!body.stream) return response.end(JSON.stringify(api.whole(reply)));
    const events = api.events(reply.match(/.{1,3}/gs));
    response.write(events.slice(0, -4).join(''));
    await mayFinish;
    return response.end(events.slice(-4).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
