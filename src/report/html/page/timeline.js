/* The plots of memory over time. */
/* global html, svg, plot, wrappable, duration, byteSize, signed, TIME_UNITS, BYTE_UNITS */
/* exported timeline, risePlot */
'use strict';

/** @typedef {{time: number, label: string, heap: ?number, resident: ?number}} Sample */

const MEMORY_FIGURES = [{key: 'resident', title: 'Resident'}, {key: 'heap', title: 'Live heap'}];
const LABEL = {letterPixels: 7, linePixels: 16, lines: 2, mostDots: 80, fewSamples: 12};

/**
 * @param {Sample[]} samples
 * @param {string} key
 * @param {Scales} scales
 * @returns {Content} Labels above the plot, each with a line down to its highest sample, for as many as have room
 *     in full. Among many samples, labels that differ only in numbers outside brackets count as one.
 */
function timelineLabels(samples, key, {x, y, width: room, top}) {
  const placed = [];
  for (const sample of [...samples].sort((a, b) => b[key] - a[key])) {
    const text = sample.label.split(' > ').pop();
    const [width, at] = [text.length * LABEL.letterPixels, x(sample.time)];
    const kind = samples.length > LABEL.fewSamples ? text.replace(/\d+(?![^(]*\))/g, '') : text;
    if (width > room || placed.some((other) => other.kind === kind)) continue;
    const left = Math.max(x(0), Math.min(at - width / 2, x(0) + room - width));
    const covers = (box, from, to) => box.left < to + 6 && from < box.left + box.width + 6;
    // A label's line passes those below it.
    const clashes = (line, other) => other.line === line ? covers(other, left, left + width)
      : other.line < line ? covers(other, at, at) : covers({left, width}, other.at, other.at);
    const line = [...Array(LABEL.lines).keys()].find((free) => !placed.some((other) => clashes(free, other)));
    if (line !== undefined) placed.push({text, kind, left, width, at, line, foot: y(sample[key])});
  }
  return placed.map(({text, left, width, at, line, foot}) => {
    const base = top - 10 - line * LABEL.linePixels;
    return [svg('path', {class: 'leader', d: `M${at} ${base + 4}V${foot}`}),
      svg('text', {class: 'label', x: left + width / 2, y: base, 'text-anchor': 'middle'}, text)];
  });
}

/**
 * @param {{key: string, title: string}} figure
 * @returns {HTMLElement}
 */
function legendOf({key, title}) {
  return html('span', {class: `legend ${key}`}, html('span', {class: 'swatch'}), title);
}

/**
 * @param {string} key
 * @param {number[][]} corners In pixels.
 * @returns {Content}
 */
function memoryCurve(key, corners) {
  return svg('g', {class: key}, svg('path', {class: 'curve', d: `M${corners.join('L')}`}),
    corners.length <= LABEL.mostDots && corners.map(([cx, cy]) => svg('circle', {class: 'dot', cx, cy, r: 3})));
}

/**
 * @param {Sample[]} samples
 * @returns {Content}
 */
function timeline(samples) {
  const having = (key) => samples.filter((sample) => sample[key] !== null);
  const figures = MEMORY_FIGURES.filter(({key}) => having(key).length > 0);
  if (figures.length === 0) return null;
  const labelled = figures[figures.length - 1].key;
  const sizes = samples.map((sample) => sample[labelled]);
  return html('div', {id: 'timeline'},
    html('p', {}, figures.map(legendOf)),
    plot({
      label: 'Memory over time', height: 300, headroom: LABEL.lines * LABEL.linePixels,
      stops: samples.map((sample) => sample.time), first: Math.max(0, sizes.indexOf(Math.max(...sizes))),
      x: {title: 'Time since the start', units: TIME_UNITS, min: 0, max: samples[samples.length - 1].time},
      y: {title: 'Memory', units: BYTE_UNITS, min: 0,
        max: 1.05 * Math.max(...samples.map((sample) => Math.max(sample.heap, sample.resident)))},
      marks: (scales) => [timelineLabels(having(labelled), labelled, scales), figures.map(({key}) =>
        memoryCurve(key, having(key).map((sample) => [scales.x(sample.time), scales.y(sample[key])])))],
      describe: (at) => [html('b', {}, wrappable(samples[at].label)), ` at ${duration(samples[at].time)}: `,
        figures.map(({key, title}) => `${title.toLowerCase()} ${byteSize(samples[at][key])}`).join(', ')],
    }).element);
}

/**
 * @param {Sample[]} all
 * @param {{key: string, first: Sample, last: Sample}} rise
 * @returns {Content} The change since the rise began, since a slow one looks flat beside the whole.
 */
function risePlot(all, {key, first, last}) {
  const between = all.filter((sample) => sample[key] !== null && first.time < sample.time && sample.time < last.time);
  const samples = [first, ...between, last];
  const changes = samples.map((sample) => sample[key] - first[key]);
  return html('div', {id: 'rise'}, html('p', {}, legendOf(MEMORY_FIGURES.find((figure) => figure.key === key))), plot({
    label: 'Growth of memory over time', height: 300, stops: samples.map((sample) => sample.time),
    first: samples.length - 1,
    x: {title: 'Time since the start', units: TIME_UNITS, min: first.time, max: last.time},
    y: {title: 'Growth', units: BYTE_UNITS,
      min: Math.min(...changes), max: 1.05 * Math.max(...changes)},
    marks: ({x, y}) => memoryCurve(key, samples.map((sample, at) => [x(sample.time), y(changes[at])])),
    describe: (at) => [html('b', {}, wrappable(samples[at].label)),
      ` at ${duration(samples[at].time)}: ${signed(byteSize, changes[at])} since ${duration(first.time)}`],
  }).element);
}
