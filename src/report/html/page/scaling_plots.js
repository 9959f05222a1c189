/* The figures that `phase scale` put into its page, and plots of them over the sizes of the runs. */
/* global html, svg, plot, wrappable, duration, count, percent, NO_UNITS, TIME_UNITS */
/* exported scaling, speedUpText, efficiencyText, speedUpPlot, efficiencyPlot, lossPlot, regionPlot */
'use strict';

/**
 * @typedef {Object} ScaledTime In nanoseconds.
 * @property {?number} time Null where the region did not run.
 * @property {number} ideal
 * @property {number} loss
 * @property {?number} speedUp
 * @property {?number} efficiency 1 is ideal.
 */

/**
 * @typedef {Object} ScaledRegion
 * @property {string} name
 * @property {string} marks
 * @property {?number} slowest The self time of its slowest rank at the last size, if that is far above the mean.
 * @property {ScaledTime[]} self By size, as the total is.
 * @property {ScaledTime[]} total
 */

/**
 * @typedef {Object} Scaling
 * @property {boolean} isWeak
 * @property {string} basis
 * @property {string[]} verdict
 * @property {string[]} warnings
 * @property {string[]} notes
 * @property {string} sizeTitle
 * @property {Array<{name: string, shortName: string, idealSpeedUp: number, spread: ?number, folders: string[]}>} sizes
 * @property {ScaledTime[]} run By size.
 * @property {string} measure "self" or "total": the one to show at first.
 * @property {string} measuresMeaning
 * @property {boolean} isByLoss Else the regions are in the order that --sort asked for.
 * @property {?string} match
 * @property {ScaledRegion[]} regions
 * @property {number} regionsLeftOut
 */

/** @type {Scaling} */
const scaling = JSON.parse(document.getElementById('profile').textContent);

/** @returns {number[]} The x of each size: a unit for each doubling, and half of one between equally many cores. */
function placeSizes() {
  let x = 0;
  return scaling.sizes.map(({idealSpeedUp}, at) => {
    if (at > 0) x += Math.log2(idealSpeedUp / scaling.sizes[at - 1].idealSpeedUp) || 0.5;
    return x;
  });
}

const SIZE_PLACES = placeSizes();
const PERCENT_UNITS = [{name: '%', size: 0.01, from: 0}];

/**
 * @param {?number} speedUp
 * @returns {string}
 */
function speedUpText(speedUp) {
  return speedUp === null ? '\u2013' : speedUp.toFixed(speedUp < 99.995 ? 2 : 0);
}

/**
 * @param {?number} efficiency
 * @returns {string}
 */
function efficiencyText(efficiency) {
  return efficiency === null ? '\u2013' : efficiency < 10 ? percent(efficiency, 1) : '>999%';
}

/**
 * @param {Scales} scales
 * @param {Array<?number>} values By size. The line breaks at a null.
 * @returns {string} An SVG path.
 */
function lineOverSizes(scales, values) {
  return values.map((value, at) => value === null ? '' :
    `${at > 0 && values[at - 1] !== null ? 'L' : 'M'}${scales.x(SIZE_PLACES[at])} ${scales.y(value)}`).join('');
}

/**
 * @param {Object} chart
 * @param {Axis} chart.y
 * @param {Array<{values: Array<?number>, colour: string}>} chart.curves
 * @param {number[]} chart.ideal By size.
 * @param {function(number): Content} chart.describe Follows the name of the size.
 * @returns {HTMLElement}
 */
function plotOverSizes({y, curves, ideal, describe}) {
  const [last, margin] = [SIZE_PLACES.length - 1, SIZE_PLACES[SIZE_PLACES.length - 1] / 25];
  return plot({
    label: `${y.title} by size`, height: 280, stops: SIZE_PLACES, first: last, y,
    x: {title: scaling.sizeTitle, units: NO_UNITS, min: -margin, max: SIZE_PLACES[last] + margin,
      ticks: scaling.sizes.map(({shortName}, at) => ({value: SIZE_PLACES[at], text: shortName}))},
    marks: (scales) => [
      svg('path', {class: 'guide', fill: 'none', d: lineOverSizes(scales, ideal)}),
      curves.map(({values, colour}) => svg('g', {class: colour},
        svg('path', {class: 'curve', d: lineOverSizes(scales, values)}),
        values.map((value, at) => value !== null &&
          svg('circle', {class: 'dot', r: 3.5, cx: scales.x(SIZE_PLACES[at]), cy: scales.y(value)}))))],
    describe: (at) => [html('b', {}, scaling.sizes[at].name), ': ', describe(at)],
  }).element;
}

/**
 * @param {string} title
 * @param {Unit[]} units
 * @param {Array<?number>} values
 * @returns {Axis} It holds zero and all the values.
 */
function axisFromZero(title, units, values) {
  return {title, units, min: Math.min(0, ...values), max: 1.05 * Math.max(units[0].size, ...values)};
}

/** @returns {HTMLElement} Both axes are logarithmic, so that the ideal is straight. */
function speedUpPlot() {
  const values = scaling.run.map(({speedUp}) => speedUp === null ? null : Math.log2(speedUp));
  const ideal = scaling.sizes.map(({idealSpeedUp}) => Math.log2(idealSpeedUp));
  const [min, max] = [Math.floor(Math.min(0, ...values)), Math.ceil(Math.max(1, ...values, ...ideal))];
  const ticks = Array.from({length: max - min + 1}, (_, at) => min + at).map(
    (value) => ({value, text: value < 0 ? `1/${count(2 ** -value)}` : count(2 ** value)}));
  return plotOverSizes({
    y: {title: scaling.isWeak ? 'Scaled speed-up' : 'Speed-up', units: NO_UNITS, min, max, ticks},
    curves: [{values, colour: 'colour0'}], ideal,
    describe: (at) => `a speed-up of ${speedUpText(scaling.run[at].speedUp)}, ` +
      `where ${speedUpText(scaling.sizes[at].idealSpeedUp)} is ideal`,
  });
}

/** @returns {HTMLElement} */
function efficiencyPlot() {
  const values = scaling.run.map(({efficiency}) => efficiency);
  return plotOverSizes({
    y: axisFromZero('Efficiency', PERCENT_UNITS, [1, ...values]),
    curves: [{values, colour: 'colour0'}], ideal: values.map(() => 1),
    describe: (at) => `an efficiency of ${efficiencyText(values[at])}, and ${duration(scaling.run[at].loss)} lost`,
  });
}

/**
 * @param {Array<{name: string, times: ScaledTime[], colour: string}>} regions
 * @param {string} kind "Self" or "Total".
 * @returns {HTMLElement} Its readout is its legend.
 */
function lossPlot(regions, kind) {
  const curves = regions.map(({name, times, colour}) =>
    ({name, colour, values: times.map(({loss}, at) => loss / (scaling.run[at].time || Infinity))}));
  return plotOverSizes({
    y: axisFromZero(`${kind} loss, of the run`, PERCENT_UNITS, curves.flatMap(({values}) => values)),
    curves, ideal: scaling.sizes.map(() => 0),
    describe: (at) => curves.map(({name, colour, values}) => [html('span', {class: `legend whole ${colour}`},
      html('span', {class: 'swatch'}), wrappable(name), ` ${percent(values[at], 1)}`), ' ']),
  });
}

/**
 * @param {{times: ScaledTime[], colour: string}} region
 * @param {string} kind "Self" or "Total".
 * @returns {HTMLElement}
 */
function regionPlot({times, colour}, kind) {
  const [values, ideal] = [times.map(({time}) => time), times.map((figures) => figures.ideal)];
  return plotOverSizes({
    y: axisFromZero(`${kind} time`, TIME_UNITS, values), curves: [{values, colour}], ideal,
    describe: (at) => values[at] === null ? 'it did not run' :
      `${duration(values[at])}, where ${duration(ideal[at])} is ideal`,
  });
}
