// Made the two archives beside it, with a build of the first release: WARRANT=THAT_BUILD node make.mjs
// Their signing keys and tokens guard nothing.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

import { Postgres } from '../support/postgres.mjs';
import { CLAIM, CUSTOMERS, SHOP, sql, workbook } from '../support/sources.mjs';
import { Stage } from '../support/stage.mjs';

for (const store of ['sqlite', 'postgresql']) {
  const stage = new Stage();
  const postgres = store === 'postgresql' ? new Postgres() : undefined;
  await postgres?.create();
  if (postgres) stage.env.WARRANT_STORE = postgres.url();
  sql(join(stage.folder, 'shop.db'), SHOP);
  workbook(join(stage.folder, 'customers.xlsx'), { Customers: CUSTOMERS });
  stage.write('shop.tardy', 'agent Shop {\n  let price: Fact = receive("What does the Summit Tent cost?") @verified\n}\n');
  stage.episode('work');
  const token = stage.mint('--episode', 'work', '--ttl', '0', '--grant', 'Claims.Check=knowledge:5', '--grant', 'Workspace.Write=worktree:5');
  const agent = stage.mint('--ttl', '0', '--agent', '*',
    '--grant', 'Claims.Check=knowledge:unlimited', '--grant', 'Agents.Read=program:unlimited', '--grant', 'Agents.Submit=program:unlimited');
  const daemon = await stage.listen('shop.tardy', '--program-id', 'shop', '-k', 'shop.db?table=products', '-k', 'customers.xlsx', '--http', '0');
  const entry = async (...call) => (await daemon.call(...call)).provenance.entry_index;
  const made = { token, agent };
  made.verified = await entry(token, 'check_claim', { claim: CLAIM });
  made.contradicted = await entry(token, 'check_claim', { claim: 'The Summit Tent costs $130.' });
  made.reply = await entry(token, 'check_reply', { text: CLAIM });
  made.erased = await entry(token, 'check_claim', { claim: 'The Ridge Pack costs $145.' });
  await entry(token, 'ailang-write', { path: 'notes.txt', content: 'kept\n' });
  await entry(agent, 'submit_claim', { agent: 'price', claim: CLAIM });
  made.frozen = await entry(agent, 'verify_claim', { agent: 'price' });
  daemon.child.kill('SIGTERM');
  await daemon.child.ended;
  stage.json('erase', String(made.erased), '--reason', 'a mistake');
  stage.write('receipt.json', stage.run(['receipt', '--episode', 'work']).stdout);
  stage.write('key.txt', stage.run(['key', 'show']).stdout);
  stage.write('checkpoint.txt', stage.run(['key', 'checkpoint']).stdout);
  stage.write('made.json', JSON.stringify(made));
  if (postgres) stage.write('store.sql', postgres.client('pg_dump', ['--no-owner']));
  for (const name of ['repository', 'products.csv', 'state/worktrees']) rmSync(join(stage.folder, name), { recursive: true });
  execFileSync('tar', ['-czf', join(import.meta.dirname, `${store}.tar.gz`), '--owner=0', '--group=0', '-C', stage.folder, '.']);
  await stage.close();
  await postgres?.close();
}
