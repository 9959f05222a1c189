/* The members of a series that stand out: why they do, and what happened inside each. */
/* global profile, html, table, timeColumn, wrappable, remarks, placeText, duration, signed, count, recall, remember,
   announce */
/* exported OutlierList, memberName, membersFound */
'use strict';

/**
 * @typedef {Object} Outlier
 * @property {string} name
 * @property {number} number
 * @property {number} time
 * @property {number} excess Over the trend.
 * @property {{name?: string, place?: string, excess: number, rank: ?number, earlier?: string}} [cause] It has no name
 *     if it is the member's self time. `earlier` is the member in which the rank was slow, if not this one.
 * @property {string} [ordinary] The member that its parts are set beside.
 * @property {Array<{name: string, place?: string, path?: string, time: number, ordinaryTime: number}>} parts
 */

const OUTLIERS_AT_FIRST = 5;

/**
 * @param {Series} series
 * @param {number} number
 * @returns {string}
 */
function memberName({name, outliers}, number) {
  const outlier = outliers.find((other) => other.number === number);
  return outlier ? outlier.name : name.replace(/#(?=[^#]*$)/, String(number));
}

/**
 * @param {Outlier} outlier
 * @returns {Content} Follows its name.
 */
function outlierWords({time, excess, cause}) {
  const figures = `: ${duration(time)} (${signed(duration, excess)}), `;
  if (!cause) return [figures, 'in no one region'];
  return [figures, signed(duration, cause.excess), ' in ',
    cause.name ? html('b', {}, wrappable(cause.name)) : 'its self time',
    cause.place && [' (', placeText(cause.place), ')'], cause.rank !== null && ` on rank ${cause.rank}`,
    cause.earlier && `, during ${cause.earlier}`];
}

/**
 * @param {Outlier} outlier
 * @returns {Content}
 */
function partsTable({name, ordinary, parts}) {
  if (parts.length === 0) return html('p', {class: 'dim'}, 'No region was timed inside it.');
  const change = (part) => part.time - part.ordinaryTime;
  return [
    ordinary && html('p', {class: 'dim'}, `The regions in it that differ most from ${ordinary}, an ordinary member.`),
    table([
      {title: 'Region', kind: 'text', cell: (part) => [wrappable(part.name),
        remarks({marks: part.path && `in ${part.path}`, place: part.place})]},
      {...timeColumn('Total', (part) => part.time), hint: name},
      ...ordinary ? [{...timeColumn('Ordinary', (part) => part.ordinaryTime, 'minor'), hint: ordinary},
        {title: 'Change', key: change, cell: (part) => signed(duration, change(part))}] : [],
    ], parts).element];
}

/** The outliers of one series, each of which opens. */
class OutlierList {
  /** @param {Series} series */
  constructor(series) {
    const {outliers, outlierCount} = series;
    this.key = `outliers ${profile.series.indexOf(series)}`;
    const open = recall(this.key, []);
    this.items = new Map(outliers.map((outlier, at) => [outlier.number, html('details',
      {open: open.includes(outlier.number) ? '' : null, hidden: at < OUTLIERS_AT_FIRST ? null : '',
        ontoggle: () => this.store()},
      html('summary', {}, html('b', {}, wrappable(outlier.name)), outlierWords(outlier)), partsTable(outlier))]));
    this.more = html('button', {type: 'button', class: 'more', onclick: () => this.showAll()},
      `Show more (${outliers.length - OUTLIERS_AT_FIRST} left)`);
    this.more.hidden = outliers.length <= OUTLIERS_AT_FIRST;
    if ([...this.items.values()].some((item) => item.open && item.hidden)) this.showAll();
    this.element = outliers.length > 0 && html('div', {class: 'outliers'},
      html('h4', {}, 'Outliers', outlierCount > outliers.length &&
        `: the ${outliers.length} largest of ${count(outlierCount)}`), [...this.items.values()], this.more);
  }

  /** Remembers which are open. */
  store() {
    remember(this.key, [...this.items].filter(([, item]) => item.open).map(([number]) => number));
  }

  /** Lists the smaller ones too. */
  showAll() {
    this.items.forEach((item) => item.removeAttribute('hidden'));
    this.more.hidden = true;
  }

  /**
   * @param {number} number
   * @returns {?HTMLElement} The member's item, now open; null if it is not listed.
   */
  open(number) {
    const item = this.items.get(number);
    if (!item) return null;
    if (item.hidden) this.showAll();
    item.open = true;
    return item;
  }
}

/**
 * @param {Search} search
 * @returns {Content} A line for each member of a series that the search names, which leads to its plot.
 */
function membersFound(search) {
  return profile.series.map((series) => search.numbersIn(series).map((number) => {
    const {points, outliers, length} = series;
    const point = points.find((other) => other.number === number);
    const mayBeLeftOut = points.length < length && points[0].number < number &&
      number < points[points.length - 1].number;
    if (!point && !mayBeLeftOut) return null;
    const outlier = outliers.find((other) => other.number === number);
    return html('p', {}, html('button', {type: 'button', class: 'link lead',
      onclick: () => announce('showmember', {series, number})}, wrappable(memberName(series, number))),
    outlier ? outlierWords(outlier)
      : point ? `: ${duration(point.time)}` : ' is not among the points that the page keeps; export with --match',
    point && point.isOutlier && '. It is an outlier', '.');
  }));
}
