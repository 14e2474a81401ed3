// The TypeScript client against the real binary. tests/package runs it as installed, with the official SDKs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';

import { Checker, InputError, WarrantError } from '../../clients/typescript/src/index.ts';
import { FALSE_CLAIM, ROOT, Stage, TRUE_CLAIM, WARRANT } from './support/stage.mjs';

const UNKNOWN = 'The zorb frobnicates.';
const QUESTION = Object.freeze([{ role: 'user', content: 'How much is the Summit Tent?' }]);
const ORDER = JSON.stringify({ order_id: 'A-17', total: 40, currency: 'USD' });
const LOG = join(ROOT, 'tests/clients/support/conversations.jsonl');

const stage = new Stage();
Object.assign(process.env, stage.env, { WARRANT_BINARY: WARRANT });
const checker = new Checker({ knowledge: [stage.products] });
after(() => checker.close().then(() => stage.close()));

describe('calls', () => {
  test('the four of them', async () => {
    assert.equal((await checker.checkClaim(TRUE_CLAIM)).verified, true);
    const verdict = await checker.checkClaim(FALSE_CLAIM);
    assert.deepEqual([verdict.verified, verdict.reason], [false, 'contradiction']);
    assert.equal((await checker.checkClaim({ is: [{ count: 'products' }, 2] })).verified, true);
    const reply = await checker.checkReply('It costs $130.', { messages: QUESTION });
    assert.deepEqual([reply.decision, reply.corrected], ['block', 'It costs $310.']);
    assert.equal((await checker.compute({ max: ['products', 'Price'] })).value, 310);
    assert.deepEqual((await checker.lookup('Ridge Pack')).things, ['Ridge Pack']);
  });

  test('spans index the string', async () => {
    const text = `Café 🏕 frobnicates. ${FALSE_CLAIM}`;
    const { span, parts } = (await checker.checkReply(text)).sentences.at(-1);
    assert.deepEqual([text.slice(...span), text.slice(...parts[0].correction.span)], [FALSE_CLAIM, '$130']);
  });

  test('records are data, and a whole response stands for its messages', async () => {
    const pen = { name: 'Quill Pen', price: 3n, due: new Date(0) };
    for (const data of [[pen], { items: [pen] }, new Map([['items.csv', 'name,price\nQuill Pen,3\n']])]) {
      assert.equal((await checker.checkClaim('The Quill Pen costs $3.', { data, now: new Date() })).verified, true);
    }
    const call = { type: 'function_call', call_id: '1', name: 'get_order', arguments: '{"order_id": "A-17"}' };
    const messages = [
      { role: 'user', content: [{ type: 'input_image', image_url: 'a'.repeat(9_000_000) }] },
      { object: 'response', output: [call] },
      { type: 'function_call_output', call_id: '1', output: ORDER },
    ];
    const content = [{ type: 'output_text', text: 'The total of A-17 is $41.' }];
    const draft = { object: 'response', output: [{ type: 'reasoning' }, { type: 'message', role: 'assistant', content }] };
    assert.equal((await checker.checkReply(draft, { messages })).corrected, 'The total of A-17 is $40.');
  });

  test('bad input fails only its own call, among many at once', async () => {
    const texts = [TRUE_CLAIM, '', FALSE_CLAIM, 'a'.repeat(9_000_000), UNKNOWN, '\ud800', TRUE_CLAIM];
    const outcomes = await Promise.allSettled(texts.map((text) => checker.checkReply(text)));
    assert.deepEqual(outcomes.map(({ value, reason }) => value?.decision ?? reason.name),
      ['send', 'InputError', 'block', 'InputError', 'review', 'InputError', 'send']);
    await assert.rejects(checker.checkReply(undefined), TypeError);
    await assert.rejects(checker.checkReply(TRUE_CLAIM, { message: [] }), /no option "message"/);
    assert.throws(() => new Checker({ knowlege: [] }), /no option "knowlege"/);
  });

  test('assertGrounded names the sentence', async () => {
    await checker.assertGrounded(TRUE_CLAIM);
    await checker.assertGrounded(UNKNOWN, { allowReview: true });
    await assert.rejects(checker.assertGrounded(UNKNOWN), { name: 'AssertionError', message: /zorb/ });
    await assert.rejects(checker.assertGrounded(FALSE_CLAIM, { allowReview: true }), /310 USD, not 130 USD/);
  });
});

describe('guard', () => {
  test('feeds the reason back, within bounds, and falls back', async () => {
    for (const [drafts, options, expected] of [
      [[FALSE_CLAIM, 'It costs $310.'], {}, ['It costs $310.', 'model']],
      [[FALSE_CLAIM, FALSE_CLAIM, FALSE_CLAIM], {}, [TRUE_CLAIM, 'corrected']],
      [[UNKNOWN, UNKNOWN], { retries: 1, fallback: 'Sorry.' }, ['Sorry.', 'fallback']],
      [[`${FALSE_CLAIM} ${UNKNOWN}`], { retries: 0, fallback: (last) => last.decision }, ['block', 'fallback']],
      [[UNKNOWN], { allowReview: true }, [UNKNOWN, 'model']],
      [[{ role: 'assistant', content: null, tool_calls: [] }], {}, ['', 'model']],
    ]) {
      const seen = [];
      const { text, source } = await checker.guard((messages) => drafts[seen.push(messages) - 1], QUESTION, options);
      assert.deepEqual([text, source, seen.length], [...expected, drafts.length]);
      if (drafts[0] === FALSE_CLAIM) assert.match(seen[1].at(-1).content, /310 USD, not 130 USD/);
    }
  });

  test('counts the tool results that generate adds', async () => {
    const generate = (messages) => {
      messages.push({ role: 'function', name: 'get_order', content: ORDER });
      return 'The total of A-17 is $40.';
    };
    assert.equal((await checker.guard(generate, QUESTION, { retries: 0 })).source, 'model');
  });
});

test('a stream gives the same pieces however it is cut', async () => {
  for (const expected of JSON.parse(readFileSync(join(ROOT, 'tests/clients/support/streams.json'), 'utf8'))) {
    for (const size of [1, 7, 1000]) {
      const chunks = expected.map(([text]) => text).join('').match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
      const pieces = await Array.fromAsync(checker.stream(chunks));
      assert.deepEqual(pieces.map(({ text, decision }) => [text, decision]), expected);
    }
  }
});

test("the summary of a log is the same as the Python client's", () => {
  const env = { ...process.env, PYTHONPATH: join(ROOT, 'clients/python') };
  const [ours, theirs] = [
    [process.execPath, join(ROOT, 'clients/typescript/src/main.ts')], ['/usr/bin/python3', '-B', '-m', 'warrant_check'],
  ].map(([program, ...words]) => spawnSync(program, [...words, LOG, '-k', stage.products], { env, encoding: 'utf8' }));
  assert.match(ours.stdout, /^conversations: 5, replies: 4\nsend +2 +50%\n[^]*not judged: 2\n/);
  assert.deepEqual([ours.status, ours.stdout], [2, theirs.stdout]);
});

describe('failures', () => {
  test('one process is kept, and started again if it dies or hangs', async (t) => {
    const pids = join(stage.folder, 'pids');
    const binary = stage.write('noting', `#!/bin/sh\necho $$ >> '${pids}'\nexec '${WARRANT}' "$@"\n`);
    spawnSync('chmod', ['+x', binary]);
    const started = () => readFileSync(pids, 'utf8').trim().split('\n').map(Number);
    const own = new Checker({ knowledge: stage.products, binary });
    await Promise.all([own.checkClaim(TRUE_CLAIM), own.checkReply(TRUE_CLAIM)]);
    process.kill(started()[0], 'SIGKILL');
    assert.equal((await own.checkReply(FALSE_CLAIM)).decision, 'block');

    process.kill(started()[1], 'SIGSTOP');
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const stuck = own.checkReply(TRUE_CLAIM);
    setImmediate(() => t.mock.timers.tick(60_000));
    await assert.rejects(stuck, /no answer within/);
    t.mock.timers.reset();
    assert.equal((await own.checkReply(FALSE_CLAIM)).decision, 'block');
    await own.close();
    assert.equal(started().length, 3);
    assert.throws(() => process.kill(started()[2], 0), { code: 'ESRCH' });
    await assert.rejects(own.checkReply(TRUE_CLAIM), /closed/);
  });

  test('a checker that fails sends nothing', async () => {
    const broken = new Checker({ knowledge: join(stage.folder, 'absent.csv') });
    const expected = { name: 'WarrantError', message: /absent\.csv/ };
    await assert.rejects(broken.checkReply('Hi!'), expected);
    await assert.rejects(broken.guard(() => 'Hi!', []), expected);
    await assert.rejects(Array.fromAsync(broken.stream(['Hi!'])), expected);
    await assert.rejects(broken.summarize(LOG), expected);
    for (const binary of [join(stage.folder, 'absent'), '/bin/true', '/bin/echo']) {
      await assert.rejects(new Checker({ binary }).checkReply('Hi!'), WarrantError);
    }
  });

  test("a daemon's answers are the same, and its refusals are errors", async () => {
    const { url, child } = await stage.daemon();
    const remote = new Checker({ url, token: stage.mint() });
    assert.deepEqual((await remote.checkReply(FALSE_CLAIM)).sentences, (await checker.checkReply(FALSE_CLAIM)).sentences);
    assert.equal((await remote.compute({ count: 'products' })).value, 2);
    assert.deepEqual((await remote.lookup('Ridge Pack')).things, ['Ridge Pack']);
    await assert.rejects(remote.checkReply(''), InputError);
    await assert.rejects(remote.checkReply('Hi!', { messages: QUESTION }), { name: 'WarrantError', message: /Claims.Supply/ });
    await assert.rejects(new Checker({ url, token: '0'.repeat(64) }).checkReply('Hi!'), WarrantError);
    child.kill();
    await child.ended;
    await assert.rejects(remote.checkReply('Hi!'), /no answer from the daemon/);
  });
});
