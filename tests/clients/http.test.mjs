// The daemon's routes, tokens and guards, with plain HTTP.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';

import { FALSE_CLAIM, ROOT, Stage, TRUE_CLAIM, until } from './support/stage.mjs';

const stage = new Stage();
let daemon, ours, theirs, service;

before(async () => {
  daemon = await stage.daemon('--public-url', 'https://warrant.example.com/team/');
  [ours, theirs] = ['ours', 'theirs'].map((id) => stage.episode(id) && stage.mint('--episode', id, '--grant-all', '100'));
  service = stage.mint();
});
after(() => stage.close());

const failure = ({ status, json }) => [status, json.error.class];

describe('tools as plain JSON', () => {
  test('a service token reaches the claim tools and nothing else', async () => {
    assert.equal((await daemon.call(service, 'check_claim', { claim: TRUE_CLAIM })).status, 'verified');
    const post = (tool, body) => daemon.ask(`/v1/tools/${tool}`, { token: service, body });
    assert.deepEqual(failure(await post('ailang-read', { path: 'README.md' })), [404, 'NotFound']);
    assert.deepEqual(failure(await daemon.ask('/v1/log', { token: service })), [403, 'Forbidden']);
    for (const body of [{ claim: 1 }, { clam: 'a' }, '[]', '{"claim":', '['.repeat(50_000)]) {
      assert.deepEqual(failure(await post('check_claim', body)), [400, 'BadRequest']);
    }
  });

  test('a key makes a retry free, and has a receipt', async () => {
    const token = stage.mint('--grant', 'Claims.Check=knowledge:5');
    const post = (claim) => daemon.ask('/v1/tools/check_claim', { token, body: { claim }, headers: { 'Idempotency-Key': 'order-1' } });
    const receipt = async () => (await daemon.ask('/v1/receipts/rest:order-1', { token })).json.state;
    assert.equal(await receipt(), 'not-started');
    assert.deepEqual((await post(TRUE_CLAIM)).json, (await post(TRUE_CLAIM)).json);
    assert.deepEqual(failure(await post(FALSE_CLAIM)), [409, 'Conflict']);
    assert.equal(await receipt(), 'resolved');
    assert.deepEqual((await daemon.ask('/v1/session', { token })).json.grants,
      [{ effect: 'Claims.Check', scope: 'knowledge', limit: 5, spent: 1 }]);
  });

  test('the Python caller prints the verdict and exits by it', () => {
    const check = (claim) => spawnSync('python3', [join(ROOT, 'examples/check_claim.py'), daemon.url, claim],
      { encoding: 'utf8', env: { PATH: process.env.PATH, WORLD_SESSION: service } });
    const [right, wrong] = [check(TRUE_CLAIM), check(FALSE_CLAIM)];
    assert.deepEqual([right.status, wrong.status], [0, 1], right.stderr);
    assert.match(right.stdout, /^verified/);
    assert.match(wrong.stdout, /^rejected: .*310/);
  });

  test('with 64 clients the last unit of a budget is spent once', async () => {
    const worktree = stage.episode('race');
    const token = stage.mint('--episode', 'race', '--grant', 'Workspace.Write=worktree:3');
    const results = await Promise.all(Array.from({ length: 64 },
      (_, i) => daemon.call(token, 'ailang-write', { path: `out/${i}`, content: 'x' })));
    assert.equal(results.filter(({ ok }) => ok).length, 3);
    assert.equal(results.filter(({ refused }) => /denied:budget/.test(refused)).length, 61);
    assert.equal(readdirSync(join(worktree, 'out')).length, 3);
  });
});

describe('the read routes', () => {
  test('show a token its own episode only', async () => {
    const secret = await daemon.call(theirs, 'ailang-write', { path: 'secret.txt', content: 'for their eyes only' });
    const { entry_index: index, world_ref: world } = secret.provenance;
    const { transitionRef } = (await daemon.ask(`/v1/log/${index}`, { token: theirs })).json;
    for (const path of [`log/${index}`, `worlds/${world}`, `objects/${transitionRef}`, `objects/${secret.world.plan}?payload=true`]) {
      assert.equal((await daemon.ask(`/v1/${path}`, { token: theirs })).status, 200, path);
      assert.deepEqual(failure(await daemon.ask(`/v1/${path}`, { token: ours })), [404, 'NotFound'], path);
    }
    for (const path of ['log', 'objects/by-semantic-id/world/invocation-record/v2']) {
      assert.ok((await daemon.ask(`/v1/${path}`, { token: theirs })).text.includes(transitionRef), path);
      assert.ok(!(await daemon.ask(`/v1/${path}`, { token: ours })).text.includes(transitionRef), path);
    }
    assert.equal((await daemon.ask('/v1/log/0', { token: ours })).json.header.entryIndex, 0);
    assert.notEqual((await daemon.ask('/v1/head', { token: ours })).text, world);
  });

  test('give the objects that name the version of a tool and the release', async () => {
    const { tool, provenance } = await daemon.call(ours, 'ailang-read', { path: 'README.md' });
    const { header } = (await daemon.ask(`/v1/log/${provenance.entry_index}`, { token: ours })).json;
    async function payloadOf(ref) {
      const { hash, payload } = (await daemon.ask(`/v1/objects/${ref}?payload=true`, { token: ours })).json;
      const bytes = Buffer.from(payload, 'base64');
      assert.deepEqual([hash, `sha256:${createHash('sha256').update(bytes).digest('hex')}`], [ref, ref]);
      return bytes.toString();
    }
    assert.equal(JSON.parse(await payloadOf(header.transitionFn)).name, 'ailang-read');
    assert.match(await payloadOf(header.interpreter), /^warrant \d/);
    assert.equal(tool, header.interpreter);
  });

  test('page as AILANG World does', async () => {
    stage.episode('long');
    const token = stage.mint('--episode', 'long', '--grant-all', '0');
    for (let round = 0; round < 20; ++round) {
      await Promise.all(Array.from({ length: 26 }, () => daemon.call(token, 'lookup', { query: 'a' })));
    }
    const items = async (path) => (await daemon.ask(`/v1/${path}`, { token })).json.items;
    const sizes = await Promise.all(['', 'limit=0', 'limit=-1', 'limit=7', 'limit=500', 'limit=501', 'from=99999']
      .map(async (query) => (await items(`log?${query}`)).length));
    assert.deepEqual(sizes, [100, 100, 100, 7, 500, 500, 0]);
    const kind = 'objects/by-semantic-id/world%2Finvocation-record%2Fv2';
    const [first, second] = await items(`${kind}?limit=2`);
    assert.deepEqual(await items(`${kind}?limit=1&after=${first.hash}`), [second]);
    assert.deepEqual(await items('objects/by-semantic-id/unused'), []);
    for (const path of ['log?from=x', 'log?from=-1', 'log/x', 'objects/abc', 'worlds/abc', `${kind}?after=x`]) {
      assert.deepEqual(failure(await daemon.ask(`/v1/${path}`, { token })), [400, 'BadRequest'], path);
    }
  });
});

describe('tokens', () => {
  test('every route but health, the guide and the card needs one', async () => {
    for (const path of ['/v1/health', '/v1/ready', '/AGENTS.md', '/.well-known/agent.json', '/.well-known/agent-card.json']) {
      assert.equal((await daemon.ask(path)).status, 200, path);
    }
    for (const path of ['/v1/head', '/v1/log', '/v1/log/1', '/v1/objects/x', '/v1/objects/by-semantic-id/x', '/v1/worlds/x',
      '/v1/registry/x', '/v1/receipts/x', '/v1/tools', '/v1/session', '/metrics']) {
      assert.deepEqual(failure(await daemon.ask(path)), [401, 'SessionAbsent'], path);
    }
    for (const path of ['/mcp', '/mcp/', '/a2a/', '/v1/tools/lookup']) {
      const { status, headers } = await daemon.rpc(path, undefined, 'tools/list');
      assert.deepEqual([status, headers.get('www-authenticate')], [401, 'Bearer'], path);
    }
  });

  test('a malformed, unknown, revoked or expired one is turned away in the words that clients match', async () => {
    const revoked = stage.json('session', 'mint');
    assert.equal((await daemon.ask('/v1/session', { token: revoked.token })).status, 200);
    stage.json('session', 'revoke', revoked.credential_id.slice(0, 12));
    const expired = stage.json('session', 'mint', '--ttl', '1');
    await until(() => Date.now() > Date.parse(expired.expires));
    for (const [token, status, kind, words] of [
      ['short', 400, 'InvalidSession', /^malformed Authorization header/],
      ['0'.repeat(64), 401, 'SessionUnknown', /^unknown session credential/],
      [revoked.token, 401, 'SessionUnknown', /^unknown session credential/],
      [expired.token, 401, 'SessionExpired', /^session credential has expired/],
    ]) {
      assert.deepEqual(failure(await daemon.ask('/v1/session', { token })), [status, kind]);
      const mcp = await daemon.rpc('/mcp/', token, 'tools/list');
      assert.equal(mcp.status, 401);
      assert.match(mcp.text, words);
    }
    const standing = ({ credential_id: id }) => stage.json('session', 'list').sessions.find((each) => each.credential_id === id).status;
    assert.deepEqual([standing(revoked), standing(expired)], ['revoked', 'expired']);
  });

  test('minting prints the set-up of both hosts, and stores only a hash', () => {
    const { stdout } = stage.run(['session', 'mint', '--url', 'https://warrant.example.com/']);
    const [, token] = /WORLD_SESSION=(\w{64})/.exec(stdout);
    assert.ok(stdout.includes(`claude mcp add --transport http warrant 'https://warrant.example.com/mcp' --header "Authorization: Bearer ${token}"`));
    assert.match(stdout, /codex mcp add warrant --url \S+ --bearer-token-env-var WORLD_SESSION/);
    const state = stage.env.WARRANT_STATE;
    for (const file of readdirSync(state).map((name) => join(state, name)).filter((path) => statSync(path).isFile())) {
      assert.ok(!readFileSync(file).includes(token), file);
    }
  });

  test('--out keeps the token off the screen and the file private', async () => {
    const file = stage.write('token', 'an older one, readable by all');
    const { stdout } = stage.run(['session', 'mint', '--out', file]);
    const token = readFileSync(file, 'utf8').trim();
    assert.deepEqual([stdout.includes(token), statSync(file).mode & 0o777], [false, 0o600]);
    assert.equal((await daemon.ask('/v1/session', { token })).status, 200);
  });

  test('mistakes in minting and revoking are named', () => {
    for (const [args, status, words] of [
      [['mint', '--episode', 'nowhere', '--grant-all', '1'], 2, /nowhere/],
      [['mint', '--episode', 'ours'], 2, /would grant nothing/],
      [['mint', '--grant', 'Workspace.Read=worktree:1'], 2, /only in an episode/],
      [['mint', '--grant', 'Claims.Check'], 2, /EFFECT=SCOPE:BUDGET/],
      [['mint', '--grant-all', 'many'], 2, /--grant-all takes/],
      [['mint', '--ttl', 'soon'], 2, /--ttl takes/],
      [['mint', '--out', 'missing/token'], 2, /missing\/token/],
      [['mint', '--episode', 'ours', '--grant', 'Workspace.Wirte=worktree:1'], 0, /did you mean Workspace.Write/],
      [['mint', '--episode', 'ours', '--grant', 'Workspace.Write=tree:1'], 0, /its scope is worktree/],
      [['revoke', 'f'.repeat(64)], 2, /unknown credential id/],
    ]) {
      const result = stage.run(['session', ...args]);
      assert.equal(result.status, status, args.join(' '));
      assert.match(result.stderr, words);
    }
  });
});

describe('the door', () => {
  const withHost = async (path, host) => {
    const [response] = await once(get(daemon.url + path, { headers: { Host: host, Authorization: `Bearer ${ours}` } }), 'response');
    return [response.statusCode, JSON.parse(await text(response))];
  };

  test('MCP answers as a stream unless JSON alone is accepted, and takes nothing but POST', async () => {
    for (const Accept of ['application/json, text/event-stream', '*/*']) {
      const streamed = await daemon.rpc('/mcp/', ours, 'ping', {}, { Accept });
      assert.equal(streamed.text, 'event: message\ndata: {"jsonrpc":"2.0","id":7,"result":{}}\n\n');
    }
    assert.deepEqual((await daemon.rpc('/mcp', ours, 'ping')).json.result, {});
    assert.equal((await daemon.rpc('/mcp', ours, 'ping', {}, { 'MCP-Protocol-Version': '1999-01-01' })).status, 400);
    const notified = await daemon.ask('/mcp', { token: ours, body: { jsonrpc: '2.0', method: 'notifications/initialized' } });
    assert.deepEqual([notified.status, notified.text], [202, '']);
    const broken = await daemon.ask('/mcp', { token: ours, body: '{' });
    assert.deepEqual([broken.status, broken.json.error.code], [400, -32700]);
    for (const method of ['GET', 'DELETE']) {
      const { status, headers } = await daemon.ask('/mcp', { token: ours, method });
      assert.deepEqual([status, headers.get('allow')], [405, 'POST']);
    }
  });

  test('a foreign Origin or Host is refused, and the public URL is not', async () => {
    const from = async (Origin) => (await daemon.rpc('/mcp', ours, 'ping', {}, { Origin })).status;
    assert.deepEqual([await from('https://other.example'), await from('https://warrant.example.com')], [403, 200]);
    assert.equal((await withHost('/v1/health', 'other.example'))[0], 403);
    assert.equal((await withHost('/.well-known/agent.json', 'warrant.example.com'))[1].url, 'https://warrant.example.com/team/a2a/');
  });

  test('oversized and stalled requests are turned away', async () => {
    const send = (bytes) => {
      const socket = connect(new URL(daemon.url).port, '127.0.0.1');
      socket.write(`POST /mcp HTTP/1.1\r\n${bytes}`);
      return text(socket);
    };
    const [oversized, ...stalled] = await Promise.all([`Content-Length: ${32 << 20}\r\n\r\n`, 'Ho', 'Content-Length: 9\r\n\r\n{'].map(send));
    assert.match(oversized, /^HTTP\/1.1 413 .*TooLarge.*request-size/s);
    for (const answer of stalled) assert.match(answer, /^HTTP\/1.1 408 .*request-pause/s);
  });

  test('the guide names every tool and the way in', async () => {
    const guide = (await daemon.ask('/AGENTS.md')).text;
    const tools = (await daemon.ask('/v1/tools', { token: ours })).json.tools.map(({ name }) => name);
    for (const name of tools) assert.ok(guide.includes(`### ${name}\n`), name);
    for (const name of ['read_record', 'verify_report', 'check_claim', 'ailang-check', 'ailang-cli']) assert.ok(tools.includes(name), name);
    assert.ok(guide.includes(`${daemon.url}/mcp`) && !guide.includes('{{'));
  });
});
