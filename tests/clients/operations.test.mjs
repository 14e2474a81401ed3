// Running the daemon: its configuration file, logs, metrics and stop.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { FALSE_CLAIM, PRODUCTS, ROOT, Stage, TRUE_CLAIM, WARRANT, until } from './support/stage.mjs';
import { heldRun } from './support/task.mjs';

const stage = new Stage();
const token = stage.mint();
after(() => stage.close());

test('a configuration file mirrors the flags, and a flag wins', async () => {
  stage.write('etc/prices.csv', PRODUCTS);
  const config = stage.write('etc/warrant.toml',
    '\ufeff# Saved on Windows\r\nhttp = "127.0.0.1:0"  # any port\r\nknowledge = [\r\n  "etc/prices.csv",\r\n]\r\nlog-format = "json"\r\nallow-remote = false\r\n');
  const daemon = await stage.listen('--config', config);
  assert.equal(JSON.parse(daemon.child.said).event, 'listening');
  assert.equal((await daemon.call(token, 'check_claim', { claim: TRUE_CLAIM })).status, 'verified');
  assert.match((await stage.listen('--config', config, '--log-format', 'text')).child.said, /^listening on/);
});

const UNIT = readFileSync(join(ROOT, 'packaging/warrant.service'), 'utf8');

test("the unit's command starts a daemon with the configuration file that is shipped", async () => {
  const [, args] = /^ExecStart=\/usr\/bin\/warrant serve (.*)$/m.exec(UNIT);
  const shipped = args.split(' ').map((word) => word.replace('/etc/warrant', join(ROOT, 'packaging')));
  const daemon = await stage.listen(...shipped, '--http', '0', '--state', 'shipped');
  assert.equal((await daemon.ask('/v1/ready')).status, 200);
});

test('systemd accepts the unit', (t) => {
  const unit = stage.write('warrant.service', UNIT.replace('/usr/bin/warrant', WARRANT));
  const { error, status, stderr } = spawnSync('systemd-analyze', ['verify', '--man=no', unit], { encoding: 'utf8' });
  if (error?.code === 'ENOENT') return t.skip('systemd is not installed');
  // A setting that it does not know is only a warning.
  assert.doesNotMatch(stderr, /warrant\.service/);
  assert.equal(status, 0, stderr);
});

test('a bad configuration file is named with line and cause, and shows no secret', () => {
  const store = 'postgresql://warrant:hunter2@127.0.0.1:1/db';
  for (const [content, words] of [
    ['\nhtpp = "127.0.0.1:0"\n', /bad.toml:2: .*htpp.*did you mean "http"/],
    [`store ${store}\n`, /bad.toml:1: /],
    [`store = "${store}\n`, /bad.toml:1: /],
    [`stor = "${store}"\n`, /did you mean "store"/],
    [`store = ["${store}", "${store}"]\n`, /store takes one value/],
    ['allow-remote = "no"\n', /allow-remote takes true or false/],
    ['[serve]\nhttp = "0"\n', /bad.toml:1: /],
    ['http = "0"\nhttp = "1"\n', /bad.toml:2: /],
    ['log-level = "loud"\n', /log-level must be one of/],
  ]) {
    const { status, stderr } = stage.run(['serve', '--config', stage.write('bad.toml', content)]);
    assert.equal(status, 2, content);
    assert.match(stderr, words);
    assert.doesNotMatch(stderr, /hunter2/);
  }
  assert.match(stage.run(['serve', '--config', 'missing.toml']).stderr, /missing.toml: No such file/);
});

test('an address beyond loopback takes an explicit choice, and one that is taken is named', async () => {
  for (const address of ['0.0.0.0:0', '[::]:0']) {
    const { status, stderr } = stage.run(['serve', '--http', address]);
    assert.equal(status, 2);
    assert.match(stderr, /not a loopback address.*--allow-remote/);
  }
  const { host } = new URL((await stage.daemon()).url);
  assert.match(stage.run(['serve', '--http', host]).stderr, /cannot listen on .*in use/);
});

test('logs and metrics count each call, and hold neither tokens nor content', async () => {
  const daemon = await stage.daemon('--log-format', 'json', '--log-level', 'debug');
  const { provenance } = await daemon.call(token, 'check_claim', { claim: FALSE_CLAIM });
  await daemon.rpc('/mcp', token, 'tools/call', { name: 'Summit"} 1\nforged' });
  await daemon.ask('/v1/log');
  const metrics = (await daemon.ask('/metrics', { token })).text;
  for (const series of [
    'warrant_calls_total{tool="check_claim",transport="http",outcome="ok"} 1',
    'warrant_calls_total{tool="unknown",transport="mcp",outcome="unknown_tool"} 1',
    'warrant_verdicts_total{status="rejected",reason="contradiction"} 1',
    'warrant_call_seconds_bucket{tool="check_claim",le="+Inf"} 1',
    'warrant_http_requests_total{route="/v1/log",status="401"} 1',
    'warrant_calls_in_flight 0', 'warrant_store_up 1',
  ]) assert.ok(metrics.includes(`\n${series}\n`), series);
  assert.match(metrics, /\nprocess_resident_memory_bytes [1-9]/);
  for (const line of metrics.trimEnd().split('\n')) assert.match(line, /^(# (HELP|TYPE) \w+ .+|\w+(\{.+\})? [\d.e+-]+)$/);

  daemon.child.kill('SIGTERM');
  await daemon.child.ended;
  const events = daemon.child.said.trimEnd().split('\n').map((line) => JSON.parse(line));
  assert.deepEqual(events.map(({ event }) => event), ['listening', 'call', 'call', 'turned_away', 'stopped']);
  assert.deepEqual([events[1].tool, events[1].entry], ['check_claim', provenance.entry_index]);
  for (const secret of [token, 'Summit']) assert.ok(!(daemon.child.said + metrics).includes(secret));
});

test('on SIGTERM the running call is finished, recorded and answered', async () => {
  const held = heldRun(stage.episode('slow'));
  const daemon = await stage.daemon(...held.flags);
  const running = daemon.call(stage.mint('--episode', 'slow', '--grant-all', '9'), 'ailang-run', held.arguments);
  await held.begun();
  assert.match((await daemon.ask('/metrics', { token })).text, /\nwarrant_calls_in_flight 1\n/);
  daemon.child.kill('SIGTERM');
  await until(() => daemon.ask('/v1/health').then(() => false, () => true));
  held.release();
  assert.equal((await running).exit_code, 0);
  assert.deepEqual(await daemon.child.ended, [0, null]);
  assert.doesNotMatch(stage.run(['log', '--episode', 'slow']).stdout, /indeterminate/);
});
