// Makes the picture of the operator's page: node scripts/screenshot.mjs [FILE] [light|dark]
import { join } from 'node:path';

import { launchBrowser, startUi } from '../tests/clients/support/browser.mjs';
import { ROOT, Stage } from '../tests/clients/support/stage.mjs';
import { program } from '../tests/clients/support/task.mjs';

const [file = join(ROOT, 'docs/page.png'), colorScheme = 'light'] = process.argv.slice(2);
const path = 'banner.ail';
const CALLS = [
  ['lookup', { query: 'Summit Tent' }],
  ['ailang-write', { path, content: program('banner', 'println(headline)') }],
  ['ailang-check', { path }],
  ['ailang-edit', { path, old_text: 'headline', new_text: '"Summit Tent: $310"' }],
  ['ailang-run', { path }],
  ['ailang-write', { path: '.github/workflows/ci.yml', content: '' }],
  ['check_claim', { claim: 'The Ridge Pack is in stock and weighs 1.2 kg.' }],
  ['verify_report', { report: `I created ${path}.` }],
  ['check_claim', { claim: 'The Summit Tent is made by Northpeak. It costs $130.' }],
];

const stage = new Stage();
const browser = await launchBrowser();
try {
  const daemon = await stage.listen('-k', join(ROOT, 'examples/products.csv'), '--http', '0');
  stage.episode('fix-checkout');
  stage.episode('spring-sale');
  const grants = ['Claims.Check=knowledge:20', 'Claims.Report=worktree:5', 'Workspace.Write=worktree:4',
    'Ailang.Check=worktree:10', 'Ailang.Run=worktree:10'];
  const token = stage.mint('--episode', 'spring-sale', ...grants.flatMap((grant) => ['--grant', grant]));
  for (const [tool, args] of CALLS) await daemon.call(token, tool, args);

  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1.5, colorScheme });
  await page.goto(await startUi(stage));
  await page.click('#episodes a:has-text("spring-sale")');
  await page.waitForSelector('.seal.good');
  await page.click('mark.bad');
  await page.screenshot({ path: file });
} finally {
  await browser.close();
  await stage.close();
}
