// How quick the operator's page is on a long log: node bench/page.mjs [ENTRIES]
// The peer is the same page on a log of 1,000 entries, in the same run. WARRANT names the binary.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { launchBrowser, startUi } from '../tests/clients/support/browser.mjs';
import { FALSE_CLAIM, Stage, TRUE_CLAIM } from '../tests/clients/support/stage.mjs';

const BATCH = 100;
const CLIENTS = 32;

// One call in ten is a write; the rest are claims.
async function fill(daemon, tokens, entries) {
  const call = (id) => (id % 10 === 0
    ? { name: 'ailang-write', arguments: { path: 'notes.txt', content: `${Math.random()}\n` } }
    : { name: 'check_claim', arguments: { claim: id % 2 ? TRUE_CLAIM : FALSE_CLAIM } });
  let left = entries / BATCH;
  await Promise.all(Array.from({ length: CLIENTS }, async (_, client) => {
    while (left-- > 0) {
      const body = Array.from({ length: BATCH }, (unused, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: call(id) }));
      const { json } = await daemon.ask('/mcp', { token: tokens[client % tokens.length], body });
      if (!json.every(({ result }) => result && !result.isError)) throw new Error(JSON.stringify(json[0]));
    }
  }));
}

async function timed(action) {
  const start = performance.now();
  await action();
  return Math.round(performance.now() - start);
}

async function browse(browser, url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(600_000);
  const click = (target, done) => timed(async () => {
    await page.$eval(target, (element) => element.click());
    await page.waitForFunction((selector) => document.querySelector(selector), done);
  });
  const search = (text, done) => timed(() => page.evaluate(async ([words, selector]) => {
    const form = document.getElementById('search');
    document.getElementById('rows').replaceChildren();
    form.elements.search.value = words;
    form.requestSubmit();
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  }, [text, done]));
  const times = {
    'first screen': await timed(() => page.goto(url).then(() => page.waitForSelector('#entry h2'))),
    'open an entry': await click('.row:nth-child(50)', '.row:nth-child(50)[aria-current]'),
    'older entries': await click('button.older', '.row:nth-child(200)'),
    'filter': await click('#filters a:nth-child(3)', '.row[aria-current]:first-child.plain'),
    'unfilter': await click('#filters a:nth-child(1)', '.row.good'),
    'log audited': await timed(() => page.waitForSelector('.seal.good')),
    'search': await search('summit tent', '.row:nth-child(100)'),
    // It has to look through every entry.
    'search in vain': await search('no such words', '.empty'),
    'by reference': await search('ref:first', '.row:only-child'),
    'jump': await search('#500', '.row[data-index="500"][aria-current]'),
    'overview': await click('#views a:nth-child(2)', '.cause'),
  };
  await page.close();
  return times;
}

const stage = new Stage();
const browser = await launchBrowser();
try {
  const daemon = await stage.daemon();
  const tokens = ['a', 'b', 'c', 'd'].map((id) => stage.episode(id) && stage.mint('--episode', id, '--grant-all', 'unlimited'));
  await daemon.call(tokens[0], 'check_reply', { text: FALSE_CLAIM, reference: 'first' });
  const file = join(stage.folder, 'report.html');
  const rows = {};
  let entries = 0;
  for (const size of [1000, Number(process.argv[2] ?? 100_000)]) {
    await fill(daemon, tokens, size - entries);
    entries = size;
    const writing = await timed(() => stage.run(['report', '--html', file]));
    rows[`report, ${size}`] = { ...await browse(browser, pathToFileURL(file).href), writing, MB: Math.round(statSync(file).size / 1e5) / 10 };
    rows[`ui, ${size}`] = await browse(browser, await startUi(stage));
  }
  console.log('Milliseconds:');
  console.table(rows);
} finally {
  await browser.close();
  await stage.close();
}
