/* The profile that `phase export` put into the page, with its indexes turned into links. Times are in
 * nanoseconds and are means over the ranks; calls and sampled times are sums. */
/* global html, count, wrappable, announce */
/* exported profile, nodeName, colourOf, regionLabel, regionLink, pathTo, averaging, sortColumn */
'use strict';

/**
 * @typedef {Object} Region
 * @property {number} index
 * @property {string} name The plain one.
 * @property {string} [fullName] As the files have it, for a routine or loop.
 * @property {string} [place] Like "solver.f90:12".
 * @property {TreeNode[]} nodes
 * @property {?number} calls Null, here and below, for what was only sampled.
 * @property {number} total
 * @property {number} self Summed over threads, as the total is.
 * @property {number} elapsedSelf That of the busiest thread.
 * @property {?number} shortest
 * @property {?number} longest
 * @property {number[]} [metrics] The self amount of each.
 * @property {string} [marks] Like "(estimated)".
 * @property {string} colour A class.
 * @property {Edge[]} callers
 * @property {Edge[]} callees
 */

/** @typedef {{caller: Region, callee: Region, calls: ?number, total: number}} Edge */

/**
 * @typedef {Object} TreeNode
 * @property {number} index
 * @property {?TreeNode} parent
 * @property {TreeNode[]} children
 * @property {number} depth
 * @property {?Region} region Null if it stands for `folded` small nodes.
 * @property {number} folded
 * @property {?number} calls
 * @property {number} total
 * @property {number} self
 * @property {number} size Its total; or, where the rows of TAU's files overlap, all the self time in it.
 * @property {number[]} [metrics] The inclusive amount of each.
 * @property {number} [lowest] These two are the numbers of a series.
 * @property {number} [highest]
 * @property {string} marks Like "(open)" or "(4 threads)".
 */

const COLOURS = 12;

/**
 * @param {Object} data As it stands in the page.
 * @returns {Object} The same, linked.
 */
function link(data) {
  const {regions, nodes, edges} = data;
  [...regions].sort((a, b) => b.total - a.total).forEach((region, place) => Object.assign(region,
    {colour: `colour${(place + COLOURS - 1) % COLOURS}`, callers: [], callees: [], nodes: []}));
  for (const list of [regions, nodes]) list.forEach((item, index) => Object.assign(item, {index}));
  for (const node of nodes) {
    const parent = nodes[node.parent] || null;
    Object.assign(node, {parent, region: regions[node.region] || null, children: [],
      depth: parent ? parent.depth + 1 : 0});
    if (parent) parent.children.push(node);
    if (node.region) node.region.nodes.push(node);
  }
  for (const node of [...nodes].reverse()) {
    const below = node.children.reduce((sum, child) => sum + child.size, 0);
    node.size = data.overlaps && node.region ? node.self + below : node.total;
  }
  for (const edge of edges) {
    Object.assign(edge, {caller: regions[edge.caller], callee: regions[edge.callee]});
    edge.caller.callees.push(edge);
    edge.callee.callers.push(edge);
  }
  for (const item of [...data.findings, ...data.series, ...data.spreads.flatMap((spread) => spread.rows)]) {
    item.region = regions[item.region] || null;
  }
  data.hottest = regions.reduce((best, region) => region.elapsedSelf > best.elapsedSelf ? region : best);
  data.root = nodes[0];
  data.root.region.colour = 'neutral';
  return data;
}

const profile = link(JSON.parse(document.getElementById('profile').textContent));

/**
 * @param {TreeNode} node
 * @returns {string}
 */
function nodeName(node) {
  return node.region ? node.region.name : `(${count(node.folded)} more)`;
}

/**
 * @param {TreeNode} node
 * @returns {string} A class.
 */
function colourOf(node) {
  return node.region ? node.region.colour : 'neutral';
}

/**
 * @param {{name: string, colour: string}} region
 * @returns {Content} Its colour and name.
 */
function regionLabel(region) {
  return [html('span', {class: `swatch ${region.colour}`}), html('bdi', {class: 'name'}, wrappable(region.name))];
}

/**
 * @param {Region} region
 * @returns {HTMLElement} A label that opens the region's callers and callees.
 */
function regionLink(region) {
  const onclick = (event) => {
    event.currentTarget.focus({preventScroll: true}); // The focus tells where the request came from.
    announce('showregion', {region});
  };
  return html('button', {type: 'button', class: 'link', title: region.place, onclick}, regionLabel(region));
}

/**
 * @param {TreeNode} node
 * @returns {TreeNode[]} From the root down to it.
 */
function pathTo(node) {
  const path = [];
  for (let step = node; step; step = step.parent) path.push(step);
  return path.reverse();
}

/**
 * @param {string} overThreads What the times are when there are several threads.
 * @returns {string} A sentence on what the times stand for; empty for a serial run.
 */
function averaging(overThreads) {
  const parts = [profile.threads > 1 && overThreads, profile.ranks > 1 && 'averaged over the ranks'].filter(Boolean);
  return parts.length ? `Times are ${parts.join(', ')}; calls are summed.` : '';
}

/**
 * @param {string} usual
 * @returns {?string} The heading that --sort asks for; null for the order of the program.
 */
function sortColumn(usual) {
  const titles = {total: 'Total', self: 'Self', calls: 'Calls', name: 'Region', first: null};
  return profile.sort ? titles[profile.sort] : usual;
}
