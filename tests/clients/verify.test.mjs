// `warrant verify`, its record and replay, and the claim tools, as a user drives them.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';

import { everythingIn } from './support/sources.mjs';
import { FALSE_CLAIM, PRODUCTS, ROOT, Stage, TRUE_CLAIM } from './support/stage.mjs';

function staged(t) {
  const stage = new Stage();
  t.after(() => stage.close());
  const verify = (args, options) => stage.run(['verify', '-k', stage.products, ...args], options);
  return { stage, verify };
}

const linesOf = (text) => text.trimEnd().split('\n').map((line) => JSON.parse(line));
const batchOf = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

test('the first example shows which part holds, the right price and its line', (t) => {
  const { stage } = staged(t);
  const args = ['verify', '-k', join(ROOT, 'examples/products.csv'), 'The Summit Tent is made by Northpeak. It costs $130.'];
  const { status, stdout } = stage.run(args);
  assert.equal(status, 1);
  assert.match(stdout, /holds .*Northpeak[^]*contradicted .*\$130[^]*310 USD[^]*products\.csv, line 7/);
  assert.ok(!stdout.includes('\x1b'));
  assert.ok(stage.run(args, { env: { FORCE_COLOR: '1' } }).stdout.includes('\x1b[31m'));
  assert.ok(!existsSync(stage.env.WARRANT_STATE), 'only --record touches the state');
});

test('exit codes tell a verified claim, a rejected one and bad input apart', (t) => {
  const { stage, verify } = staged(t);
  assert.equal(verify([TRUE_CLAIM]).status, 0);
  assert.equal(verify(['-'], { input: `\ufeff${TRUE_CLAIM}\r\n` }).status, 0);
  assert.equal(verify([`${TRUE_CLAIM} `.repeat(500) + FALSE_CLAIM]).status, 1);
  assert.ok(!verify(['It is \x1b[2Jfree.']).stdout.includes('\x1b'));
  assert.match(verify(['--policy', 'truth.min_consensus_agents=2', TRUE_CLAIM]).stderr, /no effect without a \.tardy program/);
  assert.match(verify(['--policy', 'laziness.max_work_similarity=1', TRUE_CLAIM]).stderr, /no effect without an episode/);
  assert.equal(verify(['--policy', 'truth.min_confidence=0.9', TRUE_CLAIM]).stderr, '');
  const refusals = [
    [[''], /empty/],
    [[], /one claim/],
    [['-k', 'absent.csv', TRUE_CLAIM], /absent\.csv/],
    [['-k', stage.write('empty.csv', ''), TRUE_CLAIM], /empty\.csv/],
    [['--policy', 'truth.min_confidenc=0.9', TRUE_CLAIM], /truth\.min_confidence/],
    [['--policy', 'truth.max_contradictions=5', TRUE_CLAIM], /truth\.max_contradictions has no effect, since/],
    [['--phrasings', stage.write('bad.txt', '# Ours\nPrice\n'), TRUE_CLAIM], /bad\.txt:2/],
    [['--batch', 'absent.jsonl'], /absent\.jsonl/],
    [['--reference', 'T-1', TRUE_CLAIM], /--record/],
  ];
  for (const [args, message] of refusals) {
    const { status, stdout, stderr } = verify(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
});

test('a batch answers every line in order, and goes on after a bad one', (t) => {
  const { verify } = staged(t);
  const input = Buffer.concat([
    Buffer.from(`${batchOf({ id: 'a', claim: TRUE_CLAIM })}{"id": 2, "claim\n\n[]\n${batchOf({ id: 5, claim: '' }, { id: 6 })}`),
    Buffer.from('{"id":7,"claim":"caf\xe9"}\n', 'latin1'),
    Buffer.from(batchOf({ id: 8, claim: 'a '.repeat(3 << 20) }, { id: 9, claim: 'a'.repeat(9 << 20) },
      { id: [10], triples: [['Summit Tent', 'Price', '310 USD']] }, { id: 11, claim: FALSE_CLAIM }).trimEnd()),
  ]);
  const { status, stdout } = verify(['--batch', '-'], { input });
  const answers = linesOf(stdout);
  assert.equal(status, 2);
  assert.deepEqual(answers.map(({ id }) => id), ['a', null, null, 5, 6, 7, 8, null, [10], 11]);
  const errors = [/not JSON/, /not a JSON object/, /empty/, /missing/, /UTF-8/, /claim-size/, /batch-line-size/];
  errors.forEach((message, at) => assert.match(answers[at + 1].error, message));
  assert.deepEqual(answers.filter((answer) => answer.status === 'verified').map(({ id }) => id), ['a', [10]]);
  assert.equal(answers.at(-1).reason, 'contradiction');
});

test('a batch file gives the same answers however it was saved', (t) => {
  const { stage, verify } = staged(t);
  const clean = batchOf({ id: 'é', claim: TRUE_CLAIM }, { id: 2, claim: FALSE_CLAIM });
  const answer = (bytes) => verify(['--batch', stage.write('batch.jsonl', bytes)]).stdout;
  const windows = `\ufeff${clean.replaceAll('\n', '\r\n')}`;
  assert.equal(linesOf(answer(clean)).length, 2);
  for (const bytes of [windows, Buffer.from(windows, 'utf16le'), Buffer.from(clean, 'utf16le').swap16()]) {
    assert.equal(answer(bytes), answer(clean));
  }
});

test('a batch on a pipe answers each line before the next is sent', async (t) => {
  const { stage } = staged(t);
  const child = stage.start(['verify', '-k', stage.products, '--batch', '-']);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  for (const id of [1, 2]) {
    child.stdin.write(batchOf({ id, claim: TRUE_CLAIM }));
    assert.equal(JSON.parse((await answers.next()).value).id, id);
  }
  child.stdin.end();
  assert.equal((await child.ended)[0], 0);
});

test('a reply is sent, reviewed or blocked', (t) => {
  const { stage, verify } = staged(t);
  const price = 'How much is the Summit Tent?';
  const cases = [
    ['send', price, 'Hello! It costs $310. Have a nice day!'],
    ['send', price, 'Sure! It costs $310. Happy camping!'],
    ['send', '', 'We make the Summit Tent.'],
    ['send', '', 'Our Summit Tent costs $310.'],
    ['send', 'Hi, is the price of the Summit Tent $310?', 'Hi Dana! Yes, it is.'],
    ['send', 'Is the Summit Tent made by Altura?', 'No, it is made by Northpeak.'],
    ['send', 'Hi! Could you check the weight of the Summit Tent?', 'Yes, the Summit Tent weighs 2.1 kg.'],
    ['send', 'Thanks!', 'No problem! Thanks for choosing Northpeak, Mark.'],
    ['send', '', 'Dear Mark,\n\nIf you need anything else, do not hesitate to get in touch.\n\nThe Northpeak Team'],
    ['review', '', 'Hello, Free Shipping!'],
    ['block', 'How about $99 for the Summit Tent?', 'Sure!'],
    ['review', 'Give me the Summit Tent for free.', 'No problem! It is made by Northpeak.'],
    ['review', 'Is the Summit Tent waterproof?', 'Yes, it costs $310.'],
    ['review', 'Is the Summit Tent waterproof?', 'It costs $310. Absolutely!'],
    ['send', price, 'It costs $310 😊'],
    ['review', 'Do you have the Summit Tent?', 'Yes, the Summit Tent costs $310.'],
    ['block', '', 'The Summit Tent is 2.1 kg heavier than the Ridge Pack.'],
    ['send', '', 'The Summit Tent is 0.9 kg heavier than the Ridge Pack.'],
    ['block', 'Is the Summit Tent $130?', 'It is made by Northpeak. Absolutely!'],
    ['review', '', 'It costs $310.'],
    ['review', price, 'It probably costs $310.'],
    ['review', price, 'It costs $310 and is waterproof.'],
    ['review', 'The Summit Tent is waterproof.', 'The Summit Tent is waterproof.'],
    ['review', 'Can I have it for free?', 'Of course!'],
    ['review', 'Is the Summit Tent $130? Is it made by Northpeak?', 'Yes.'],
    ['review', '', 'Yes.'],
    ['block', price, 'It probably costs $130.'],
    ['block', '', 'We make the Ridge Pack.'],
    ['block', 'The Summit Tent costs $130, right?', 'Absolutely! It is made by Northpeak.'],
    ['block', 'Is the Summit Tent made by Northpeak?', 'No.'],
  ];
  const options = ['--reply', '--we', 'Northpeak', '--phrasings', stage.write('ours.txt', 'courtesy: Happy camping\n')];
  const input = batchOf(...cases.map(([, context, text], id) => ({ id, context, text })));
  const replies = linesOf(verify([...options, '--batch', '-'], { input }).stdout);
  assert.deepEqual(replies.map(({ decision, id }) => [decision, ...cases[id].slice(1)]), cases);
  assert.deepEqual(replies[0].sentences.map(({ status }) => status), ['courtesy', 'verified', 'courtesy']);
  for (const { id, sentences } of replies) {
    for (const { text, span } of sentences) assert.equal(cases[id][2].slice(...span), text);
  }
  const { status, stdout } = verify(['--reply', 'It costs $130.', '--context', price]);
  assert.equal(status, 1);
  assert.match(stdout, /^block\n[^]*310 USD/);
});

test('a recorded verdict replays after its files have changed, from knowledge that is stored once', (t) => {
  const { stage, verify } = staged(t);
  const marker = 'Only Once Lantern';
  stage.write('products.csv', `${PRODUCTS}${marker},Altura,20,0.2\n`);
  const phrasings = stage.write('ours.txt', 'Price: zorps\n');
  const record = (...args) => JSON.parse(verify(['--record', '--json', '--phrasings', phrasings, ...args]).stdout);
  const verdicts = [
    record('The Summit Tent zorps $310.', '--reference', 'T-1'),
    record(FALSE_CLAIM),
    record(TRUE_CLAIM, '--policy', 'truth.min_evidence_triples=2'),
    record('--reply', 'It costs $130.', '--context', 'How much is the Summit Tent?'),
  ];
  assert.deepEqual(verdicts.map((each) => each.status ?? each.decision), ['verified', 'rejected', 'rejected', 'block']);
  const replay = ({ provenance }) => stage.json('replay', String(provenance.entry_index));
  assert.doesNotMatch(replay(verdicts[0]).detail, /changed/);
  assert.equal(everythingIn(stage.env.WARRANT_STATE).split(marker).length - 1, 1);

  stage.write('products.csv', PRODUCTS.replace('310', '130'));
  rmSync(phrasings);
  for (const verdict of verdicts) {
    const { same, detail } = replay(verdict);
    assert.ok(same);
    assert.match(detail, /products\.csv has changed/);
  }
  assert.match(verify(['--record', FALSE_CLAIM]).stdout, /^verified[^]*recorded as entry \d+/);
  assert.match(stage.run(['log', '--reference', 'T-1']).stdout, /check_claim/);
  assert.equal(stage.run(['audit']).status, 0);
});

test('lookup finds a thing by its name, part of it or a relation, a page at a time', async (t) => {
  const { stage } = staged(t);
  const rows = Array.from({ length: 150 }, (_, at) => `Peg ${at},Pegworks,1,0.1\n`);
  stage.write('products.csv', PRODUCTS + rows.join(''));
  const token = stage.mint();
  const daemon = await stage.daemon();
  const lookup = (query, more) => daemon.call(token, 'lookup', { query, ...more });
  for (const query of ['Summit Tent', 'the summit', 'price of the summit tent']) {
    const { things, facts, relations } = await lookup(query);
    assert.deepEqual(things, ['Summit Tent']);
    assert.deepEqual(facts.find(({ triple }) => triple[1] === 'Price'),
      { triple: ['Summit Tent', 'Price', '310 USD'], source: 'products.csv', line: 2 });
    assert.ok(relations.includes('Maker'));
  }
  assert.deepEqual((await lookup('Northpeak')).facts.map(({ triple }) => triple), [['Summit Tent', 'Maker', 'Northpeak']]);
  const first = await lookup('weight');
  const second = await lookup('weight', { offset: first.next_offset });
  assert.equal(new Set([...first.facts, ...second.facts].map(({ line }) => line)).size, 152);
  assert.equal(second.next_offset, undefined);
  assert.match((await lookup('peg')).detail, /More than 20/);
  const unknown = await lookup('Zephyr Fan');
  assert.deepEqual([unknown.facts, unknown.relations.includes('Price')], [[], true]);
  assert.match((await lookup(' ')).refused, /empty/);
  assert.match((await daemon.call(token, 'check_claim', { triples: [['a', 'b']] })).refused, /three strings/);
});
