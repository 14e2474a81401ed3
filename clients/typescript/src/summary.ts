// What the checker would have done with the replies in a log of conversations.
import { readFile } from 'node:fs/promises';

import { InputError } from './errors.ts';
import { member, plainMessages, textOf, type TextSetting } from './inputs.ts';
import type { Decision, Reply } from './results.ts';

const EXAMPLES = 3;
const REASONS: Partial<Record<string, string>> = {
  contradiction: 'the data says otherwise',
  ontology_gap: 'the data has nothing on it, or its words were not understood',
  no_evidence: 'only a part of it has evidence',
  not_asserted: 'a hedge, promise or condition',
  ambiguity: 'it can be read in several ways',
  decomposition_error: 'code, symbols or another language',
};

/** A sentence that decided against its reply. `conversation` and `message` count from 1. */
export interface Finding {
  conversation: number;
  message: number;
  decision: Decision;
  reason: string;
  text: string;
  detail: string;
}

/** `send`, `review` and `block` count replies. What could not be judged is in `errors`, and in none of them. */
export class Summary {
  conversations = 0;
  replies = 0;
  send = 0;
  review = 0;
  block = 0;
  /** For each of the two decisions, how many replies had a sentence with that reason. */
  reasons: Record<'block' | 'review', Record<string, number>> = { block: {}, review: {} };
  findings: Finding[] = [];
  errors: string[] = [];

  add(message: number, { decision, sentences }: Reply): void {
    this.replies += 1;
    this[decision] += 1;
    if (decision === 'send') return;
    const found = sentences.filter((each) => each.decision === decision).map(({ reason = '', text, detail = '' }) => (
      { conversation: this.conversations, message, decision, reason, text, detail }));
    const counts = this.reasons[decision];
    for (const reason of new Set(found.map((each) => each.reason))) counts[reason] = (counts[reason] ?? 0) + 1;
    this.findings.push(...found);
  }

  toString(): string {
    const lines = [`conversations: ${this.conversations}, replies: ${this.replies}`];
    for (const decision of ['send', 'review', 'block'] as const) {
      const share = Math.round((100 * this[decision]) / Math.max(this.replies, 1));
      lines.push(`${decision.padEnd(6)} ${String(this[decision]).padStart(6)} ${String(share).padStart(3)}%`);
    }
    for (const [decision, reasons] of Object.entries(this.reasons)) {
      for (const [reason, count] of Object.entries(reasons).sort((a, b) => b[1] - a[1])) {
        lines.push('', `${decision}, ${reason}${REASONS[reason] ? ` (${REASONS[reason]})` : ''}: ${count}`);
        const findings = this.findings.filter((each) => each.decision === decision && each.reason === reason);
        for (const { conversation, message, text, detail } of findings.slice(0, EXAMPLES)) {
          lines.push(`  conversation ${conversation}, message ${message}: ${text}`, `    ${detail}`);
        }
      }
    }
    if (this.errors.length > 0) {
      lines.push('', `not judged: ${this.errors.length}`, ...this.errors.slice(0, EXAMPLES).map((each) => `  ${each}`));
    }
    return lines.map((line) => line.replace(/[\p{C}\p{Z}]/gu, ' ')).join('\n');
  }
}

function isMessage(value: unknown): boolean {
  const has = (name: string): boolean => member(value, name) !== undefined;
  return (has('role') || has('type')) && !has('messages') && !has('input');
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return new InputError('it is not JSON');
  }
}

/** The file is JSON or JSON Lines, and holds conversations or the messages of one. */
async function conversationsIn(path: string): Promise<unknown[]> {
  const content = await readFile(path);
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(content);
  } catch (cause) {
    throw new InputError(`${path} cannot be read as UTF-8`, { cause });
  }
  const whole = parsed(text);
  const items = whole instanceof InputError ? text.split('\n').filter((line) => line.trim()).map(parsed) : [whole].flat();
  if (items.length === 0) throw new InputError(`${path} holds no conversation`);
  return isMessage(items[0]) ? [items] : items;
}

function readConversation(logged: unknown): TextSetting & { messages: object[] } {
  const messages = member(logged, 'messages') ?? member(logged, 'input') ?? logged;
  const problem = [messages].flat().find((each) => each instanceof InputError);
  if (problem) throw problem;
  if (!Array.isArray(messages)) throw new InputError('it is neither a list of messages nor an object with "messages"');
  const response = member(logged, 'response');
  const setting = Object.fromEntries(['data', 'now', 'you', 'currency'].map((name) => [name, member(logged, name)]));
  const all = plainMessages(response instanceof Object ? [...messages as unknown[], response] : messages);
  return { ...setting, messages: all as object[] };
}

export async function summarize(
  path: string, check: (text: string, setting: TextSetting) => Promise<Reply>,
): Promise<Summary> {
  const summary = new Summary();
  const noting = async (place: string, work: () => Promise<void>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof InputError || error instanceof TypeError)) throw error;
      summary.errors.push(`${place}: ${error.message}`);
    }
  };
  for (const logged of await conversationsIn(path)) {
    summary.conversations += 1;
    const place = `conversation ${summary.conversations}`;
    await noting(place, async () => {
      const { messages, ...setting } = readConversation(logged);
      for (const [index, message] of messages.entries()) {
        if (member(message, 'role') !== 'assistant') continue;
        await noting(`${place}, message ${index + 1}`, async () => {
          const text = textOf(message);
          if (text.trim()) summary.add(index + 1, await check(text, { ...setting, messages: messages.slice(0, index) }));
        });
      }
    });
  }
  return summary;
}
