// One `warrant verify --batch`, kept open and started again when it is gone.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';

import { InputError, WarrantError } from './errors.ts';
import { serialize } from './inputs.ts';
import type { Json } from './results.ts';

// The member that tells a batch which tool a line is for, and the argument that it holds.
const LEADING_ARGUMENT: Partial<Record<string, string>> = { check_reply: 'text', compute: 'formula', lookup: 'query' };
const KEPT_NOTICES = 8192;

export function findBinary(): string {
  if (process.env.WARRANT_BINARY) return process.env.WARRANT_BINARY;
  // Put together at run time, so that a bundler does not take the binary for an asset.
  const carried = fileURLToPath(import.meta.url).replace(/[^/]*$/, 'warrant');
  return existsSync(carried) ? carried : 'warrant';
}

class Child {
  readonly ended: Promise<void>;
  /** Why it is gone, once it is. */
  lastWords?: string;
  readonly #process: ChildProcessWithoutNullStreams;
  #answered?: (line?: string) => void;

  constructor([program, ...words]: string[], folder: string, warn: (message: string) => void) {
    // In a session of its own, Ctrl-C does not reach it. It ends when its input does.
    this.#process = spawn(program, words, { cwd: folder, detached: true });
    let [output, notices, unfinished] = ['', '', ''];
    this.ended = new Promise((resolve) => {
      const end = (why: string): void => {
        this.lastWords ??= why;
        this.#answered?.();
        resolve();
      };
      this.#process.on('error', (error) => end(`cannot start warrant: ${error.message}`));
      this.#process.on('close', (code, signal) => (
        end((code && notices.trim()) || `warrant ended with ${signal ?? `status ${code}`}. ${notices}`.trim())));
    });
    // 'close' follows, and says more.
    this.#process.stdin.on('error', () => undefined);
    this.#process.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (!text.endsWith('\n')) return;
      this.#answered?.(output);
      output = '';
    });
    this.#process.stderr.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop() ?? '';
      // The caller gets those about single lines as errors.
      for (const line of lines.filter((each) => !each.startsWith('warrant: standard input:'))) {
        if (line.includes('warning: ')) warn(line);
        else notices = `${notices}${line}\n`.slice(-KEPT_NOTICES);
      }
    });
    // Only the timer of a call keeps the program alive.
    this.#process.unref();
    for (const pipe of this.#process.stdio) (pipe as Socket).unref();
  }

  /** Gives nothing if the process is gone. */
  exchange(line: string, timeout: number): Promise<string | undefined> {
    if (this.lastWords !== undefined) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.lastWords = `warrant gave no answer within ${timeout} ms; raise \`timeout\` if it needs longer`;
        this.#process.kill('SIGKILL');
        reject(new WarrantError(this.lastWords));
      }, timeout);
      this.#answered = (answer) => {
        clearTimeout(timer);
        resolve(answer);
      };
      this.#process.stdin.write(line);
    });
  }

  end(): Promise<void> {
    this.#process.ref();
    for (const pipe of this.#process.stdio) (pipe as Socket).ref();
    this.#process.kill('SIGKILL');
    return this.ended;
  }
}

/** Calls take turns, so that a crash or a timeout fails only the one that caused it. */
export class Process {
  readonly #start: () => Child;
  readonly #timeout: number;
  #child: Child;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(command: string[], timeout: number, warn: (message: string) => void) {
    const folder = process.cwd();
    this.#start = () => new Child(command, folder, warn);
    this.#timeout = timeout;
    // The knowledge loads while the program does something else.
    this.#child = this.#start();
  }

  call(tool: string, args: Json): Promise<Json> {
    const members = Object.entries(args).map(([name, value]) => [name === LEADING_ARGUMENT[tool] ? tool : name, value]);
    const line = `${serialize(Object.fromEntries(members) as Json)}\n`;
    const answer = this.#turn.then(() => this.#exchange(line));
    this.#turn = answer.catch(() => undefined);
    return answer;
  }

  async #exchange(line: string): Promise<Json> {
    let output = await this.#child.exchange(line, this.#timeout);
    if (output === undefined) {
      this.#child = this.#start();
      output = await this.#child.exchange(line, this.#timeout);
    }
    if (output === undefined) throw new WarrantError(this.#child.lastWords);
    let answer: Json;
    try {
      answer = JSON.parse(output) as Json;
    } catch {
      await this.#child.end();
      throw new WarrantError("warrant's answer is not JSON");
    }
    if ('error' in answer) throw new InputError(String(answer.error));
    delete answer.id;
    return answer;
  }

  async close(): Promise<void> {
    await this.#turn;
    await this.#child.end();
  }
}
