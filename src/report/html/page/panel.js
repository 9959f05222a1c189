/* The callers and callees of the chosen region, beside the tables. */
/* global profile, html, fill, table, timeColumn, CALLS_COLUMN, regionLabel, regionLink, remarks, wrappable, duration,
   plural */
/* exported RegionPanel */
'use strict';

/**
 * @param {string} title
 * @param {Edge[]} edges
 * @param {string} end "caller" or "callee".
 * @returns {HTMLElement}
 */
function edgeTable(title, edges, end) {
  return html('div', {id: `${end}s`}, edges.length === 0 ? html('p', {class: 'dim'}, `No ${end}s.`) : table([
    {title, kind: 'text', key: (edge) => edge[end].name, cell: (edge) => regionLink(edge[end])},
    timeColumn('Total', (edge) => edge.total),
    {...CALLS_COLUMN, kind: null},
  ], edges, {sortBy: 'Total', limit: 8}).element);
}

/** The panel. */
class RegionPanel {
  /** Starts empty. */
  constructor() {
    this.element = html('aside', {id: 'region', tabindex: -1, 'aria-label': 'Callers and callees'});
  }

  /** @param {Region} region */
  show(region) {
    fill(this.element, html('h3', {}, regionLabel(region), remarks(region)),
      html('p', {class: 'dim'},
        `Total ${duration(region.total)}, self ${duration(region.self)}, `,
        region.calls === null ? 'sampled' : plural(region.calls, 'call'),
        profile.threads > 1 && ', summed over the threads'),
      profile.hasCallers
        ? [edgeTable('Callers', region.callers, 'caller'), edgeTable('Callees', region.callees, 'callee')]
        : html('p', {}, 'The profile holds no callers.'),
      region.fullName && html('div', {class: 'dim'}, html('small', {}, 'In the files: ', wrappable(region.fullName))));
    this.element.scrollTop = 0;
  }

  /** Scrolls as little as shows it from its top. scrollIntoView misjudges an element that sticks to the window. */
  reveal() {
    this.element.focus({preventScroll: true});
    const ceiling = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    const {top, bottom} = this.element.getBoundingClientRect();
    scrollBy(0, Math.min(top - ceiling, Math.max(0, bottom - innerHeight)));
  }
}
