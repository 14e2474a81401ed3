// A claim and its evidence.
import { card, el, lesson, nodes, pill, tone } from './dom.js';
import { entryLink } from './frame.js';

const triple = ([subject, relation, object]) =>
  el('span.triple', el('b', subject), ' ', el('i', relation), ' ', el('b', object));

function origin(fact) {
  if (fact.entry !== undefined) {
    return el('a.link.mono', { href: entryLink(fact.entry) }, `entry #${fact.entry}`);
  }
  if (fact.rule) return el('span.soft', `derived by ${fact.rule}`);
  return el('span.soft.mono', fact.supplied && 'supplied: ', fact.source, fact.section && `, ${fact.section}`, fact.line > 0 && `:${fact.line}`);
}

function facts(list) {
  return el('ul.facts', list.map((fact) => el('li',
    el('div.fact', fact.triple ? triple(fact.triple) : el('span', fact.quote ?? fact.text), origin(fact)),
    fact.premises && facts(fact.premises))));
}

function readingOf(part) {
  if (part.reading) return [el('span.soft', 'Read as '), part.reading];
  if (part.triple) return [el('span.soft', part.negated ? 'Read as a denial of ' : 'Read as '), triple(part.triple)];
  return part.text;
}

// `said` is what the page already shows above it.
function evidenceCard(part, said) {
  const evidence = part.evidence ?? [];
  return card(el('span', readingOf(part)), pill(part.status),
    part.detail !== said && part.detail && el('p.note', part.detail),
    part.correction && el('p.note.correction', 'It would hold with ', el('b', part.correction.text)),
    part.teach && lesson(part.teach),
    part.notes?.map((note) => el('p.note.soft', note)),
    evidence.length > 0 ? facts(evidence) : el('p.note.soft', 'No evidence speaks to this part.'));
}

// Parts may overlap or nest. A stretch of text takes the colour of its worst part, and a click on
// it shows every part that covers it. Spans count UTF-8 bytes.
function stretches(text, parts) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const placed = parts.filter(({ span }) => span);
  const cuts = [...new Set([0, bytes.length, ...placed.flatMap(({ span }) => span)])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => ({
    text: decoder.decode(bytes.subarray(cuts[i], end)),
    parts: placed.filter(({ span }) => span[0] <= cuts[i] && end <= span[1]),
  }));
}

export const worstTone = (parts) =>
  ['bad', 'unsure', 'good'].find((name) => parts.some(({ status }) => tone(status) === name)) ?? 'plain';

// With `unfolded`, the evidence for all parts is shown from the start.
export function claimView({ text, offset, verdict }, unfolded) {
  const parts = (verdict.parts ?? []).map((part) => ({ ...part, span: offset !== null && part.span?.map((at) => at - offset) }));
  const evidence = el('section.evidence', { 'aria-live': 'polite' });
  const quote = el('blockquote');
  const show = (shown) => evidence.replaceChildren(...nodes([!unfolded && el('h3', 'Evidence')]), ...shown.map((part) => evidenceCard(part, verdict.detail)));
  function choose(mark, shown) {
    for (const other of quote.querySelectorAll('mark')) other.setAttribute('aria-pressed', other === mark);
    show(shown);
  }
  quote.append(...nodes(stretches(text, parts).map((stretch) => {
    if (stretch.parts.length === 0) return stretch.text;
    const mark = el(`mark.${worstTone(stretch.parts)}`, {
      role: 'button', tabindex: '0', 'aria-pressed': 'false',
      title: stretch.parts.map(({ status }) => status).join(', '),
      click: () => choose(mark, stretch.parts),
      keydown: (event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        mark.click();
      },
    }, stretch.text);
    return mark;
  })));
  if (!unfolded && quote.querySelector('mark')) evidence.append(el('p.soft', 'Click a highlighted part to see its evidence.'));
  else if (parts.length > 0) show(parts);
  return el('section.claim', text && quote,
    verdict.detail && el(`p.callout.${tone(verdict.decision ?? verdict.status)}`, verdict.detail), evidence);
}

export const valuesFromNowhere = (values) => values?.length > 0 &&
  card(el('span.label', 'Figures from nowhere'), null,
    el('p.note.nowhere', values.map(({ text }) => el('span.pill.unsure', text))));
