// Where the record comes from: `warrant ui`, or data that `warrant report --html` embedded.
import { byId } from './dom.js';

const PAGE_ROWS = 100;

async function readBlock(name) {
  const block = byId(`data-${name}`);
  if (block?.type !== 'application/zlib') return JSON.parse(block?.textContent ?? 'null');
  const packed = atob(block.textContent);
  const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json();
}

async function embeddedSource() {
  const overview = await readBlock('overview');
  const blocks = {};
  const block = (name) => (blocks[name] ??= readBlock(name));
  // Upper case first, so that "ß" becomes "ss" as it did in the index.
  const folded = (word) => word.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  return {
    overview: () => overview,
    async rows({ episode, filter, reference, words, before, after }) {
      const wanted = words ? folded(words).split('\n') : [];
      const texts = words && await block('words');
      const found = (await block('rows')).filter((row, at) =>
        (after === undefined ? row.index < before : row.index > after) && (!episode || row.episode === episode) &&
        (!filter || row.filters.includes(filter)) && (!reference || row.reference === reference) &&
        wanted.every((word) => texts[at].includes(word)));
      return { items: after === undefined ? found.slice(0, PAGE_ROWS) : found.slice(-PAGE_ROWS), more: found.length > PAGE_ROWS };
    },
    async entry(index) {
      const entry = (await readBlock(`entries-${Math.floor(index / overview.entries_per_block)}`))?.[index];
      if (!entry) throw new Error(`Entry ${index} is not part of this report.`);
      return entry;
    },
    async insights({ episode }) {
      const all = await block('insights');
      return Object.hasOwn(all, episode) ? all[episode] : { replies: [], causes: [], more_causes: 0 };
    },
    catalog: () => Promise.reject(new Error('A report cannot try replies. Run `warrant ui -k FILE`.')),
  };
}

// The token is kept per origin rather than in a cookie, which every other local port would get too.
async function askServer(path, options) {
  const headers = { Authorization: `Bearer ${localStorage.getItem('token')}` };
  const [response, body] = await fetch(`api/${path}`, { headers, ...options })
    .then(async (answer) => [answer, await answer.json()])
    .catch(() => {
      const error = new Error('`warrant ui` does not answer. If it has stopped, start it again and open the link that it prints.');
      throw Object.assign(error, { passing: true });
    });
  if (!response.ok) throw Object.assign(new Error(body.error.message), { passing: [401, 503].includes(response.status) });
  return body;
}

export const signInCode = () => new URLSearchParams(location.hash.slice(1)).get('sign-in');

async function liveSource() {
  const code = signInCode();
  if (code) {
    history.replaceState(null, '', location.pathname);
    try {
      localStorage.setItem('token', (await askServer('sign-in', { method: 'POST', body: code })).token);
    } catch (error) {
      // A spent link is harmless in the browser that spent it.
      await askServer('overview').catch(() => { throw error; });
    }
  }
  const get = (path, query) => askServer(`${path}?${new URLSearchParams(query)}`);
  return {
    live: true,
    overview: () => askServer('overview'),
    rows: (query) => get('rows', query),
    entry: (index) => askServer(`entries/${index}`),
    change: (index, position) => askServer(`entries/${index}/changes/${position}`),
    insights: (query) => get('insights', query),
    catalog: (table = '') => get('catalog', { table }),
    judge: (request) => askServer('try', { method: 'POST', body: JSON.stringify(request) }),
  };
}

export const openSource = () => (byId('data-overview') ? embeddedSource() : liveSource());
