// The overview: how replies fared over time, and why sentences could not be verified.
import { card, copyButton, count, el, fill, lesson, number, tone } from './dom.js';
import { entryLink, link, place } from './frame.js';

const DAY = 86_400_000;
const PERIODS = [['1', '24 hours'], ['', '7 days'], ['30', '30 days'], ['all', 'All']];
const DECISIONS = [['send', 'sent'], ['review', 'for review'], ['block', 'blocked']];
const MOST_BARS = 60;
// For each kind of cause: its title, given what it is about, and what to do.
const CAUSES = {
  contradicted: [(about) => `Contradicted: ${about}`, 'The data says otherwise. Mend the prompt, or the data if that is out of date.'],
  unknown: [(about) => `Not in the data: ${about}`, 'These were understood, but the data does not say.'],
  not_understood: [(about) => about, 'If the data has this under another name, say so in the dictionary.'],
  ambiguous: [(about) => `Ambiguous: ${about}`, 'These could mean more than one thing.'],
  not_asserted: [(about) => about, 'A hedge, wish or promise cannot be verified.'],
  stale: [(about) => `Out of date: ${about}`, 'What these rest on has changed since.'],
  contested: [(about) => `Disputed: ${about}`, 'The data disagrees with itself; `warrant knowledge check` shows where.'],
};

// Hours, days or several days, by the operator's own clock.
function bars(replies, since, until) {
  const byHour = until - since <= 2 * DAY;
  const days = Math.ceil((until - since) / DAY / MOST_BARS);
  const date = new Date(since);
  if (byHour) date.setMinutes(0, 0, 0);
  else date.setHours(0, 0, 0, 0);
  const format = { month: 'short', day: 'numeric', ...(byHour && { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }) };
  const all = [];
  while (date <= until) {
    all.push({ time: date.getTime(), label: date.toLocaleString(undefined, format), send: 0, review: 0, block: 0 });
    if (byHour) date.setTime(date.getTime() + DAY / 24);
    else date.setDate(date.getDate() + days);
  }
  for (const quarter of replies) {
    const bar = all.findLast(({ time }) => time <= quarter.time) ?? all[0];
    for (const [name] of DECISIONS) bar[name] += quarter[name] ?? 0;
  }
  return all;
}

const repliesIn = (counts) => DECISIONS.reduce((sum, [name]) => sum + (counts[name] ?? 0), 0);

function chart(all) {
  const most = Math.max(...all.map(repliesIn));
  const column = (bar) => {
    const title = `${bar.label}: ${DECISIONS.map(([name, word]) => `${number(bar[name])} ${word}`).join(', ')}`;
    return el('div.bar', { title, role: 'img', 'aria-label': title }, DECISIONS.filter(([name]) => bar[name] > 0).map(([name]) => {
      const piece = el(`div.${tone(name)}`);
      piece.style.height = `${100 * bar[name] / most}%`;
      return piece;
    }));
  };
  return el('figure.chart', el('p.soft', `Up to ${count(most, 'reply', 'replies')} in a bar`), el('div.bars', all.map(column)),
    el('figcaption.soft', el('span', all[0].label), all.length > 1 && el('span', all.at(-1).label)));
}

function totals(replies) {
  const sum = (name) => replies.reduce((total, quarter) => total + (quarter[name] ?? 0), 0);
  const all = replies.reduce((total, quarter) => total + repliesIn(quarter), 0);
  return el('div.totals', DECISIONS.map(([name, word]) => el(`div.total.${tone(name)}`,
    el('strong', number(sum(name))), ' ', el('span', word), ' ', el('span.soft', `${Math.round(100 * sum(name) / all)}%`))));
}

function causeCard({ kind, about, teach, count: sentences, examples }) {
  const [title, advice] = teach ? [() => 'One line would settle these', 'If the words mean just that, add this to your dictionary:']
    : CAUSES[kind] ?? [(text) => text || kind.replaceAll('_', ' ')];
  return el('div.cause', card(el('b', title(about)), el(`span.pill.${tone(kind)}`, count(sentences, 'sentence')),
    el('ul.facts', examples.map(({ entry, text }) =>
      el('li', el('div.fact', el('q', text), el('a.link.mono', { href: entryLink(entry), 'data-key': `${entry} ${text}` }, `#${entry}`))))),
    advice && el('p.note.soft', advice),
    teach && lesson(teach)));
}

// The start of the period that the address names. A report has no periods.
export function periodStart(source) {
  const days = Number(place().days || 7);
  return source.live && days > 0 ? Math.max(0, Math.round(Date.now() - days * DAY)) : 0;
}

export function showInsights({ replies, causes, more_causes: more }, since, source) {
  const lines = causes.map(({ teach }) => teach).filter(Boolean);
  const last = replies.at(-1)?.time;
  fill('overview',
    el('header', el('h2', 'Replies'), source.live && el('div.tabs', PERIODS.map(([days, title]) =>
      el('a', { href: link({ days }), 'aria-current': days === place().days, 'data-key': title }, title)))),
    replies.length === 0 ? el('p.soft', 'No reply was checked in this time.')
      : [totals(replies), chart(bars(replies, Math.min(since || Infinity, replies[0].time), source.live ? Math.max(Date.now(), last) : last))],
    el('header', el('h2', 'What could not be verified'),
      lines.length > 1 && copyButton(`${lines.join('\n')}\n`, `Copy all ${lines.length} lines`)),
    causes.length === 0 ? el('p.soft', 'No sentence was rejected in this time.') : causes.map(causeCard),
    more > 0 && el('p.soft', `${count(more, 'rarer cause is', 'rarer causes are')} not shown.`));
}
