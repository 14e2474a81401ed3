// The search, the overview and the place to try things on the operator's page.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launchBrowser, openPage, startUi } from './support/browser.mjs';
import { FALSE_CLAIM, PRODUCTS, Stage, TRUE_CLAIM } from './support/stage.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
const UNTAUGHT = 'Northpeak peddles the Summit Tent.';
const LESSON = 'Maker: Y peddles X';

const stage = new Stage();
const entry = {};
let browser;

before(async () => {
  let daemon;
  [browser, daemon] = await Promise.all([launchBrowser(), stage.daemon()]);
  const token = stage.mint('--grant', 'Claims.Check=knowledge:unlimited');
  const spender = stage.mint('--grant', 'Claims.Check=knowledge:0');
  const body = Array.from({ length: 60 },
    (_, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'lookup', arguments: { query: 'filler' } } }));
  await daemon.ask('/mcp', { token: spender, body });
  for (const [name, text, reference] of [
    ['sent', TRUE_CLAIM, 'T-1'],
    ['blocked', FALSE_CLAIM, 'T-17'],
    ['alsoBlocked', 'The price of the Ridge Pack is $45.', 'T-17'],
    ['untaught', UNTAUGHT, 'T-2'],
    ['again', UNTAUGHT, 'T-3'],
    ['alike', 'Altura peddles the Ridge Pack.', 'T-4'],
    ['markup', `Die Straße \`${MARKUP}\` zählt.`, MARKUP],
  ]) entry[name] = (await daemon.call(token, 'check_reply', { text, reference })).provenance.entry_index;
  for (let round = 0; round < 2; round++) await daemon.ask('/mcp', { token: spender, body });
});
after(async () => {
  await browser?.close();
  await stage.close();
});

function reportUrl() {
  const file = join(stage.folder, 'report.html');
  assert.equal(stage.run(['report', '--html', file]).status, 0);
  return pathToFileURL(file).href;
}

const listed = (page) => page.$$eval('.row', (rows) => rows.map((row) => Number(row.dataset.index)));

async function search(page, text) {
  await page.$eval('#rows > *', (first) => first.classList.add('earlier'));
  await page.fill('#search input', text);
  await page.press('#search input', 'Enter');
  await page.waitForSelector('.earlier', { state: 'detached' });
  return listed(page);
}

for (const [name, address] of [['warrant ui', () => startUi(stage)], ['warrant report --html', reportUrl]]) {
  describe(name, () => {
    test('finds entries by words and by reference, and jumps to one among its neighbours', async (t) => {
      const page = await openPage(t, browser, await address());
      await page.waitForSelector('.row');
      assert.deepEqual(await search(page, 'pack RIDGE'), [entry.alike, entry.alsoBlocked]);
      assert.deepEqual(await search(page, '"pack ridge"'), []);
      assert.deepEqual(await search(page, 'straße ZÄHLT'), [entry.markup]);
      assert.deepEqual(await search(page, 'ref:T-17'), [entry.alsoBlocked, entry.blocked]);
      assert.deepEqual(await search(page, 'ref:T-1'), [entry.sent]);
      assert.deepEqual(await search(page, `ref:${MARKUP}`), [entry.markup]);
      assert.equal(await page.locator('img').count(), 0);

      await search(page, `#${entry.blocked}`);
      await page.getByText(`Entry #${entry.blocked} ·`).waitFor();
      for (const index of [entry.blocked - 3, entry.blocked + 3]) {
        const box = await page.locator(`.row[data-index="${index}"]`).boundingBox();
        assert.ok(box.y > 150 && box.y < 750, `entry ${index} is at ${box.y}`);
      }
      await page.click('button.newer');
      await page.waitForSelector('button.newer', { state: 'detached' });
      const indexes = await listed(page);
      assert.deepEqual(indexes, indexes.map((_, at) => entry.markup + 120 - at));
    });

    test('counts the replies, and groups what was not verified by its cause', async (t) => {
      const page = await openPage(t, browser, await address());
      await page.click('#views a:text("Overview")');
      await page.waitForSelector('.cause');
      assert.deepEqual(await page.locator('.total').allTextContents(), ['1 sent 14%', '4 for review 57%', '2 blocked 29%']);
      assert.ok(await page.locator('.bar .bad').count() > 0);
      const [first, second] = [0, 1].map((at) => page.locator('.cause').nth(at));
      assert.equal(await first.locator('.pill').textContent(), '3 sentences');
      assert.deepEqual(await first.locator('q').allTextContents(), ['Altura peddles the Ridge Pack.', UNTAUGHT]);
      assert.equal(await first.locator('.lesson code').textContent(), LESSON);
      assert.equal(await second.locator('header').textContent(), 'Contradicted: Price2 sentences');
      assert.equal(await page.locator('img').count(), 0);
      await second.locator('a').last().click();
      await page.getByText(`Entry #${entry.blocked} ·`).waitFor();
    });
  });
}

async function openTrial(t, ...args) {
  const page = await openPage(t, browser, await startUi(stage, ...args));
  await page.click('#views a:text("Try")');
  return page;
}

test('a tried reply shows its readings, cells, stray figures and correction, and is not recorded', async (t) => {
  const logged = stage.run(['log']).stdout;
  const page = await openTrial(t, '-k', stage.products);
  assert.match(await page.textContent('#catalog tr:has-text("Price")'), /measure.*USD/);
  await page.fill('[name=context]', 'How much is the Summit Tent?');
  await page.fill('[name=text]', `It costs $130. The Ridge Pack is made by Altura. \`${MARKUP}\` takes $777.`);
  await page.waitForSelector('.decision.bad');
  assert.match(await page.textContent('#judged .evidence header'), /Read as .*Summit Tent.*\$130/);
  assert.deepEqual(await page.locator('td.cited.bad').allTextContents(), ['310 USD']);
  assert.deepEqual(await page.locator('td.cited.good').allTextContents(), ['Altura']);
  assert.deepEqual(await page.locator('.nowhere .pill').allTextContents(), ['$130', '$777']);
  assert.match(await page.textContent('.corrected pre'), /^It costs \$310\. .*<img/);
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(stage.run(['log']).stdout, logged);
});

test('a line that is copied into the dictionary counts at once, and a private column is not shown', async (t) => {
  const dictionary = stage.write('dictionary.txt', '');
  const data = stage.write('own/products.csv', PRODUCTS);
  const page = await openTrial(t, '-k', data, '--phrasings', dictionary, '--state', join(stage.folder, 'unused'));
  const check = async (selector) => {
    await page.click('#attempt button');
    await page.waitForSelector(selector);
  };
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.fill('[name=text]', UNTAUGHT);
  await page.click('#judged .lesson button');
  await page.getByText('Copied').waitFor();
  assert.match(await page.textContent('#trial'), /2\.1 kg/);
  stage.write('dictionary.txt', `${await page.evaluate(() => navigator.clipboard.readText())}\ncolumn "Weight (kg)": private\n`);
  await check('.decision.good');
  assert.doesNotMatch(await page.textContent('#trial'), /Weight|2\.1/);
  stage.write('own/products.csv', PRODUCTS.replace('Northpeak', 'Lumora') + 'Drift Bag,Northpeak,189,1.1\n');
  await check('.decision.bad');
  stage.write('dictionary.txt', 'column wieght: unit kg\n');
  await check('#judged .callout:text("dictionary.txt:1")');
});

test('without knowledge, the place to try things says how to get it', async (t) => {
  await (await openTrial(t)).getByText('warrant ui -k FILE').waitFor();
  assert.match(stage.run(['ui', '--we', 'Northpeak']).stderr, /needs -k/);
});
