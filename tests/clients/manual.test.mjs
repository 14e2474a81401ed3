// The manual's examples run as shown, its links lead somewhere, and the options and limits that it names are the real ones.
//
// A page is one shell session, which starts in a folder that has examples/. A block fenced as "LANGUAGE NAME" is a file
// to write, and one fenced as "console" holds commands and their output. A comment "model: [...]" is the script of the
// model behind the real Claude Code, and a block fenced as "feedback" is something that the model must be told.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { Agent } from './support/agents/agents.mjs';
import { PAGES, anchors, asPattern, commands, links } from './support/manual.mjs';
import { ROOT, Stage, WARRANT } from './support/stage.mjs';

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function installedUser(stage) {
  const checkout = join(stage.folder, 'checkout');
  cpSync(join(ROOT, 'examples'), join(checkout, 'examples'), { recursive: true });
  const summary = stage.write('bin/warrant-check', '#!/bin/sh\nexec python3 -m warrant_check "$@"\n');
  chmodSync(summary, 0o755);
  symlinkSync(WARRANT, join(stage.folder, 'bin/warrant'));
  Object.assign(stage.env, {
    PATH: `${dirname(summary)}:/usr/bin:${stage.env.PATH}`, WARRANT_BINARY: WARRANT,
    PYTHONPATH: join(ROOT, 'clients/python'), PYTHONDONTWRITEBYTECODE: '1',
  });
  return new Agent(stage, 'claude', checkout);
}

describe('the examples of', { concurrency: 2 }, () => {
  for (const { path, text, blocks } of PAGES.filter((page) => page.blocks.some(({ language }) => language === 'console'))) {
    test(path, async (t) => {
      const stage = new Stage();
      t.after(() => stage.close());
      const steps = blocks.flatMap(({ language, file, body }) => {
        if (file) return { command: `printf %s ${quoted(body)} > ${file}`, shown: '' };
        return language === 'console' ? commands(body) : [];
      });
      const shell = `exec 2>&1\n${steps.map(({ command }) => `${command}\nprintf '\\0%s\\0' $?\n`).join('')}`;
      const script = JSON.parse(/<!-- model: ([^]*?) -->/.exec(text)?.[1] ?? '[]');
      const { stdout, heard } = await installedUser(stage).run(script, ['bash', '-c', shell]);
      const results = stdout.split('\0');
      for (const [index, { command, shown }] of steps.entries()) {
        const [output, status] = results.slice(2 * index);
        const story = `$ ${command}\n${output}exited with ${status}, and the page shows:\n${shown}`;
        assert.match(output, asPattern(shown), story);
        // A rejection exits with 1, and the page must then show it.
        assert.ok(status === '0' || (status === '1' && /[^…\s]/.test(shown)), story);
      }
      for (const { body } of blocks.filter(({ language }) => language === 'feedback')) {
        assert.ok(heard.some((turn) => turn.includes(JSON.stringify(body.trim()).slice(1, -1))), `${body}is not in ${heard}`);
      }
    });
  }
});

test('every link leads to a file and its heading', () => {
  const broken = PAGES.flatMap((page) => links(page).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page.path), file) : page.path;
    return !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor));
  }).map((link) => `${page.path}: ${link}`));
  assert.deepEqual(broken, []);
});

test('the index has every page', () => {
  const index = PAGES.find(({ path }) => path === 'docs/README.md');
  const listed = [index.path, ...links(index).map((link) => join('docs', link))];
  assert.deepEqual(PAGES.map(({ path }) => path).filter((path) => path.startsWith('docs/') && !listed.includes(path)), []);
});

test('every option in a command line is one of that command', () => {
  const help = (...words) => execFileSync(WARRANT, [...words, '--help'], { encoding: 'utf8' });
  const unknown = [...help().matchAll(/^ {2}([a-z]+(?: [a-z]+)?) {2}/gm)].flatMap(([, name]) => {
    const known = ['--help', ...help(...name.split(' ')).match(/--[a-z-]+/g)];
    // Up to the end of the line, of the code span or of warrant's own words.
    const use = new RegExp(`(?:warrant |\`)${name} (?:(?! -- )[^\`\\n|#])*`, 'g');
    return PAGES.flatMap(({ path, text }) => (text.replace(/'[^'\n]*'/g, '').match(use) ?? [])
      .flatMap((line) => line.match(/(?<= )--[a-z][a-z-]*/g) ?? [])
      .filter((option) => !known.includes(option)).map((option) => `${path}: ${name} ${option}`));
  });
  assert.deepEqual(unknown, []);
});

test('every limit is in limits.md', () => {
  const { text } = PAGES.find(({ path }) => path === 'docs/limits.md');
  const names = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => /\.(h|cpp)$/.test(name))
    .flatMap((name) => [...readFileSync(join(ROOT, 'src', name), 'utf8').matchAll(/\bLimit \w+\{\s*"([a-z-]+)"/g)])
    .map(([, name]) => name);
  assert.ok(names.length > 100);
  assert.deepEqual(names.filter((name) => !text.includes(`\`${name}\``)), []);
});
