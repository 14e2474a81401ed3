// The operator's page in Chromium, both as `warrant ui` serves it and as `warrant report --html` writes it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launchBrowser, openEntry, openPage, startUi } from './support/browser.mjs';
import { Stage } from './support/stage.mjs';
import { program } from './support/task.mjs';

const MARKUP = '<!--<script><img src=x onerror=alert(1)>{{data}}';
const ENDING = '</script><b id=bold>';

const stage = new Stage();
const entry = {};
let browser, daemon, token;

before(async () => {
  [browser, daemon] = await Promise.all([launchBrowser(), stage.daemon()]);
  stage.episode('other');
  await daemon.call(stage.mint('--episode', 'other', '--grant-all', '9'), 'ailang-write', { path: 'a', content: 'of another episode' });
  stage.episode('shop');
  token = stage.mint('--episode', 'shop', '--grant-all', '500', '--grant', 'Workspace.Write=worktree:4');
  for (const [name, tool, args] of [
    ['write', 'ailang-write', { path: 'notes.txt', content: 'one\ntwo\nthree\n' }],
    ['edit', 'ailang-edit', { path: 'notes.txt', old_text: 'two', new_text: 'deux' }],
    ['file', 'ailang-write', { path: MARKUP, content: `${ENDING}\u202e\n` }],
    ['program', 'ailang-write', { path: 'show.ail', content: program('show', `println("${ENDING}${MARKUP}")`) }],
    ['output', 'ailang-run', { path: 'show.ail' }],
    ['denied', 'ailang-write', { path: 'late', content: '' }],
    ['markup', 'check_claim', { claim: ENDING + MARKUP }],
    ['claim', 'check_claim', { claim: 'The “Summit Tent” is made by Northpeak. It costs $130.' }],
    ['reply', 'check_reply', { text: 'Hello! The Summit Tent costs $130.' }],
    ['report', 'verify_report', { report: 'I created notes.txt.' }],
  ]) entry[name] = (await daemon.call(token, tool, args)).provenance.entry_index;
});
after(async () => {
  await browser?.close();
  await stage.close();
});

function reportUrl(...args) {
  const file = join(stage.folder, 'report.html');
  assert.equal(stage.run(['report', '--html', file, ...args]).status, 0);
  return pathToFileURL(file).href;
}

const open = (t, url) => openPage(t, browser, url);

for (const [name, address] of [['warrant ui', () => startUi(stage)], ['warrant report --html', () => reportUrl()]]) {
  describe(name, () => {
    test('leads from a claim to its evidence, and from a report to the entry behind it', async (t) => {
      const page = await open(t, await address());
      await openEntry(page, entry.claim);
      assert.equal(await page.locator('.facts').count(), 0);
      await page.click('mark.bad');
      assert.match(await page.textContent('mark[aria-pressed=true]'), /^(It )?costs \$130\.?$/);
      assert.match(await page.textContent('.facts'), /Summit Tent.*310 USD.*products\.csv:2/);
      await page.press('mark.good', 'Enter');
      assert.match(await page.textContent('.facts'), /Northpeak/);

      await openEntry(page, entry.reply);
      assert.match(await page.textContent('mark.bad'), /costs \$130\.?$/);

      await openEntry(page, entry.report);
      assert.match(await page.textContent('#entry .card pre'), /show\.ail/);
      await page.click('mark.good');
      await page.click('.facts a');
      await page.getByText(`Entry #${entry.write} ·`).waitFor();
    });

    test('shows diffs, budgets, problems and the signature', async (t) => {
      const page = await open(t, await address());
      await page.getByText('Log signed and intact').waitFor();
      await page.click('#episodes a:has-text("shop")');
      assert.equal(await page.textContent('.budget.bad'), 'Workspace.Write4 / 4');
      await openEntry(page, entry.edit);
      assert.deepEqual(await page.locator('.diff .bad, .diff .good').allTextContents(), ['2-two', '2+deux']);
      await page.click('#filters a:has-text("Problems")');
      await page.getByText(`Entry #${entry.reply} ·`).waitFor();
      assert.deepEqual(await page.locator('.row .pill').allTextContents(), ['block', 'rejected', 'rejected', 'denied']);
    });

    test('keeps markup in a claim, a file name and output as text', async (t) => {
      const page = await open(t, await address());
      for (const [index, selector, text] of [
        [entry.markup, 'blockquote', ENDING + MARKUP],
        [entry.file, '.card header code', MARKUP],
        [entry.file, '.diff .good', `1+${ENDING}\\u{202e}`],
        [entry.output, '#entry pre', `${ENDING}${MARKUP}\n`],
      ]) {
        await openEntry(page, index);
        assert.equal(await page.textContent(selector), text);
        assert.equal(await page.locator('img, #bold').count(), 0);
      }
    });
  });
}

test('the link signs in one browser, once, and nothing can be read without it', async (t) => {
  const link = await startUi(stage);
  const first = await open(t, link);
  await first.waitForSelector('.row');
  assert.ok(!first.url().includes('sign-in'));
  await first.reload();
  await first.waitForSelector('.row');

  const second = await open(t, link);
  await second.getByText('This link has been used').waitFor();
  assert.equal(await second.locator('.row').count(), 0);
  for (const path of ['/api/overview', '/api/rows?before=9', '/api/entries/1', '/api/entries/1/changes/0', '/api/insights', '/api/catalog']) {
    assert.equal((await fetch(new URL(path, link), { headers: { Authorization: `Bearer ${token}` } })).status, 401);
  }
  assert.equal((await fetch(new URL('/api/try', link), { method: 'POST', body: '{}' })).status, 401);
  assert.equal((await fetch(new URL('/api/entries/1', link), { method: 'DELETE' })).status, 405);
});

test("an episode's report holds nothing of another, and an unknown episode is named", async (t) => {
  const url = reportUrl('--episode', 'shop');
  assert.ok(!readFileSync(new URL(url), 'utf8').includes('of another episode'));
  assert.ok(stage.run(['report', '--html']).stdout.includes('of another episode'));
  assert.equal(await (await open(t, url)).textContent('h1'), 'shop');
  const { status, stderr } = stage.run(['report', '--html', '--episode', 'nowhere']);
  assert.equal(status, 2);
  assert.match(stderr, /no episode "nowhere"/);
});

test('a long log comes a page at a time, also from a packed report', async (t) => {
  const spender = stage.mint('--grant', 'Claims.Check=knowledge:0');
  const batch = Array.from({ length: 100 },
    (_, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'lookup', arguments: { query: 'tent' } } }));
  await Promise.all(Array.from({ length: 21 }, () => daemon.ask('/mcp', { token: spender, body: batch })));
  for (const url of [await startUi(stage), reportUrl()]) {
    const page = await open(t, url);
    await page.click('button.older');
    await page.locator('.row').nth(199).waitFor();
    const indexes = await page.$$eval('.row', (rows) => rows.map((row) => Number(row.dataset.index)));
    assert.deepEqual(indexes, Array.from({ length: 200 }, (_, i) => indexes[0] - i));
    await page.click('#filters a:has-text("Changes")');
    await openEntry(page, entry.edit);
  }
  assert.match(readFileSync(join(stage.folder, 'report.html'), 'utf8'), /<script type="application\/zlib"/);
});

test('a log that was tampered with is shown as broken, and the rest can still be read', async (t) => {
  daemon.child.kill('SIGTERM');
  await daemon.child.ended;
  const store = join(stage.env.WARRANT_STATE, 'record.db');
  execFileSync('sqlite3', [store, "UPDATE objects SET payload = replace(payload, 'deux', 'trois') WHERE instr(payload, 'old_text')"]);
  const page = await open(t, await startUi(stage));
  await page.getByText('Log fails its audit').waitFor();
  await page.click('#filters a:has-text("Changes")');
  await openEntry(page, entry.write);
  await page.evaluate((index) => { location.hash = `entry=${index}`; }, entry.edit);
  await page.locator('#entry h2 .pill:text("broken")').waitFor();
  assert.equal(stage.run(['report', '--html']).status, 1);
});
