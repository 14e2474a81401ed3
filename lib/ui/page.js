// The operator's page. It reads the record either from `warrant ui` or from data embedded by
// `warrant report --html`. Everything an agent wrote reaches the document through `el`, as text.

const PAGE_ROWS = 100;
const FILTERS = [
  ['', 'All'], ['claims', 'Claims'], ['changes', 'Changes'], ['runs', 'Runs'], ['problems', 'Problems'],
];
const TONES = {
  good: ['verified', 'supported', 'grounded', 'passed', 'intact', 'send'],
  bad: ['rejected', 'contradicted', 'contradiction', 'failed', 'denied', 'broken', 'block'],
  plain: ['ok', 'checking', 'erased'],
};

const byId = (id) => document.getElementById(id);
const tone = (status) => Object.keys(TONES).find((name) => TONES[name].includes(status)) ?? 'unsure';
const number = (value) => value.toLocaleString('en');
const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

// Control and direction characters could hide or reorder what is shown, so they are spelled out.
function visible(text) {
  return String(text).replace(/(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u{${character.codePointAt(0).toString(16)}}`);
}

function nodes(children) {
  return children.flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : visible(child)));
}

// el('p.soft', {title}, ...children). Falsy children and attributes are left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value) node.setAttribute(name, value);
  }
  node.append(...nodes(children));
  return node;
}

const fill = (id, ...children) => byId(id).replaceChildren(...nodes(children));
const pill = (status) => el(`span.pill.${tone(status)}`, status.replaceAll('_', ' '));
const card = (title, aside, ...body) => el('div.card', el('header', title, aside), body);

// Where the record comes from.

async function readBlock(name) {
  const block = byId(`data-${name}`);
  if (block?.type !== 'application/zlib') return JSON.parse(block?.textContent ?? 'null');
  const packed = atob(block.textContent);
  const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json();
}

async function embeddedSource() {
  const overview = await readBlock('overview');
  let rows;
  return {
    overview: () => overview,
    async rows({ episode, filter, before }) {
      rows ??= readBlock('rows');
      const items = [];
      for (const row of await rows) {
        if (row.index >= before || (episode && row.episode !== episode)) continue;
        if (filter && !row.filters.includes(filter)) continue;
        if (items.length === PAGE_ROWS) return { items, more: true };
        items.push(row);
      }
      return { items, more: false };
    },
    async entry(index) {
      const entry = (await readBlock(`entries-${Math.floor(index / overview.entries_per_block)}`))?.[index];
      if (!entry) throw new Error(`Entry ${index} is not part of this report.`);
      return entry;
    },
  };
}

// The token is kept per origin rather than in a cookie, which every other local port would get too.
async function liveSource() {
  async function ask(path, options) {
    const headers = { Authorization: `Bearer ${localStorage.getItem('token')}` };
    const response = await fetch(`api/${path}`, { headers, ...options }).catch(() => {
      throw new Error('`warrant ui` no longer answers. Start it again and open the link that it prints.');
    });
    const body = await response.json();
    if (!response.ok) throw new Error(body.error.message);
    return body;
  }
  const code = new URLSearchParams(location.hash.slice(1)).get('sign-in');
  if (code) {
    history.replaceState(null, '', location.pathname);
    try {
      localStorage.setItem('token', (await ask('sign-in', { method: 'POST', body: code })).token);
    } catch (error) {
      // A spent link is harmless in the browser that spent it.
      await ask('overview').catch(() => { throw error; });
    }
  }
  return {
    live: true,
    overview: () => ask('overview'),
    rows: (query) => ask(`rows?${new URLSearchParams(query)}`),
    entry: (index) => ask(`entries/${index}`),
  };
}

// What is shown lives in the address, so that Back and bookmarks work.

function place() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(['episode', 'filter', 'entry'].map((name) => [name, fields.get(name) ?? '']));
}

function link(changes) {
  const fields = Object.entries({ ...place(), ...changes }).filter(([, value]) => value !== '');
  return `#${new URLSearchParams(fields)}`;
}

// The side bar and the heading.

function scopeLink(scope, title) {
  const current = place().episode === scope.id;
  return el('a', { href: link({ episode: scope.id, filter: '', entry: '' }), 'aria-current': current },
    el('div.name.clip', title),
    el('div.soft', count(scope.counts.all, 'entry', 'entries'),
      scope.counts.rejected > 0 && [' · ', el('span.rejected', `${number(scope.counts.rejected)} rejected`)]));
}

function showSignature(log) {
  const titles = {
    intact: 'Log signed and intact', broken: 'Log fails its audit',
    checking: 'Checking the log…', unchecked: 'Log not checked',
  };
  fill('signature', el(`div.seal.${tone(log.status)}`,
    el('strong', titles[log.status]),
    el('p', log.time ? `${count(log.entries, 'entry', 'entries')} audited, ${clock(log.time)}` : log.detail),
    log.key && el('p.soft.clip', { title: log.key }, 'Key ', el('code', log.key))));
}

function budget({ effect, spent, limit }) {
  const bar = el('div');
  const used = limit === null ? 0 : spent >= limit ? 1 : spent / limit;
  bar.style.width = `${100 * used}%`;
  return el(`div.budget.${used === 1 ? 'bad' : 'plain'}`,
    el('p', el('span', effect), el('span.soft', `${number(spent)} / ${limit === null ? '∞' : number(limit)}`)),
    el('div.meter', bar));
}

function showOverview(overview) {
  const { episode, filter } = place();
  fill('episodes',
    overview.whole && scopeLink(overview.whole, 'All activity'),
    overview.episodes.length > 0 && el('p.label', 'Episodes'),
    overview.episodes.map((scope) => scopeLink(scope, scope.id)),
    overview.counting && el('p.label', 'Still counting…'));
  showSignature(overview.log);
  const scope = episode ? overview.episodes.find(({ id }) => id === episode) : overview.whole ?? overview.episodes[0];
  if (!scope) throw new Error(`There is no episode "${episode}".`);
  document.title = `${scope.id || 'All activity'} · warrant`;
  fill('summary',
    el('div', el('h1.clip', scope.id || 'All activity'), el('p.soft.clip', scope.location)),
    el('div.budgets', scope.budgets.map(budget)));
  fill('filters', FILTERS.map(([name, title]) =>
    el('a', { href: link({ filter: name, entry: '' }), 'aria-current': name === filter },
      title, el('span', number(scope.counts[name || 'all'])))));
}

// The timeline.

function clock(time) {
  if (!time) return 'time unknown';
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    ...(today ? {} : { month: 'short', day: 'numeric' }),
    hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23',
  });
}

function rowLink(row) {
  return el(`a.row.${tone(row.outcome)}`, { href: link({ entry: row.index }), 'data-index': String(row.index) },
    el('span.clip', el('span.tool', row.tool), row.outcome !== 'ok' && pill(row.outcome)),
    el('span.when.soft', !place().episode && row.episode && `${row.episode} · `, `#${row.index} · ${clock(row.time)}`),
    el('span.subject.soft.clip', row.subject || '\u00a0'));
}

function markCurrentRow(index) {
  for (const row of document.querySelectorAll('.row[aria-current]')) row.removeAttribute('aria-current');
  document.querySelector(`.row[data-index="${Number(index)}"]`)?.setAttribute('aria-current', 'true');
}

// A claim and its evidence.

const triple = ([subject, relation, object]) =>
  el('span.triple', el('b', subject), ' ', el('i', relation), ' ', el('b', object));

function origin(fact) {
  if (fact.entry !== undefined) {
    return el('a.link.mono', { href: link({ entry: fact.entry }) }, `entry #${fact.entry}`);
  }
  if (fact.rule) return el('span.soft', `derived by ${fact.rule}`);
  return el('span.soft.mono', fact.source, fact.line > 0 && `:${fact.line}`);
}

function facts(list) {
  return el('ul.facts', list.map((fact) => el('li',
    el('div.fact', fact.triple ? triple(fact.triple) : el('span', fact.quote ?? fact.text), origin(fact)),
    fact.premises && facts(fact.premises))));
}

// `said` is what the page already shows above it.
function evidenceCard(part, said) {
  const evidence = part.evidence ?? [];
  return card(part.triple ? el('span', el('span.soft', part.negated ? 'Read as a denial of  ' : 'Read as  '), triple(part.triple)) : el('span', part.text),
    pill(part.status),
    part.detail !== said && part.detail && el('p.note', part.detail),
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

const worstTone = (parts) =>
  ['bad', 'unsure', 'good'].find((name) => parts.some(({ status }) => tone(status) === name)) ?? 'plain';

function claimView({ text, offset, verdict }) {
  const parts = (verdict.parts ?? []).map((part) => ({ ...part, span: part.span?.map((at) => at - offset) }));
  const evidence = el('section.evidence', { 'aria-live': 'polite' });
  const quote = el('blockquote');
  const show = (shown) => evidence.replaceChildren(el('h3', 'Evidence'), ...shown.map((part) => evidenceCard(part, verdict.detail)));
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
  if (quote.querySelector('mark')) evidence.append(el('p.soft', 'Click a highlighted part to see its evidence.'));
  else if (parts.length > 0) show(parts);
  return el('section.claim', text && quote,
    verdict.detail && el(`p.callout.${tone(verdict.status)}`, verdict.detail), evidence);
}

// One entry.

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

function changeCard(change) {
  return card(el('span', el('code', change.path), ' ', el('span.soft', change.kind)),
    change.diff && el('span.mono', el('span.added', `+${change.added}`), el('span.removed', `−${change.removed}`)),
    change.diff && el('div.diff.mono', diffLines(change.diff)),
    change.note && el('p.note.soft', change.note));
}

const textCard = ({ title, text }) => card(el('span.label', title), null, el('pre', text));

const raw = (title, value) => value !== undefined &&
  el('details', el('summary', title), el('div.card', el('pre', JSON.stringify(value, null, 2))));

function showEntry(entry) {
  const about = [`Entry #${entry.index}`, entry.time && new Date(entry.time).toLocaleString(), entry.episode, entry.caller];
  fill('entry',
    el('header', el('h2', entry.tool, pill(entry.outcome)), el('p.soft', about.filter(Boolean).join(' · '))),
    entry.note && el(`p.callout.${tone(entry.outcome)}`, entry.note),
    entry.claims?.map(claimView), entry.changes?.map(changeCard), entry.texts?.map(textCard),
    raw('Arguments', entry.input), raw('Result', entry.output), raw('Record', entry.record));
  byId('entry').scrollTop = 0;
}

// Keeping the page in step with the address and the log.

function complain(error) {
  fill('notice', error.message);
  byId('notice').hidden = false;
}

async function start() {
  const source = await (byId('data-overview') ? embeddedSource() : liveSource());
  let overview = await source.overview();
  let listed; // the episode and filter whose rows are on show
  let opened; // the entry on show
  let turn = 0; // an answer that arrives after the operator has moved on is dropped

  const listKey = () => `${place().episode}/${place().filter}`;
  const ask = (before = Number.MAX_SAFE_INTEGER) =>
    source.rows({ episode: place().episode, filter: place().filter, before });

  function rowsWithOlder({ items, more }) {
    const older = more && el('button.older', {
      click: async () => {
        older.disabled = true;
        try {
          older.replaceWith(...nodes(rowsWithOlder(await ask(items.at(-1).index))));
          markCurrentRow(opened);
        } catch (error) {
          older.disabled = false;
          complain(error);
        }
      },
    }, 'Show older entries');
    return [items.map(rowLink), older];
  }

  async function render() {
    const mine = ++turn;
    byId('notice').hidden = true;
    showOverview(overview);
    if (listed !== listKey()) {
      const page = await ask();
      if (mine !== turn) return;
      listed = listKey();
      fill('rows', page.items.length > 0 ? rowsWithOlder(page) : el('p.empty', 'Nothing of this kind is on the record.'));
      byId('rows').scrollTop = 0;
    }
    const wanted = place().entry || document.querySelector('.row')?.dataset.index;
    if (wanted !== opened) {
      const entry = wanted && await source.entry(Number(wanted));
      if (mine !== turn) return;
      opened = wanted;
      if (entry) showEntry(entry);
      else fill('entry');
    }
    markCurrentRow(opened);
  }

  // New entries go on top; what the operator is reading stays where it is.
  async function follow() {
    const mine = turn;
    const latest = await source.overview();
    if (JSON.stringify(latest) === JSON.stringify(overview)) return;
    const { items } = await ask();
    if (mine !== turn) return;
    overview = latest;
    const newest = Number(document.querySelector('.row')?.dataset.index ?? -1);
    const fresh = items.filter(({ index }) => index > newest);
    if (fresh.length === items.length) {
      listed = undefined;
      await render();
    } else {
      showOverview(overview);
      byId('rows').prepend(...fresh.map(rowLink));
    }
  }

  addEventListener('hashchange', () => render().catch(complain));
  if (source.live) setInterval(() => document.hidden || follow().catch(complain), 2000);
  await render();
}

start().catch(complain);
