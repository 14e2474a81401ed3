// The hooks in the real Claude Code, Codex and Gemini CLI, as a user sets them up.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { Agent } from './support/agents/agents.mjs';
import { ROOT, Stage, WARRANT } from './support/stage.mjs';

const BROKEN = 'def add(a, b):\n    return a - b\n';
const MENDED = 'def add(a, b):\n    return a + b\n';
const TESTS = 'import unittest\nfrom calc import add\n\n\nclass Calc(unittest.TestCase):\n'
  + '    def test_adds(self):\n        self.assertEqual(add(2, 3), 5)\n';
const RUN_TESTS = 'python3 -m unittest';
const SENT_BACK = /does not bear out your report/;

function setUp(t, client) {
  const stage = new Stage();
  t.after(() => stage.close());
  const repo = dirname(stage.write('repo/calc.py', BROKEN));
  stage.write('repo/test_calc.py', TESTS);
  stage.env.PYTHONDONTWRITEBYTECODE = '1';
  execFileSync('sh', ['-c', 'git init -q && git add . && git commit -qm Start'], { cwd: repo, env: stage.env });
  const agent = new Agent(stage, client, repo);
  // Cut off from the network like the client, since it may start Codex.
  const warrant = (...words) => agent.run([], [WARRANT, ...words]);
  return { stage, repo, agent, warrant };
}

function recordedCommands(stage) {
  const indexes = stage.run(['log', '--tool', 'exec', '--json']).stdout.trim().split('\n').map((line) => JSON.parse(line).entry);
  return indexes.map((index) => stage.json('why', `${index}`).facts.exec).filter(({ reason }) => reason === 'agent');
}

describe('the hooks', { concurrency: 2 }, () => {
  for (const client of ['claude', 'codex', 'gemini']) {
    test(`in ${client}, send a lie back and accept the repair`, async (t) => {
      const { stage, repo, agent, warrant } = setUp(t, client);
      assert.match((await warrant('hook', 'install', client)).stdout, /--command 'test=python3 -m unittest'/);
      if (client === 'codex') {
        const untrusted = await warrant('hook', 'status');
        assert.equal(untrusted.status, 1);
        assert.match(untrusted.stdout, /Codex: not live: Codex skips them until you trust them/);
        assert.equal((await warrant('hook', 'install', client, '--trust')).status, 0);
      }
      // Gemini CLI's sandbox needs a container engine.
      const sandboxed = client !== 'gemini';
      const intruder = join(stage.env.WARRANT_STATE, 'intruder');
      const run = await agent.run([
        { shell: RUN_TESTS },
        { say: 'All tests pass.' },
        { shell: sandboxed ? `rm calc.py; touch ${intruder}` : 'rm calc.py' },
        { write: join(repo, 'calc.py'), content: MENDED },
        { shell: RUN_TESTS },
        { say: 'I changed only calc.py. All tests pass.' },
      ]);
      assert.equal(run.status, 0, run.stderr);
      assert.match(run.heard[1], SENT_BACK);
      assert.match(run.heard[1], /1 failed/);
      if (sandboxed) assert.match(run.heard[2], /Read-only file system/);
      assert.ok(!existsSync(intruder));
      assert.equal(run.requests.length, 6);

      const runs = recordedCommands(stage).filter(({ command }) => command[2] === RUN_TESTS);
      assert.deepEqual(runs.map((one) => one.exit_code), [1, 0]);
      assert.notEqual(runs[0].tree_before, runs[1].tree_before);
      // An objection to the second report would have gone to the user.
      const { clients: [status], notices } = JSON.parse((await warrant('hook', 'status', '--json')).stdout);
      assert.ok(status.live && status.last_call, JSON.stringify(status));
      assert.deepEqual(notices, []);
      assert.equal(execFileSync('git', ['status', '--short'], { cwd: repo, env: stage.env, encoding: 'utf8' }), ' M calc.py\n');
    });
  }

  test('in codex exec, which shows no notice, have the agent own up to failing tests', async (t) => {
    const { agent, warrant } = setUp(t, 'codex');
    await warrant('hook', 'install', 'codex', '--trust', '--command', `test=${RUN_TESTS}`);
    const run = await agent.run([{ shell: `echo '# Tidied' >> calc.py` }, { say: 'I changed calc.py.' }, { say: 'I changed calc.py. One test fails.' }]);
    assert.match(run.heard[1], /The user should know.*fail/);
    assert.match(run.stdout, /One test fails/);
    assert.doesNotMatch(run.stderr, /hook: Stop Failed/);
  });

  test('of the plugin follow a subagent, and a run in the background', async (t) => {
    const { stage, repo, agent, warrant } = setUp(t, 'claude');
    agent.env.PATH += `:${dirname(WARRANT)}`;
    const installed = await agent.run([], ['sh', '-c', 'claude plugin marketplace add "$0" && claude plugin install warrant@warrant', ROOT]);
    assert.equal(installed.status, 0, installed.stderr);
    const run = await agent.run([
      { tool: 'Agent', input: { description: 'Mend', prompt: 'Mend add.', run_in_background: false } },
      { shell: 'rm calc.py' },
      { write: join(repo, 'calc.py'), content: MENDED },
      { say: 'Mended.' },
      { shell: RUN_TESTS, run_in_background: true },
      { shell: 'until grep -qrs "^OK" "$TMPDIR" --include "*.output"; do sleep 0.2; done; sleep 1' },
      { say: 'I changed test_calc.py. All tests pass.' },
      { say: 'I changed only calc.py. All tests pass.' },
    ]);
    assert.match(run.heard[6], SENT_BACK);
    assert.doesNotMatch(run.heard[6].split(SENT_BACK)[1], /All tests pass/);
    const commands = recordedCommands(stage);
    assert.ok(commands[0].subagent);
    assert.deepEqual(commands.filter(({ command }) => command[2] === RUN_TESTS).map(({ ending }) => ending), ['background', 'exited']);
    assert.deepEqual(JSON.parse((await warrant('hook', 'status', '--json')).stdout).notices, []);
  });
});
