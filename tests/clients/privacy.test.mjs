// What the record keeps of the knowledge, who gets it, and how it is erased.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { CLAIM, CUSTOMERS, SHOP, everythingIn, pdf, sql, wordDocument, workbook } from './support/sources.mjs';
import { PRODUCTS, Stage, until } from './support/stage.mjs';

const CSV = CUSTOMERS.map((row) => `${row.join(',')}\n`).join('');

function newStage(t) {
  const stage = new Stage();
  t.after(() => stage.close());
  return stage;
}
const sourcesOf = (specs) => specs.flatMap((spec) => ['-k', spec]);
const record = (stage, ...specs) => String(stage.json('verify', '--record', ...sourcesOf(specs), CLAIM).provenance.entry_index);

test('what was not selected is never stored', (t) => {
  const stage = newStage(t);
  const products = [['Product', 'Price (USD)'], ['Summit Tent', 310]];
  sql(join(stage.folder, 'shop.db'), SHOP);
  workbook(join(stage.folder, 'shop.xlsx'), { Products: products, Users: [['name'], ['hunter2']] });
  stage.write('shop.json', '{"products": [{"name": "Summit Tent", "price": "$310"}], "users": [{"name": "hunter2"}]}');
  for (const spec of ['shop.db?table=products', 'shop.xlsx?sheet=Products', 'shop.json?table=products']) {
    const { same, detail } = stage.json('replay', record(stage, spec));
    assert.ok(same);
    assert.doesNotMatch(detail, /differently|changed/);
  }
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /hunter2/);
  assert.equal(stage.json('erase', '--matching', 'hunter2', '--dry-run').knowledge_versions, 0);
});

test('a private column is in no record and no receipt, and its verdicts replay', (t) => {
  const stage = newStage(t);
  const rows = [['Product', 'Price (USD)', 'Supplier'], ['Summit Tent', 310, 'hunter2'], ['Ridge Pack', 145, 'hunter2']];
  const dictionary = stage.write('dictionary.txt', 'column supplier: private\n');
  for (const spec of [stage.write('a.csv', rows.map((row) => `${row}\n`).join('')), workbook(join(stage.folder, 'b.xlsx'), { Products: rows }),
    `${sql(join(stage.folder, 'c.db'), `${SHOP}; ALTER TABLE products ADD Supplier DEFAULT 'hunter2'`)}?table=products`]) {
    stage.json('verify', '--record', '-k', spec, '--phrasings', dictionary, CLAIM);
    const { same, detail } = stage.json('replay', 'last');
    assert.ok(same);
    assert.doesNotMatch(detail, /differently|changed/);
    stage.json('receipt', 'last', '--with-knowledge');
  }
  assert.match(everythingIn(stage.env.WARRANT_STATE), /Ridge Pack/);
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /hunter2/);
});

test('of a document only its text is stored, and an erasure takes a paragraph out', (t) => {
  const stage = newStage(t);
  const [gone, kept] = ['Zoë Müller lives in Bremen.', 'Refunds take five days.'];
  const documents = () => [wordDocument(join(stage.folder, 'a.docx'), [['Zoë Mül', 'ler lives in Bremen.'], [kept]], 'hunter2'),
    stage.write('b.pdf', pdf([gone, kept], 'hunter2')), stage.write('c.html', `<!-- hunter2 --><p>${gone}<p>${kept}`)];
  const entries = documents().map((spec) => String(stage.json('verify', '--record', '-k', spec, kept).provenance.entry_index));
  for (const entry of entries) assert.doesNotMatch(stage.json('replay', entry).detail, /differ/);
  assert.match(everythingIn(stage.env.WARRANT_STATE), /Bremen/);
  assert.equal(stage.json('erase', '--matching', 'hunter2', '--dry-run').knowledge_versions, 0);

  const { erased, sources } = stage.json('erase', '--matching', 'zoë müller', '--reason', 'a request');
  assert.deepEqual([erased, sources], [[], ['a.docx', 'b.pdf', 'c.html']]);
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /Müller|Bremen/);
  for (const entry of entries) assert.ok(stage.json('replay', entry).same);

  const worktree = stage.episode('work');
  const snapshots = documents().slice(0, 2).map((file, n) => {
    copyFileSync(file, join(worktree, String(n)));
    return stage.json('episode', 'snapshot', 'work').entry;
  });
  assert.deepEqual(stage.json('erase', '--matching', 'Zoë Müller', '--reason', 'a request').erased, snapshots);
  assert.ok(stage.json('audit').ok);
});

test('no token gets the knowledge, and a receipt only on request', async (t) => {
  const stage = newStage(t);
  stage.episode('work');
  const token = stage.mint('--episode', 'work', '--grant-all', '9', '--grant', 'Claims.Check=knowledge:9');
  const daemon = await stage.daemon();
  const entry = String((await daemon.call(token, 'check_claim', { claim: CLAIM })).provenance.entry_index);
  const { attachments } = stage.json('why', entry);
  for (const { ref } of attachments) {
    assert.equal((await daemon.ask(`/v1/objects/${ref}?payload=true`, { token })).status, 403);
    assert.match((await daemon.ask('/v1/tools/read_record', { token, body: { ref } })).text, /the stored knowledge is the operator's/);
  }
  const { ref } = attachments.find(({ name }) => name === 'knowledge');
  const [plain, full] = [stage.json('receipt', entry), stage.json('receipt', entry, '--with-knowledge')];
  assert.equal(plain.objects[ref], undefined);
  assert.match(JSON.stringify(plain), /products\.csv/);
  const [piece] = JSON.parse(full.objects[ref].text).pieces;
  assert.equal((await daemon.ask(`/v1/objects/${piece}?payload=true`, { token })).status, 404);
  const key = stage.run(['key', 'show']).stdout.trim();
  const verifies = (receipt) => stage.run(['audit', '--receipt', stage.write('r.json', JSON.stringify(receipt)), '--key', key]).status === 0;
  assert.ok(verifies(plain) && verifies(full));
  delete full.objects[piece];
  assert.ok(!verifies(full));
});

test('an erasure takes a row out of every format and encoding, and leaves the verdicts', (t) => {
  const stage = newStage(t);
  const people = CUSTOMERS.slice(1).map(([name, email, city]) => ({ name, contact: { email }, city }));
  const files = {
    'packed.csv.gz': gzipSync(CSV),
    'legacy.csv': Buffer.from(CSV, 'latin1'),
    'wide.csv': Buffer.from(`\ufeff${CSV}`, 'utf16le'),
    'quoted.csv': 'Name,Note,City\n"Zoë\nMüller","one\ntwo",Bremen\nAda Byron,,London\n',
    'escaped.json': JSON.stringify(people).replace('ë', '\\u00eb').replace('ü', '\\u00FC'),
    'lines.jsonl': people.map((each) => `${JSON.stringify(each)}\n`).join(''),
    'graph.ttl': '@prefix : <http://example.org/> .\n:z :city "Bremen" ;\n  :name "Zo\\u00EB M\\u00FCller" .\n:a :name "Ada Byron" .\n',
    'notes.md': 'Zoë\nMüller lives in Bremen.\n\nAda Byron lives in London.\n',
  };
  const specs = Object.entries(files).map(([name, content]) => stage.write(name, content));
  specs.push(workbook(join(stage.folder, 'book.xlsx'), { Customers: CUSTOMERS }));
  specs.push(sql(join(stage.folder, 'people.db'), "CREATE TABLE people (name, city); INSERT INTO people VALUES ('Zoë Müller', 'Bremen'), ('Ada Byron', 'London')"));
  const entries = specs.map((spec) => record(stage, spec, stage.products));
  const about = JSON.parse(stage.run(['verify', '--json', '--record', '-k', stage.products, 'Zoë Müller is here.']).stdout);

  const { erased, sources } = stage.json('erase', '--matching', 'ZOË MÜLLER', '--reason', 'a request');
  assert.deepEqual([erased, sources.length], [[about.provenance.entry_index], specs.length]);
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /Müller|zoe@|Bremen/);
  assert.equal(stage.json('erase', '--matching', 'Ada Byron', '--dry-run').sources.length, specs.length);
  assert.ok(stage.json('audit').ok);
  for (const entry of entries) assert.match(stage.json('replay', entry).detail, /An erasure has taken rows out/);

  stage.json('erase', '--tool', 'check_claim', '--reason', 'retention');
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /Ada Byron|Summit Tent/);
  assert.ok(stage.json('audit').ok);
});

test('a running daemon does not store the erased row again', async (t) => {
  const stage = newStage(t);
  const daemon = await stage.daemon('-k', stage.write('customers.csv', CSV));
  const token = stage.mint();
  await daemon.call(token, 'check_claim', { claim: CLAIM });
  stage.json('erase', '--matching', 'zoe@example.org', '--reason', 'a request');
  await daemon.call(token, 'check_claim', { claim: CLAIM });
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /zoe@/);
  assert.ok(stage.json('replay', 'last').same && stage.json('audit').ok);
});

test("an erasure reaches an episode's packed files, the cached index and the REPL's history", (t) => {
  const stage = newStage(t);
  const worktree = stage.episode('work');
  const snapshot = () => stage.json('episode', 'snapshot', 'work').entry;
  workbook(join(worktree, 'book.xlsx'), { Customers: CUSTOMERS });
  const entries = [snapshot()];
  for (const [name, content] of [['a.csv.gz', gzipSync(CSV)], ['b.csv', Buffer.from(CSV, 'latin1')], ['c.html', 'Zo&#235; M&#xFC;ller']]) {
    stage.write(`state/worktrees/work/${name}`, content);
    entries.push(snapshot());
  }
  const padded = stage.write('large.ttl', `#${'-'.repeat(1 << 20)}\n<urn:z> <urn:name> "Zoë Müller" .\n`);
  const elsewhere = join(stage.folder, 'daemon-cache');
  stage.run(['verify', '--record', '-k', padded, '-k', stage.products, CLAIM], { env: { WARRANT_CACHE: elsewhere } });
  stage.run(['verify', '-k', padded, CLAIM]);
  const indexes = () => [elsewhere, join(stage.folder, '.cache/warrant')].flatMap((folder) => readdirSync(folder));
  assert.equal(indexes().length, 2);
  stage.write('state/repl-history', '_HiStOrY_V2_\n(str\\040"Zoë\\040Müller")\n(inc\\0401)\n');

  assert.deepEqual(stage.json('erase', '--matching', 'Zoë Müller', '--reason', 'a request').erased, entries);
  assert.deepEqual(indexes(), []);
  assert.match(everythingIn(stage.env.WARRANT_STATE), /_HiStOrY_V2_\n\(inc/);
});

test('an erasure waits for a call that is under way, and erases what it brings', async (t) => {
  const stage = newStage(t);
  stage.episode('work');
  stage.write('customers.csv', CSV);
  stage.write('products.csv', PRODUCTS);
  record(stage, 'customers.csv', 'products.csv');
  const command = stage.start(['exec', '--episode', 'work', '--', 'sh', '-c',
    'cat ~/customers.csv; touch ~/begun; until [ -e ~/go ]; do sleep 0.02; done']);
  await until(() => existsSync(join(stage.folder, 'begun')));
  const erasure = stage.start(['erase', '--matching', 'zoe@example.org', '--reason', 'a request']);
  await until(() => stage.run(['log', '--tool', 'erase']).stdout.includes('erase'));
  stage.write('go', '');
  assert.deepEqual([await command.ended, await erasure.ended], [[0, null], [0, null]]);
  assert.doesNotMatch(everythingIn(stage.env.WARRANT_STATE), /zoe@/);
});
