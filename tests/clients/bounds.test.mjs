// What one client can cost a daemon: memory, state, time after it has left, and a disk that is full.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { Stage, WARRANT, awaitOutput, until } from './support/stage.mjs';

const CLAIM = 'The Summit Tent costs $310.';
const stage = new Stage();
after(() => stage.close());

const stateSize = () => readdirSync(stage.env.WARRANT_STATE)
  .reduce((sum, name) => sum + statSync(join(stage.env.WARRANT_STATE, name)).size, 0);
const post = (url, token, tool, body, signal) => fetch(`${url}/v1/tools/${tool}`,
  { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(body), signal });

// Starts a daemon through another program, which ends with the test.
async function wrapped(t, program, args) {
  const child = spawn(program, [...args, WARRANT, 'serve', '-k', stage.products, '--http', '0'], { env: stage.env });
  t.after(() => child.kill('SIGKILL'));
  return { child, url: (await awaitOutput(child, /listening on (\S+)\n/))[1] };
}

test('a text of too many sentences is refused by name', async () => {
  const daemon = await stage.daemon();
  const token = stage.mint();
  const text = `${CLAIM} `.repeat(2501);
  assert.match((await daemon.ask('/v1/tools/check_reply', { token, body: { text } })).text, /claim-sentences/);
  assert.match((await daemon.ask('/v1/tools/check_claim', { token, body: { claim: text } })).text, /claim-sentences/);
});

test('a call that costs nothing stores a digest of its arguments', async () => {
  const daemon = await stage.daemon();
  const token = stage.mint('--grant', 'Claims.Check=knowledge:0');
  const large = 'x'.repeat(1 << 20);
  const before = stateSize();
  for (const [tool, body] of [['check_claim', { claim: large }], ['check_claim', { [large]: 1 }], ['nothing', { large }],
    ['verify_report', { report: `${large}.` }]]) {
    await daemon.ask(`/v1/tools/${tool}`, { token, body });
    assert.match(stage.run(['why', 'last', '--json']).stdout, /"\$omitted".*"uncharged-input"/s);
  }
  assert.ok(stateSize() - before < 1 << 19);
});

test('a long command ends when its client leaves, and does not hold up SIGTERM', async () => {
  const begun = (name) => until(() => existsSync(join(worktree, name)));
  const worktree = stage.episode('long');
  const daemon = await stage.daemon('--command', 'wait=sh -c "touch $0; sleep 600" {args}');
  const token = stage.mint('--episode', 'long', '--grant', 'Workspace.Exec=worktree:9');
  const leaving = new AbortController();
  const first = post(daemon.url, token, 'workspace-exec', { command: 'wait', args: ['one'] }, leaving.signal);
  await begun('one');
  leaving.abort();
  await assert.rejects(first);
  // The calls of an episode take turns, so the second begins only once the first has ended.
  const second = daemon.call(token, 'workspace-exec', { command: 'wait', args: ['two'] });
  await begun('two');
  daemon.child.kill('SIGTERM');
  assert.equal((await second).ending, 'interrupted');
  assert.deepEqual(await daemon.child.ended, [0, null]);
  assert.doesNotMatch(stage.run(['log', '--episode', 'long']).stdout, /indeterminate/);
});

test('slow connections do not exhaust a limited address space', async (t) => {
  const limited = ['-c', 'ulimit -v 4000000; exec "$@"', 'sh'];
  if (spawnSync('sh', [...limited, WARRANT, '--version']).status !== 0) return t.skip('a sanitizer needs more space');
  const { url } = await wrapped(t, 'sh', limited);
  const sockets = [];
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  while (sockets.length < 600) {
    const socket = connect(new URL(url).port, '127.0.0.1').on('error', () => {});
    sockets.push(socket);
    await once(socket, 'connect');
    socket.write('POST /mcp HTTP/1.1\r\nContent-Length: 4000000\r\n\r\n{');
  }
  assert.equal((await (await post(url, stage.mint(), 'check_claim', { claim: CLAIM })).json()).status, 'verified');
});

test('on a full disk the daemon is not ready, the state can be read, and both recover', async (t) => {
  const disk = join(stage.folder, 'disk');
  mkdirSync(disk);
  // A shell that has a small disk of its own.
  const shell = spawn('bwrap', ['--die-with-parent', '--unshare-pid', '--dev-bind', '/', '/', '--proc', '/proc',
    '--size', '4000000', '--tmpfs', disk, 'sh'], { cwd: stage.folder, env: { ...stage.env, WARRANT, WARRANT_STATE: `${disk}/state` } });
  shell.setMaxListeners(0);
  t.after(() => shell.kill('SIGKILL'));
  const run = async (line, pattern = /^([^]*)status 0\n/) => {
    const said = awaitOutput(shell, /status \d+\n/);
    shell.stdin.write(`{ ${line}; } 2>&1; echo status $?\n`);
    await said;
    for (const stream of [shell.stdout, shell.stderr]) stream.removeAllListeners('data');
    assert.match(shell.said, pattern);
    return pattern.exec(shell.said)[1];
  };
  const fill = () => run('cat /dev/zero > disk/filler', /No space/);
  const read = async () => {
    for (const command of ['session list', 'episode list', 'log', 'audit']) await run(`"$WARRANT" ${command}`);
  };
  const { token } = JSON.parse(await run('"$WARRANT" session mint --json'));
  await fill();
  await read();
  await run('rm disk/filler');
  const url = await run('"$WARRANT" serve -k products.csv --http 0 2> said & until grep -s listening said; do sleep 0.05; done',
    /listening on (\S+)/);
  await fill();
  assert.equal((await fetch(`${url}/v1/ready`)).status, 503);
  assert.equal((await post(url, token, 'check_claim', { claim: CLAIM })).status, 503);
  assert.equal((await fetch(`${url}/v1/ready`)).status, 503);
  await read();
  await run('rm disk/filler');
  assert.equal((await fetch(`${url}/v1/ready`)).status, 200);
  assert.equal((await post(url, token, 'check_claim', { claim: CLAIM })).status, 200);
});
