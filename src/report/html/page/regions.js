/* The section with the tree and the flat profile, the search in them, and the chosen region. */
/* global profile, html, fill, section, table, shareBar, timeColumn, metricColumns, CALLS_COLUMN, regionLink, remarks,
   averaging, sortColumn, plural, recall, remember, listen, TreeTable, RegionPanel, Search, membersFound */
/* exported regionsSection */
'use strict';

/** One row for each region, whatever called it. */
class FlatTable {
  /** @param {function(Region): boolean} isChosen */
  constructor(isChosen) {
    this.found = [];
    this.table = table([
      {title: 'Region', kind: 'text', key: (region) => region.name,
        cell: (region) => [regionLink(region), remarks(region)]},
      timeColumn('Self', (region) => region.self),
      ...metricColumns('Self '),
      {title: 'Share', key: (region) => region.self,
        cell: (region) => shareBar(region.self, profile.threadTime, region.colour)},
      timeColumn('Total', (region) => region.total, 'minor'),
      CALLS_COLUMN,
      timeColumn('Shortest', (region) => region.shortest, 'minor'),
      timeColumn('Longest', (region) => region.longest, 'minor'),
    ], (compare) => [...this.found].sort(compare), {id: 'flat', sortBy: sortColumn('Self'), isChosen});
  }

  /** @param {?Search} search Null ends the search. */
  search(search) {
    this.found = profile.regions.filter((region) => !search || search.picksRegion(region));
    this.table.draw();
  }

  /** @param {Region} region Gets a row. */
  reveal(region) {
    this.table.reach((row) => row === region);
    this.table.draw();
  }
}

/** The two tables, their tools and the panel. */
class Regions {
  /** Starts as the reader left it. */
  constructor() {
    this.chosen = profile.regions[recall('region', profile.hottest.index)];
    const isChosen = (region) => region === this.chosen;
    this.views = [
      {title: 'Tree', tool: new TreeTable(isChosen), words: averaging('those of the busiest thread')},
      {title: 'Flat', tool: new FlatTable(isChosen), words: averaging('summed over the threads')},
    ].map((view) => ({...view,
      button: html('button', {type: 'button', onclick: () => this.switchTo(view.title)}, view.title)}));
    this.caption = html('span', {});
    this.status = html('div', {class: 'found', role: 'status'});
    this.box = html('input', {type: 'search', placeholder: 'Find a name or file:line', 'aria-label': 'Find',
      autocomplete: 'off', value: recall('search', ''), oninput: () => this.find(false)});
    this.panel = new RegionPanel();
    this.panel.show(this.chosen);
    this.switchTo(recall('view', 'Tree'));
    this.find(true);
  }

  /** @param {string} title */
  switchTo(title) {
    remember('view', title);
    this.view = this.views.find((view) => view.title === title);
    for (const view of this.views) {
      view.button.setAttribute('aria-pressed', String(view === this.view));
      view.tool.table.element.hidden = view !== this.view;
    }
    fill(this.caption, this.view.words);
  }

  /** @param {boolean} isRestored */
  find(isRestored) {
    const wanted = this.box.value.trim();
    remember('search', wanted);
    this.search = wanted ? new Search(wanted) : null;
    for (const view of this.views) view.tool.search(this.search, isRestored);
    fill(this.status, this.search && [membersFound(this.search),
      !profile.regions.some((region) => this.search.picksRegion(region)) &&
        html('p', {class: 'dim'}, 'No region on this page has that name or place.')]);
  }

  /** @param {{region: Region, view?: string, sortBy?: string}} request */
  choose({region, view, sortBy}) {
    const origin = document.activeElement;
    const isFromTable = this.view.tool.table.element.contains(origin);
    const isFromAfar = !isFromTable && !this.panel.element.contains(origin);
    if (view) this.switchTo(view);
    if (sortBy) this.view.tool.table.sortDownBy(sortBy);
    if (!isFromTable && this.search && !this.search.picksRegion(region)) {
      this.box.value = '';
      this.find(false);
    }
    this.chosen = region;
    remember('region', region.index);
    for (const {tool} of this.views) tool.reveal(region);
    this.panel.show(region);
    if (isFromAfar) document.getElementById('regions').scrollIntoView();
    const row = this.view.tool.table.element.querySelector('.chosen');
    if (row && !isFromTable) row.scrollIntoView({block: 'nearest'});
    this.panel.reveal();
  }
}

/** @returns {Content} */
function regionsSection() {
  if (profile.nodes.length === 1) return null;
  const left = profile.regionCount - profile.regions.length;
  const regions = new Regions();
  const {views, caption, box, status, panel} = regions;
  listen('showregion', (request) => regions.choose(request));
  return section('regions', 'Regions',
    ['Click a heading to sort, or a region for its callers and callees. ', caption,
      left > 0 && ` The page leaves out ${plural(left, 'region')}.`],
    html('div', {class: 'beside'},
      html('div', {},
        html('div', {class: 'tools'}, html('div', {class: 'switch'}, views.map((view) => view.button)), box),
        status, views.map((view) => view.tool.table.element)),
      panel.element));
}
