// Chromium, from $CHROMIUM or the PATH.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

import { awaitOutput } from './stage.mjs';

export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error('install chromium, or name it in CHROMIUM');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

// Starts `warrant ui` and returns its link.
export async function startUi(stage) {
  return (await awaitOutput(stage.start(['ui']), /(http:\S+)\n/))[1];
}
