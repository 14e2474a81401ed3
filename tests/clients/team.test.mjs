// Two daemons on one PostgreSQL server, through a crash of the server and the death of a daemon.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { Postgres } from './support/postgres.mjs';
import { Stage, TRUE_CLAIM, until } from './support/stage.mjs';

const CLIENTS = 64;
const EPISODES = 4;
const BUDGET = 100;

const stage = new Stage();
const postgres = new Postgres();

before(async () => {
  await postgres.create();
  stage.env.WARRANT_STORE = postgres.url();
});
after(async () => {
  await stage.close();
  await postgres.close();
});

const ready = async (daemon) => (await daemon.ask('/v1/ready')).status === 200;
const written = (worktree) => (existsSync(join(worktree, 'out')) ? readdirSync(join(worktree, 'out')) : []);

async function wholeLog(daemon, token) {
  const entries = new Map();
  for (let from = 0; ;) {
    const { items } = (await daemon.ask(`/v1/log?limit=500&from=${from}`, { token })).json;
    if (items.length === 0) return entries;
    for (const item of items) entries.set(item.header.entryIndex, item);
    from = items.at(-1).header.entryIndex + 1;
  }
}

test('no acknowledged call is lost, no budget is overspent, and the log audits', async () => {
  const daemons = await Promise.all([stage.daemon(), stage.daemon()]);
  const episodes = Array.from({ length: EPISODES }, (_, i) => ({
    worktree: stage.episode(`e${i}`),
    token: stage.mint('--episode', `e${i}`, '--grant', `Workspace.Write=worktree:${BUDGET}`),
    acknowledged: [],
  }));
  const progress = () => episodes.reduce((sum, { acknowledged }) => sum + acknowledged.length, 0);
  let unavailable = 0;
  // The clients pause here, so that however slowly the trouble comes, there is budget left for what follows it.
  let ceiling = 80;

  // Each client writes new files until it is denied, and moves to the other daemon after a failure.
  // Every episode has clients on both.
  async function client(number) {
    const episode = episodes[Math.floor(number / 2) % EPISODES];
    for (let turn = 0, side = number % 2; ; ++turn) {
      await until(() => progress() < ceiling);
      const name = `${number}-${turn}`;
      const answer = await daemons[side].ask('/v1/tools/ailang-write',
        { token: episode.token, body: { path: `out/${name}`, content: name } }).catch(() => ({}));
      if (answer.json?.ok) {
        episode.acknowledged.push({ name, ...answer.json.provenance });
      } else if (/denied:budget/.test(answer.json?.refused)) {
        return;
      } else {
        assert.ok([undefined, 500, 503].includes(answer.status), answer.text);
        unavailable += answer.status === 503;
        side = 1 - side;
        await new Promise((wake) => setTimeout(wake, 100));
      }
    }
  }

  async function trouble() {
    await until(() => progress() >= ceiling - 20);
    await postgres.stop();
    ceiling = progress() + CLIENTS + 40;
    await until(() => unavailable >= CLIENTS);
    await postgres.start();
    await until(() => progress() >= ceiling - 20);
    daemons[0].child.kill('SIGKILL');
    await daemons[0].child.ended;
    ceiling = Infinity;
    return progress();
  }

  const [atTheKill] = await Promise.all([trouble(), ...Array.from({ length: CLIENTS }, (_, number) => client(number))]);
  assert.ok(progress() > atTheKill, 'the other daemon went on');

  const audit = stage.run(['audit']);
  assert.equal(audit.status, 0, audit.stdout + audit.stderr);
  for (const { worktree, token, acknowledged } of episodes) {
    const log = await wholeLog(daemons[1], token);
    for (const { name, entry_index: index, entry_hash: hash } of acknowledged) {
      assert.equal(log.get(index)?.entryHash, hash, name);
      assert.equal(readFileSync(join(worktree, 'out', name), 'utf8'), name);
    }
    const charged = [...log.values()].filter(({ tool, status }) => tool === 'ailang-write' && status !== 'denied');
    assert.equal((await daemons[1].ask('/v1/session', { token })).json.grants[0].spent, BUDGET);
    assert.equal(charged.length, BUDGET, 'each unit that was spent has one entry');
    assert.ok(acknowledged.length <= written(worktree).length && written(worktree).length <= BUDGET);
  }
});

test('while the store is away, calls are refused and nothing is performed', async () => {
  const daemon = await stage.daemon();
  const worktree = stage.episode('outage');
  const token = stage.mint('--episode', 'outage', '--grant-all', '9');
  await daemon.call(token, 'check_claim', { claim: TRUE_CLAIM });
  const write = { path: 'out/file', content: 'x' };
  const [scraper, newcomer] = [stage.mint(), stage.mint()];
  assert.match((await daemon.ask('/metrics', { token: scraper })).text, /\nwarrant_store_up 1/);

  await postgres.stop();
  const answers = [
    await daemon.ask('/v1/tools/ailang-write', { token, body: write }),
    await daemon.rpc('/mcp', token, 'tools/call', { name: 'ailang-write', arguments: write }),
    await daemon.ask('/v1/ready'),
    await daemon.ask('/v1/health'),
  ];
  assert.deepEqual(answers.map(({ status }) => status), [503, 503, 503, 200]);
  assert.deepEqual([answers[1].json.id, answers[1].json.error.code], [7, -32603]);
  assert.deepEqual(written(worktree), []);
  assert.match((await daemon.ask('/metrics', { token: scraper })).text, /\nwarrant_store_up 0/);
  assert.equal((await daemon.ask('/metrics', { token: newcomer })).status, 503);
  const unreachable = stage.run(['serve', '--http', '0']);
  assert.equal(unreachable.status, 2);
  assert.match(unreachable.stderr, /Connection refused/);

  await postgres.start();
  await until(() => ready(daemon));
  assert.equal((await daemon.call(token, 'ailang-write', write)).ok, true);
  await until(() => daemon.child.said.includes('the store is back'));
  assert.equal(daemon.child.said.match(/calls are refused until the store is back/g).length, 1);
  for (const said of [daemon.child.said, unreachable.stderr, ...answers.map(({ text }) => text)]) {
    assert.ok(!said.includes(postgres.password), said);
  }
});

test('a wrong password is named as the cause and not shown', () => {
  const { status, stderr } = stage.run(['serve', '--http', '0', '--store', postgres.url('not-this-one')]);
  assert.equal(status, 2);
  assert.match(stderr, /password authentication failed/);
  assert.doesNotMatch(stderr, /not-this-one/);
});
