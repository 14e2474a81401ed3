// examples/assistant.ts with the official SDKs. scripts/test-package runs this in a project that has the npm tarball.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { scriptedModel } from './scripted-model.mjs';

const WRONG = 'The Summit Tent costs $130.';
const RIGHT = 'The Summit Tent costs $310.';

function ask({ url }, provider, ...flags) {
  const env = { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'none', ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'none' };
  const words = ['assistant.ts', provider, 'scripted', 'How much is the Summit Tent?', ...flags];
  return promisify(execFile)(process.execPath, words, { env, timeout: 120_000 });
}

for (const provider of ['openai', 'anthropic']) {
  test(`${provider}: the model is told what was wrong, and its second draft is sent`, async (t) => {
    const model = await scriptedModel([WRONG, RIGHT]);
    t.after(model.close);
    assert.equal((await ask(model, provider)).stdout, `${RIGHT}\n`);
    const [, draft, feedback] = model.requests[1].messages;
    assert.deepEqual(draft, { role: 'assistant', content: WRONG });
    assert.match(feedback.content, /310 USD, not 130 USD/);
  });

  test(`${provider}: a sentence is shown while the model still writes, and a wrong one never`, async (t) => {
    const shown = Promise.withResolvers();
    const model = await scriptedModel([`${RIGHT} It weighs 2.3 kg. The Ridge Pack costs $130.`], shown.promise);
    t.after(model.close);
    const answer = ask(model, provider, '--stream');
    answer.child.stdout.once('data', shown.resolve);
    assert.match((await answer).stdout, /^The Summit Tent costs \$310\. It weighs 2\.3 kg\. \[held back: .*not 130 USD/);
  });
}
