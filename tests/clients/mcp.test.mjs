// The official MCP clients, of both eras and on both transports, against the real binary.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

import { FALSE_CLAIM, PATIENT, ROOT, Stage, TRUE_CLAIM, WARRANT } from './support/stage.mjs';
import { doTask, walkBack } from './support/task.mjs';

const IDENTITY = { name: 'test', version: '1' };
const BRIEF_TOOLS = ['check_claim', 'check_reply', 'lookup', 'describe_knowledge', 'compute'];
const KITS = [
  { name: 'SDK 1.x, with a handshake', make: () => new OlderClient(IDENTITY), Stdio: OlderStdio, Http: OlderHttp },
  {
    name: 'client 2.x, with a handshake', revision: '2025-11-25',
    make: () => new Client(IDENTITY), Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport,
  },
  {
    name: 'client 2.x, stateless', revision: '2026-07-28',
    make: () => new Client(IDENTITY, { versionNegotiation: { mode: 'auto' } }),
    Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport,
  },
];

// Listing the tools makes the client hold every later result to its output schema.
async function connect(t, kit, transport) {
  const client = kit.make();
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  t.after(() => client.close());
  if (kit.revision) assert.equal(client.getNegotiatedProtocolVersion(), kit.revision);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  async function call(name, args) {
    const result = await client.callTool({ name, arguments: args });
    assert.deepEqual(errors, []);
    assert.ok(!result.isError, result.content[0].text);
    if (!BRIEF_TOOLS.includes(name)) assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    assert.deepEqual(result.provenance, result.structuredContent.provenance);
    assert.ok(result.provenance.entry_index > 0);
    return result.structuredContent;
  }
  return { client, names, call };
}

function newStage(t) {
  const stage = new Stage();
  t.after(() => stage.close());
  return stage;
}

for (const kit of KITS) {
  const stdio = (stage, args, env) => new kit.Stdio({ command: WARRANT, args: ['serve', ...PATIENT, ...args], env: { ...stage.env, ...env } });
  const http = (daemon, token) =>
    new kit.Http(new URL('/mcp', daemon.url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } });

  describe(kit.name, () => {
    test('checks claims on stdio, with no token and no program', async (t) => {
      const stage = newStage(t);
      const { client, names, call } = await connect(t, kit, stdio(stage, ['-k', stage.products]));
      assert.ok(names.includes('check_claim') && !names.includes('ailang-read'));
      assert.equal((await call('check_claim', { claim: TRUE_CLAIM })).status, 'verified');
      const verdict = await call('check_claim', { claim: FALSE_CLAIM });
      assert.deepEqual([verdict.status, verdict.reason, verdict.parts[0].evidence[0].line], ['rejected', 'contradiction', 2]);
      assert.match(JSON.stringify(await call('lookup', { query: 'Summit Tent' })), /Northpeak/);

      assert.equal((await call('check_claim', { claim: TRUE_CLAIM, data: {} })).denial, 'denied:effect-name');
      assert.equal((await client.callTool({ name: 'check_claim', arguments: { claim: 7 } })).isError, true);
      await assert.rejects(client.callTool({ name: 'ailang-read', arguments: { path: 'a' } }), /unknown tool "ailang-read"/);
      await assert.rejects(client.callTool({ name: 'check_claim', arguments: { claim: 'a'.repeat(5 << 20) } }), /request-size/);
      const [guide] = (await client.listResources()).resources;
      assert.match((await client.readResource({ uri: guide.uri })).contents[0].text, /### check_claim/);
    });

    test('goes from listing tools to reading a frozen fact', async (t) => {
      const stage = newStage(t);
      const { names, call } = await connect(t, kit, stdio(stage, [join(ROOT, 'examples/receive.tardy')]));
      for (const name of ['submit_claim', 'verify_claim', 'read_agent']) assert.ok(names.includes(name), name);
      const { name: agent, trust } = (await call('list_agents', {})).agents.find(({ prompt }) => /France/.test(prompt));
      const claim = 'The capital of France is Paris.';

      assert.equal((await call('submit_claim', { agent, claim: 'The capital of France is London.' })).status, 'pending');
      assert.equal((await call('verify_claim', { agent })).status, 'rejected');
      await call('submit_claim', { agent, claim });
      assert.equal((await call('verify_claim', { agent })).status, 'verified');
      assert.equal((await call('submit_claim', { agent, claim: 'The capital of France is London.' })).ok, false);
      const fact = await call('read_agent', { agent });
      assert.deepEqual([fact.value, fact.provenance.trust], [claim, trust]);
    });

    test('does a whole task over HTTP and walks the record back', async (t) => {
      const stage = newStage(t);
      const daemon = await stage.daemon();
      const worktree = stage.episode('task');
      const token = stage.mint('--episode', 'task', '--grant-all', '20');
      const { call } = await connect(t, kit, http(daemon, token));
      await walkBack(daemon, token, await doTask(call, worktree));
      assert.equal(stage.run(['audit']).status, 0);
    });

    test('does the same task on stdio', async (t) => {
      const stage = newStage(t);
      const worktree = stage.episode('task');
      const WORLD_SESSION = stage.mint('--episode', 'task', '--grant-all', '20');
      await doTask((await connect(t, kit, stdio(stage, [], { WORLD_SESSION }))).call, worktree);
    });

    test('sees exactly its grants, is denied past its budget, and retries safely', async (t) => {
      const stage = newStage(t);
      const daemon = await stage.daemon();
      stage.episode('task');
      const token = stage.mint('--episode', 'task', '--grant', 'Ailang.Discover=worktree:1');
      const { client, names, call } = await connect(t, kit, http(daemon, token));
      assert.deepEqual(names.toSorted(), ['builtins-search', 'examples-search']);
      const keyed = (query) => client.callTool({ name: 'builtins-search', arguments: { query }, _meta: { idempotency_key: 'k1' } });
      assert.deepEqual((await keyed('print')).structuredContent, (await keyed('print')).structuredContent);
      await assert.rejects(keyed('read'), /idempotency key/);
      assert.match((await call('builtins-search', { query: 'print' })).refused, /denied:budget/);
    });
  });
}
