/* The tree as an icicle chart: each node lies under its parent, as wide as its time. */
/* global profile, html, fill, section, onResize, moveByKey, nodeName, colourOf, regionLink, pathTo, averaging,
   wrappable, remarks, shortened, recall, remember, duration, percent, plural */
/* exported icicleSection */
'use strict';

const ICICLE = {rowPixels: 30, mostRows: 20, leastPixels: 2, labelPixels: 22, paddingPixels: 7, sharePixels: 54,
  mostCrumbs: 8};

/**
 * @typedef {{node: TreeNode, row: number, left: number, width: number, label?: string, button?: HTMLElement}} Block
 *     In pixels.
 */

/**
 * @param {TreeNode} parent
 * @param {number} leastSize
 * @returns {TreeNode[]} The children of that size, and then one node for all the others.
 */
function visibleChildren(parent, leastSize) {
  const isShown = (child) => child.region && child.size >= leastSize;
  const rest = {parent, children: [], depth: parent.depth + 1, region: null, folded: 0, calls: 0, total: 0, self: 0,
    size: 0, marks: '', index: -1};
  for (const child of parent.children.filter((other) => !isShown(other))) {
    rest.folded += child.folded || 1;
    rest.calls += child.calls;
    rest.total = rest.size += child.size;
  }
  return [...parent.children.filter(isShown), ...rest.size >= leastSize && rest.folded ? [rest] : []];
}

/**
 * @param {TreeNode} top
 * @param {number} fullWidth
 * @returns {Block[]} Those wide enough to see, row by row and from left to right.
 */
function layOut(top, fullWidth) {
  const blocks = [{node: top, row: 0, left: 0, width: fullWidth}];
  for (const {node, row, left, width} of blocks) {
    if (row + 1 === ICICLE.mostRows) break;
    // Children on different threads can add up to more than their parent.
    const scale = width / Math.max(node.size, node.children.reduce((sum, child) => sum + child.size, 0));
    let next = left;
    for (const child of visibleChildren(node, ICICLE.leastPixels / scale)) {
      blocks.push({node: child, row: row + 1, left: next, width: child.size * scale});
      next += child.size * scale;
    }
  }
  return blocks;
}

/** The chart, with the path to its top above it and the figures of one block below. */
class Icicle {
  /** Starts as the reader left it. */
  constructor() {
    this.top = profile.nodes[recall('zoom', 0)];
    this.ruler = html('canvas', {}).getContext('2d');
    this.crumbs = html('div', {class: 'crumbs'});
    this.chart = html('div', {class: 'icicle', role: 'group', 'aria-label': 'Icicle chart'});
    this.readout = html('p', {class: 'readout'});
    onResize(this.chart, () => this.draw());
  }

  /** @param {TreeNode} node */
  zoom(node) {
    this.top = node;
    remember('zoom', node.index);
    this.draw();
    this.blocks[0].button.focus({preventScroll: true});
  }

  /**
   * The second click of a double-click would land on whatever the first has put under the pointer.
   * @param {MouseEvent} event
   * @param {TreeNode} node
   */
  onClick(event, node) {
    if (event.detail <= 1) this.zoom(node);
  }

  /** @param {TreeNode} node */
  describe(node) {
    const above = node.parent && node.parent.parent;
    const name = node.region ? [regionLink(node.region), remarks({place: node.region.place})] : nodeName(node);
    fill(this.readout, name, ' ', [
      `${duration(node.total)}, ${percent(node.total, profile.root.total)} of the run`,
      above && `${percent(node.total, node.parent.total)} of its parent`,
      node.region && `self ${duration(node.self)}`, node.calls === null ? 'sampled' : plural(node.calls, 'call'),
      node.marks,
    ].filter(Boolean).join(' \u00b7 '));
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Block} block
   */
  onKey(event, block) {
    const row = this.blocks.filter((other) => other.row === block.row);
    const isUp = event.key === 'ArrowUp';
    if (event.key === 'Escape' || (isUp && block.row === 0)) {
      event.preventDefault();
      this.zoom(this.top.parent || this.top);
    } else if (isUp || event.key === 'ArrowDown') {
      event.preventDefault();
      const isNext = (other) => isUp ? other.node === block.node.parent : other.node.parent === block.node;
      (this.blocks.find(isNext) || block).button.focus();
    } else {
      (row[moveByKey(event, row.indexOf(block), row.length)] || block).button.focus();
    }
  }

  /**
   * @param {Block} block
   * @returns {HTMLElement}
   */
  buttonFor(block) {
    const {node, row, left, width, label} = block;
    const share = percent(node.total, profile.root.total);
    return html('button', {
      type: 'button', class: colourOf(node), tabindex: row === 0 ? 0 : -1,
      'aria-label': `${nodeName(node)}, ${share}`, title: `${nodeName(node)}, ${duration(node.total)}`,
      style: `left:${left}px;width:${width}px;top:${row * ICICLE.rowPixels}px;height:${ICICLE.rowPixels}px`,
      onclick: (event) => this.onClick(event, row === 0 || !node.region ? node.parent || node : node),
      onfocus: () => this.describe(node),
      onpointerenter: () => this.describe(node),
      onkeydown: (event) => this.onKey(event, block),
    }, label && html('span', {class: 'name'}, label),
    label && this.fits(nodeName(node), width - ICICLE.sharePixels) && html('small', {}, share));
  }

  /**
   * @param {string} text
   * @param {number} width Of a block.
   * @returns {boolean}
   */
  fits(text, width) {
    return this.ruler.measureText(text).width + ICICLE.paddingPixels <= width;
  }

  /** A label that is cut still tells its block from all the others. */
  chooseLabels() {
    const {fontSize, fontFamily} = getComputedStyle(this.chart);
    this.ruler.font = `${fontSize} ${fontFamily}`;
    const names = [...new Set(this.blocks.map((block) => nodeName(block.node)))];
    for (const block of this.blocks.filter(({width}) => width >= ICICLE.labelPixels)) {
      block.label = shortened(nodeName(block.node), names, (text) => this.fits(text, block.width));
    }
  }

  /** Lays the chart out afresh. */
  draw() {
    this.blocks = layOut(this.top, this.chart.clientWidth);
    this.chooseLabels();
    for (const block of this.blocks) block.button = this.buttonFor(block);
    fill(this.chart, this.blocks.map((block) => block.button));
    this.chart.style.height = `${(this.blocks[this.blocks.length - 1].row + 1) * ICICLE.rowPixels}px`;
    const path = pathTo(this.top).slice(0, -1);
    path.splice(1, path.length - ICICLE.mostCrumbs);
    fill(this.crumbs, path.map((node) =>
      html('button', {type: 'button', class: 'link', onclick: (event) => this.onClick(event, node)},
        wrappable(nodeName(node)))));
    this.describe(this.top);
  }
}

/** @returns {HTMLElement} */
function icicleSection() {
  const {crumbs, chart, readout} = new Icicle();
  return section('phases', 'Phases',
    ['Width is time. Click a block to zoom in and the top one to zoom out, or use the arrows, Enter and Escape. ',
      averaging('those of the busiest thread'),
      profile.overlaps && ' These files list nested regions side by side, so a width is the self time within.'],
    crumbs, chart, readout);
}
