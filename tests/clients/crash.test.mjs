// The daemon is killed while agents write, again and again.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Stage, until } from './support/stage.mjs';

const BUDGET = 100_000;
const ref = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
const contentOf = (name) => `${name}\n`.repeat(2000);

async function entriesOf(daemon, token, tool) {
  const { entries } = await daemon.call(token, 'read_record', { limit: 500 });
  return Promise.all(entries.filter((entry) => entry.tool === tool)
    .map(async ({ index }) => (await daemon.call(token, 'read_record', { entry: index })).entry));
}

test('each change on disk has its record, and no budget comes back', async (t) => {
  const stage = new Stage();
  t.after(() => stage.close());
  const agents = ['one', 'two', 'three'].map((id) => ({
    worktree: stage.episode(id),
    token: stage.mint('--episode', id, '--grant', `Workspace.Write=worktree:${BUDGET}`, '--grant', 'Workspace.Read=worktree:unlimited'),
    acknowledged: [],
  }));

  for (let round = 0; round < 6; round += 1) {
    const daemon = await stage.daemon();
    let replies = 0;
    const writing = agents.flatMap((agent) => [0, 1, 2].map(async (client) => {
      for (let turn = 0; ; turn += 1) {
        const path = `${round}-${client}-${turn}.txt`;
        await daemon.call(agent.token, 'ailang-write', { path, content: contentOf(path) });
        agent.acknowledged.push(path);
        replies += 1;
        if (replies === 10 + round) daemon.child.kill('SIGKILL');
      }
    }));
    await Promise.allSettled(writing);
    assert.ok(replies >= 10 + round, 'the writes ended before the kill');
    await daemon.child.ended;
  }

  const daemon = await stage.daemon();
  for (const { worktree, token, acknowledged } of agents) {
    const writes = await entriesOf(daemon, token, 'ailang-write');
    const recorded = new Map(writes.map(({ status, facts }) => [facts.changes[0].path, { status, ...facts.changes[0] }]));
    for (const name of readdirSync(worktree).filter((each) => !['.git', 'README.md'].includes(each))) {
      const bytes = readFileSync(join(worktree, name));
      assert.equal(bytes.toString(), contentOf(name), `${name} is whole`);
      assert.equal(recorded.get(name)?.after, ref(bytes), `${name} has its record`);
    }
    for (const name of acknowledged) assert.equal(recorded.get(name).status, 'ok');
    for (const [name, { status }] of recorded) assert.ok(status === 'indeterminate' || existsSync(join(worktree, name)));

    const next = await daemon.call(token, 'ailang-write', { path: 'last.txt', content: '' });
    const { object } = await daemon.call(token, 'read_record', { ref: next.world.effects[0].record });
    assert.equal(JSON.parse(object.text).budgetBefore, BUDGET - writes.length);
  }
  assert.equal(stage.run(['audit']).status, 0);
});

test('a run that is cut off leaves what it wrote on the record, and its unit spent', async (t) => {
  const stage = new Stage();
  t.after(() => stage.close());
  const worktree = stage.episode('cut');
  const token = stage.mint('--episode', 'cut', '--grant', 'Ailang.Run=worktree:1', '--grant-all', 'unlimited');
  let daemon = await stage.daemon();
  await daemon.call(token, 'ailang-write', {
    path: 'slow.ail',
    content: `module slow
import std/fs (writeFile, appendFile, removeFile)
func spin(n: int) -> int { spin(n + 1) }
export func main() -> int ! {FS} {
  writeFile("README.md", "begun"); writeFile("brief", ""); appendFile("README.md", " and more"); removeFile("brief");
  writeFile("flag", ""); spin(0)
}
`,
  });
  const cutOff = assert.rejects(daemon.call(token, 'ailang-run', { path: 'slow.ail' }));
  await until(() => existsSync(join(worktree, 'flag')));
  daemon.child.kill('SIGKILL');
  await cutOff;

  daemon = await stage.daemon();
  const [run] = await entriesOf(daemon, token, 'ailang-run');
  assert.equal(run.status, 'indeterminate');
  assert.deepEqual(run.facts.changes.map(({ path, after }) => [path, after]),
    [['README.md', ref('begun and more')], ['flag', ref('')]]);
  assert.equal((await daemon.call(token, 'ailang-run', { path: 'slow.ail' })).denial, 'denied:budget');
  stage.json('episode', 'rebuild', 'cut', '--into', 'rebuilt');
  assert.equal(readFileSync(join(stage.folder, 'rebuilt/README.md'), 'utf8'), 'begun and more');
});

test('a protected path that a command made does not outlive the daemon', async (t) => {
  const stage = new Stage();
  t.after(() => stage.close());
  const worktree = stage.episode('cut');
  const token = stage.mint('--episode', 'cut', '--grant', 'Workspace.Exec=worktree:1');
  const daemon = await stage.daemon('--command', "plant=sh -c 'mkdir .claude; touch begun; exec sleep 600'");
  let answer;
  const call = daemon.call(token, 'workspace-exec', { command: 'plant' }).then((reply) => { answer = reply; }, () => {});
  await until(() => answer || existsSync(join(worktree, 'begun')));
  if (answer?.refused?.includes('bubblewrap')) return t.skip(answer.refused);
  const note = readFileSync(join(stage.folder, 'state/commands/cut'));
  daemon.child.kill('SIGKILL');
  await call;
  await until(() => !existsSync(join(stage.folder, 'state/commands/cut')));
  assert.ok(!existsSync(join(worktree, '.claude')));

  // A power cut leaves the note, and nobody to act on it.
  for (const wake of [() => stage.daemon(), () => stage.json('episode', 'diff', 'cut')]) {
    stage.write('state/commands/cut', note);
    stage.write('state/worktrees/cut/.mcp.json', '{}');
    await wake();
    assert.ok(!existsSync(join(worktree, '.mcp.json')));
  }
  assert.equal(readdirSync(worktree).filter((name) => name.startsWith('undone-')).length, 3);
});
