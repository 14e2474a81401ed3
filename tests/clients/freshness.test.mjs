// A process that outlives changes to its knowledge never vouches for the old values, nor for half of the new.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { appendFileSync, closeSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';

import { CLAIM, SHOP, sql } from './support/sources.mjs';
import { Stage, until } from './support/stage.mjs';

const HEADER = 'Product,Price (USD)\n';
const stage = new Stage();
const token = stage.mint('--agent', '*',
  '--grant', 'Claims.Check=knowledge:unlimited', '--grant', 'Agents.Read=program:unlimited', '--grant', 'Agents.Submit=program:unlimited');
after(() => stage.close());

const costs = (price, name = 'Summit Tent') => `The ${name} costs $${price}.`;
const outcome = ({ status, reason }) => (status === 'verified' ? status : reason);

async function serve(...args) {
  const daemon = await stage.listen(...args, '--http', '0');
  const judge = async (claim) => outcome(await daemon.call(token, 'check_claim', { claim }));
  return { daemon, judge, becomes: (claim, expected) => until(async () => await judge(claim) === expected) };
}

test('a change counts while the database is busy with other things', async (t) => {
  const file = sql(join(stage.folder, 'shop.db'), `PRAGMA journal_mode = WAL; ${SHOP}`);
  const writer = spawn('python3', ['-c', `import sqlite3, sys, time
shop = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=60)
while True: shop.execute("INSERT INTO users VALUES ('someone', random())"); time.sleep(0.05)`, file]);
  t.after(() => writer.kill());
  const [whole, part] = await Promise.all([serve('-k', file), serve('-k', `${file}?table=products`)]);
  sql(file, 'UPDATE products SET "Price (USD)" = 350 WHERE Product = \'Summit Tent\'');
  await Promise.all([whole.becomes(costs(350), 'verified'), part.becomes(costs(350), 'verified')]);
  await until(() => part.daemon.child.said.includes('loaded the changed'));
  assert.equal(part.daemon.child.said.match(/loaded the changed/g).length, 1);
});

test('a file that stays open and grows is read up to its last whole line', async () => {
  const file = stage.write('growing/products.csv', `${HEADER}Ridge Pack,145\n`);
  const { judge, becomes } = await serve('-k', file);
  const writer = openSync(file, 'a');
  writeSync(writer, 'Trail Stove,60\nSummit Tent,31');
  await becomes(costs(60, 'Trail Stove'), 'verified');
  assert.notEqual(await judge(costs(31)), 'verified');
  writeSync(writer, '0');
  closeSync(writer);
  appendFileSync(file, '\n');
  await becomes(CLAIM, 'verified');
});

test('an export that pauses is not loaded', async () => {
  const file = stage.write('export/products.csv', `${HEADER}Summit Tent,290\n`);
  const { judge, becomes } = await serve('-k', file);
  const writer = openSync(file, 'w');
  writeSync(writer, `${HEADER}Ridge Pack,145\n`);
  await becomes(costs(290), 'stale');
  writeSync(writer, 'Summit Tent,31');
  assert.match(stage.run(['verify', '-k', file, costs(31)]).stderr, /still being written/);
  writeSync(writer, '0\n');
  closeSync(writer);
  await becomes(CLAIM, 'verified');

  writeFileSync(file, `${HEADER}Summit Tent,35`);
  await becomes(CLAIM, 'stale');
  assert.equal(await judge(costs(35)), 'stale');
  appendFileSync(file, '0\n');
  await becomes(costs(350), 'verified');
});

test('what rests on a file that cannot be loaded is stale until it is mended', async () => {
  const good = `${HEADER}Summit Tent,310\n`;
  const file = stage.write('tents.csv', good);
  const program = stage.write('shop.tardy', 'agent Shop {\n  let price: Fact = receive("What does the Summit Tent cost?") @verified\n}\n');
  const { daemon, judge, becomes } = await serve(program, '-k', file, '-k', stage.write('stoves.csv', `${HEADER}Trail Stove,60\n`));
  await daemon.call(token, 'submit_claim', { agent: 'price', claim: CLAIM });
  await daemon.call(token, 'verify_claim', { agent: 'price' });
  for (const spoil of [() => stage.write('tents.csv', `${HEADER}"Summit Tent,350\n`), () => rmSync(file)]) {
    spoil();
    await becomes(CLAIM, 'stale');
    assert.ok(stage.json('replay', 'last').same);
    assert.deepEqual([await judge(costs(350)), await judge(costs(60, 'Trail Stove'))], ['stale', 'verified']);
    assert.equal((await daemon.call(token, 'check_reply', { text: CLAIM })).decision, 'review');
    assert.ok((await daemon.call(token, 'lookup', { query: 'Summit Tent' })).facts.every(({ stale }) => stale));
    assert.equal((await daemon.call(token, 'price', {})).status, 'contested');
    assert.equal(outcome(await daemon.call(token, 'check_claim', { triples: [['Summit Tent', 'Price', '$310']] })), 'stale');
    assert.match((await daemon.ask('/v1/tools/compute', { token, body: { formula: 1 } })).text, /stale: tents.csv/);
    const ready = await daemon.ask('/v1/ready');
    assert.deepEqual([ready.status, ready.json.error.class], [503, 'Stale']);

    stage.write('tents.csv', good);
    await becomes(CLAIM, 'verified');
    assert.equal((await daemon.call(token, 'price', {})).status, 'ok');
    assert.equal((await daemon.ask('/v1/ready')).status, 200);
  }
  assert.match(daemon.child.said, /warning: what rests on the changed knowledge is stale: tents.csv: line 2/);
});

test('a batch that stays open reloads, recorded or not', async () => {
  await Promise.all([[], ['--record']].map(async (flags, n) => {
    const batch = stage.start(['verify', '-k', stage.write(`batch${n}/products.csv`, `${HEADER}Summit Tent,310\n`), '--batch', '-', ...flags]);
    const answers = createInterface(batch.stdout)[Symbol.asyncIterator]();
    const judge = async () => {
      batch.stdin.write(`${JSON.stringify({ claim: CLAIM })}\n`);
      return outcome(JSON.parse((await answers.next()).value));
    };
    assert.equal(await judge(), 'verified');
    stage.write(`batch${n}/products.csv`, `${HEADER}Summit Tent,350\n`);
    await until(async () => await judge() === 'contradiction');
  }));
});
