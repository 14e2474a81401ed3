// `warrant repl` as agents and people use it, and the same evaluator as a tool.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

import { FALSE_CLAIM, PATIENT, Stage, TRUE_CLAIM, WARRANT, awaitOutput, until } from './support/stage.mjs';

function staged(t) {
  const stage = new Stage();
  t.after(() => stage.close());
  return stage;
}

async function openRepl(t, stage, args = [], { cwd = stage.folder, env } = {}) {
  const child = spawn(WARRANT, ['repl', '--json', ...args], { cwd, env: { ...stage.env, ...env } });
  const ended = once(child, 'close');
  t.after(() => child.kill('SIGKILL'));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const repl = {
    ready: await next(),
    ask(request) {
      child.stdin.write(`${typeof request === 'string' ? request : JSON.stringify(request)}\n`);
      return next();
    },
    async value(form) {
      const reply = await repl.ask({ op: 'eval', form });
      assert.equal(reply.status, 'ok', JSON.stringify(reply));
      return reply.result.value;
    },
    async error(form) {
      const reply = await repl.ask({ op: 'eval', form });
      assert.equal(reply.status, 'error', form);
      return reply.error;
    },
    async quit() {
      assert.deepEqual(await repl.ask({ op: 'quit' }), { status: 'ok', bye: true });
      assert.deepEqual(await ended, [0, null]);
      assert.ok((await lines.next()).done);
    },
  };
  return repl;
}

test('from a fresh clone to a pushed commit', async (t) => {
  const stage = staged(t);
  const git = (...args) => execFileSync('git', args, { cwd: stage.folder, env: stage.env, encoding: 'utf8', stdio: 'pipe' });
  git('init', '-q', '--bare', '-b', 'main', 'origin.git');
  git('clone', '-q', 'origin.git', 'work');
  const repl = await openRepl(t, stage, [], { cwd: join(stage.folder, 'work') });
  assert.deepEqual(repl.ready, { status: 'ready', ns: 'user', mode: 'json' });

  await repl.value('(def code (quote [(ns shop.area) (defn area [w h] (* w h))]))');
  assert.equal(await repl.value('(file/write "src/shop/area.clj" (apply prn-str code))'), true);
  await repl.value("(require '[shop.area :refer [area]]) (deftest areas (is (= 30 (area 5 6))) (is (= 1 (area 1 2))))");
  const { failures, ...counts } = await repl.value('(run-tests)');
  assert.deepEqual(counts, { test: 1, pass: 1, fail: 1, error: 0, type: 'summary' });
  assert.equal(failures[0].actual, '(not (= 1 2))');

  assert.deepEqual(await repl.value('(git/log)'), []);
  assert.deepEqual(await repl.value('(git/status)'),
    { branch: 'main', modified: [], untracked: ['src/shop/area.clj'], staged: [], clean: false });
  assert.match(await repl.value('(git/diff)'), /^\+\(ns shop.area\)/m);
  const first = await repl.value('(git/commit "Add area")');
  assert.equal((await repl.value('(git/push)')).success, true);
  assert.equal(git('-C', 'origin.git', 'rev-parse', 'main').trim(), first.sha);
  assert.equal((await repl.value('(git/commit "Nothing")')).success, false);

  await repl.value('(file/append "src/shop/area.clj" ";; more\\n") (spit "notes.txt" "later")');
  assert.match(await repl.value('(git/diff "src")'), /^\+;; more$/m);
  assert.equal((await repl.value('(git/commit "--amend" ["src"])')).success, true);
  assert.deepEqual((await repl.value('(git/status)')).untracked, ['notes.txt']);
  assert.equal((await repl.value('(git/push)')).success, true);
  assert.equal(git('-C', 'origin.git', 'log', '--format=%s'), '--amend\nAdd area\n');
  assert.deepEqual(await repl.value('(git/log 1)'), [git('-C', 'work', 'log', '-1', '--format=%h %s').trim()]);
  assert.deepEqual(await repl.value('(map :status (log/query :tool "git/commit"))'), ['ok', 'refused', 'ok']);
  await repl.quit();
  assert.equal(stage.run(['audit']).status, 0);
});

describe('the protocol', () => {
  test('answers each op, and leaves no state behind for pure evaluations', async (t) => {
    const stage = staged(t);
    const repl = await openRepl(t, stage);
    const { meta, ...reply } = await repl.ask({ op: 'eval', form: '(println "hi") (* 6 7)', 'request-id': [1] });
    assert.deepEqual(reply, { status: 'ok', 'request-id': [1], result: { type: 'int', value: 42, printed: '42' }, out: 'hi\n' });
    assert.deepEqual({ ...meta, ms: typeof meta.ms }, { ms: 'number', ns: 'user', form: '(println "hi") (* 6 7)' });

    const { results } = await repl.ask({ op: 'eval-batch', forms: ['(defn area [w h] (* w h))', '\n (aera 5 6)', '(area 5 6)'] });
    assert.deepEqual([results[0].result.type, results[0].result.name, results[2].result.value], ['var', 'area', 30]);
    assert.deepEqual(results[1].error, {
      type: 'compiler/unknown-symbol', message: 'Unknown symbol: aera', line: 2, column: 3, symbol: 'aera',
      suggestions: ['area'], form: '\n (aera 5 6)',
    });
    await repl.ask({ tool: 'cljnim/eval', arguments: { code: '(defn twice [x] (* 2 x))', mode: 'compile' } });
    assert.equal((await repl.ask({ tool: 'cljnim/eval', args: { form: '(twice 21)' } })).result.value, 42);

    assert.equal((await repl.ask({ op: 'eval', form: '(def twice [(spit "f" 1)]) (def z 1)', mode: 'check' })).status, 'ok');
    assert.equal((await repl.ask({ op: 'eval', form: '(nope)', mode: 'check' })).status, 'error');
    assert.equal((await repl.ask({ op: 'eval', form: '(def elsewhere 1)', ns: 'other' })).meta.ns, 'other');
    assert.deepEqual(await repl.value('[(twice 2) other/elsewhere (str *ns*)]'), [4, 1, 'user']);
    assert.deepEqual((await repl.ask({ op: 'get-defs' })).defs, ['area', 'twice']);
    assert.ok((await repl.ask({ op: 'describe' })).ops.every((op) => op.request.properties.op.const === op.name));
    assert.deepEqual(await repl.ask({ op: 'clear' }), { status: 'ok', cleared: true });
    assert.equal((await repl.error('(twice 1)')).type, 'compiler/unknown-symbol');
    await repl.quit();
    assert.ok(!existsSync(stage.env.WARRANT_STATE) && !existsSync(join(stage.folder, 'f')));
  });

  test('gives one error for each kind of bad input, and keeps the definitions', async (t) => {
    const repl = await openRepl(t, staged(t), ['--max-steps', '20000000', '--max-memory', '30000000', '--max-time', '0']);
    await repl.value('(def ^:dynamic *kept* 7) (def endless (iterate inc 0))');
    const evaluating = (form) => ({ op: 'eval', form });
    for (const [request, type] of [
      ['{"op":', 'protocol/invalid-json'],
      ['[1]', 'protocol/invalid-request'],
      [{ op: 'evl' }, 'protocol/unknown-op'],
      [{ op: 'eval', form: 5 }, 'protocol/invalid-request'],
      [evaluating('(+ 1'), 'reader/error'],
      [evaluating('('.repeat(100000)), 'limit/depth'],
      [evaluating('(proxy [] [])'), 'compiler/unsupported'],
      [evaluating('(binding [*kept* 0] (try (loop [] (recur)) (catch Throwable _)))'), 'limit/steps'],
      [evaluating('(repeat "a rather long string")'), 'limit/result-size'],
      [evaluating('((fn f [n] (inc (f n))) 0)'), 'limit/depth'],
      [evaluating('(long-array 1e10)'), 'limit/memory'],
      [evaluating('(count endless)'), 'limit/memory'],
      [evaluating('(System/exit 3)'), 'runtime/exit'],
    ]) {
      assert.equal((await repl.ask(request)).error.type, type, JSON.stringify(request).slice(0, 80));
      assert.equal(await repl.value('(count (mapv str (range 20000))) *kept*'), 7);
    }
    await repl.quit();
  });

  test('speaks EDN', (t) => {
    const { stdout } = staged(t).run(['repl', '--edn'],
      { input: '\ufeff{:op :eval :form "{:a #{1/2} :f inc}" :request-id :r}\r\n{:op\n{:op "quit"}' });
    const lines = stdout.trimEnd().split('\n');
    assert.equal(lines[0], '{:status "ready", :ns "user", :mode "edn"}');
    assert.ok(lines[1].startsWith('{:status "ok", :request-id :r, :result {:type "map", :value {:a #{1/2}, :f "#function[inc]"}'), lines[1]);
    assert.match(lines[2], /:type "protocol\/invalid-edn"/);
    assert.deepEqual(lines.slice(3), ['{:status "ok", :bye true}']);
  });
});

test('file/* stays under the folder, and out of .git and the state', async (t) => {
  const repl = await openRepl(t, staged(t));
  assert.deepEqual(await repl.value('[(file/write "a/b.txt" "é") (file/read "a/b.txt") (file/ls "a") (file/exists? "a/c")]'),
    [true, 'é', ['b.txt'], false]);
  assert.deepEqual(
    await repl.value('(map :type [(file/read "none") (file/write "../x" "") (file/write ".git/config" "") (file/write "state/x" "") (file/write "n" 1)])'),
    ['file/not-found', 'file/outside', 'file/protected', 'file/protected', 'tool/bad-arguments']);
  assert.equal((await repl.error('(slurp "none")')).type, 'runtime/io');
});

test('a named session comes back without repeating its effects', async (t) => {
  const stage = staged(t);
  const first = await openRepl(t, stage, ['--session', 'work', '--max-steps', '1000000']);
  await first.value('(def lucky (do (println "once") (file/append "log.txt" "x") (rand)))');
  await first.value('(def text (file/read "log.txt")) (def hits (atom 0)) (defmacro bump [] `(swap! hits inc))');
  await first.value('(bump)');
  await first.value('(+ 40 2)');
  await first.value('(def earlier *1)');
  await first.error('(def partly 1) (loop [] (recur))');
  const state = '[lucky text @hits earlier partly]';
  const before = await first.value(state);
  assert.match(stage.run(['repl', '--json', '--session', 'work']).stderr, /open in another REPL/);
  await first.quit();

  stage.write('log.txt', 'changed');
  const second = await openRepl(t, stage, ['--session', 'work']);
  const reply = await second.ask({ op: 'eval', form: state });
  assert.deepEqual([reply.result.value, reply.out], [before, undefined]);
  assert.equal(readFileSync(join(stage.folder, 'log.txt'), 'utf8'), 'changed');
  await second.ask({ op: 'clear' });
  await second.quit();
  assert.deepEqual((await (await openRepl(t, stage, ['--session', 'work'])).ask({ op: 'get-defs' })).defs, []);
});

test('the rest of the product is at hand', async (t) => {
  const stage = staged(t);
  stage.write('area.ail', 'module area\nexport pure func area(box: {w: int, h: int}) -> int { box.w * box.h }\n');
  stage.write('shop.tardy', 'agent Shop {\n  let name: str = "Northpeak" @verified\n}\n');
  const repl = await openRepl(t, stage);
  await repl.value('(knowledge/load "products.csv")');
  assert.deepEqual(await repl.value(`(map (comp :status claim/verify) ["${TRUE_CLAIM}" "${FALSE_CLAIM}"])`), ['verified', 'rejected']);
  assert.equal(await repl.value('(tardy/load "shop.tardy") (:value (tardy/read "name"))'), 'Northpeak');
  assert.equal(await repl.value(`(claim/verified? "${TRUE_CLAIM}")`), true);
  assert.equal(await repl.value('(ail/call "area.ail" :area {:w 5 :h 6})'), 30);
  assert.deepEqual(await repl.value('(-> (log/query :tool "check_claim") first :index log/entry :input)'), { claim: TRUE_CLAIM });
});

describe('repl-eval', () => {
  const grants = (...effects) => ['--episode', 'e1', ...effects.flatMap((effect) => ['--grant', effect.replace('=', '=worktree:')])];

  async function connect(t, stage, token) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command: WARRANT, args: ['serve', ...PATIENT], env: { ...stage.env, WORLD_SESSION: token }, stderr: 'ignore' }));
    t.after(() => client.close());
    await client.listTools();
    return client;
  }

  test('follows the grants over MCP, and keeps definitions across restarts', async (t) => {
    const stage = staged(t);
    const worktree = stage.episode('e1');
    const token = stage.mint(...grants('Repl.Eval=50', 'Workspace.Read=50', 'Workspace.Write=1'));
    async function evaluator() {
      const client = await connect(t, stage, token);
      return async (code) => (await client.callTool({ name: 'repl-eval', arguments: { code } })).structuredContent;
    }
    const evaluate = await evaluator();
    assert.equal((await evaluate('(def wrote (file/append "a.txt" "x")) wrote')).result.value, true);
    assert.equal((await evaluate('(:type (file/write "b.txt" "y"))')).result.value, 'denied/budget');
    assert.deepEqual((await evaluate('(:untracked (git/status))')).result.value, ['a.txt']);
    assert.match((await evaluate('(:error (git/commit "Mine"))')).result.value, /always refused inside an episode/);
    assert.equal((await evaluate('(:success (git/push))')).result.value, false);
    for (const code of ['(knowledge/load "README.md")', '(tardy/load "x.tardy")']) {
      assert.match((await evaluate(code)).error.message, /always refused inside an episode/);
    }
    assert.equal((await evaluate('(claim/verify "It is so.")')).error.data.type, 'denied/effect-name');
    assert.deepEqual((await evaluate('(distinct (map :episode (log/query :episode "")))')).result.value, ['e1']);
    assert.equal((await evaluate('(long-array 1e10)')).error.type, 'limit/memory');

    assert.equal((await (await evaluator())('wrote')).result.value, true);
    assert.equal(readFileSync(join(worktree, 'a.txt'), 'utf8'), 'x');
    assert.equal(stage.run(['audit']).status, 0);
  });

  test('is replayed from the record alone', async (t) => {
    const stage = staged(t);
    const worktree = stage.episode('e1');
    const [mine, yours] = [1, 2].map(() => stage.mint(...grants('Repl.Eval=50', 'Workspace.Read=50', 'Workspace.Write=50')));
    const entries = [];
    for (const [token, ...calls] of [
      [mine, { code: '(def gone 1)' }, { op: 'clear' }, { code: '(def n (atom (rand))) (file/append "a.txt" "x")' }],
      [yours, { code: '(def n (atom 5))' }],
      [mine, { code: '(rand-int 99999)' }, { code: '(println *1) [(swap! n inc) (rand) (System/nanoTime) (file/read "a.txt")]' },
        { code: 'gone' }, { code: '(def z (nope))', mode: 'check' }, { op: 'get-defs' }],
    ]) {
      const client = await connect(t, stage, token);
      for (const call of calls) entries.push((await client.callTool({ name: 'repl-eval', arguments: call })).structuredContent.provenance.entry_index);
    }
    writeFileSync(join(worktree, 'a.txt'), 'changed');
    const replay = (entry) => stage.run(['replay', `${entry}`]);
    for (const entry of entries) {
      const { status, stdout, stderr } = replay(entry);
      assert.equal(status, 0, stdout + stderr);
    }
    assert.equal(readFileSync(join(worktree, 'a.txt'), 'utf8'), 'changed');
    assert.equal(stage.run(['erase', `${entries[2]}`, '--reason', 'test']).status, 0);
    assert.equal(replay(entries[5]).status, 1);
  });

  test('keeps credentials apart over A2A, and needs its own grant', async (t) => {
    const stage = staged(t);
    stage.episode('e1');
    const [mine, yours, without] = ['Repl.Eval=9', 'Repl.Eval=9', 'Workspace.Read=9'].map((grant) => stage.mint(...grants(grant)));
    const daemon = await stage.daemon();
    const send = async (token, data) => (await daemon.rpc('/a2a/', token, 'message/send', {
      message: { role: 'user', messageId: `${Math.random()}`, parts: [{ kind: 'data', data }] }, metadata: { skill_id: 'repl-eval' },
    })).json;
    const answer = async (token, data) => (await send(token, data)).result.artifacts[0].parts[0].data;
    await answer(mine, { code: '(def secret 1)' });
    assert.deepEqual((await answer(mine, { op: 'get-defs' })).defs, ['secret']);
    assert.equal((await answer(yours, { code: 'secret' })).error.type, 'compiler/unknown-symbol');
    assert.equal((await answer(mine, { code: '(:type (file/read "README.md"))' })).result.value, 'denied/effect-name');
    await answer(mine, { op: 'clear' });
    assert.deepEqual((await answer(mine, { op: 'get-defs' })).defs, []);
    assert.ok((await send(without, { code: '1' })).error);
  });
});

describe('the human mode', () => {
  test('prompts, reads several lines and obeys its commands', (t) => {
    const { stdout, status } = staged(t).run(['repl'], { input: '(defn sq [x]\n (* x x))\n(sq 7)\n(qs 1)\n:defs\n:ns\n:clear\n:defs\n:q\n1\n' });
    assert.equal(status, 0);
    assert.match(stdout, /^user> {3}\.\.\. => #'user\/sq\nuser> => 49\nuser> Error .*qs.*\n.*Did you mean .*sq/);
    assert.ok(stdout.endsWith('user> sq\nuser> user\nuser> Cleared.\nuser> No definitions.\nuser> '), stdout);
  });

  test('completes, recalls, and survives Ctrl-C on a terminal', async (t) => {
    const stage = staged(t);
    const child = spawn('script', ['-qec', `echo pid $$; exec '${WARRANT}' repl`, '/dev/null'], { env: { ...stage.env, TERM: 'xterm' } });
    t.after(() => child.kill('SIGKILL'));
    const [, pid] = await awaitOutput(child, /pid (\d+)[^]*user> /);
    // Ctrl-C and Ctrl-D act on a read, and the prompt is shown a moment before that begins.
    const reading = () => until(() => /\) S /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
    async function type(keys, expected) {
      const from = child.said.length;
      child.stdin.write(keys);
      await until(() => expected.test(child.said.slice(from)));
    }
    await type('(def kept-value 41)\r', /#'user[^]*user> /);
    await type('(do (println (str "run" "ning")) (loop [] (recur)))\r', /running/);
    await type('\x03', /interrupted[^]*user> /);
    await type('(half', /half/);
    await reading();
    await type('\x03', /user> /);
    await type('(inc kept-v\t)\r', /=> 42[^]*user> /);
    await type('\x1b[A\r', /=> 42[^]*user> /);
    await reading();
    child.stdin.write('\x04');
    assert.deepEqual(await once(child, 'close'), [0, null]);
  });
});

test('check, run, test and fmt take .clj files', (t) => {
  const stage = staged(t);
  stage.write('src/app/util.clj', '(ns app.util)\n(defn greet [name] (str "Hello, " name))\n');
  stage.write('src/app/main.clj', '(ns app.main (:require [app.util :as u]))\n(defn -main [name] (println (u/greet name)) (System/exit 3))\n');
  const ran = stage.run(['run', '--main', 'src/app/main.clj', 'Ada']);
  assert.deepEqual([ran.stdout, ran.status], ['Hello, Ada\n', 3]);

  stage.write('src/clojure/mine/util.clj', '(ns clojure.mine.util)\n(def answer 42)\n');
  stage.write('own.clj', "(require 'clojure.mine.util)\n(println clojure.mine.util/answer)\n(require 'clojure.zip)\n");
  const own = stage.run(['run', 'own.clj']);
  assert.equal(own.stdout, '42\n');
  assert.match(own.stderr, /clojure.zip is not supported/);

  stage.write('bad.clj', '(spit "ran" 1)\n(defn f [x]\n  (inc y))\n(mapp f [])\n');
  const { errors } = JSON.parse(stage.run(['check', '--json', 'bad.clj']).stdout);
  assert.deepEqual(errors.map(({ line, column }) => [line, column]), [[3, 8], [4, 2]]);
  assert.ok(!existsSync(join(stage.folder, 'ran')));

  stage.write('test/app/util_test.clj', '(ns app.util-test (:require [clojure.test :refer :all] [app.util :as u]))\n(deftest greets\n  (is (= "Hi" (u/greet 1))))\n');
  const tested = stage.run(['test', 'test/app/util_test.clj']);
  assert.equal(tested.status, 1);
  assert.match(tested.stdout, /FAIL in app.util-test\/greets \(line 3\)/);

  const tidy = '(defn f [x] ; why\n  (let [a 1\n        b \\(]\n    (str a\n         "two\n lines")))\n\n#_(g)\n';
  stage.write('untidy.clj', '( defn f[x] ; why  \r\n(let [a 1\r\nb \\(]\r\n(str a\r\n"two\r\n lines"\r\n) ))\r\n\r\n\r\n#_(g)');
  assert.equal(stage.run(['fmt', 'untidy.clj']).stdout, tidy);
  assert.equal(stage.run(['fmt', '--check', stage.write('tidy.clj', tidy)]).status, 0);
  assert.equal(stage.run(['fmt', stage.write('open.clj', '(a [b)')]).status, 1);
  assert.ok(!existsSync(stage.env.WARRANT_STATE));
});
