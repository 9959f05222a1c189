/* The tree and the flat profile as tables, and the callers and callees of one region. */
/* global profile, html, fill, section, table, shareBar, nodeName, colourOf, regionLabel, regionLink, averaging,
   sortColumn, duration, byteSize, count, plural */
/* exported regionsSection */
'use strict';

const TREE = {openRows: 24, deepestIndent: 16};

/**
 * @param {string} title
 * @param {function(Object): ?number} time
 * @param {string} [kind]
 * @returns {Column}
 */
function timeColumn(title, time, kind) {
  return {title, kind, key: (row) => time(row) || 0, cell: (row) => time(row) !== null && duration(time(row))};
}

/**
 * @param {string} prefix Of the titles.
 * @returns {Column[]}
 */
function metricColumns(prefix) {
  return profile.metrics.map(({title, unit}, index) => ({title: prefix + title, kind: 'minor',
    key: (row) => row.metrics ? row.metrics[index] : 0,
    cell: (row) => row.metrics && ([count, duration, byteSize][unit] || count)(row.metrics[index])}));
}

const CALLS_COLUMN = {title: 'Calls', kind: 'minor', key: (row) => row.calls, cell: (row) => count(row.calls)};

/**
 * @returns {Set<TreeNode>} The longest nodes, as many as can be open with about a screen of rows.
 */
function openAtFirst() {
  const open = new Set([profile.root]);
  let rows = profile.root.children.length;
  for (const node of [...profile.nodes].sort((a, b) => b.total - a.total)) {
    if (open.has(node.parent) && rows + node.children.length <= TREE.openRows) {
      open.add(node);
      rows += node.children.length;
    }
  }
  return open;
}

/** The tree as a table whose rows open and close. */
class TreeTable {
  /** Starts with the longest nodes open. */
  constructor() {
    this.open = openAtFirst();
    this.found = null;
    this.toggles = new Map();
    this.table = table([
      {title: 'Region', kind: 'text', key: nodeName, cell: (node) => this.nameCell(node)},
      timeColumn('Total', (node) => node.total),
      timeColumn('Self', (node) => node.region && node.self, 'minor'),
      ...metricColumns(''),
      {title: 'Share', key: (node) => node.total,
        cell: (node) => shareBar(node.total, profile.root.total, colourOf(node))},
      CALLS_COLUMN,
    ], (compare) => this.rows(compare), {sortBy: sortColumn('Total'), limit: 100});
  }

  /** @param {?function(string): boolean} matches Null ends the search. */
  search(matches) {
    this.found = matches && new Set();
    this.open = matches ? new Set() : openAtFirst();
    for (const node of matches ? [...profile.nodes].reverse() : []) {
      if (this.found.has(node) || matches(nodeName(node))) {
        this.found.add(node).add(node.parent);
        this.open.add(node.parent);
      }
    }
    this.table.draw();
  }

  /**
   * @param {function(TreeNode, TreeNode): number} compare
   * @returns {TreeNode[]} In a search: the matches, the paths to them, and what was opened below them.
   */
  rows(compare) {
    const rows = [];
    const pending = this.found && !this.found.size ? [] : [profile.root];
    while (pending.length) {
      const node = pending.pop();
      rows.push(node);
      if (!this.open.has(node)) continue;
      const found = this.found ? node.children.filter((child) => this.found.has(child)) : [];
      const children = found.length ? found : [...node.children];
      pending.push(...children.sort((a, b) => Number(!a.region) - Number(!b.region) || compare(a, b)).reverse());
    }
    return rows;
  }

  /** @param {TreeNode} node */
  toggle(node) {
    if (!this.open.delete(node)) this.open.add(node);
    this.table.draw();
    this.toggles.get(node).focus();
  }

  /**
   * @param {TreeNode} node
   * @returns {HTMLElement}
   */
  nameCell(node) {
    this.toggles.set(node, node.children.length === 0 ? html('span', {class: 'toggle'}) : html('button', {
      type: 'button', class: 'toggle', 'aria-expanded': this.open.has(node),
      'aria-label': `Inside ${nodeName(node)}`, onclick: () => this.toggle(node)}));
    return html('div', {class: 'branch', style: `--depth:${Math.min(node.depth, TREE.deepestIndent)}`},
      this.toggles.get(node),
      html('div', {}, node.region ? regionLink(node.region) : html('span', {class: 'dim'}, nodeName(node)),
        marksOf(node)));
  }
}

/**
 * @param {TreeNode|Region} marked
 * @returns {Content}
 */
function marksOf(marked) {
  return marked.marks && [' ', html('small', {class: 'dim'}, marked.marks)];
}

/** One row for each region, whatever called it. */
class FlatTable {
  /** Starts with the most self time first. */
  constructor() {
    this.found = profile.regions;
    this.table = table([
      {title: 'Region', kind: 'text', key: (region) => region.name,
        cell: (region) => [regionLink(region), marksOf(region)]},
      timeColumn('Self', (region) => region.self),
      ...metricColumns('Self '),
      {title: 'Share', key: (region) => region.self,
        cell: (region) => shareBar(region.self, profile.threadTime, region.colour)},
      timeColumn('Total', (region) => region.total, 'minor'),
      CALLS_COLUMN,
      timeColumn('Shortest', (region) => region.shortest, 'minor'),
      timeColumn('Longest', (region) => region.longest, 'minor'),
    ], (compare) => [...this.found].sort(compare), {sortBy: sortColumn('Self')});
  }

  /** @param {?function(string): boolean} matches Null ends the search. */
  search(matches) {
    this.found = profile.regions.filter((region) => !matches || matches(region.name));
    this.table.draw();
  }
}

/**
 * @param {string} title
 * @param {Edge[]} edges
 * @param {string} end "caller" or "callee".
 * @returns {HTMLElement}
 */
function edgeTable(title, edges, end) {
  return html('div', {id: `${end}s`}, edges.length === 0 ? html('p', {class: 'dim'}, `No ${end}s.`) : table([
    {title, kind: 'text', key: (edge) => edge[end].name, cell: (edge) => regionLink(edge[end])},
    timeColumn('Time', (edge) => edge.total),
    {...CALLS_COLUMN, kind: null},
  ], edges, {sortBy: 'Time', limit: 8}).element);
}

/** @returns {HTMLElement} A panel that follows the region links of the whole page. */
function regionPanel() {
  const panel = html('aside', {id: 'region', tabindex: -1, 'aria-label': 'Callers and callees'});
  const show = (region) => fill(panel, html('h3', {}, regionLabel(region), marksOf(region)),
    html('p', {class: 'dim'},
      `${duration(region.total)} in all, ${duration(region.self)} self, ${plural(region.calls, 'call')}`,
      profile.threads > 1 && ', summed over the threads'),
    profile.hasCallers
      ? [edgeTable('Callers', region.callers, 'caller'), edgeTable('Callees', region.callees, 'callee')]
      : html('p', {}, 'The profile holds no callers.'));
  document.addEventListener('showregion', (event) => {
    show(/** @type {CustomEvent} */ (event).detail);
    panel.focus({preventScroll: true});
    panel.scrollIntoView({block: 'nearest'});
  });
  show(profile.hottest);
  return panel;
}

/** @returns {Content} */
function regionsSection() {
  if (profile.nodes.length === 1) return null;
  const left = profile.regionCount - profile.regions.length;
  const views = [
    {title: 'Tree', tool: new TreeTable(), words: averaging('those of the busiest thread')},
    {title: 'Flat', tool: new FlatTable(), words: averaging('summed over the threads')},
  ];
  const caption = html('span', {});
  const nothing = html('p', {class: 'dim', role: 'status'});
  const choose = (chosen) => {
    for (const view of views) {
      view.button.setAttribute('aria-pressed', view === chosen);
      view.tool.table.element.hidden = view !== chosen;
    }
    fill(caption, chosen.words);
  };
  const search = (event) => {
    const wanted = event.target.value.trim().toLowerCase();
    for (const view of views) view.tool.search(wanted ? (name) => name.toLowerCase().includes(wanted) : null);
    fill(nothing, views[1].tool.found.length === 0 && 'No region on this page has that in its name.');
  };
  for (const view of views) {
    view.button = html('button', {type: 'button', onclick: () => choose(view)}, view.title);
    view.tool.table.element.id = view.title.toLowerCase();
  }
  choose(views[0]);
  return section('regions', 'Regions',
    ['Click a heading to sort, or a region for its callers and callees. ', caption,
      left > 0 && ` The page leaves out ${plural(left, 'region')}.`],
    html('div', {class: 'beside'},
      html('div', {},
        html('div', {class: 'tools'}, html('div', {class: 'switch'}, views.map((view) => view.button)),
          html('input', {type: 'search', placeholder: 'Find a region', 'aria-label': 'Find', oninput: search})),
        views.map((view) => view.tool.table.element), nothing),
      regionPanel()));
}
