// The whole task that every client must get through: write a file with a mistake, check, edit, run,
// and walk the record back.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './stage.mjs';

export const program = (name, body) =>
  `module ${name}\nimport std/io (println)\n\nexport func main() -> () ! {IO} {\n  ${body}\n}\n`;

// A run that lasts exactly as long as a test wants: from `begun()` until `release()`.
export function heldRun(worktree) {
  writeFileSync(join(worktree, 'held.ail'), `module held
import std/fs (writeFile, fileExists)
import std/clock (sleep)
func wait() -> () ! {FS, Clock} { if fileExists("released") then () else { sleep(100); wait() } }
export func main() -> () ! {FS, Clock} { writeFile("begun", ""); wait() }
`);
  return {
    flags: ['--run-caps', 'FS,Clock', '--run-file-operations', '10000'],
    arguments: { path: 'held.ail' },
    begun: () => until(() => existsSync(join(worktree, 'begun'))),
    release: () => writeFileSync(join(worktree, 'released'), ''),
  };
}

const ref = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

// `call(tool, arguments)` gives a tool's result. Returns the calls that were made.
export async function doTask(call, worktree) {
  const made = [];
  async function step(tool, args) {
    const result = await call(tool, args);
    made.push({ tool, args, result });
    return result;
  }
  const path = 'greet.ail';
  assert.equal((await step('ailang-write', { path, content: program('greet', 'println(gretting)') })).ok, true);
  const mistaken = await step('ailang-check', { path });
  assert.equal(mistaken.passed, false);
  assert.match(mistaken.errors[0].message, /gretting/);
  assert.match((await step('ailang-edit', { path, old_text: 'greeting', new_text: '' })).refused, /old_text not found/);
  assert.equal((await step('ailang-edit', { path, old_text: 'gretting', new_text: '"héllo"' })).ok, true);
  assert.equal((await step('ailang-check', { path })).passed, true);
  const run = await step('ailang-run', { path });
  assert.deepEqual([run.admitted, run.exit_code, run.stdout], [true, 0, 'héllo\n']);
  assert.equal(readFileSync(join(worktree, path), 'utf8'), program('greet', 'println("héllo")'));

  const record = await call('read_record', { entry: made[0].result.provenance.entry_index });
  assert.match(JSON.stringify(record), /println\(gretting\)/);
  return made;
}

// Follows the log from the last call to the first over the /v1 routes, checking every hash on the way.
export async function walkBack(daemon, token, made) {
  const get = async (path) => (await daemon.ask(path, { token })).json;
  async function object(hash) {
    const payload = Buffer.from((await get(`/v1/objects/${hash}?payload=true`)).payload, 'base64');
    assert.equal(ref(payload), hash);
    return JSON.parse(payload);
  }
  let expected = made.at(-1).result.provenance.entry_hash;
  for (const { tool, args, result } of made.toReversed()) {
    const { header, entryHash, transitionRef } = await get(`/v1/log/${result.provenance.entry_index}`);
    assert.equal(entryHash, expected);
    assert.equal(entryHash, ref(JSON.stringify({ ...header, transitionRef })));
    const invocation = await object(transitionRef);
    assert.equal(invocation.skillId, tool);
    assert.deepEqual(await object(invocation.input), args);
    assert.deepEqual((await object(invocation.output)).world, result.world);
    assert.equal((await object(result.world.effects[0].record)).allowed, true);
    const world = await get(`/v1/worlds/${result.provenance.world_ref}`);
    assert.deepEqual([world.logHead, world.stateRoot], [entryHash, invocation.output]);
    expected = header.prevEntryHash;
  }
}
