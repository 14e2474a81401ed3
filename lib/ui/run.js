// A command or a run of tests: what went wrong comes first.
import { action, card, count, el, nodes, number, pill, tone } from './dom.js';
import { printed, withoutColours } from './terminal.js';

const UNFOLDED_FAILURES = 20;
const LINES_AFTER_A_FAILURE = 14;
const SHORT_OUTPUT_LINES = 20;
// How the usual runners and compilers begin to tell of a failure, and of a test that passed.
const FAILURE_LINE = new RegExp([
  /^\s*(not ok\b|FAIL(ED|URE)?\b|ERROR\b|--- FAIL|\[ +FAILED +\]|[✖✗×✕●] |E {3}|Traceback |panic:|\w*(Error|Exception)\b.*:)/,
  /\.\.\. FAILED$|\*\*\*Failed| panicked at |: Failure$|(^|: )(fatal )?error(\[\w+\]| \w+)?:/,
].map(({ source }) => source).join('|'));
const PASSING_LINE = /^\s*(ok\b|PASS|--- PASS|\[ +(OK|RUN) +\]|[✔✓] )/;

const ENDINGS = {
  timeout: 'The command was stopped at its timeout.',
  not_started: 'The command could not be started.',
  signal: 'The command was killed by a signal.',
  flood: 'The command was stopped, since it printed too much.',
  interrupted: 'The command was interrupted.',
  background: 'The command went on in the background.',
  unknown: 'The client did not say how the command ended.',
};

// As one would type it.
const commandLine = (words) => (words.length === 3 && /^(ba)?sh$/.test(words[0]) && words[1] === '-c' ? words[2]
  : words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' '));

function failureLines(text) {
  const lines = withoutColours(text).split(/\r?\n/);
  if (lines.length <= SHORT_OUTPUT_LINES) return '';
  const kept = [];
  let room = 0;
  for (const line of lines) {
    if (FAILURE_LINE.test(line.slice(0, 500))) {
      if (room <= 0 && kept.length > 0) kept.push('…');
      room = LINES_AFTER_A_FAILURE + 1;
    } else if (PASSING_LINE.test(line)) {
      room = 0;
    }
    if (room-- > 0) kept.push(line);
  }
  return kept.join('\n');
}

const failureCard = ({ name, suite, file, message }) => el('div.failure',
  card(el('span', el('b', name), ' ', el('span.soft', file || suite)), pill('failed'), message && printed(message)));

function failureCards(failures) {
  const rest = failures.slice(UNFOLDED_FAILURES);
  return [failures.slice(0, UNFOLDED_FAILURES).map(failureCard), rest.length > 0 &&
    action(`Show ${count(rest.length, 'more failing test')}`, (button) => button.replaceWith(...nodes(rest.map(failureCard))))];
}

export function runView({ run, outcome, texts }) {
  const { command, tests, failures, notices } = run;
  const reasons = notices.length > 0 ? notices : [ENDINGS[run.ending]].filter(Boolean);
  const excerpt = tone(outcome) === 'bad' && !failures.some(({ message }) => message) &&
    texts.map(({ text }) => failureLines(text)).filter(Boolean).join('\n…\n');
  return [
    command && el('div.card.command', el('header', el('code', commandLine(command)),
      Number.isInteger(run.exit_code) && el('span.soft', `exit ${run.exit_code}`))),
    reasons.map((reason) => el(`p.callout.${tone(outcome) === 'good' ? 'plain' : tone(outcome)}`, reason)),
    tests && el('p.tests', ['passed', 'failed', 'skipped'].map((name) => `${number(tests[name] ?? 0)} ${name}`).join(', '),
      tests.complete === false && '; some tests are missing from the list'),
    failureCards(failures),
    excerpt && el('div.failure', card(el('span.label', 'Lines that tell of a failure'), null, printed(excerpt))),
  ];
}
