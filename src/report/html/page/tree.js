/* The tree as a table whose rows open and close. */
/* global profile, html, table, shareBar, timeColumn, metricColumns, CALLS_COLUMN, nodeName, colourOf, regionLink,
   remarks, pathTo, sortColumn, recall, remember */
/* exported TreeTable */
'use strict';

const TREE = {openRows: 24, leastOpenShare: 0.05, mostOwnShare: 0.9, deepestIndent: 16, rowsAtFirst: 100};

/**
 * @param {TreeNode[]} nodes
 * @returns {?TreeNode} The longest that stands for one region.
 */
function longestOf(nodes) {
  return nodes.reduce((best, node) => node.region && (!best || node.total > best.total) ? node : best, null);
}

/**
 * @returns {Set<TreeNode>} The heaviest path, however many rows that takes, down to a node whose time is nearly all
 *     its own. Then other long nodes, for as long as the rows fit about a screen.
 */
function openAtFirst() {
  const isLong = (node) => node.total >= TREE.leastOpenShare * profile.root.total;
  const leadsOn = (node) => isLong(node) && node.self < TREE.mostOwnShare * node.total;
  const open = new Set([profile.root]);
  let rows = profile.root.children.length;
  for (let node = longestOf(profile.root.children); node && leadsOn(node); node = longestOf(node.children)) {
    open.add(node);
    rows += node.children.length;
  }
  for (const node of profile.nodes.filter(isLong).sort((a, b) => b.total - a.total)) {
    if (!open.has(node) && open.has(node.parent) && rows + node.children.length <= TREE.openRows) {
      open.add(node);
      rows += node.children.length;
    }
  }
  return open;
}

/** The table. */
class TreeTable {
  /** @param {function(Region): boolean} isChosen */
  constructor(isChosen) {
    this.open = new Set();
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
    ], (compare) => this.rows(compare),
    {id: 'tree', sortBy: sortColumn('Total'), limit: TREE.rowsAtFirst, isChosen: (node) => isChosen(node.region)});
  }

  /**
   * @param {?Search} search Null ends the search.
   * @param {boolean} isRestored Then the nodes are open as they were before the reload.
   */
  search(search, isRestored) {
    this.found = search && new Set();
    this.open = search ? new Set() : openAtFirst();
    for (const node of search ? [...profile.nodes].reverse() : []) {
      if (!this.found.has(node) && !search.picksNode(node)) continue;
      this.found.add(node);
      if (node.parent) {
        this.found.add(node.parent);
        this.open.add(node.parent);
      }
    }
    const earlier = isRestored && recall('open', null);
    if (earlier) this.open = new Set(earlier.map((index) => profile.nodes[index]));
    this.draw();
  }

  /** Lists the rows afresh. */
  draw() {
    remember('open', [...this.open].map((node) => node.index));
    this.table.draw();
  }

  /** @param {Region} region Its longest node gets a row, unless one of its nodes has one already. */
  reveal(region) {
    const isListed = (node) => pathTo(node).slice(0, -1).every((above) => this.open.has(above));
    const node = longestOf(region.nodes);
    if (node && !region.nodes.some(isListed)) pathTo(node).slice(0, -1).forEach((above) => this.open.add(above));
    this.table.reach((row) => row.region === region);
    this.draw();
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
    this.draw();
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
        remarks({marks: node.marks, place: node.region && node.region.place})));
  }
}
