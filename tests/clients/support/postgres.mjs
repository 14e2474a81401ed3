// A real PostgreSQL server in a scratch folder, on loopback, with a password.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { awaitOutput } from './stage.mjs';

// Debian keeps the server's programs off the PATH.
function executable(name) {
  const releases = '/usr/lib/postgresql';
  if (!existsSync(releases)) return name;
  return join(releases, String(Math.max(...readdirSync(releases).map(Number))), 'bin', name);
}

// A loopback address of this process's own, so that no other test takes the port while the server is down.
const HOST = [127, 1 + (process.pid >> 16), (process.pid >> 8) & 255, process.pid & 255].join('.');

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export class Postgres {
  password = 'open-sesame-4711';
  #folder = mkdtempSync(join(tmpdir(), 'warrant-postgres-'));
  #options = { cwd: this.#folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  #server;

  async create() {
    // It refuses to run as root.
    if (process.getuid() === 0) {
      const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
      Object.assign(this.#options, { uid: id('-u'), gid: id('-g') });
      chownSync(this.#folder, this.#options.uid, this.#options.gid);
    }
    writeFileSync(join(this.#folder, 'password'), this.password, { mode: 0o644 });
    execFileSync(executable('initdb'),
      ['-D', 'data', '-U', 'warrant', '-A', 'scram-sha-256', '--pwfile', 'password', '-E', 'UTF8', '--no-sync'], this.#options);
    this.port = await freePort();
    await this.start();
  }

  url(password = this.password) {
    return `postgresql://warrant:${password}@${HOST}:${this.port}/postgres?connect_timeout=300`;
  }

  // Runs one of PostgreSQL's own programs on the database.
  client(name, args, input) {
    return execFileSync(executable(name), [...args, '-d', this.url()], { encoding: 'utf8', input });
  }

  async start() {
    this.#server = spawn(executable('postgres'), ['-D', 'data', '-h', HOST, '-p', this.port, '-k', ''], this.#options);
    await awaitOutput(this.#server, /ready to accept connections/);
  }

  // As in a crash: no checkpoint, and every connection dropped.
  async stop() {
    const server = this.#server;
    this.#server = undefined;
    if (server?.kill('SIGQUIT')) await once(server, 'exit');
  }

  async close() {
    await this.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
