/* The plot of the heap over time, stacked by its largest variables. */
/* global html, svg, plot, wrappable, placeText, duration, byteSize, TIME_UNITS, BYTE_UNITS */
/* exported heapPlot, variableName */
'use strict';

/** The report dates the peak by the first time that the heap came this close. */
const NEAR_THE_PEAK = 0.999;

/** @typedef {{name: string, remark: string, place: string}} Variable */

/**
 * @param {Variable} variable
 * @returns {Content}
 */
function variableName({name, remark}) {
  return [html('code', {}, wrappable(name)), remark && [' ', html('small', {class: 'dim'}, `(${remark})`)]];
}

/**
 * @param {number[]} xs Where each moment begins, in pixels.
 * @param {number[]} ys
 * @param {number} floor
 * @returns {string} The area under steps.
 */
function stepsArea(xs, ys, floor) {
  return `M${xs[0]} ${floor}${xs.map((x, at) => `H${x.toFixed(1)}V${ys[at].toFixed(1)}`).join('')}V${floor}Z`;
}

/**
 * @param {number[]} xs
 * @param {number[]} sizes
 * @returns {number[]} The same places, but a moment that falls again at once is widened to be seen.
 */
function widenSpikes(xs, sizes) {
  const leastPixels = 1.5;
  let clear = -Infinity;
  return xs.map((own, at) => {
    const x = Math.min(Math.max(own, clear), xs[xs.length - 1]);
    if (sizes[at] > sizes[at + 1] && !(sizes[at] < sizes[at - 1])) clear = Math.max(x, own + leastPixels);
    return x;
  });
}

/**
 * @param {Variable[]} variables From the bottom up.
 * @param {number[][]} moments Each has its time, the whole heap, and the bytes of each variable.
 * @returns {Content}
 */
function heapPlot(variables, moments) {
  if (moments.length < 2) return null;
  const [times, sizes] = [0, 1].map((column) => moments.map((moment) => moment[column]));
  const below = (moment, count) => moment.slice(2, 2 + count).reduce((sum, bytes) => sum + bytes, 0);
  const bands = [
    ...variables.map((variable, at) => ({colour: `colour${at}`, tops: moments.map((moment) => below(moment, at + 1)),
      label: [variableName(variable),
        variable.place && [' ', html('small', {class: 'place'}, placeText(variable.place))]]})),
    {colour: 'neutral', tops: sizes, label: 'all others'}];
  const sizeOf = (band, at) => bands[band].tops[at] - (band > 0 ? bands[band - 1].tops[at] : 0);
  const peak = Math.max(...sizes);
  return html('div', {id: 'heap-plot'}, plot({
    label: 'The heap over time, by variable', height: 300, stops: times,
    first: sizes.findIndex((size) => size >= NEAR_THE_PEAK * peak),
    x: {title: 'Time since the start', units: TIME_UNITS, min: 0, max: times[times.length - 1]},
    y: {title: 'Heap', units: BYTE_UNITS, min: 0, max: 1.05 * peak},
    marks: ({x, y}) => {
      const xs = widenSpikes(times.map(x), sizes);
      return bands.map(({colour, tops}) =>
        svg('path', {class: `band ${colour}`, d: stepsArea(xs, tops.map(y), y(0))})).reverse();
    },
    describe: (at) => [html('b', {}, byteSize(sizes[at])), ` at ${duration(times[at])}`,
      html('span', {class: 'bands'}, bands.map(({colour, label}, band) => html('span', {class: colour},
        html('span', {class: 'swatch'}), html('span', {}, label),
        html('span', {class: 'unbroken'}, byteSize(sizeOf(band, at))))).reverse())],
  }).element);
}
