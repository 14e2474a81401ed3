// MCP on stdio, line by line: what the official clients never send, and how the server ends.
import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';

import { PATIENT, Stage, TRUE_CLAIM } from './support/stage.mjs';
import { heldRun } from './support/task.mjs';

const stage = new Stage();
after(() => stage.close());

const line = (id, method, params) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;
const callLine = (id, name, args) => line(id, 'tools/call', { name, arguments: args });
const outcomes = (answers) => answers.map(({ id, error }) => [id, error?.code]);

function exchange(...lines) {
  const input = Buffer.concat(lines.map((each) => Buffer.from(each)));
  const { status, stdout, stderr } = stage.run(['serve', '-k', stage.products], { input });
  assert.deepEqual([status, stderr], [0, '']);
  return stdout.trimEnd().split('\n').map((answer) => JSON.parse(answer));
}

function converse(token, ...args) {
  const child = stage.start(['serve', ...PATIENT, ...args], { WORLD_SESSION: token });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, say: (text) => child.stdin.write(text), hear: async () => JSON.parse((await answers.next()).value) };
}

test('each bad line gets its own error, and the server goes on', () => {
  const answers = exchange(
    '{"jsonrpc": "2.0", "id": 1, "meth\n',
    Buffer.from(callLine(2, 'check_claim', { claim: 'caf\xe9' }), 'latin1'),
    `{"jsonrpc":"2.0","method":"ping","params":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}},"id":3}\n`,
    callLine('big', 'check_claim', { claim: '"}\\'.repeat(2 << 20) }),
    '[]\n', '7\n', line(null, 'ping'), line(4, 'dance'), line(5, 'tools/call', { name: 'lookup', arguments: [] }),
    line(6, 'tools/list', { cursor: 'never given' }),
    callLine(0, 'check_claim', { claim: TRUE_CLAIM }));
  assert.deepEqual(outcomes(answers), [
    [null, -32700], [2, -32700], [3, -32700], ['big', -32600], [null, -32600], [null, -32600], [null, -32600],
    [4, -32601], [5, -32602], [6, -32602], [0, undefined],
  ]);
  assert.match(answers[1].error.message, /UTF-8/);
  assert.match(answers[2].error.message, /json-depth/);
  assert.equal(answers.at(-1).result.structuredContent.status, 'verified');
});

test('a request may be as long as the limit and no longer', () => {
  const padded = (id, size) => `${line(id, 'tools/list').trimEnd().padEnd(size)}\n`;
  assert.deepEqual(outcomes(exchange(padded(1, 4 << 20), padded(2, (4 << 20) + 1))), [[1, undefined], [2, -32600]]);
});

test('a batch may be as long as the limit and no longer', () => {
  const batch = (size) => `${JSON.stringify(Array.from({ length: size }, (_, id) => ({ jsonrpc: '2.0', id, method: 'ping' })))}\n`;
  const [fits, over] = exchange(batch(100), batch(101));
  assert.equal(fits.length, 100);
  assert.match(over.error.message, /batch-size/);
});

test('a byte-order mark, CRLF, blank lines and a missing last newline are no obstacle, and notifications get no answer', () => {
  const answers = exchange(
    `\ufeff${line(1, 'initialize', { protocolVersion: '2024-11-05' }).trimEnd()}\r\n`, '\r\n',
    line(undefined, 'notifications/initialized'), '{"jsonrpc":"2.0","id":9,"result":{}}\n',
    line(2, 'initialize', { protocolVersion: '1999-01-01' }).trimEnd());
  assert.deepEqual(answers.map(({ result }) => result.protocolVersion), ['2024-11-05', '2025-11-25']);
});

test('a ping is answered during a long call, and a cancelled call is recorded but not answered', async () => {
  const held = heldRun(stage.episode('slow'));
  const { child, say, hear } = converse(stage.mint('--episode', 'slow', '--grant-all', '9'), ...held.flags);
  say(callLine(2, 'ailang-run', held.arguments) + callLine(3, 'ailang-write', { path: 'never', content: '' }));
  await held.begun();
  for (const requestId of [3, 2, 'unknown']) say(line(undefined, 'notifications/cancelled', { requestId }));
  say(line(4, 'ping'));
  assert.equal((await hear()).id, 4);
  held.release();
  say(callLine(5, 'ailang-read', { path: 'never' }));
  const { id, result } = await hear();
  assert.deepEqual([id, result.structuredContent.ok], [5, false]);
  assert.match(stage.run(['log', '--episode', 'slow']).stdout, /ailang-run/);
  child.kill('SIGTERM');
  assert.deepEqual(await child.ended, [0, null]);
});

test('a bad token stops the start, and revoking a good one takes effect at once', async () => {
  const refused = stage.run(['serve'], { env: { WORLD_SESSION: '0'.repeat(64) } });
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /WORLD_SESSION: unknown session credential/);

  const { token, credential_id: id } = stage.json('session', 'mint');
  const { say, hear } = converse(token);
  say(line(1, 'tools/list'));
  assert.ok((await hear()).result.tools.length > 0);
  stage.json('session', 'revoke', id);
  say(line(2, 'tools/list'));
  assert.match((await hear()).error.message, /unknown session credential/);
});
