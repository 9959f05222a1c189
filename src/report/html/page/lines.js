/* Where the samples fell: by routine, and by line within the source. */
/* global profile, html, section, table, shareBar, wrappable, duration, percent, count, plural */
/* exported linesSection, sampledShare */
'use strict';

/** @typedef {{words: string, time: number, isRough: boolean}} Activity The part of a line's time in a library. */
/**
 * @typedef {{number: number, text: string, time: number, count: number, isRough: boolean, activities: Activity[]}}
 *     SourceLine
 */

const OPEN_LISTINGS = 3;

/**
 * @param {{time: number, isRough: boolean}} row
 * @returns {string}
 */
function sampledShare({time, isRough}) {
  return `${isRough ? '~' : ''}${percent(time, profile.sampled.time)}`;
}

/**
 * @param {{path: string, time: number, lines: SourceLine[]}} source
 * @param {number} hottest The time of the page's hottest line.
 * @param {boolean} isOpen
 * @returns {HTMLElement}
 */
function listing({path, time, lines}, hottest, isOpen) {
  const {time: whole, timeTitle} = profile.sampled;
  const row = (line, at) => html('tr',
    {class: at > 0 && lines[at - 1].number < line.number - 1 ? 'gap' : null, style: `--share:${line.time / hottest}`},
    html('td', {}, line.time > 0 && sampledShare(line)),
    html('td', {class: 'minor'}, line.time > 0 && duration(line.time)),
    html('td', {class: 'minor'}, line.count > 0 && count(line.count)),
    html('td', {class: 'dim'}, line.number), html('td', {class: 'text'}, html('code', {}, line.text),
      line.activities.map((part) => html('div', {class: 'activity'}, `${sampledShare(part)} ${part.words}`))));
  return html('details', {open: isOpen ? '' : null},
    html('summary', {}, html('b', {}, wrappable(path)), html('span', {class: 'dim'}, ` ${percent(time, whole)}`)),
    html('div', {class: 'scroller', tabindex: 0}, html('table', {class: 'listing'},
      html('thead', {}, html('tr', {}, html('th', {}, 'Share'), html('th', {class: 'minor'}, timeTitle),
        html('th', {class: 'minor'}, 'Samples'), html('th', {}, 'Line'), html('th', {class: 'text'}, 'Source'))),
      html('tbody', {}, lines.map(row)))));
}

/** @returns {Content} */
function linesSection() {
  if (!profile.sampled) return null;
  const {routines, sources, hints, time, threads, enough, timeWords, timeTitle} = profile.sampled;
  const hottest = Math.max(1, ...sources.flatMap((source) => source.lines.map((line) => line.time)));
  return section('lines', 'Hot lines',
    [`${plural(profile.sampled.count, 'sample')} from ${plural(threads, 'thread')} stand for ${duration(time)} of `,
      timeWords, profile.ranks > 1 && ', summed over ranks',
      `. ~ marks a rough share, from fewer than ${enough} samples. `, hints.join(' ')],
    table([
      {title: 'Routine', kind: 'text', key: (routine) => routine.name, cell: (routine) => routine.name},
      {title: timeTitle, key: (routine) => routine.time, cell: (routine) => duration(routine.time)},
      {title: 'Share', key: (routine) => routine.time,
        cell: (routine) => [routine.isRough && '~', shareBar(routine.time, time, 'neutral')]},
      {title: 'Samples', kind: 'minor', key: (routine) => routine.count, cell: (routine) => count(routine.count)},
    ], routines, {id: 'routines', sortBy: timeTitle, limit: 8}).element,
    sources.map((source, at) => listing(source, hottest, at < OPEN_LISTINGS)));
}
