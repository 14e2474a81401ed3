// The place to try a reply, and the catalog that it is read against.
import { claimView, valuesFromNowhere, worstTone } from './claim.js';
import { action, byId, card, copyButton, count, el, fill, pill, tone } from './dom.js';

const TYPING_PAUSE = 350;
const MEANINGS = {
  send: 'Every sentence is verified or claims nothing.',
  review: 'Something could not be verified.',
  block: 'The data contradicts this reply.',
};

const grid = (headers, rows) =>
  el('div.grid', { tabindex: '0' }, el('table', el('thead', el('tr', headers.map((header) => el('th', header)))), el('tbody', rows)));

function citedTable({ source, part, size, headers, rows, more_cited: more }) {
  const cell = ({ text, cited }) => (cited.length === 0 ? el('td', text)
    : el(`td.cited.${worstTone(cited.map((status) => ({ status })))}`, { title: cited.join(', ') }, text));
  const gap = (left) => left > 0 && el('tr.gap', el('td.soft', { colspan: headers.length }, `… ${count(left, 'row')}`));
  return card(el('span', el('span.label', 'Cited cells'), ' ', el('code', source, part && `, ${part}`)), el('span.soft', count(size, 'row')),
    grid(headers, [
      rows.map(({ position, cells }, at) => [gap(position - (rows[at - 1]?.position ?? -1) - 1), el('tr', cells.map(cell))]),
      gap(size - 1 - rows.at(-1).position),
    ]),
    more > 0 && el('p.note.soft', `${count(more, 'more cited row is', 'more cited rows are')} not shown.`));
}

function showJudged({ decision, corrected, unsupported_values: values, claims, tables }) {
  fill('judged',
    el(`p.callout.decision.${tone(decision)}`, pill(decision), ' ', MEANINGS[decision]),
    corrected && el('div.corrected', card(el('span.label', 'Corrected'), copyButton(corrected), el('pre', corrected))),
    valuesFromNowhere(values),
    tables.map(citedTable),
    claims.map((claim) => claimView(claim, true)));
  // In a wide table, the cell that matters most may lie beyond the edge.
  for (const table of byId('judged').querySelectorAll('.grid')) {
    const cell = table.querySelector('.cited.bad') ?? table.querySelector('.cited');
    table.scrollLeft = cell.offsetLeft + cell.offsetWidth - table.clientWidth;
  }
}

function columnRow(column) {
  const unit = column.unit ?? (column.measures && `${column.measures}, no unit stated`);
  const traits = [column.role, column.kind !== column.role && column.kind, unit, column.exponent && `× ${10 ** column.exponent}`,
    column.refers_to && `refers to ${column.refers_to}`, column.empty && `${column.empty} empty`];
  return el('tr', el('td', el('b', column.name)), el('td', traits.filter(Boolean).join(' · ')),
    el('td.soft', (column.values ?? column.examples ?? []).join(', '), column.examples && ', …'));
}

const columnGrid = (columns) => grid(['Column', 'Read as', 'Values'], columns.map(columnRow));

// A large catalog comes with the names of its columns alone.
function tableCard({ name, source: file, rows, complete, columns }, source) {
  const unfold = async (button) =>
    button.closest('.card').replaceWith(tableCard((await source.catalog(name)).tables[0], source));
  return card(el('b', name), el('span.soft', `${file} · ${count(rows, 'row')}`, !complete && ', not all there are'),
    typeof columns[0] === 'string' ? el('p.note', columns.join(', '), ' ', action('Show how they are read', unfold)) : columnGrid(columns));
}

function showCatalog(catalog, source) {
  const { tables, predicates, documents, currency, warnings } = catalog;
  const left = [catalog.more_tables && count(catalog.more_tables, 'more table'),
    catalog.more_predicates && count(catalog.more_predicates, 'more relation')].filter(Boolean);
  fill('catalog', el('h2', 'The data, as warrant understood it'),
    warnings.map((warning) => el('p.callout.unsure', warning)),
    tables.map((table) => tableCard(table, source)),
    predicates && card(el('b', 'Relations'), null, columnGrid(predicates)),
    documents && card(el('b', 'Documents'), null, el('p.note', documents.join(', '))),
    currency && el('p.soft', `Amounts that state no currency are in ${currency}.`),
    left.length > 0 && el('p.soft', `\`warrant knowledge describe\` shows ${left.join(' and ')}.`));
}

// Gives the function that brings the view up to date, since the files may have changed.
export function setUpTrial(source) {
  const form = byId('attempt');
  let turn = 0;
  let timer;
  let described;
  async function judge() {
    const mine = ++turn;
    const request = Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim() !== ''));
    try {
      const catalog = await source.catalog();
      if (JSON.stringify(catalog) !== described) showCatalog(catalog, source);
      described = JSON.stringify(catalog);
      const judged = request.text && await source.judge(request);
      if (mine !== turn) return;
      if (judged) showJudged(judged);
      else fill('judged', el('p.empty', 'Type or paste a reply to see how each part is read.'));
    } catch (error) {
      if (mine === turn) fill('judged', el('p.callout.bad', error.message));
    }
  }
  form.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(judge, TYPING_PAUSE);
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    judge();
  });
  return judge;
}
