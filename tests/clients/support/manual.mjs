// Reads the manual's pages: their fenced blocks, links and headings.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './stage.mjs';

const FENCED = /^```(.*)\n([^]*?)^```$/gm;

function read(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const blocks = [...text.matchAll(FENCED)].map(([, fence, body]) => {
    const [language, file] = fence.split(' ');
    return { language, file, body };
  });
  return { path, text, blocks, prose: text.replace(FENCED, '') };
}

export const PAGES = [
  'README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', 'proofs/README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`),
].map(read);

export function links({ prose }) {
  const targets = [...prose.replace(/`[^`\n]*`/g, 'code').matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
  return targets.filter((target) => !/^https?:/.test(target));
}

// As GitHub makes them.
export function anchors(path) {
  return [...read(path).prose.matchAll(/^#+ (.*)/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
}

// The commands of a `console` block, each with the output that is shown under it.
export function commands(body) {
  return body.split(/^\$ /m).slice(1).map((step) => {
    const end = step.indexOf('\n');
    return { command: step.slice(0, end), shown: step.slice(end + 1) };
  });
}

// "…" stands for any lines where it is alone on its own, and else for any text.
export function asPattern(shown) {
  const escaped = shown.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`^${escaped.replace(/^…\n/gm, '(?:.*\\n)*?').replaceAll('…', '[^]*?')}$`);
}
