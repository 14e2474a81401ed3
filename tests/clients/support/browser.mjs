// Chromium, from $CHROMIUM or the PATH.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

import { awaitOutput } from './stage.mjs';

export function browserPath(variable, names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`install ${names[0]}, or name it in ${variable}`);
  return path;
}

export const launchBrowser = () => chromium.launch({
  executablePath: browserPath('CHROMIUM', ['chromium', 'chromium-browser']), args: ['--disable-gpu', '--disable-quic'],
});

// Starts `warrant ui` and returns its link.
export async function startUi(stage, ...args) {
  return (await awaitOutput(stage.start(['ui', ...args]), /(http:\S+)\n/))[1];
}

// Opens `url` in a fresh profile. The test fails if the page errs, opens a dialog or asks another origin for anything.
export async function openPage(t, browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(120_000);
  const mishaps = [];
  page.on('pageerror', (error) => mishaps.push(error.message));
  page.on('dialog', (dialog) => mishaps.push(dialog.message()));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && mishaps.push(message.text()));
  page.on('request', (request) => request.url().startsWith('data:') ||
    new URL(request.url()).origin === new URL(url).origin || mishaps.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(mishaps, []);
  });
  await page.goto(url);
  return page;
}

export async function openEntry(page, index) {
  await page.click(`.row[data-index="${index}"]`);
  await page.getByText(`Entry #${index} ·`).waitFor();
}
