import { type Draft, textOf, type TextSetting } from './inputs.ts';
import { objections, passes, type Reply } from './results.ts';

const FALLBACK = "I'm sorry, I can't confirm that right now.";

/** What `guard` adds to the conversation. Both SDKs take it. */
export type Feedback = { role: 'assistant'; content: string } | { role: 'user'; content: string };

export interface GuardOptions extends Omit<TextSetting, 'messages'> {
  /** How often `generate` is called again; 2 by default. */
  retries?: number;
  /** Lets through what is unverified but not contradicted. */
  allowReview?: boolean;
  fallback?: string | ((last: Reply) => string | Promise<string>);
}

export interface Guarded<Response> {
  /** What to show to the user. */
  text: string;
  source: 'model' | 'corrected' | 'fallback';
  /** The verdict on each text that was tried. */
  checks: Reply[];
  /** What `generate` returned, if `source` is "model". It may only call tools, and `text` is then empty. */
  response?: Response;
}

export async function guard<Message extends object, Response extends Draft>(
  check: (text: string, messages: object[]) => Promise<Reply>,
  generate: (messages: (Message | Feedback)[]) => Response | PromiseLike<Response>,
  messages: readonly Message[],
  { retries = 2, allowReview = false, fallback = FALLBACK }: GuardOptions,
): Promise<Guarded<Response>> {
  if (!Number.isInteger(retries) || retries < 0) throw new RangeError('retries must be 0 or more');
  let conversation: (Message | Feedback)[] = [...messages];
  const ours = new Set<object>();
  const checks: Reply[] = [];
  for (;;) {
    const response = await generate(conversation);
    const text = textOf(response);
    if (!text.trim()) return { text: '', source: 'model', checks, response };
    // `generate` may have added tool results, which count. The feedback does not: the draft answers the user.
    const known = conversation.filter((message) => !ours.has(message));
    const reply = await check(text, known);
    checks.push(reply);
    if (passes(reply.decision, allowReview)) return { text, source: 'model', checks, response };
    if (checks.length > retries) {
      if (reply.corrected) {
        const mended = await check(reply.corrected, known);
        checks.push(mended);
        if (passes(mended.decision, allowReview)) return { text: reply.corrected, source: 'corrected', checks };
      }
      return { text: typeof fallback === 'string' ? fallback : await fallback(reply), source: 'fallback', checks };
    }
    const feedback: Feedback[] = [{ role: 'assistant', content: text }, {
      role: 'user',
      content: 'An automatic check against the data held back your last reply, and the user has not seen it.\n'
        + `${objections(reply, allowReview)}\n`
        + 'Answer the user again. State only what the data shows, and do not mention this check.',
    }];
    for (const message of feedback) ours.add(message);
    conversation = [...conversation, ...feedback];
  }
}
