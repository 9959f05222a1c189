/* How each region's time is spread over the ranks or the threads: a heat map, and bars for one region. */
/* global profile, html, svg, fill, section, table, timeColumn, plot, regionLabel, remarks, recall, remember, listen,
   count, plural, duration, percent, TIME_UNITS, NO_UNITS */
/* exported spreadsSection */
'use strict';

/**
 * @typedef {Object} Spread
 * @property {string} unit "rank" or "thread".
 * @property {number} population How many of them the run has.
 * @property {number} workers How many of them the columns stand for.
 * @property {number} rowCount With those that the page leaves out.
 * @property {number} workersPerColumn
 * @property {Array<{first: RankOrThread, last: RankOrThread}>} columns
 * @property {SpreadRow[]} rows
 */

/** @typedef {{rank: number, thread: number}} RankOrThread */

/**
 * @typedef {Object} SpreadRow
 * @property {string} name Differs from the region's for a member of a series.
 * @property {string} place
 * @property {string} marks
 * @property {?Region} region
 * @property {number} min
 * @property {number} mean
 * @property {number} max
 * @property {number} lost What balance would save.
 * @property {boolean} isByStep That comes from comparing the ranks step by step.
 * @property {number} ranOn
 * @property {RankOrThread} [slowest] Missing if they take turns.
 * @property {Array<?number>} cells By column; null where it did not run. Empty for a small region among thousands.
 */

const HEAT = {fullAt: 0.5, slower: '224, 84, 24', faster: '59, 130, 214', even: '#c4c9d2', mostNumbered: 12};

/**
 * @param {string} unit
 * @param {RankOrThread} worker
 * @returns {string}
 */
function workerName(unit, {rank, thread}) {
  if (unit === 'rank') return `rank ${rank}`;
  return profile.ranks > 1 ? `thread ${thread} of rank ${rank}` : `thread ${thread}`;
}

/**
 * @param {string} unit
 * @param {RankOrThread} worker
 * @returns {string} Like "3", or "1.3" for a thread of one rank among several.
 */
function workerNumber(unit, worker) {
  return unit === 'thread' && profile.ranks > 1 ? `${worker.rank}.${worker.thread}` : String(worker[unit]);
}

/**
 * @param {Spread} spread
 * @param {SpreadRow} row
 * @param {number} at
 * @returns {string} Like "rank 3: 12 ms".
 */
function cellWords({unit, columns, workersPerColumn}, {cells}, at) {
  const {first, last} = columns[at];
  const who = workersPerColumn === 1 ? workerName(unit, first)
    : `${workerName(unit, first)} to ${workerName(unit, last)}, at most`;
  return `${who}: ${cells[at] === null ? 'did not run' : duration(cells[at])}`;
}

/**
 * @param {SpreadRow} row
 * @returns {string} A class.
 */
function rowColour({region}) {
  return region ? region.colour : 'neutral';
}

/**
 * @param {number} time
 * @param {number} mean
 * @returns {string} A colour that grows stronger with the distance from the mean.
 */
function heatTint(time, mean) {
  const excess = mean > 0 ? time / mean - 1 : 0;
  return `rgba(${excess > 0 ? HEAT.slower : HEAT.faster}, ${0.85 * Math.min(1, Math.abs(excess) / HEAT.fullAt)})`;
}

/**
 * @param {Spread} spread
 * @param {SpreadRow} row
 * @returns {HTMLElement} A few cells, each with its number.
 */
function numberedCells(spread, row) {
  return html('div', {class: 'heat'}, row.cells.map((time, at) => html('span',
    {title: cellWords(spread, row, at),
      ...time === null ? {class: 'absent'} : {style: `background:${heatTint(time, row.mean)}`}},
    workerNumber(spread.unit, spread.columns[at].first))));
}

/**
 * @param {Spread} spread
 * @param {SpreadRow} row
 * @returns {Content} Many cells, numbered at the ends. They are pixels, since as elements they are slow to draw.
 */
function paintedCells(spread, row) {
  const {unit, columns} = spread;
  const canvas = html('canvas', {class: 'heat absent', width: row.cells.length, height: 1, onpointermove: (event) => {
    const at = Math.floor(row.cells.length * event.offsetX / canvas.clientWidth);
    canvas.title = cellWords(spread, row, Math.max(0, Math.min(row.cells.length - 1, at)));
  }});
  const pen = canvas.getContext('2d');
  row.cells.forEach((time, at) => {
    for (const colour of time === null ? [] : [HEAT.even, heatTint(time, row.mean)]) {
      pen.fillStyle = colour;
      pen.fillRect(at, 0, 1, 1);
    }
  });
  const end = (worker) => html('small', {class: 'dim'}, workerNumber(unit, worker));
  return [end(columns[0].first), canvas, end(columns[columns.length - 1].last)];
}

/**
 * @param {Spread} spread
 * @param {SpreadRow} row
 * @returns {HTMLElement}
 */
function heatStrip(spread, row) {
  return html('div', {class: 'strip'},
    (row.cells.length <= HEAT.mostNumbered ? numberedCells : paintedCells)(spread, row));
}

/**
 * @param {Spread} spread
 * @param {SpreadRow} row
 * @returns {HTMLElement}
 */
function spreadBars(spread, row) {
  const {unit, columns, workers, workersPerColumn} = spread;
  const {name, cells, mean} = row;
  const isRankByRank = unit === 'thread' && profile.ranks > 1;
  const title = isRankByRank ? 'Threads, rank by rank' : unit[0].toUpperCase() + unit.slice(1);
  const spans = columns.map(({first, last}, at) => isRankByRank
    ? {first: at * workersPerColumn, last: Math.min((at + 1) * workersPerColumn, workers) - 1}
    : {first: first[unit], last: last[unit]});
  const [min, max] = [spans[0].first - 0.5, spans[spans.length - 1].last + 0.5];
  const bar = ({first, last}, time, {x, y}) => {
    const width = x(last + 0.5) - x(first - 0.5);
    const gap = width > 4 ? Math.max(width * 0.1, (width - 64) / 2) : 0;
    return svg('rect', {class: 'bar', x: x(first - 0.5) + gap, width: Math.max(1, width - 2 * gap), y: y(time),
      height: y(0) - y(time)});
  };
  return html('div', {class: rowColour(row)}, html('h3', {}, regionLabel({name, colour: rowColour(row)})), plot({
    label: `Time of ${name} on each ${unit}`, height: 190,
    stops: spans.map(({first, last}) => (first + last) / 2), first: Math.max(0, cells.indexOf(Math.max(...cells))),
    x: {title, units: NO_UNITS, min, max, whole: true},
    y: {title: 'Time', units: TIME_UNITS, min: 0, max: Math.max(mean, ...cells) * 1.08},
    marks: (scales) => [
      cells.map((time, at) => time !== null && bar(spans[at], time, scales)),
      svg('path', {class: 'guide', d: `M${scales.x(min)} ${scales.y(mean)}H${scales.x(max)}`})],
    describe: (at) => `On ${cellWords(spread, row, at)}; the mean (dashed) is ${duration(mean)}`,
  }).element);
}

/**
 * @param {Spread} spread
 * @returns {Content}
 */
function spreadCaption({unit, rows, rowCount, population, workersPerColumn}) {
  return [`Total time over ${plural(population, unit)}`,
    unit === 'rank' && profile.threads > 1 && ', each by its busiest thread',
    unit === 'thread' && profile.ranks > 1 && ', numbered rank.thread, where a rank has several in a region',
    workersPerColumn > 1 && `; a cell is the slowest of ${workersPerColumn}`, '. ',
    unit === 'rank' && 'A rank that did not run a region counts as zero. ',
    rows.some((row) => row.isByStep) &&
      'Step by step, the slowest rank of each step is set against the mean of that step. ',
    rowCount > rows.length && `The page leaves out ${count(rowCount - rows.length)} that lose less.`];
}

/**
 * @param {Spread} spread
 * @returns {HTMLElement}
 */
function spreadSheet(spread) {
  const {unit, rows, population} = spread;
  const bars = html('div', {});
  const named = profile.findings.filter(({kind}) => kind === 'imbalance').map(({region}) => region).filter(Boolean);
  let chosen = rows[recall(unit, Math.max(0, rows.findIndex((row) => named.includes(row.region))))];
  const choose = (row) => {
    chosen = row;
    remember(unit, rows.indexOf(row));
    sheet.reach((other) => other === row);
    sheet.draw();
    fill(bars, row.cells.length > 0 && spreadBars(spread, row));
  };
  const nameCell = (row) => [html('button', {type: 'button', class: 'link', onclick: () => {
    choose(row);
    sheet.element.querySelector('.chosen').querySelector('button').focus({preventScroll: true});
    bars.scrollIntoView({block: 'nearest'});
  }}, regionLabel({name: row.name, colour: rowColour(row)})), remarks(row)];
  const sheet = table([
    {title: 'Region', kind: 'text', key: (row) => row.name, cell: nameCell},
    ...['Min', 'Mean', 'Max'].map((title) => timeColumn(title, (row) => row[title.toLowerCase()], 'minor')),
    {...timeColumn('Lost', (row) => row.lost), hint: 'The time that balance would save'},
    {title: 'Imbalance', key: (row) => row.lost / row.mean || 0, cell: (row) => percent(row.lost, row.mean)},
    {title: 'Slowest', cell: (row) => row.slowest ? workerNumber(unit, row.slowest) : 'varies'},
    {title: 'Ran on', key: (row) => row.ranOn, cell: (row) => `${row.ranOn}/${population}`},
    {title: `Each ${unit}`, kind: 'cells', cell: (row) => row.cells.length > 0 && heatStrip(spread, row)},
  ], rows, {id: `${unit}-rows`, sortBy: 'Lost', limit: 12, isChosen: (row) => row === chosen});
  choose(chosen);
  listen('showspread', (region) => choose(rows.find((row) => region && row.region === region) || chosen));
  return html('div', {class: 'sheet', id: `over-${unit}s`},
    profile.spreads.length > 1 && html('h3', {}, `Over ${unit}s`),
    html('p', {class: 'caption'}, spreadCaption(spread)), sheet.element, bars);
}

/** @returns {Content} */
function spreadsSection() {
  const title = profile.spreads.map(({unit}) => `${unit}s`).join(' and ');
  return title && section('ranks', title[0].toUpperCase() + title.slice(1),
    ['Lost is max \u2212 mean, the time that balance would save, and imbalance is that over the mean. ',
      'Cells run from 50% under the mean', html('span', {class: 'heat-scale'}),
      'to 50% over it, and are hatched where the region did not run. Click a region for its bars.'],
    profile.spreads.map(spreadSheet));
}
