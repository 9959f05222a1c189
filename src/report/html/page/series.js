/* A plot for each series of numbered regions. */
/* global profile, html, svg, section, plot, regionLink, wrappable, remarks, listen, OutlierList, memberName,
   duration, percent, count, plural, TIME_UNITS, NO_UNITS */
/* exported seriesSection */
'use strict';

/**
 * @typedef {Object} Series
 * @property {string} name
 * @property {string} [fullName]
 * @property {string} [place]
 * @property {string} parent Empty at the top of the tree.
 * @property {?Region} region Null for a series too short to be folded in the tree.
 * @property {number} length
 * @property {number} total
 * @property {number} median
 * @property {number} trendFrom
 * @property {number} trendTo
 * @property {number} outlierCount
 * @property {Outlier[]} outliers The largest.
 * @property {Array<{number: number, time: number, isOutlier: ?boolean}>} points
 */

const MOST_DOTS = 60;

/**
 * @param {Series} series
 * @param {Scales} scales
 * @returns {Content}
 */
function seriesMarks({points, median}, {x, y}) {
  const line = `M${points.map((point) => `${x(point.number)} ${y(point.time)}`).join('L')}`;
  const [left, right] = [x(points[0].number), x(points[points.length - 1].number)];
  const circle = (point, kind, r) => svg('circle', {class: kind, cx: x(point.number), cy: y(point.time), r});
  return [
    svg('path', {class: 'area', d: `${line}V${y(0)}H${left}Z`}),
    svg('path', {class: 'guide', d: `M${left} ${y(median)}H${right}`}),
    svg('path', {class: 'curve', d: line}),
    points.length <= MOST_DOTS && points.map((point) => circle(point, 'dot', 3)),
    points.filter((point) => point.isOutlier).map((point) => circle(point, 'outlier', 6)),
  ];
}

/**
 * @param {Series} series
 * @returns {HTMLElement}
 */
function seriesFigure(series) {
  const {name, region, points, trendFrom, trendTo} = series;
  const times = points.map((point) => point.time);
  const stops = points.map((point) => point.number);
  const facts = [
    `total ${duration(series.total)} in ${plural(series.length, 'member')}`,
    `${percent(series.total, profile.root.total)} of the run`,
    series.parent && `in ${series.parent}`, `median ${duration(series.median)}`,
    trendTo === trendFrom ? 'no trend'
      : `${trendTo > trendFrom ? 'rising' : 'falling'} from ${duration(trendFrom)} to ${duration(trendTo)}`,
    points.length < series.length && 'the plot has the longest member of each stretch',
  ];
  const outliers = new OutlierList(series);
  const {element, point} = plot({
    label: `Time of each ${name}`, height: 220, stops, first: times.indexOf(Math.max(...times)),
    x: {title: 'Number', units: NO_UNITS, min: stops[0], max: stops[stops.length - 1],
      whole: stops.every(Number.isInteger)},
    y: {title: 'Time', units: TIME_UNITS, min: 0, max: Math.max(...times) * 1.08},
    marks: (scales) => seriesMarks(series, scales),
    describe: (at) => [html('b', {}, wrappable(memberName(series, stops[at]))), `: ${duration(times[at])}`,
      points[at].isOutlier && ', an outlier'],
    choose: (at) => outliers.open(stops[at]),
  });
  const figure = html('div', {class: region ? region.colour : 'neutral'},
    html('h3', {}, region ? regionLink(region) : wrappable(name), remarks(series)),
    html('p', {class: 'caption'}, wrappable(facts.filter(Boolean).join(' \u00b7 '))), element, outliers.element);
  listen('showmember', (member) => {
    if (member.series !== series) return;
    point(stops.findIndex((stop) => stop >= member.number));
    const item = outliers.open(member.number);
    figure.scrollIntoView();
    if (item) item.scrollIntoView({block: 'nearest'});
    (item ? item.querySelector('summary') : element.querySelector('svg')).focus({preventScroll: true});
  });
  return figure;
}

/** @returns {Content} */
function seriesSection() {
  const left = profile.seriesCount - profile.series.length;
  return profile.series.length > 0 && section('series', 'Series',
    ['Regions that differ only in a number. The dashed line is the median, and rings mark outliers. ',
      profile.series.some(({outliers}) => outliers.length) && 'Click one to see what happened inside it. ',
      profile.ranks > 1 && 'Times are averaged over the ranks.',
      left > 0 && ` The page leaves out the ${count(left)} shortest.`],
    html('div', {class: 'halves'}, profile.series.map(seriesFigure)));
}
