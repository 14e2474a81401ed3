// The scenarios of the official MCP conformance suite that apply to a server with tools of its own.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';

import { ROOT, Stage } from './support/stage.mjs';

const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'resources-list', 'dns-rebinding-protection'],
  '2026-07-28': [
    'server-stateless', 'http-header-validation', 'tools-list', 'caching', 'resources-list',
    'sep-2164-resource-not-found', 'dns-rebinding-protection', 'server-sse-multiple-streams',
  ],
};

// The first four call tools that only the suite's own server has, and the last needs prompts.
const INAPPLICABLE = [
  'server-stateless:sep-2575-server-rejects-undeclared-capability',
  'server-stateless:sep-2575-missing-capability-http-400',
  'server-stateless:sep-2575-http-server-no-independent-requests-on-stream',
  'server-stateless:sep-2575-server-no-log-without-loglevel',
  'caching:sep-2549-prompts-list-caching-hints',
];

const stage = new Stage();
const baseline = stage.write('baseline.yml', JSON.stringify({ server: INAPPLICABLE }));
let proxy;

// The suite cannot send a token, so a proxy adds one and changes nothing else.
before(async () => {
  const daemon = await stage.daemon();
  stage.episode('suite');
  const authorization = `Bearer ${stage.mint('--episode', 'suite', '--grant-all', '100')}`;
  proxy = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: [...incoming.rawHeaders, 'Authorization', authorization] };
    incoming.pipe(request(daemon.url + incoming.url, options,
      (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers))));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
});

after(() => {
  proxy?.close().closeAllConnections();
  return stage.close();
});

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`${revision} ${scenario}`, async () => {
      // The suite needs Node 22, which package.json brings.
      const suite = spawn(join(ROOT, 'node_modules/.bin/node'), [
        join(ROOT, 'node_modules/.bin/conformance'), 'server', '--url', `http://127.0.0.1:${proxy.address().port}/mcp/`,
        '--spec-version', revision, '--scenario', scenario, '--expected-failures', baseline,
      ], { cwd: stage.folder });
      const [[code], out, errors] = await Promise.all([once(suite, 'close'), text(suite.stdout), text(suite.stderr)]);
      assert.equal(code, 0, out + errors);
      assert.match(out, /Passed: [1-9]/);
    });
  }
}
