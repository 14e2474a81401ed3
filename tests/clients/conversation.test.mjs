// Calls that bring their own knowledge, formulas and the dictionary, on the command line and through the official client.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

import { FALSE_CLAIM, ROOT, Stage, TRUE_CLAIM } from './support/stage.mjs';

const CONVERSATION = join(ROOT, 'examples/conversation.json');
const messages = JSON.parse(readFileSync(CONVERSATION, 'utf8'));
const TOTAL = 'The total of NP-20417 is $387.';
const SUM = { sum: ['products', 'Price'] };
const SUPPLY = ['--grant', 'Claims.Check=knowledge:unlimited', '--grant', 'Claims.Supply=knowledge:3'];

function staged(t) {
  const stage = new Stage();
  t.after(() => stage.close());
  const batch = (args, ...lines) => stage.run(['verify', ...args, '--batch', '-'], { input: lines.map((line) => JSON.stringify(line)).join('\n') })
    .stdout.trimEnd().split('\n').map((line) => JSON.parse(line));
  return { stage, batch };
}

// Listing the tools makes the client hold every later result to its output schema.
async function connect(t, daemon, token) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', daemon.url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
  t.after(() => client.close());
  await client.listTools();
  return async (name, args) => {
    const { content, structuredContent } = await client.callTool({ name, arguments: args });
    return { ...structuredContent, shown: content[0].text };
  };
}

test("the example's wrong total is blocked by the tool result, with no -k", (t) => {
  const { stage } = staged(t);
  const input = readFileSync(join(ROOT, 'examples/draft-reply.txt'));
  const log = stage.write('log.jsonl', messages.map((message) => `${JSON.stringify(message)}\r\n`).join(''));
  for (const file of [CONVERSATION, log, stage.write('request.json', JSON.stringify({ model: 'm', messages }))]) {
    const { status, stdout, stderr } = stage.run(['verify', '--messages', file, '--reply', '-'], { input });
    assert.deepEqual([status, stderr], [1, '']);
    assert.match(stdout, /^block\n[^]*387 USD.*supplied: order\.call1\.json/);
  }
  assert.match(stage.run(['verify', '--messages', stage.write('bad.json', '[\n{"role"}]'), TOTAL]).stderr, /bad\.json: .*line 2/);
  assert.match(stage.run(['verify', '--now', 'soon', TOTAL]).stderr, /--now soon: .*must be a date/);
});

test("one line's data overrides the file, and reaches no other line", (t) => {
  const { stage, batch } = staged(t);
  const data = { 'product.json': { product: 'Summit Tent', price: 130 } };
  const answers = batch(['-k', stage.products], { claim: FALSE_CLAIM, data }, { claim: TRUE_CLAIM, data }, { claim: FALSE_CLAIM },
    { claim: TRUE_CLAIM, knowledge: data }, { claim: TRUE_CLAIM, message: [] }, { claim: TRUE_CLAIM, date: 'mine' });
  assert.deepEqual(answers.map(({ reason }) => reason), ['none', 'contradiction', 'contradiction', 'protocol_error', 'protocol_error', 'none']);
  assert.deepEqual([answers[0], answers[2]].map(({ parts }) => parts[0].evidence[0].supplied), [true, undefined]);
  assert.match(answers[3].error, /use "data"/);
});

test('a batch also computes, looks up and describes', (t) => {
  const { stage, batch } = staged(t);
  const [sum, found, described, formula, broken] = batch(['-k', stage.products], { compute: SUM }, { lookup: 'NP-20417', messages },
    { describe_knowledge: true }, { formula: { is: [SUM, '$300'] } }, { compute: { sum: ['products', 'Colour'] } });
  assert.deepEqual([sum.value, found.facts[0].supplied, described.tables[0].name, formula.reason], [455, true, 'products', 'contradiction']);
  assert.match(broken.error, /Colour/);
  assert.equal(stage.json('compute', '-k', stage.products, JSON.stringify(SUM)).sentence, sum.sentence);
});

test('`now` decides, and a replay goes by the day that was recorded', (t) => {
  const { stage } = staged(t);
  const formula = JSON.stringify({ below: [{ cell: ['due', 'INV-1'] }, { now: [] }] });
  const args = ['verify', '-k', stage.write('invoices.csv', 'invoice,due\nINV-1,2020-06-01\n'), '--formula', formula, '--record'];
  assert.equal(stage.run([...args, '--now', '2020-05-01']).status, 1);
  assert.equal(stage.json('replay', 'last').same, true);
  assert.equal(stage.run(args).status, 0);
  assert.match(stage.run(['receipt', 'last']).stdout, /today/);
});

test('an agent describes, computes and checks, and reads short answers', async (t) => {
  const { stage } = staged(t);
  const call = await connect(t, await stage.daemon(), stage.mint());
  assert.match((await call('describe_knowledge', {})).shown, /products: 2 rows[^]*Price \(USD\): number.*USD/);
  const computed = await call('compute', { formula: SUM });
  assert.equal(computed.value, 455);
  assert.ok(computed.shown.includes(computed.sentence));
  assert.equal((await call('check_claim', { formula: JSON.stringify({ is: [SUM, '$455'] }) })).status, 'verified');
  assert.match((await call('check_claim', { claim: TRUE_CLAIM })).shown, /^verified\nevidence: .*310 USD \(products\.csv:2\)\nentry \d+$/);
  assert.match((await call('check_reply', { text: FALSE_CLAIM })).shown, /^block\n- contradicted .*310/);
  assert.match((await call('compute', { formula: { sum: ['nothing', 'Price'] } })).refused, /nothing/);
  assert.equal(stage.json('replay', String(computed.provenance.entry_index)).same, true);
});

test('a daemon takes data only under its own grant, replays it, and erases it', async (t) => {
  const { stage } = staged(t);
  const daemon = await stage.daemon();
  const ungranted = await connect(t, daemon, stage.mint('--grant-all', '9'));
  for (const more of [{ messages }, { data: { 'a.csv': 'a\n1' } }]) {
    assert.equal((await ungranted('check_claim', { claim: TOTAL, ...more })).denial, 'denied:effect-name');
  }
  const call = await connect(t, daemon, stage.mint(...SUPPLY));
  const failed = { name: 'get_invoice', content: [{ type: 'text', text: 'Down' }], isError: true };
  const verdict = await call('check_claim', { claim: TOTAL, messages: [...messages, failed] });
  assert.deepEqual([verdict.status, verdict.parts[0].evidence[0].supplied], ['verified', true]);
  assert.match(verdict.shown, /set aside: call 2 \(get_invoice\)/);
  assert.equal((await call('check_claim', { claim: TOTAL })).status, 'rejected');
  // Sorted by name, these members would have another key.
  const data = { 'rooms.json': [{ room: 'Zenith', agent: 'Ada', beds: 2 }, { room: 'Yarrow', agent: 'Ben', beds: 3 }] };
  const computed = await call('compute', { formula: { top: ['rooms', 'beds'] }, data });
  for (const { provenance } of [verdict, computed]) assert.equal(stage.json('replay', String(provenance.entry_index)).same, true);
  await call('lookup', { query: 'Maren Okafor', messages });
  assert.equal((await call('lookup', { query: 'Maren Okafor', messages })).denial, 'denied:budget');

  assert.equal(stage.run(['erase', '--matching', 'Maren Okafor', '--reason', 'Asked']).status, 0);
  assert.match(stage.run(['replay', String(verdict.provenance.entry_index)]).stderr, /erased/);
});

test('a private column reaches no client by any route, and stays out in a replay', async (t) => {
  const { stage } = staged(t);
  const secret = /\b4171\b|Cost/;
  stage.write('products.csv', 'Product,Price (USD),Cost\nSummit Tent,310,4171\n');
  const daemon = await stage.daemon('--phrasings', stage.write('dictionary.txt', 'column cost: private\n'));
  const call = await connect(t, daemon, stage.mint(...SUPPLY));
  const data = { 'quotes.csv': 'quote,Cost\nQ-1,4171\n' };
  const answers = [
    await call('lookup', { query: 'Summit Tent' }), await call('lookup', { query: 'Q-1', data }), await call('describe_knowledge', {}),
    await call('compute', { formula: { sum: ['products', 'cost'] } }), await call('check_claim', { triples: [['Summit Tent', 'cost', '5']] }),
  ];
  assert.doesNotMatch(JSON.stringify(answers), secret);
  assert.equal((await call('check_claim', { triples: [['Summit Tent', 'Cost', '4171']] })).status, 'rejected');
  assert.equal(stage.json('replay', 'last').same, true);
  assert.match(stage.run(['receipt', '--tool', 'lookup']).stderr, /may have a private column/);
  assert.match(JSON.stringify(stage.json('receipt', '--tool', 'lookup', '--with-private')), secret);
  assert.equal(stage.json('receipt', 'last').attachments, 'omitted');
});
