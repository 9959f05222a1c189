/* The sections on memory by variable: the peak, what is left at the end, and what allocates most often. */
/* global profile, html, section, table, sizeColumn, shareBar, heapPlot, variableName, wrappable, placeText, byteSize,
   count */
/* exported heapSection, leaksSection, allocationsSection */
'use strict';

/**
 * @typedef {Object} VariableList
 * @property {string} words What it adds up to.
 * @property {number} bytes These two are less what libraries keep for themselves.
 * @property {number} blocks
 * @property {number} whole The bytes that a share is a part of.
 * @property {boolean} hasPaths Some row was allocated inside a region.
 * @property {Object[]} rows
 * @property {Object[]} folded Rows that stand for several.
 */

/**
 * @param {string} title
 * @param {string} [kind]
 * @returns {Column}
 */
function blocksColumn(title, kind) {
  return {title, kind, key: (row) => row.blocks, cell: (row) => count(row.blocks)};
}

/**
 * @param {VariableList} list
 * @param {Column[]} figures
 * @param {{id: string, limit: number}} options
 * @returns {Content} In the terminal's order. The folded rows stay in sight, below those that are shown.
 */
function variableTable({rows, folded, hasPaths}, figures, options) {
  const {isWhole} = profile.heap;
  const textColumn = (title, key, kind, cell) =>
    ({title, kind, key: (row) => row[key] || '', cell: (row) => !row.folded && cell(row)});
  return rows.length > 0 && table([
    {title: 'Variable', kind: 'text', key: (row) => row.name, cell: (row) => row.folded
      ? html('span', {class: 'dim'}, wrappable(row.folded))
      : [variableName(row), row.grows && [' ', html('small', {class: 'grows'}, '(grows)')]]},
    textColumn('Allocated at', 'place', 'text', (row) => placeText(row.place)),
    hasPaths ? textColumn('Call path', 'path', 'text minor', (row) => [wrappable(row.path),
      row.paths > 1 && html('small', {class: 'dim'}, ` (and ${count(row.paths - 1)} more)`)])
      : isWhole && textColumn('Routine', 'routine', 'text minor', (row) => row.routine),
    ...figures,
  ].filter(Boolean), rows, {...options, lastRows: folded}).element;
}

/**
 * @param {Object[]} phases
 * @returns {Content}
 */
function phasePeaks(phases) {
  return phases.length > 0 && html('div', {}, html('h3', {}, 'Peak of each region'), table([
    {title: 'Region', kind: 'text', key: (row) => row.path, cell: (row) => row.path},
    sizeColumn('Peak heap', 'peak'),
    profile.ranks > 1 && {title: 'On rank', kind: 'minor', key: (row) => row.rank, cell: (row) => String(row.rank)},
    blocksColumn('Allocations', 'minor'),
  ].filter(Boolean), phases, {id: 'phase-peaks', sortBy: 'Peak heap', limit: 8}).element);
}

/** @returns {Content} */
function residentParts() {
  const {resident, residentWords} = profile.heap;
  return residentWords && html('div', {}, html('h3', {}, 'Beside the heap'),
    html('p', {class: 'caption'}, residentWords),
    resident.length > 0 && table([
      {title: 'Part', kind: 'text',
        cell: (row) => row.declared === null ? row.name : html('code', {class: 'inner'}, wrappable(row.name))},
      {title: 'Resident', cell: (row) => byteSize(row.bytes)},
      resident.some((row) => row.declared !== null) &&
        {title: 'Declared', kind: 'minor', cell: (row) => row.declared !== null && byteSize(row.declared)},
    ].filter(Boolean), resident, {id: 'resident'}).element);
}

/** @returns {Content} */
function heapSection() {
  const {heap} = profile;
  if (!heap || heap.peak === null) return null;
  const {atPeak, isWhole} = heap;
  return section('heap', isWhole ? 'Heap' : 'Tracked memory', [wrappable(atPeak.words), ' ', heap.coverage],
    heap.hints.map((hint) => html('p', {class: 'note'}, wrappable(hint))),
    isWhole && heapPlot(heap.bands, heap.moments),
    atPeak.rows.length > 0 && html('h3', {}, 'Live at the peak'),
    variableTable(atPeak, [blocksColumn('Blocks', 'minor'), sizeColumn('Size', 'bytes'),
      {title: 'Share', kind: 'minor', cell: (row) => shareBar(row.bytes, atPeak.whole, 'heap')}],
    {id: 'peak-rows', limit: 10}),
    isWhole && html('div', {class: 'halves'}, phasePeaks(heap.phases), residentParts()));
}

/** @returns {Content} */
function leaksSection() {
  const {heap} = profile;
  if (!heap) return null;
  const part = (id, list, limit) => list.words && [
    html('p', {class: id === 'lost' && list.rows.length > 0 ? 'total warning' : 'total'}, list.words),
    variableTable(list, [blocksColumn('Blocks', 'minor'), sizeColumn('Size', 'bytes')], {id: `${id}-rows`, limit})];
  const parts = [part('lost', heap.lost, 12), part('held', heap.held, 6), part('unscanned', heap.unscanned, 12)];
  if (!heap.isWhole) return heap.unscanned.rows.length > 0 && section('leaks', 'Still allocated', heap.coverage, parts);
  return section('leaks', 'Leaks', 'What was not deallocated by the end of the run.', parts);
}

/** @returns {Content} */
function allocationsSection() {
  const list = profile.heap && profile.heap.allocated;
  const each = (row) => Math.floor(row.bytes / Math.max(row.blocks, 1));
  return list && list.rows.length > 0 && section('allocations', 'Allocations',
    ['The lines that allocate most often. ', list.words],
    variableTable(list, [blocksColumn('Allocations'), sizeColumn('In all', 'bytes', 'minor'),
      {title: 'Each', kind: 'minor', key: each, cell: (row) => byteSize(each(row))}],
    {id: 'allocation-rows', limit: 8}));
}
