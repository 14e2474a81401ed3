// A state that the first release wrote: verdicts, a frozen slot, an episode, spend, a receipt and an erasure.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Postgres } from './support/postgres.mjs';
import { CLAIM, everythingIn } from './support/sources.mjs';
import { ROOT, Stage } from './support/stage.mjs';

async function oldState(t, store) {
  const stage = new Stage();
  t.after(() => stage.close());
  execFileSync('tar', ['-xzf', join(import.meta.dirname, `first-release/${store}.tar.gz`), '--no-same-owner', '-C', stage.folder]);
  const read = (name) => readFileSync(join(stage.folder, name), 'utf8');
  if (store === 'postgresql') {
    const postgres = new Postgres();
    t.after(() => postgres.close());
    await postgres.create();
    postgres.client('psql', ['--quiet', '-v', 'ON_ERROR_STOP=1'], read('store.sql'));
    stage.env.WARRANT_STORE = postgres.url();
  }
  const made = JSON.parse(read('made.json'));
  const isWhole = () => {
    assert.ok(stage.json('audit', '--key', 'key.txt', '--checkpoint', 'checkpoint.txt').ok);
    for (const name of ['verified', 'contradicted', 'reply', 'frozen']) assert.ok(stage.json('replay', String(made[name])).same, name);
  };
  return { stage, made, isWhole, key: read('key.txt') };
}

for (const store of ['sqlite', 'postgresql']) {
  test(`all of it opens, goes on and can be erased from, on ${store}`, async (t) => {
    const { stage, made, isWhole } = await oldState(t, store);
    isWhole();
    assert.ok(stage.json('audit', '--receipt', 'receipt.json', '--key', 'key.txt').ok);
    assert.match(stage.run(['replay', String(made.erased)]).stderr, /was erased by entry/);
    assert.deepEqual(stage.json('episode', 'list').episodes.map(({ episode }) => episode), ['work']);
    stage.run(['episode', 'rebuild', 'work', '--into', 'again']);
    assert.equal(readFileSync(join(stage.folder, 'again/notes.txt'), 'utf8'), 'kept\n');

    const daemon = await stage.listen('shop.tardy', '--program-id', 'shop', '-k', 'shop.db?table=products', '--http', '0');
    assert.equal((await daemon.call(made.agent, 'price', {})).value, CLAIM);
    const check = async () => (await daemon.ask('/v1/tools/check_claim', { token: made.token, body: { claim: CLAIM } })).text;
    assert.match(await check(), /"status":"verified"/);
    assert.match(await check(), /denied:budget/);

    // Its objects are found as before, beside those that are now packed.
    const object = async (hash) => JSON.parse((await daemon.ask(`/v1/objects/${hash}`, { token: made.token })).text);
    const { items } = JSON.parse((await daemon.ask('/v1/log', { token: made.token })).text);
    for (const { transitionRef } of items) assert.equal((await object(transitionRef)).semanticId, 'world/invocation-record/v2');
    assert.ok(items.length > 3);

    const { ref } = stage.json('why', String(made.verified)).attachments.find(({ name }) => name === 'knowledge');
    assert.equal((await daemon.ask(`/v1/objects/${ref}?payload=true`, { token: made.token })).status, 403);
    assert.ok(!stage.run(['receipt', '--episode', 'work']).stdout.includes(`"${ref}": {`));

    for (const text of ['zoe@example.org', 'ada@example.org']) {
      const { erased, sources } = stage.json('erase', '--matching', text, '--reason', 'a request');
      assert.deepEqual([erased, sources], [[], ['customers.xlsx']]);
      assert.equal(stage.json('erase', '--matching', text, '--dry-run').knowledge_versions, 0);
    }
    isWhole();
  });
}

test('a copy of it, which packs its objects, is as whole', async (t) => {
  const { stage, isWhole, key } = await oldState(t, 'sqlite');
  const receipt = () => stage.run(['receipt', '--episode', 'work']).stdout;
  const before = receipt();
  stage.json('store', 'backup', 'copy');
  stage.env.WARRANT_STATE = join(stage.folder, 'copy');
  isWhole();
  assert.match(before, /warrant\/receipt\/v1/);
  assert.equal(receipt(), before);
  execFileSync('python3', [join(ROOT, 'examples/read_record.py'), join(stage.env.WARRANT_STATE, 'record.db'), key]);
});

test('what the first release stored without reading it can be erased', async (t) => {
  const { stage, isWhole, key } = await oldState(t, 'sqlite');
  assert.match(everythingIn(stage.env.WARRANT_STATE), /hunter2/);
  assert.deepEqual(stage.json('erase', '--matching', 'hunter2', '--reason', 'a leak').sources, ['shop.db']);
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /hunter2/);
  isWhole();
  execFileSync('python3', [join(ROOT, 'examples/read_record.py'), join(stage.env.WARRANT_STATE, 'record.db'), key]);
});

// Nothing is converted on opening. An erasure is the one thing that rewrites what the first release stored.
test('a kill at any sync of that rewrite loses nothing', async (t) => {
  const erase = ['erase', '--matching', 'zoe@example.org', '--reason', 'a request'];
  let kills = 0;
  for (let ended = false; !ended; kills += 1) {
    const { stage, made } = await oldState(t, 'sqlite');
    const { error, signal } = stage.run(erase, {
      through: ['strace', '-f', '-o', '/dev/null', '-e', `inject=fsync,fdatasync:signal=KILL:when=${kills + 1}`],
    });
    if (error?.code === 'ENOENT') return t.skip('strace is not installed');
    ended = signal === null;
    assert.ok(stage.json('audit', '--checkpoint', 'checkpoint.txt').ok);
    assert.ok(stage.json('replay', String(made.verified)).same);
    stage.json(...erase);
    assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /zoe@|hunter2/);
  }
  assert.ok(kills > 2);
});
