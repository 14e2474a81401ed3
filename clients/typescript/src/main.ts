#!/usr/bin/env node
import { parseArgs } from 'node:util';

import { Checker } from './checker.ts';

const USAGE = `Usage: warrant-check LOG [OPTIONS]

Says how many of the replies in a log of conversations would be sent, reviewed and blocked, and why.
LOG is JSON or JSON Lines, with conversations in OpenAI's or Anthropic's form.

  -k, --knowledge SOURCE  more knowledge
  --phrasings FILE        your wordings and dictionary
  --we NAME               whom "we" and "our" mean
  --now DATE              today, for conversations that do not give their own
  --currency CODE         the currency of amounts that state none
  --json                  print every finding, as JSON`;

async function main(): Promise<number> {
  const { positionals, values: { json, help, ...options } } = parseArgs({
    allowPositionals: true,
    options: {
      knowledge: { type: 'string', short: 'k', multiple: true },
      phrasings: { type: 'string', multiple: true },
      we: { type: 'string' },
      now: { type: 'string' },
      currency: { type: 'string' },
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (help) {
    console.log(USAGE);
    return 0;
  }
  if (positionals.length !== 1) throw new Error(USAGE);
  const checker = new Checker({ ...options, onWarning: console.error });
  const summary = await checker.summarize(positionals[0]).finally(() => checker.close());
  console.log(json ? JSON.stringify(summary) : String(summary));
  return summary.errors.length > 0 ? 2 : 0;
}

process.exitCode = await main().catch((error: Error) => {
  console.error(error.message);
  return 2;
});
