/* The section on memory: its peaks, its growth, and its samples. */
/* global profile, html, section, table, sizeColumn, timeline, risePlot, wrappable, remarks, byteSize, signed, count,
   plural */
/* exported memorySection, peakWords */
'use strict';

/**
 * @param {boolean} isBelowFigure Then the words do not repeat the size of the peak.
 * @returns {Content}
 */
function peakWords(isBelowFigure) {
  const {peakResident} = profile;
  const {peakHeap, atPeakHeap, mostResidentSeen} = profile.memory || {};
  const words = (title, peak, hasFigure) => [title, hasFigure && ` peaked at ${byteSize(peak.bytes)}`,
    profile.ranks > 1 && ` on rank ${peak.rank}`];
  return [
    peakResident && [words('Resident size', peakResident, !isBelowFigure),
      mostResidentSeen > 0 && mostResidentSeen < 0.9 * peakResident.bytes &&
        `; no sample saw more than ${byteSize(mostResidentSeen)}`, '. '],
    peakHeap && [words(peakResident ? 'The sampled heap' : 'Live heap', peakHeap, !isBelowFigure || peakResident),
      atPeakHeap && !(isBelowFigure && peakResident) && [', at ', html('b', {}, wrappable(atPeakHeap.label))], '.'],
  ];
}

/** @returns {Content} */
function growthWords() {
  const rise = profile.memory && profile.memory.rise;
  const suspects = profile.growth ? profile.growth.suspects : [];
  const warning = (...words) => html('p', {class: 'note warning growth'}, words);
  if (suspects.length > 0) {
    return suspects.map(({name, each, grew, measured, net}) => warning('The heap grows by ', byteSize(Math.round(each)),
      ' in each call of ', html('b', {}, wrappable(name)),
      ` (${count(grew)} of ${count(measured)} measured), ${byteSize(net)} over those.`));
  }
  if (!rise) return null;
  const {key, each, bytes, first, last} = rise;
  return warning(key === 'heap' ? 'The heap' : 'Resident memory', ` grows by ${byteSize(Math.round(each))} `,
    first.label === last.label ? 'from one sample to the next at '
      : ['a sample from ', html('b', {}, wrappable(first.label)), ' to '],
    html('b', {}, wrappable(last.label)), `, ${byteSize(bytes)} in all.`);
}

/**
 * @param {Object[]} points
 * @returns {Content}
 */
function pointsTable(points) {
  return points.length > 0 && table([
    {title: 'Label', kind: 'text', key: (point) => point.label, cell: (point) => point.label},
    sizeColumn('Heap min', 'leastHeap', 'minor'), sizeColumn('Heap max', 'heap'),
    sizeColumn('Resident max', 'resident'),
    {title: 'Samples', kind: 'minor', key: (point) => point.count, cell: (point) => count(point.count)},
  ], points, {id: 'labels', limit: 8}).element;
}

/**
 * @param {Object[]} regions
 * @returns {Content}
 */
function growthTable(regions) {
  const change = (title, key, kind) =>
    ({title, kind, key: (row) => row[key], cell: (row) => signed(byteSize, Math.round(row[key]))});
  return regions.length > 0 && table([
    {title: 'Region', kind: 'text', key: (row) => row.name, cell: (row) => [wrappable(row.name), remarks(row),
      row.path && html('div', {class: 'dim'}, html('small', {}, 'in ', wrappable(row.path)))]},
    change('Net growth', 'net'), change('Per call', 'each'),
    {title: 'Grew', kind: 'minor', key: (row) => row.grew,
      cell: (row) => `${count(row.grew)} of ${count(row.measured)}`},
  ], regions, {id: 'growth', limit: 8}).element;
}

/** @returns {Content} */
function memorySection() {
  const {memory, growth} = profile;
  if (!memory && !growth) return null;
  return section('memory', 'Memory',
    [memory && [`${plural(memory.samples, 'sample')}. `,
      memory.timeline.length < memory.samples && `The plot has ${count(memory.timeline.length)} of them. `,
      profile.ranks > 1 && `It shows rank ${memory.rank}, the largest; the tables cover all ranks. `],
    growth && growth.count > growth.regions.length &&
      `Growth is listed for ${growth.regions.length} of ${count(growth.count)} regions.`],
    html('p', {id: 'peaks'}, peakWords(false)), growthWords(),
    memory && [html('div', {class: 'halves'}, timeline(memory.timeline),
      memory.rise && risePlot(memory.timeline, memory.rise)), pointsTable(memory.points)],
    growth && growthTable(growth.regions));
}
