// A shop assistant that sends only what products.csv bears out, with OpenAI's or Anthropic's SDK:
//   node assistant.ts openai|anthropic MODEL 'How much is the Summit Tent?' [--stream]
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { Checker } from 'warrant-check';

const [provider, model, question, streaming] = process.argv.slice(2);
const checker = new Checker({ knowledge: ['products.csv'] });

// Each sentence is shown as soon as it has been judged. Leaving the loop ends the request.
async function show(events: AsyncIterable<unknown>, messages: object[]): Promise<void> {
  for await (const piece of checker.stream(events, { messages })) {
    if (piece.decision !== 'send') {
      console.log(`[held back: ${piece.detail}]`);
      break;
    }
    process.stdout.write(piece.text);
  }
}

if (provider === 'openai') {
  const { completions } = new OpenAI().chat;
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: question }];
  if (streaming) {
    await show(await completions.create({ model, messages, stream: true }), messages);
  } else {
    const answer = await checker.guard((sofar) => completions.create({ model, messages: sofar }), messages);
    console.log(answer.text);
  }
} else {
  const client = new Anthropic();
  const messages: Anthropic.MessageParam[] = [{ role: 'user', content: question }];
  const request = { model, max_tokens: 500 };
  if (streaming) {
    await show(client.messages.stream({ ...request, messages }), messages);
  } else {
    const answer = await checker.guard((sofar) => client.messages.create({ ...request, messages: sofar }), messages);
    console.log(answer.text);
  }
}
