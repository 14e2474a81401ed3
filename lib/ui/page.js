// The operator's page: keeps the views in step with the address and the log.
import { byId, complain, fill } from './dom.js';
import { showEntry } from './entry.js';
import { entryLink, link, place, showFrame } from './frame.js';
import { periodStart, showInsights } from './insights.js';
import { openSource, signInCode } from './source.js';
import { Timeline } from './timeline.js';
import { setUpTrial } from './trial.js';

const FOLLOW_PAUSE = 2000;

function submitSearch(event) {
  event.preventDefault();
  const search = byId('search').elements.search.value.trim();
  const jump = /^#(\d+)$/.exec(search);
  location.hash = jump ? entryLink(jump[1]) : link({ search, entry: '' });
}

async function start() {
  const source = await openSource();
  const timeline = new Timeline(source);
  const showTrial = setUpTrial(source);
  let overview = await source.overview();
  let opened; // what the entry on show was drawn from
  let drawn; // the insights on show
  let turn = 0; // an answer that arrives after the operator has moved on is dropped

  async function openEntry(mine) {
    const { entry, filter, search } = place();
    const index = entry || timeline.newest;
    const key = JSON.stringify([index, filter, search, overview.last_erasure]);
    if (key !== opened) {
      try {
        const shown = index && await source.entry(Number(index));
        if (mine !== turn) return;
        if (shown) showEntry(shown, source);
        else fill('entry');
        opened = key;
      } catch (error) {
        if (mine === turn) fill('entry');
        opened = undefined;
        throw error;
      }
    }
    timeline.mark(index);
  }

  async function drawInsights(mine) {
    const since = periodStart(source);
    const insights = await source.insights({ episode: place().episode, since });
    const key = JSON.stringify([insights, location.hash]);
    if (mine !== turn || key === drawn) return;
    drawn = key;
    showInsights(insights, since, source);
  }

  async function render() {
    const mine = ++turn;
    const { view, search } = place();
    byId('notice').hidden = true;
    document.body.dataset.view = ['overview', 'try'].includes(view) ? view : 'calls';
    byId('search').elements.search.value = search;
    showFrame(overview, source);
    if (view === 'try') return showTrial();
    if (view === 'overview') return drawInsights(mine);
    await timeline.show();
    if (mine !== turn) return;
    await openEntry(mine);
    if (mine === turn) timeline.revealCurrent();
  }

  // `overview` changes last, so that a round that fails is made again.
  async function follow() {
    const latest = await source.overview();
    const wasCutOff = !byId('notice').hidden && byId('notice').dataset.passing === 'true';
    const erased = latest.last_erasure !== overview.last_erasure;
    if (!wasCutOff && JSON.stringify(latest) === JSON.stringify(overview)) return;
    showFrame(latest, source);
    const hadRows = timeline.newest !== undefined;
    if (erased) await timeline.refresh();
    if (latest.size !== overview.size) await timeline.follow();
    overview = latest;
    if (wasCutOff) byId('notice').hidden = true;
    if (erased && place().view !== 'overview') fill('overview');
    if (erased) drawn = undefined;
    if (place().view === 'overview') await drawInsights(turn);
    if (place().view === '' && !timeline.isListed) await timeline.show();
    if (erased || (place().view === '' && (!hadRows || !opened || (wasCutOff && place().entry)))) await openEntry(turn);
  }

  async function keepFollowing() {
    if (!document.hidden) await follow().catch(complain);
    setTimeout(keepFollowing, FOLLOW_PAUSE);
  }

  byId('search').addEventListener('submit', submitSearch);
  // The cross in the field clears it without submitting.
  byId('search').addEventListener('input', (event) => event.target.value === '' && place().search && submitSearch(event));
  addEventListener('hashchange', () => signInCode() || render().catch(complain));
  await render().catch(complain);
  if (source.live) setTimeout(keepFollowing, FOLLOW_PAUSE);
}

// A new link to the same port differs only in its fragment, so the browser does not load the page again.
addEventListener('hashchange', () => signInCode() && location.reload());
start().catch(complain);
