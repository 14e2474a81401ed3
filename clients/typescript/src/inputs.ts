// Turns what programs have at hand (the SDKs' objects, records, stream events) into JSON and text.
import type { Json } from './results.ts';

/** A list of records, or an object from a table's or file's name to records or text. */
export type Data = readonly object[] | Readonly<Record<string, unknown>>;
/** A string, or a message or whole response of OpenAI's or Anthropic's SDK. */
export type Draft = string | { role: string } | { choices: readonly object[] } | { output: readonly object[] };

/** What every call may bring. */
export interface Setting {
  /** The conversation so far, in OpenAI's or Anthropic's form. Its tool results are knowledge. */
  messages?: readonly object[];
  /** Knowledge for this call alone. */
  data?: Data;
  now?: string | Date;
  you?: string | number;
  currency?: string;
  /** A label for the entry, where the call is recorded. */
  reference?: string;
}

export interface TextSetting extends Setting {
  /** The message that is answered. It is never evidence. */
  context?: string;
}

const SETTINGS = ['messages', 'data', 'now', 'you', 'currency', 'reference', 'context'];
// They are never read, and one photograph would exceed the size of a request.
const MEDIA: unknown[] = ['image', 'image_url', 'input_image', 'input_audio', 'input_file', 'file'];

export function member(value: unknown, name: string): unknown {
  return (value as Json | null | undefined)?.[name];
}

function listAt(value: unknown, name: string): unknown[] | undefined {
  const found = member(value, name);
  return Array.isArray(found) ? found : undefined;
}

export function serialize(request: Json): string {
  return JSON.stringify(request, (_, value: unknown) => {
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (value instanceof Map) return Object.fromEntries(value) as unknown;
    return value instanceof Set ? [...value] : value;
  });
}

/** A whole response of OpenAI's stands for the messages that it holds. */
export function plainMessages(messages: unknown): unknown[] {
  if (!Array.isArray(messages)) throw new TypeError('messages must be a list of messages');
  return messages.flatMap((item: Json) => {
    const choices = listAt(item, 'choices');
    if (choices?.length) return [member(choices[0], 'message')];
    if (member(item, 'object') === 'response') return listAt(item, 'output') ?? [];
    const content = member(item, 'role') === 'user' && listAt(item, 'content');
    return [content ? { ...item, content: content.filter((block) => !MEDIA.includes(member(block, 'type'))) } : item];
  });
}

function plainData(data: unknown): Json {
  if (Array.isArray(data)) return { 'records.json': data };
  if (typeof data !== 'object' || data === null) {
    throw new TypeError('data must be a list of records, or an object from names to records or text');
  }
  const files = data instanceof Map ? [...data] as [string, unknown][] : Object.entries(data);
  return Object.fromEntries(files.map(([name, rows]) => (
    [name.includes('.') || typeof rows === 'string' ? name : `${name}.json`, rows])));
}

/** The day where the program runs, as the clock's is. */
function dayOf(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** To ignore a misspelt option would be to judge without what the caller meant to give. */
export function refuseUnknown(options: object, known: readonly string[] = []): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TypeError(`there is no option "${unknown}"`);
}

export function plainSetting(setting: TextSetting): Json {
  refuseUnknown(setting, SETTINGS);
  const plain: Json = {};
  for (const [name, value] of Object.entries(setting) as [string, unknown][]) {
    if (value === undefined || value === null) continue;
    if (name === 'messages') plain[name] = plainMessages(value);
    else if (name === 'data') plain[name] = plainData(value);
    else plain[name] = value instanceof Date ? dayOf(value) : String(value);
  }
  return plain;
}

/** What a string, message or whole response says to the user. Empty for one that only calls tools. */
export function textOf(draft: unknown): string {
  if (typeof draft === 'string') return draft;
  const choices = listAt(draft, 'choices');
  if (choices?.length) return textOf(member(choices[0], 'message'));
  const output = listAt(draft, 'output');
  if (output) return output.filter((item) => member(item, 'type') === 'message').map(textOf).join('\n\n');
  const content = member(draft, 'content') ?? '';
  if (member(draft, 'role') === undefined || !(typeof content === 'string' || Array.isArray(content))) {
    throw new TypeError('expected a string, or a message or response of an SDK');
  }
  if (typeof content === 'string') return content;
  // Citations cut a sentence into blocks, which therefore join with nothing between them.
  return content.map((block: unknown) => {
    if (typeof block === 'string') return block;
    return member(block, 'type') === 'text' || member(block, 'type') === 'output_text' ? member(block, 'text') : '';
  }).join('');
}

/** The text that an event of a stream adds. */
export function deltaOf(chunk: unknown): string {
  if (typeof chunk === 'string') return chunk;
  if (chunk === null || chunk === undefined) return '';
  const choices = listAt(chunk, 'choices');
  if (choices) {
    return String(member(member(choices.find((choice) => !member(choice, 'index')), 'delta'), 'content') ?? '');
  }
  const [kind, delta] = [member(chunk, 'type'), member(chunk, 'delta')];
  if (kind === undefined) throw new TypeError("expected a string or an event of an SDK's stream");
  if (kind === 'response.output_text.delta') return String(delta);
  return kind === 'content_block_delta' && member(delta, 'type') === 'text_delta' ? String(member(delta, 'text')) : '';
}
