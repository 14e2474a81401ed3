// One entry of the log.
import { claimView, valuesFromNowhere } from './claim.js';
import { action, byId, card, el, fill, number, pill, tone } from './dom.js';
import { entryLink, link, place } from './frame.js';
import { runView } from './run.js';
import { printed } from './terminal.js';

function diffLines(diff) {
  let [before, after] = [0, 0];
  return diff.replace(/\n$/, '').split('\n').map((line) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (hunk || line.startsWith('\\')) return el('div.hunk', line);
    const sign = line[0];
    return el(`div.${{ '+': 'good', '-': 'bad' }[sign] ?? 'plain'}`,
      el('span.number', sign !== '+' && before++), el('span.number', sign !== '-' && after++),
      el('span.sign', sign), el('span', line.slice(1).replace(/\r$/, '')));
  });
}

// `fetchWhole` gives the change with its diff.
function changeCard(change, fetchWhole) {
  const unfold = async (button) => {
    const whole = change.diff === undefined ? await fetchWhole() : change;
    button.closest('.card').replaceWith(changeCard({ ...whole, folded: false }));
  };
  return card(el('span', el('code', change.path), ' ', el('span.soft', change.kind)),
    change.added + change.removed > 0 && el('span.mono.tally',
      el('span.added', `+${number(change.added)}`), el('span.removed', `−${number(change.removed)}`)),
    change.folded ? el('p.note', action('Show this diff', unfold)) : [
      change.diff && el('div.diff.mono', diffLines(change.diff)),
      change.note && el('p.note.soft', change.note),
    ]);
}

const textCard = ({ title, text }) => card(el('span.label', title), null, printed(text));

const raw = (title, value) => value !== undefined &&
  el('details', el('summary', title), el('div.card', el('pre', JSON.stringify(value, null, 2))));

export function showEntry(entry, source) {
  const about = [`Entry #${entry.index}`, entry.time && new Date(entry.time).toLocaleString(), entry.episode, entry.caller];
  const { filter, search } = place();
  fill('entry',
    el('header', el('h2', entry.tool, pill(entry.outcome)), el('p.soft', about.filter(Boolean).join(' · '),
      entry.reference && [' · ', el('a.link', { href: link({ search: `ref:${entry.reference}`, filter: '' }) }, entry.reference)],
      (filter || search) && [' · ', el('a.link', { href: entryLink(entry.index) }, 'Show among its neighbours')])),
    entry.note && el(`p.callout.${tone(entry.outcome)}`, entry.note),
    entry.run && runView(entry),
    entry.claims?.map((claim) => claimView(claim)),
    valuesFromNowhere(entry.claims?.flatMap(({ verdict }) => verdict.unsupported_values ?? [])),
    entry.texts?.map(textCard),
    entry.changes?.map((change, position) => changeCard(change, () => source.change(entry.index, position))),
    raw('Arguments', entry.input), raw('Result', entry.output), raw('Record', entry.record));
  byId('entry').scrollTop = 0;
}
