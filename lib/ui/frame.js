// The address, the side bar and the heading.
import { clock, count, el, fill, number, tone } from './dom.js';

const VIEWS = [['', 'Calls'], ['overview', 'Overview'], ['try', 'Try']];
const FILTERS = [
  ['', 'All'], ['claims', 'Claims'], ['changes', 'Changes'], ['runs', 'Runs'], ['problems', 'Problems'],
];

// What is shown lives in the address, so that Back and bookmarks work.

export function place() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(['view', 'episode', 'filter', 'search', 'entry', 'days'].map((name) => [name, fields.get(name) ?? '']));
}

export function link(changes) {
  const fields = Object.entries({ ...place(), ...changes }).filter(([, value]) => value !== '');
  return `#${new URLSearchParams(fields)}`;
}

// An entry among its neighbours, whatever was being searched or filtered.
export const entryLink = (entry) => link({ view: '', episode: '', filter: '', search: '', entry });

function scopeLink(scope, title) {
  const current = place().episode === scope.id;
  return el('a', { href: link({ episode: scope.id, filter: '', entry: '' }), 'aria-current': current, title, 'data-key': `scope ${scope.id}` },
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

export function showFrame(overview, source) {
  const { view, episode, filter } = place();
  fill('views', VIEWS.filter(([name]) => name !== 'try' || source.live).map(([name, title]) =>
    el('a', { href: link({ view: name }), 'aria-current': name === view, 'data-key': name || 'calls' }, title)));
  fill('episodes',
    overview.whole && scopeLink(overview.whole, 'All activity'),
    overview.episodes.length > 0 && el('p.label', 'Episodes'),
    overview.episodes.map((scope) => scopeLink(scope, scope.id)),
    overview.counting && el('p.label', 'Still counting…'));
  showSignature(overview.log);
  const scope = episode ? overview.episodes.find(({ id }) => id === episode) : overview.whole ?? overview.episodes[0];
  if (!scope) throw new Error(`There is no episode "${episode}".`);
  const title = view === 'try' ? 'Try a reply' : scope.id || 'All activity';
  document.title = `${title} · warrant`;
  fill('summary',
    el('div', el('h1.clip', { title }, title), el('p.soft.clip', view === 'try' ? 'Nothing that you try here is recorded.' : scope.location)),
    view !== 'try' && el('div.budgets', scope.budgets.map(budget)));
  fill('filters', FILTERS.map(([name, label]) =>
    el('a', { href: link({ filter: name, entry: '' }), 'aria-current': name === filter, 'data-key': name || 'all' },
      label, el('span', number(scope.counts[name || 'all'])))));
}
