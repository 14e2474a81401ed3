// Runs inside a network namespace: serves the script, runs the client against it, and prints what happened as JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json, text } from 'node:stream/consumers';
import { serveScript } from './model.mjs';

const { script, port, command: [program, ...words] } = await json(process.stdin);
const model = await serveScript(script, port);
const client = spawn(program, words, { stdio: ['ignore', 'pipe', 'pipe'], timeout: 240_000 });
const [stdout, stderr, [status]] = await Promise.all([text(client.stdout), text(client.stderr), once(client, 'exit')]);
model.close();
console.log(JSON.stringify({ status, stdout, stderr, requests: model.requests }));
