/* A plot with labelled axes whose points can be read with the pointer or the arrow keys. */
/* global html, svg, fill, onResize, unitFor, count */
/* exported plot, roundTicks, moveByKey */
'use strict';

/**
 * @typedef {Object} Axis
 * @property {string} title
 * @property {Unit[]} units
 * @property {number} min
 * @property {number} max
 * @property {boolean} [whole] Ticks fall on whole numbers only.
 * @property {Array<{value: number, text: string}>} [ticks] In rising order, in place of round ones.
 */

/** @typedef {{x: function(number): number, y: function(number): number, width: number, top: number}} Scales */

const MARGIN = {left: 52, right: 14, top: 28, bottom: 40};

/**
 * @param {number} min
 * @param {number} max
 * @param {number} most
 * @param {boolean} whole
 * @returns {number[]} Multiples of 1, 2 or 5 times a power of ten.
 */
function roundTicks(min, max, most, whole) {
  const least = Math.max((max - min) / Math.max(most, 1), whole ? 1 : 1e-9);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const first = Math.ceil(min / step);
  const length = Math.max(0, Math.floor(max / step) - first + 1);
  return Array.from({length}, (_, at) => (first + at) * step || 0);
}

/**
 * @param {Axis} axis With ticks of its own.
 * @param {number} most
 * @returns {Array<{value: number, text: string}>} The last, and those before it that have room.
 */
function thinTicks({ticks, min, max}, most) {
  const room = (max - min) / most / 2;
  return ticks.reduceRight(
    (kept, tick) => kept.length > 0 && kept[0].value - tick.value < room ? kept : [tick, ...kept], []);
}

/**
 * @param {Axis} axis
 * @param {number} most
 * @returns {{title: string, ticks: Array<{value: number, text: string}>}}
 */
function labelAxis(axis, most) {
  if (axis.ticks) return {title: axis.title, ticks: thinTicks(axis, most)};
  const unit = unitFor(axis.units, axis.max);
  return {
    title: unit.name ? `${axis.title} (${unit.name})` : axis.title,
    ticks: roundTicks(axis.min / unit.size, axis.max / unit.size, most, axis.whole).map(
      (tick) => ({value: tick * unit.size, text: count(tick)})),
  };
}

/**
 * @param {{x: Axis, y: Axis, height: number}} chart
 * @param {Scales} scales
 * @returns {Content}
 */
function drawAxes(chart, scales) {
  const [across, up] = [labelAxis(chart.x, scales.width / 80), labelAxis(chart.y, 5)];
  const [right, floor] = [MARGIN.left + scales.width, chart.height - MARGIN.bottom];
  return [
    up.ticks.map(({value, text}) => [
      svg('path', {class: 'grid', d: `M${MARGIN.left} ${scales.y(value)}H${right}`}),
      svg('text', {x: MARGIN.left - 8, y: scales.y(value) + 4, 'text-anchor': 'end'}, text)]),
    across.ticks.map(({value, text}) => [
      svg('path', {class: 'axis', d: `M${scales.x(value)} ${floor}v4`}),
      svg('text', {x: scales.x(value), y: floor + 17, 'text-anchor': 'middle'}, text)]),
    svg('path', {class: 'axis', d: `M${MARGIN.left} ${floor}H${right}`}),
    svg('text', {class: 'axis-title', x: 0, y: 12}, up.title),
    svg('text', {class: 'axis-title', x: right, y: chart.height - 4, 'text-anchor': 'end'}, across.title),
  ];
}

/**
 * @param {KeyboardEvent} event Is consumed if it moves.
 * @param {number} at
 * @param {number} length
 * @returns {?number} The new place in a row of that length; null for any other key.
 */
function moveByKey(event, at, length) {
  const to = {ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: length - 1}[event.key];
  if (to === undefined || event.altKey) return null;
  event.preventDefault();
  return Math.max(0, Math.min(length - 1, to));
}

/**
 * @param {Object} chart
 * @param {string} chart.label
 * @param {Axis} chart.x
 * @param {Axis} chart.y
 * @param {number} chart.height
 * @param {number} [chart.headroom] Pixels to leave free above it.
 * @param {number[]} chart.stops The x of each point.
 * @param {number} chart.first The point that is described at first.
 * @param {function(Scales): Content} chart.marks
 * @param {function(number): Content} chart.describe
 * @param {function(number): void} [chart.choose] Follows a click or Enter on a point.
 * @returns {{element: HTMLElement, point: function(number): void}} `point` moves to one of the points.
 */
function plot(chart) {
  const picture = svg('svg', {height: chart.height, role: 'img', tabindex: 0,
    'aria-label': `${chart.label}. The arrow keys read its points.`});
  const cursor = svg('path', {class: 'cursor'});
  const readout = html('p', {class: 'readout', 'aria-live': 'polite'});
  const element = html('div', {class: 'plot'}, picture, readout);
  const top = MARGIN.top + (chart.headroom || 0);
  const choose = chart.choose || (() => {});
  let scales = null;
  let current = chart.first;
  const point = (at) => {
    if (at === null) return;
    current = at;
    cursor.setAttribute('d', `M${scales.x(chart.stops[at])} ${top}V${chart.height - MARGIN.bottom}`);
    fill(readout, chart.describe(at));
  };
  const follow = (event) => {
    const x = event.clientX - picture.getBoundingClientRect().left;
    const distances = chart.stops.map((stop) => Math.abs(scales.x(stop) - x));
    point(distances.indexOf(Math.min(...distances)));
  };
  picture.addEventListener('pointermove', follow);
  picture.addEventListener('pointerdown', follow);
  picture.addEventListener('click', () => choose(current));
  picture.addEventListener('keydown', (event) =>
    event.key === 'Enter' ? choose(current) : point(moveByKey(event, current, chart.stops.length)));
  onResize(element, (outerWidth) => {
    const width = outerWidth - MARGIN.left - MARGIN.right;
    const height = chart.height - top - MARGIN.bottom;
    const fraction = (axis, value) => (value - axis.min) / (axis.max - axis.min || 1);
    scales = {
      width,
      top,
      x: (value) => MARGIN.left + width * fraction(chart.x, value),
      y: (value) => top + height * (1 - fraction(chart.y, value)),
    };
    fill(picture, drawAxes(chart, scales), chart.marks(scales), cursor);
    point(current);
  });
  return {element, point};
}
