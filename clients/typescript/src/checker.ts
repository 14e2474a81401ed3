import { AssertionError } from 'node:assert';

import { Daemon } from './daemon.ts';
import { WarrantError } from './errors.ts';
import { type Feedback, guard, type Guarded, type GuardOptions } from './guard.ts';
import { deltaOf, type Draft, plainSetting, refuseUnknown, type Setting, textOf, type TextSetting } from './inputs.ts';
import { findBinary, Process } from './process.ts';
import {
  type Computation, convertSpans, type Json, type Lookup, objections, passes, type Reply, type Verdict,
} from './results.ts';
import { Cutter, type Piece } from './stream.ts';
import { summarize, type Summary } from './summary.ts';

/** Those of `warrant verify`, or a daemon's `url` and `token`. `data`, `now`, `you` and `currency` go with every call. */
export interface CheckerOptions extends Pick<Setting, 'data' | 'now' | 'you' | 'currency'> {
  knowledge?: string | readonly string[];
  phrasings?: string | readonly string[];
  we?: string;
  policy?: Readonly<Record<string, unknown>>;
  record?: boolean;
  state?: string;
  binary?: string;
  url?: string;
  token?: string;
  /** In milliseconds, for each call. */
  timeout?: number;
  /** Hears what warrant says about the knowledge; by default `process.emitWarning` does. */
  onWarning?: (message: string) => void;
}

interface Transport {
  call(tool: string, args: Json): Promise<Json>;
  close?(): Promise<void>;
}

function openTransport({
  knowledge = [], phrasings = [], we, policy = {}, record, state, binary, url, token, timeout = 60_000,
  onWarning = (message) => process.emitWarning(message), ...unknown
}: CheckerOptions): Transport {
  refuseUnknown(unknown);
  const options = [
    ...[knowledge].flat().map((source) => `--knowledge=${source}`),
    ...[phrasings].flat().map((file) => `--phrasings=${file}`),
    ...Object.entries(policy).map(([key, value]) => `--policy=${key}=${JSON.stringify(value)}`),
    ...[we && `--we=${we}`, state && `--state=${state}`, record && '--record'].filter(Boolean).map(String),
  ];
  if (url === undefined && token === undefined) {
    return new Process([binary ?? findBinary(), 'verify', '--batch', '-', ...options], timeout, onWarning);
  }
  if (!url || !token) throw new TypeError('a daemon needs both url and token');
  if (options.length > 0 || binary) {
    throw new TypeError('a daemon has its own knowledge and settings; give them to `warrant serve`');
  }
  return new Daemon(url, token, timeout);
}

/** Make one and keep it. Calls may overlap, and an idle checker does not keep the program alive. */
export class Checker {
  readonly #defaults: Json;
  #transport?: Transport;

  constructor({ data, now, you, currency, ...options }: CheckerOptions = {}) {
    this.#defaults = plainSetting({ data, now, you, currency });
    this.#transport = openTransport(options);
  }

  /** Judges a claim in English, or a formula. */
  async checkClaim(claim: string | object, setting: TextSetting = {}): Promise<Verdict> {
    const asked = typeof claim === 'string' ? { claim } : { formula: claim };
    const verdict = await this.#ask<Verdict>('check_claim', { ...this.#arguments(setting), ...asked }, 'status');
    return { ...verdict, verified: verdict.status === 'verified' };
  }

  /** Decides to send, review or block a reply. */
  async checkReply(draft: Draft, setting: TextSetting = {}): Promise<Reply> {
    return this.#ask('check_reply', { ...this.#arguments(setting), text: textOf(draft) }, 'decision');
  }

  /** Works out a figure, with a sentence that verifies. */
  async compute(formula: object, setting: Setting = {}): Promise<Computation> {
    return this.#ask('compute', { ...this.#arguments(setting), formula }, 'value');
  }

  /** Gives the facts about what `query` names. */
  async lookup(query: string, { offset = 0, ...setting }: Setting & { offset?: number } = {}): Promise<Lookup> {
    const { data, messages, reference } = this.#arguments(setting);
    return this.#ask('lookup', { query, offset, data, messages, reference }, 'things');
  }

  /** Rejects with an AssertionError that names each sentence that may not be sent. */
  async assertGrounded(
    draft: Draft, { allowReview = false, ...setting }: TextSetting & { allowReview?: boolean } = {},
  ): Promise<Reply> {
    const reply = await this.checkReply(draft, setting);
    if (passes(reply.decision, allowReview)) return reply;
    const message = `the reply is not grounded (${reply.decision}):\n${objections(reply, allowReview)}`;
    throw new AssertionError({ message });
  }

  /**
   * Calls `generate(messages)` until its draft passes, telling it each time what was wrong. After the last retry it
   * gives the corrected draft if that passes, and otherwise the fallback.
   */
  async guard<Message extends object, Response extends Draft>(
    generate: (messages: (Message | Feedback)[]) => Response | PromiseLike<Response>,
    messages: readonly Message[],
    { retries, allowReview, fallback, ...setting }: GuardOptions = {},
  ): Promise<Guarded<Response>> {
    const check = (text: string, known: object[]) => this.checkReply(text, { ...setting, messages: known });
    return guard(check, generate, messages, { retries, allowReview, fallback });
  }

  /** Takes strings or an SDK's stream, and gives each sentence or block once it has been judged. */
  async* stream(chunks: AsyncIterable<unknown> | Iterable<unknown>, setting: TextSetting = {}): AsyncGenerator<Piece> {
    // The caller may add to the conversation meanwhile.
    const fixed = { ...setting, messages: setting.messages?.slice() };
    const cutter = new Cutter();
    for await (const chunk of chunks) {
      const text = cutter.feed(deltaOf(chunk));
      if (text) yield* cutter.release(await this.checkReply(text, fixed));
    }
    yield* cutter.finish(cutter.text.trim() ? await this.checkReply(cutter.text, fixed) : undefined);
  }

  /** Judges every reply in a file of conversations against the messages before it. */
  summarize(log: string): Promise<Summary> {
    return summarize(log, (text, setting) => this.checkReply(text, setting));
  }

  /** Waits for the calls under way, and ends the process. */
  async close(): Promise<void> {
    const transport = this.#transport;
    this.#transport = undefined;
    await transport?.close?.();
  }

  #arguments(setting: TextSetting): Json {
    const given = plainSetting(setting);
    if (given.data) given.data = { ...this.#defaults.data as Json, ...given.data };
    return { ...this.#defaults, ...given };
  }

  async #ask<Answer>(tool: string, args: Json, needed: string & keyof Answer): Promise<Answer> {
    if (!this.#transport) throw new WarrantError('the checker is closed');
    const answer = await this.#transport.call(tool, args);
    if (!(needed in answer)) throw new WarrantError(`the answer to ${tool} has no ${needed}`);
    convertSpans(answer, String(args.text ?? args.claim ?? ''));
    return answer as Answer;
  }
}
