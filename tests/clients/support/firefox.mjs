// A stock Firefox, over its own WebDriver BiDi port. Playwright needs commands that the ESR release lacks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { browserPath } from './browser.mjs';
import { awaitOutput } from './stage.mjs';

// With no names to look up, Firefox fetches none of its updates and lists.
const PREFERENCES = { 'network.proxy.type': 0, 'network.dns.disabled': true };

// Gives a tab with Playwright's `evaluate`, for functions whose result is a number, a string or a boolean.
export async function openInFirefox(t, stage, url) {
  const profile = mkdtempSync(join(stage.folder, 'firefox-'));
  writeFileSync(join(profile, 'user.js'),
    Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(''));
  const child = spawn(browserPath('FIREFOX', ['firefox-esr', 'firefox']),
    ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0', 'about:blank'], { env: stage.env });
  const ended = once(child, 'close');
  t.after(() => child.kill('SIGKILL') && ended);
  const [, address] = await awaitOutput(child, /BiDi listening on (ws:\S+)\n/);
  const socket = new WebSocket(`${address}/session`);
  await once(socket, 'open');
  async function send(method, params) {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, message } = JSON.parse((await once(socket, 'message'))[0].data);
    if (!result || result.exceptionDetails) throw new Error(message ?? result.exceptionDetails.text);
    return result;
  }
  await send('session.new', { capabilities: {} });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  await send('browsingContext.setViewport', { context, viewport: { width: 1280, height: 800 } });
  await send('browsingContext.navigate', { context, url, wait: 'complete' });
  return {
    async evaluate(work, argument) {
      const expression = `(${work})(${JSON.stringify(argument) ?? ''})`;
      return (await send('script.evaluate', { expression, target: { context }, awaitPromise: true })).result.value;
    },
  };
}
