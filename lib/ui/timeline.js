// The list of calls: a window on the log that can grow at either end.
import { action, byId, clock, el, fill, nodes, pill, tone } from './dom.js';
import { link, place } from './frame.js';

const END_OF_LOG = Number.MAX_SAFE_INTEGER;
// A list that is left to follow the log starts afresh at this length.
const MOST_FOLLOWED_ROWS = 1000;

// `ref:LABEL` stands alone. Other words may come in any order, and quotation marks keep a phrase together.
function searchTerms(search) {
  if (search.startsWith('ref:')) return { reference: search.slice('ref:'.length).trim() };
  return { words: [...search.matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => phrase ?? word).join('\n') };
}

function rowLink(row) {
  const index = String(row.index);
  return el(`a.row.${tone(row.outcome)}`, { href: link({ view: '', entry: index }), 'data-index': index, 'data-key': index },
    el('span.what', el('span.tool.clip', row.tool), row.outcome !== 'ok' && pill(row.outcome)),
    el('span.when.soft', `#${index} · ${clock(row.time)}`),
    el('span.subject.soft.clip', row.subject || '\u00a0'),
    el('span.where.soft.clip', [row.reference, !place().episode && row.episode].filter(Boolean).join(' · ')));
}

const shownRows = () => [...byId('rows').querySelectorAll('.row')];
const rowOf = (index) => byId('rows').querySelector(`.row[data-index="${Number(index)}"]`);
const indexOfRow = (row) => Number(row.dataset.index);

// Browsers differ in whether they do this themselves, so the style sheet turns theirs off.
function keepingPlace(change) {
  const top = byId('rows').getBoundingClientRect().top;
  const inView = shownRows().map((row) => [indexOfRow(row), row.getBoundingClientRect()]).filter(([, box]) => box.bottom > top);
  change();
  const [index, box] = inView.find(([each]) => rowOf(each)) ?? [];
  if (box) byId('rows').scrollTop += rowOf(index).getBoundingClientRect().top - box.top;
}

export class Timeline {
  #source;
  #query; // That of the rows on show. An answer to an earlier one is dropped.
  #current;

  constructor(source) {
    this.#source = source;
  }

  get isListed() {
    return this.#query !== undefined;
  }

  get newest() {
    return shownRows()[0]?.dataset.index;
  }

  // Lists what the address asks for. An entry that it names is brought into view, with its neighbours.
  async show() {
    const { episode, filter, search, entry } = place();
    const query = { episode, filter, ...searchTerms(search) };
    const isSame = JSON.stringify(query) === JSON.stringify(this.#query);
    if (isSame && (entry === '' ? !byId('rows').querySelector('button.newer') : rowOf(entry))) return;
    await this.#list(query, /^\d+$/.test(entry) ? Number(entry) : undefined);
  }

  async #list(query, around) {
    this.#query = query;
    byId('rows').setAttribute('aria-busy', 'true');
    try {
      const [older, newer] = await Promise.all([
        this.#source.rows({ ...query, before: around === undefined ? END_OF_LOG : around + 1 }),
        around === undefined ? { items: [], more: false } : this.#source.rows({ ...query, after: around }),
      ]);
      if (query !== this.#query) return;
      this.#fill([...newer.items, ...older.items], newer.more, older.more);
      const row = rowOf(around);
      byId('rows').scrollTop = row ? row.offsetTop - (byId('rows').clientHeight - row.offsetHeight) / 2 : 0;
    } catch (error) {
      if (query === this.#query) this.#query = undefined;
      throw error;
    } finally {
      if (query === (this.#query ?? query)) byId('rows').removeAttribute('aria-busy');
    }
  }

  #fill(items, hasNewer, hasOlder) {
    const isSearch = this.#query.words || this.#query.reference;
    fill('rows', hasNewer && this.#more('newer'), items.map(rowLink), hasOlder && this.#more('older'),
      items.length === 0 && el('p.empty', isSearch ? 'No entry matches.' : 'Nothing of this kind is on the record.'));
    this.mark(this.#current);
  }

  #more(end) {
    const button = action(`Show ${end} entries`, () => this.#extend(end));
    button.classList.add(end);
    return button;
  }

  async #extend(end, keepPlace = true) {
    const query = this.#query;
    const edge = shownRows().at(end === 'newer' ? 0 : -1);
    const { items, more } = await this.#source.rows({ ...query, [end === 'newer' ? 'after' : 'before']: indexOfRow(edge) });
    if (query !== this.#query || edge !== shownRows().at(end === 'newer' ? 0 : -1)) return;
    const add = () => {
      const button = byId('rows').querySelector(`button.${end}`);
      button?.remove();
      if (end === 'newer') edge.before(...nodes([more && this.#more(end), items.map(rowLink)]));
      else edge.after(...nodes([items.map(rowLink), more && this.#more(end)]));
      // The button is gone, and the keyboard would have to start from the top of the page.
      if (button && document.activeElement === document.body) edge.focus({ preventScroll: true });
    };
    if (keepPlace || byId('rows').scrollTop > 0) keepingPlace(add);
    else add();
    this.mark(this.#current);
  }

  // At the top, the list shows the newest entries. Anywhere else, what the operator is reading stays where it is.
  async follow() {
    const list = byId('rows');
    if (!this.#query || list.hasAttribute('aria-busy') || list.querySelector('button.newer')) return;
    if (this.newest !== undefined) await this.#extend('newer', false);
    const isBehind = list.querySelector('button.newer') || shownRows().length > MOST_FOLLOWED_ROWS;
    if (this.#query && (this.newest === undefined || (isBehind && list.scrollTop === 0))) await this.#list({ ...this.#query });
  }

  // Reads the rows on show again, since some have been erased.
  async refresh() {
    const rows = shownRows();
    if (!this.#query || rows.length === 0) return;
    const query = { ...this.#query };
    this.#query = query;
    const items = [];
    let page = { more: true };
    while (page.more && (items.at(-1)?.index ?? Infinity) > indexOfRow(rows.at(-1))) {
      page = await this.#source.rows({ ...query, before: items.at(-1)?.index ?? indexOfRow(rows[0]) + 1 });
      items.push(...page.items);
    }
    if (query !== this.#query) return;
    byId('rows').removeAttribute('aria-busy');
    const redraw = () => this.#fill(items, items.length > 0 && byId('rows').querySelector('button.newer'), page.more);
    if (byId('rows').scrollTop > 0) keepingPlace(redraw);
    else redraw();
  }

  mark(index) {
    this.#current = index;
    byId('rows').querySelector('.row[aria-current]')?.removeAttribute('aria-current');
    rowOf(index)?.setAttribute('aria-current', 'true');
  }

  revealCurrent() {
    const [list, row] = [byId('rows'), rowOf(this.#current)];
    if (!row) return;
    const isInView = row.offsetTop + row.offsetHeight > list.scrollTop && row.offsetTop < list.scrollTop + list.clientHeight;
    if (!isInView) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }
}
