// A scratch folder with a state of its own, and the real binary run in it.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '../../..');
export const WARRANT = resolve(process.env.WARRANT ?? join(ROOT, 'build/warrant'));

// Keeps a slow machine from turning a check or a run into a timeout.
export const PATIENT = ['--run-timeout', '5m'];
export const PRODUCTS = 'Product,Maker,Price (USD),Weight (kg)\nSummit Tent,Northpeak,310,2.1\nRidge Pack,Altura,145,1.2\n';
export const TRUE_CLAIM = 'The price of the Summit Tent is $310.';
export const FALSE_CLAIM = 'The price of the Summit Tent is $130.';

// Resolves with the first match of `pattern` in a child's output, and keeps all of it in `child.said`.
export function awaitOutput(child, pattern) {
  child.said = '';
  return new Promise((found, failed) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        child.said += text;
        const match = pattern.exec(child.said);
        if (match) found(match);
      });
    }
    child.once('close', (code) => failed(new Error(`exited with ${code}: ${child.said}`)));
  });
}

export async function until(condition) {
  while (!await condition()) await new Promise((wake) => setTimeout(wake, 25));
}

export class Stage {
  folder = mkdtempSync(join(tmpdir(), 'warrant-'));
  env = {
    PATH: process.env.PATH, HOME: this.folder, WARRANT_STATE: join(this.folder, 'state'),
    GIT_AUTHOR_NAME: 'Test', GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test', GIT_COMMITTER_EMAIL: 'test@example.com',
    // The sanitizers take their settings from the environment.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name.endsWith('SAN_OPTIONS'))),
  };
  products = this.write('products.csv', PRODUCTS);
  #children = [];
  #repository;

  write(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    // In one step, so that a daemon that watches the file never sees half of it.
    writeFileSync(`${path}.new`, content);
    renameSync(`${path}.new`, path);
    return path;
  }

  // `through` is a program, with its arguments, that starts the binary.
  run(args, { env, through = [], ...options } = {}) {
    const [program, ...words] = [...through, WARRANT, ...args];
    return spawnSync(program, words,
      { cwd: this.folder, env: { ...this.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  }

  json(...args) {
    const { status, stdout, stderr } = this.run([...args, '--json']);
    assert.equal(status, 0, stderr + stdout);
    return JSON.parse(stdout);
  }

  // Makes an episode and returns its worktree.
  episode(id) {
    if (!this.#repository) {
      this.#repository = dirname(this.write('repository/README.md', '# Shop\n'));
      for (const args of [['init', '-q'], ['add', '.'], ['commit', '-qm', 'Start']]) {
        execFileSync('git', args, { cwd: this.#repository, env: this.env });
      }
    }
    return this.json('episode', 'new', id, '--repo', this.#repository).worktree;
  }

  mint(...args) {
    return this.json('session', 'mint', ...args).token;
  }

  start(args, env = {}) {
    const child = spawn(WARRANT, args, { cwd: this.folder, env: { ...this.env, ...env } });
    child.ended = once(child, 'close');
    this.#children.push(child);
    return child;
  }

  // Starts `warrant serve` with exactly these arguments, and waits until it listens.
  async listen(...args) {
    const child = this.start(['serve', ...args]);
    const [, url] = await awaitOutput(child, /listening on (http:\/\/[^\s"]+)[\s"]/);
    return new Daemon(child, url);
  }

  daemon(...args) {
    return this.listen('-k', this.products, '--http', '127.0.0.1:0', ...PATIENT, ...args);
  }

  async close() {
    for (const child of this.#children) child.kill('SIGKILL');
    await Promise.all(this.#children.map((child) => child.ended));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

class Daemon {
  constructor(child, url) {
    this.child = child;
    this.url = url;
  }

  // Gives `{status, headers, text, json}`. An object as `body` is sent as JSON.
  async ask(path, { token, body, headers, method = body === undefined ? 'GET' : 'POST' } = {}) {
    const response = await fetch(this.url + path, {
      method,
      headers: { Accept: 'application/json', ...(token && { Authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const json = response.headers.get('content-type') === 'application/json' && text ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json };
  }

  async call(token, tool, body) {
    const { status, json, text } = await this.ask(`/v1/tools/${tool}`, { token, body });
    assert.equal(status, 200, text);
    return json;
  }

  rpc(path, token, method, params, headers) {
    return this.ask(path, { token, headers, body: { jsonrpc: '2.0', id: 7, method, params } });
  }
}
