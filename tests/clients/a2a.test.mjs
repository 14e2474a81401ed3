// The official A2A clients for 1.0 and 0.3, and AILANG World's `tasks/send`, against the real daemon.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, before, describe, test } from 'node:test';

import { Role, TaskState } from '@a2a-js/sdk';
import * as current from '@a2a-js/sdk/client';
import * as older from 'a2a-sdk-0.3/client';

import { FALSE_CLAIM, Stage, TRUE_CLAIM } from './support/stage.mjs';
import { doTask, walkBack } from './support/task.mjs';

const stage = new Stage();
let daemon;
before(async () => { daemon = await stage.daemon(); });
after(() => stage.close());

function connect(sdk, token) {
  const fetchImpl = (url, options = {}) => {
    const headers = new Headers(options.headers);
    headers.set('Authorization', `Bearer ${token}`);
    return fetch(url, { ...options, headers });
  };
  // Discovery is the SDK's own, which sends no token.
  return new sdk.ClientFactory({ transports: [new sdk.JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(daemon.url);
}

const KITS = [
  {
    name: '1.0', sdk: current, completed: TaskState.TASK_STATE_COMPLETED, failed: TaskState.TASK_STATE_FAILED,
    message: (kind, value) => ({ role: Role.ROLE_USER, parts: [{ content: { $case: kind, value } }] }),
    result: (task) => task.artifacts[0].parts[0].content.value,
  },
  {
    name: '0.3', sdk: older, completed: 'completed', failed: 'failed',
    message: (kind, value) => ({ kind: 'message', role: 'user', parts: [{ kind, [kind]: value }] }),
    result: (task) => task.artifacts[0].parts[0].data,
  },
];

const send = (kit, client, skill, args, fields) => client.sendMessage({
  message: { ...kit.message('data', args), messageId: randomUUID(), ...fields }, metadata: { skill_id: skill },
});

for (const kit of KITS) {
  describe(`the client for A2A ${kit.name}`, () => {
    test('does a whole task and walks the record back', async () => {
      const episode = `task-${kit.name.replace('.', '')}`;
      const worktree = stage.episode(episode);
      const token = stage.mint('--episode', episode, '--grant-all', '20');
      const client = await connect(kit.sdk, token);
      const made = await doTask(async (skill, args) => {
        const task = await send(kit, client, skill, args);
        assert.equal(task.status.state, kit.completed);
        assert.equal(task.metadata.entry_index, kit.result(task).provenance.entry_index);
        return kit.result(task);
      }, worktree);
      await walkBack(daemon, token, made);
    });

    test('finds exactly its grants on the extended card, and has plain text checked as a claim', async () => {
      const token = stage.mint();
      const client = await connect(kit.sdk, token);
      const listed = (await daemon.ask('/v1/tools', { token })).json.tools.map(({ name }) => name);
      assert.deepEqual((await client.getAgentCard()).skills.map(({ id }) => id), listed);
      const task = await client.sendMessage({ message: { ...kit.message('text', FALSE_CLAIM), messageId: 'm1' } });
      assert.equal(kit.result(task).reason, 'contradiction');
      assert.equal((await send(kit, client, 'check_claim', { claim: 7 })).status.state, kit.failed);
      await assert.rejects(send(kit, client, 'ailang-read', { path: 'a' }), /not authorized/);
    });

    test('gets the same task from a retry and a get, and only with its own token', async () => {
      const client = await connect(kit.sdk, stage.mint('--grant', 'Claims.Check=knowledge:1'));
      const again = (claim) => send(kit, client, 'check_claim', { claim }, { messageId: 'm1', contextId: 'ticket-9' });
      const task = await again(TRUE_CLAIM);
      assert.deepEqual([kit.result(task).status, task.contextId], ['verified', 'ticket-9']);
      assert.deepEqual(await again(TRUE_CLAIM), task);
      assert.deepEqual(await client.getTask({ id: task.id }), task);
      await assert.rejects(again(FALSE_CLAIM), /task id already used in this session/);
      await assert.rejects(client.cancelTask({ id: task.id }), { name: /TaskNotCancelable/ });
      const stranger = await connect(kit.sdk, stage.mint());
      await assert.rejects(stranger.getTask({ id: task.id }), { name: /TaskNotFound/ });
    });
  });
}

test('the card reveals no grants, unless it is asked for with a token', async () => {
  const skills = async (token) => (await daemon.ask('/.well-known/agent-card.json', { token })).json.skills.map(({ id }) => id);
  const token = stage.mint('--grant', 'Agents.Read=agents:1');
  assert.deepEqual(await skills(), ['check_claim']);
  assert.deepEqual(await skills(token), (await daemon.ask('/v1/tools', { token })).json.tools.map(({ name }) => name));
  assert.equal((await daemon.ask('/.well-known/agent-card.json', { token: '0'.repeat(64) })).status, 401);
  assert.equal((await daemon.rpc('/a2a/', undefined, 'GetExtendedAgentCard', {})).status, 401);
});

test('the client for A2A 1.0 pages through its tasks, newest first', async () => {
  const client = await connect(current, stage.mint());
  for (const [messageId, contextId] of [['b', 'odd'], ['c', 'even'], ['a', 'odd']]) {
    await send(KITS[0], client, 'check_claim', { claim: TRUE_CLAIM }, { messageId, contextId });
  }
  const list = (request) => client.listTasks({ status: TaskState.TASK_STATE_UNSPECIFIED, ...request });
  const ids = (page) => page.tasks.map(({ id }) => id);
  const first = await list({ pageSize: 2 });
  const second = await list({ pageSize: 2, pageToken: first.nextPageToken });
  assert.deepEqual([ids(first), first.totalSize, ids(second), second.nextPageToken], [['a', 'c'], 3, ['b'], '']);
  assert.deepEqual(ids(await list({ contextId: 'odd' })), ['a', 'b']);
  assert.deepEqual(ids(await list({ status: TaskState.TASK_STATE_FAILED })), []);
  assert.deepEqual(ids(await list({ status: TaskState.TASK_STATE_COMPLETED })), ['a', 'c', 'b']);
});

describe('a client written for AILANG World', () => {
  const sendTask = (token, id, skill, data, metadata) => daemon.rpc('/a2a/', token, 'tasks/send', {
    id, metadata: { skill_id: skill, ...metadata }, message: { role: 'user', parts: [{ type: 'data', data }] },
  });

  test('does a whole task with tasks/send', async () => {
    const worktree = stage.episode('world');
    const token = stage.mint('--episode', 'world', '--grant-all', '20');
    let count = 0;
    const made = await doTask(async (skill, args) => {
      const { result } = (await sendTask(token, `t${++count}`, skill, args)).json;
      assert.deepEqual([result.status.state, result.metadata.invocation_id], ['completed', `a2a:world:t${count}`]);
      assert.equal((await daemon.ask('/v1/head', { token })).text, result.metadata.world_ref);
      return result.artifacts[0].parts[0].data;
    }, worktree);
    await walkBack(daemon, token, made);
    const { result } = (await sendTask(token, 't1', made[0].tool, made[0].args)).json;
    assert.deepEqual(result.artifacts[0].parts[0].data, made[0].result);
  });

  test('can pin the version of a tool', async () => {
    const token = stage.mint();
    const { head } = (await daemon.ask('/v1/registry/check_claim', { token })).json;
    const pinned = async (id, version) =>
      (await sendTask(token, id, 'check_claim', { claim: TRUE_CLAIM }, { transition_fn: version })).json.result.artifacts[0].parts[0].data;
    assert.equal((await pinned('t1', head)).status, 'verified');
    assert.match((await pinned('t2', `sha256:${'0'.repeat(64)}`)).refused, /pinned/);
  });

  test('gets its own codes for a bad token, which other clients do not', async () => {
    const outcome = ({ status, json }) => [status, json.id, json.error.code];
    assert.deepEqual(outcome(await sendTask('0'.repeat(64), 't', 'lookup', {})), [401, 7, -32001]);
    assert.deepEqual(outcome(await sendTask('short', 't', 'lookup', {})), [401, 7, -32600]);
    assert.deepEqual(outcome(await daemon.rpc('/a2a/', '0'.repeat(64), 'GetTask', { id: 't' })), [401, 7, -32600]);
  });
});

test('what A2A offers and warrant does not is refused with the code for it', async () => {
  const token = stage.mint();
  const message = (parts, fields) => ({ message: { messageId: 'm', parts, ...fields }, metadata: { skill_id: 'lookup' } });
  const cases = [
    ['SendStreamingMessage', {}, -32004],
    ['tasks/pushNotificationConfig/set', {}, -32003],
    ['Dance', {}, -32601],
    ['SendMessage', {}, -32602],
    ['SendMessage', message([]), -32602],
    ['SendMessage', message([{ url: 'file.pdf' }]), -32005],
    ['SendMessage', message([{ data: {} }], { taskId: 'never' }), -32001],
    ['tasks/send', { id: 'a b', ...message([{ data: {} }]) }, -32602],
    ['ListTasks', { pageSize: 101 }, -32602],
    ...['DONE', 'completed', 99, true].map((status) => ['ListTasks', { status }, -32602]),
    ['ListTasks', {}, -32009, { 'A2A-Version': '2.0' }],
  ];
  for (const [method, params, code, headers] of cases) {
    assert.equal((await daemon.rpc('/a2a/', token, method, params, headers)).json.error?.code, code, JSON.stringify([method, params]));
  }
});
