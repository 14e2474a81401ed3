// How the operator's page shows changes, runs and failures, and how it keeps up with the log.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { launchBrowser, openEntry, openPage, startUi } from './support/browser.mjs';
import { openInFirefox } from './support/firefox.mjs';
import { awaitOutput, FALSE_CLAIM, Stage, until } from './support/stage.mjs';

const EPISODE = `mend-the-${'very-'.repeat(9)}long-name`;
const JUNIT = `<testsuite name="tax"><testcase name="adds"/><testcase name="rounds &lt;b&gt;" classname="tax">
  <failure message="expected 1.20, got 1.19">at tax.js:7</failure></testcase></testsuite>`;
const NOISY = `for i in $(seq 4000); do echo "ok $i - a test that passes"; done; echo 'not ok 4001 - rounds'; echo '  got 1.19'
  for i in $(seq 4000); do echo "ok $i - another that passes"; done; exit 1`;

const stage = new Stage();
const entry = {};
const closers = [];
let browser, daemon, token, spender, page;

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
const call = async (tool, args) => (await daemon.call(token, tool, args)).provenance.entry_index;
const exec = (...args) => JSON.parse(stage.run(['exec', '--episode', EPISODE, '--json', ...args]).stdout).entry;
const texts = (selector) => page.locator(selector).allTextContents();

function manyCalls(hundreds) {
  const body = Array.from({ length: 100 },
    (_, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'lookup', arguments: { query: 'tent' } } }));
  return Promise.all(Array.from({ length: hundreds }, () => daemon.ask('/mcp', { token: spender, body })));
}

before(async () => {
  [browser, daemon] = await Promise.all([launchBrowser(), stage.daemon()]);
  const worktree = stage.episode(EPISODE);
  token = stage.mint('--episode', EPISODE, '--grant-all', '500', '--grant', 'Repl.Eval=worktree:9');
  spender = stage.mint('--grant', 'Claims.Check=knowledge:0');
  const write = (path, content) => writeFileSync(join(worktree, path), content);
  mkdirSync(join(worktree, 'src'));
  write('src/tax.js', 'const rate = 19;\n');
  write('long.txt', lines(3000, (at) => `line ${at}`));
  exec('--', 'true');
  stage.write('lock', lines(2760, (at) => `"package-${at}": "${'x'.repeat(84)}",`));
  stage.write('long', lines(3000, (at) => (at % 5 ? `line ${at}` : `changed ${at}`)));
  entry.changes = exec('--', 'sh', '-c', `cp ~/lock package-lock.json; cp ~/long long.txt; chmod +x README.md
    echo 'const rate = 20;' > src/tax.js`);
  stage.write('results', JUNIT);
  const junit = join(stage.folder, 'junit.xml');
  entry.junit = exec('--junit', junit, '--', 'sh', '-c', String.raw`cp ~/results ~/junit.xml; printf '\033[31m1 failed\033[0m\n'; exit 1`);
  entry.noisy = exec('--', 'sh', '-c', NOISY);
  entry.timeout = exec('--timeout', '1s', '--', 'sleep', '60');
  entry.missing = exec('--', 'no-such-runner', 'a b');
  entry.silent = exec('--junit', 'none.xml', '--', 'true');
  entry.triples = await call('check_claim', { triples: [['Summit Tent', 'Maker', 'Northpeak']] });
  entry.threw = await call('repl-eval', { code: '(throw (ex-info "no stock" {}))' });
  await call('ailang-write', { path: 'bad.ail', content: 'module bad\nfunc (' });
  entry.cli = await call('ailang-cli', { op: 'fmt', path: 'bad.ail' });
  page = await openPage({ after: (close) => closers.push(close) }, browser, await startUi(stage));
});
after(async () => {
  try {
    for (const close of closers) await close();
  } finally {
    await browser?.close();
    await stage.close();
  }
});

test('every change has its diff, a large one on demand, and a change of mode is named', async () => {
  await openEntry(page, entry.changes);
  const file = (path) => page.locator(`.card:has(> header code:text-is("${path}"))`);
  assert.deepEqual(await file('src/tax.js').locator('.bad, .good').allTextContents(), ['1-const rate = 19;', '1+const rate = 20;']);
  assert.equal(await file('long.txt').locator('.tally').textContent(), '+600−600');
  assert.equal(await file('README.md').textContent(), 'README.md mode changed to executable');
  assert.equal(await file('package-lock.json').locator('.diff').count(), 0);
  await file('package-lock.json').locator('button').click();
  await file('package-lock.json').locator('.diff').waitFor();
  assert.equal(await file('package-lock.json').locator('.good').count(), 2760);
});

test('a failed run begins with its failing tests, and its output keeps its colours', async () => {
  await openEntry(page, entry.junit);
  assert.deepEqual(await texts('.failure b'), ['rounds <b>']);
  assert.equal((await texts('#entry pre'))[0], 'expected 1.20, got 1.19\nat tax.js:7');
  assert.deepEqual(await texts('.hue-red'), ['1 failed']);

  await openEntry(page, entry.noisy);
  assert.equal((await texts('#entry pre'))[0], 'not ok 4001 - rounds\n  got 1.19');
  await page.click('pre button');
  assert.equal((await texts('#entry pre'))[1].split('\n').length, 8003);
});

test('a run that did not finish, or left no results, shows its command and the reason', async () => {
  for (const [index, outcome, command, reason] of [
    [entry.timeout, 'timeout', 'sleep 60', /timeout of 1 s/],
    [entry.missing, 'not started', "no-such-runner 'a b'", /no-such-runner/],
    [entry.silent, 'no results', 'true', /did not write .*none\.xml/],
  ]) {
    await openEntry(page, index);
    assert.deepEqual([await page.textContent('#entry h2 .pill'), await page.textContent('.command code')], [outcome, command]);
    assert.match(await page.textContent('#entry .callout'), reason);
  }
});

test('a claim sent as triples shows itself and its evidence', async () => {
  await openEntry(page, entry.triples);
  assert.equal(await page.textContent('blockquote'), 'Summit Tent | Maker | Northpeak');
  assert.match(await page.textContent('#entry .facts'), /Northpeak.*products\.csv:2/);
});

test('code that threw and a tool that exited 1 are problems, and the filter keeps the focus', async () => {
  await page.press('#filters a:has-text("Problems")', 'Enter');
  await page.getByText(`Entry #${entry.cli} ·`).waitFor();
  assert.match(await page.evaluate(() => document.activeElement.textContent), /^Problems\d+$/);
  assert.match(await page.textContent(`.row[data-index="${entry.cli}"]`), /failed.*fmt.*bad\.ail/);
  assert.match(await page.textContent(`.row[data-index="${entry.threw}"]`), /failed.*ex-info/);
  await openEntry(page, entry.threw);
  assert.match((await texts('#entry pre'))[0], /no stock/);
  await page.click('#filters a:has-text("All")');
});

test('an erasure takes the text from the open entry, the list, the counts and the search', async () => {
  const index = await call('check_claim', { claim: FALSE_CLAIM });
  await openEntry(page, index);
  await page.locator('#filters a:text-is("Claims") span:text-is("2")').waitFor();
  stage.json('erase', String(index), '--reason', 'A test');
  await page.getByText('The content of this entry was erased').waitFor();
  assert.ok(!(await page.textContent('main')).includes('$130'));
  assert.equal(await page.textContent('#filters a:has-text("Claims")'), 'Claims1');
  await page.fill('#search input', '$130');
  await page.press('#search input', 'Enter');
  await page.getByText('No entry matches').waitFor();
  await page.fill('#search input', '');
});

test('the notice of a lost connection clears by itself', async () => {
  await page.context().setOffline(true);
  await page.getByText('does not answer').waitFor();
  await page.context().setOffline(false);
  await page.locator('#notice').waitFor({ state: 'hidden' });
});

test('four-digit counts are whole, and a long name does not hide an outcome', async () => {
  const fits = (inner, outer) => page.$$eval(inner, (all, selector) => all.length > 0 && all.every((node) =>
    node.getBoundingClientRect().right <= node.closest(selector).getBoundingClientRect().right + 1), outer);
  await page.click('#filters a:has-text("Runs")');
  await manyCalls(10);
  await page.locator('#filters span:text("1,0")').first().waitFor();
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    assert.ok(await fits('#filters a', '#timeline') && await fits('.row .pill', '.what'));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});

for (const [name, open] of [
  ['Chromium', (t, url) => openPage(t, browser, url)], ['Firefox', (t, url) => openInFirefox(t, stage, url)],
]) {
  test(`in ${name}, the rows in view stay there while hundreds of calls arrive`, async (t) => {
    await manyCalls(1);
    const tab = await open(t, await startUi(stage));
    const shown = (selector) => until(() => tab.evaluate((wanted) => document.querySelector(wanted) !== null, selector));
    const placeOf = (index) => tab.evaluate((wanted) =>
      document.querySelector(`.row[data-index="${wanted}"]`).getBoundingClientRect().top, index);
    await shown('.row[aria-current]');
    const index = await tab.evaluate(() => {
      document.getElementById('rows').scrollTop = 2000;
      // The page does not ask while it is hidden, so all the calls come between two refreshes.
      Object.defineProperty(document, 'hidden', { value: true, configurable: true });
      return Number(document.querySelectorAll('.row')[38].dataset.index);
    });
    const offset = await placeOf(index);
    await manyCalls(2);
    await tab.evaluate(() => delete document.hidden);
    await shown('button.newer');
    assert.ok(Math.abs(await placeOf(index) - offset) <= 1);
    await tab.evaluate(() => document.querySelector('button.newer').click());
    await shown(`.row[data-index="${index + 238}"]`);
    assert.ok(Math.abs(await placeOf(index) - offset) <= 1);
  });
}

test('a fresh link signs in a tab that is already at its address', async (t) => {
  const first = stage.start(['ui']);
  const [, address] = await awaitOutput(first, /http:\/\/([^/]+)\/\S+\n/);
  const tab = await openPage(t, browser, `http://${address}/`);
  await tab.getByText('not signed in').waitFor();
  first.kill('SIGTERM');
  await first.ended;
  await tab.goto(await startUi(stage, '--http', address));
  await tab.waitForSelector('.row');
  assert.ok(await tab.isHidden('#notice'));
});
