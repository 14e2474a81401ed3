// The plain JSON routes of `warrant serve --http`.
import { InputError, WarrantError } from './errors.ts';
import { member, serialize } from './inputs.ts';
import type { Json } from './results.ts';

export class Daemon {
  readonly #url: URL;
  readonly #token: string;
  readonly #timeout: number;

  constructor(url: string, token: string, timeout: number) {
    if (!/^https?:\/\/[^/]/.test(url)) throw new TypeError('url must be like http://127.0.0.1:7644');
    // The complaint of `fetch` would quote it.
    if (/[^ -~]/.test(token.trim())) throw new TypeError('token must be as `warrant session mint` printed it');
    this.#url = new URL(url.replace(/\/*$/, '/'));
    this.#token = token.trim();
    this.#timeout = timeout;
  }

  async call(tool: string, args: Json): Promise<Json> {
    const [status, body] = await this.#post(tool, serialize(args));
    let answer: unknown;
    try {
      answer = JSON.parse(body);
    } catch {
      answer = null;
    }
    if (typeof answer !== 'object' || answer === null) {
      throw new WarrantError(`the answer from ${this.#url.hostname} (status ${status}) is not warrant's`);
    }
    if (status === 200 && member(answer, 'ok') !== false) return answer as Json;
    const message = member(answer, 'refused') ?? member(member(answer, 'error'), 'message');
    const isInput = status === 413 || ('refused' in answer && [200, 400].includes(status) && !('denial' in answer));
    throw new (isInput ? InputError : WarrantError)(String(message ?? `the daemon answered with status ${status}`));
  }

  async #post(tool: string, body: string): Promise<[number, string]> {
    // Under one key, a call that is sent again is charged and recorded once.
    const headers = {
      Authorization: `Bearer ${this.#token}`, 'Content-Type': 'application/json', 'Idempotency-Key': crypto.randomUUID(),
    };
    const signal = AbortSignal.timeout(this.#timeout);
    const post = async (): Promise<[number, string]> => {
      const response = await fetch(new URL(`v1/tools/${tool}`, this.#url),
        { method: 'POST', headers, body, signal, redirect: 'manual' });
      return [response.status, await response.text()];
    };
    try {
      // The daemon may have closed a connection that was kept open.
      return await post().catch(post);
    } catch (cause) {
      const why = String(member(member(cause, 'cause') ?? cause, 'message'));
      throw new WarrantError(`no answer from the daemon at ${this.#url.hostname}: ${why}`, { cause });
    }
  }
}
