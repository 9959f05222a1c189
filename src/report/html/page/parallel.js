/* Why the run does not scale: efficiencies, the lines that lose the most, and a bar for each rank. */
/* global profile, html, section, table, timeColumn, shareBar, wrappable, placeText, duration, percent, count,
   byteSize */
/* exported parallelSection */
'use strict';

/** @typedef {{key: string, title: string, colour: string, applies: boolean}} BarPart */

/** @returns {BarPart[]} */
function sharesOfRun() {
  const {hasMpi, hasOpenmp, hasCallTimes} = profile.parallel;
  return [
    {key: 'computing', title: 'Computing', colour: 'colour2', applies: true},
    {key: 'waiting', title: 'MPI waiting', colour: 'colour5', applies: hasMpi},
    {key: 'transfer', title: hasCallTimes ? 'MPI transfer' : 'MPI other', colour: 'colour0', applies: hasMpi},
    {key: 'idle', title: 'Idle threads', colour: 'colour4', applies: hasOpenmp},
  ].filter(({applies}) => applies);
}

/**
 * @param {BarPart[]} parts
 * @param {Object} row Has each part under its key.
 * @param {number} whole What fills the bar.
 * @param {function(number): string} format
 * @returns {HTMLElement}
 */
function stackedBar(parts, row, whole, format) {
  const words = parts.map(({key, title}) => `${title} ${format(row[key])}`).join(', ');
  return html('span', {class: 'stacked', role: 'img', 'aria-label': words, title: words},
    parts.map(({key, colour}) => html('span', {class: colour, style: `width:${percent(row[key], whole)}`})));
}

/**
 * @param {BarPart[]} parts
 * @returns {HTMLElement}
 */
function barLegend(parts) {
  return html('p', {}, parts.map(({title, colour}) =>
    html('span', {class: 'legend'}, html('span', {class: `swatch ${colour}`}), title)));
}

/**
 * @param {string} title
 * @returns {Column}
 */
function nameAndPlaceColumn(title) {
  return {title, kind: 'text', key: (row) => row.name,
    cell: (row) => [wrappable(row.name), row.place && html('span', {class: 'dim'}, ' ', placeText(row.place))]};
}

/** @returns {Content} */
function efficiencyTable() {
  const {regions, hasMpi, hasOpenmp, hasCallTimes} = profile.parallel;
  const parts = sharesOfRun();
  const factor = (key, title, hint, kind) =>
    ({title, hint, kind, key: (row) => row.factors[key], cell: (row) => row.factors[key].toFixed(2)});
  return regions.length > 0 && [html('h3', {}, 'Efficiency, the greatest loss first'), barLegend(parts), table([
    nameAndPlaceColumn('Region'),
    timeColumn('Time', (row) => row.time, 'minor'),
    {title: 'Shares', kind: 'cells', cell: (row) => stackedBar(parts, row, 1, (share) => percent(share, 1))},
    factor('parallel', 'Parallel efficiency', 'The product of the other factors. 1.00 is no loss.'),
    (hasMpi || profile.ranks > 1) && factor('load_balance', 'Load balance', 'Lost to uneven work of ranks', 'minor'),
    !hasCallTimes && factor('communication', 'Communication', 'Lost to MPI, even by the busiest rank', 'minor'),
    hasMpi && hasCallTimes && factor('serialisation', 'Serialisation', 'Lost to ranks that wait in turn', 'minor'),
    hasMpi && hasCallTimes && factor('transfer', 'Transfer', 'Lost to the work of MPI itself', 'minor'),
    hasOpenmp && factor('omp_serial', 'OpenMP serial', 'Lost to code outside parallel regions', 'minor'),
    hasOpenmp && factor('omp_balance', 'OpenMP balance', 'Lost to uneven work of threads', 'minor'),
    hasOpenmp && factor('omp_scheduling', 'OpenMP scheduling', 'What even the busiest thread waits', 'minor'),
  ].filter(Boolean), regions, {id: 'efficiencies', limit: 8}).element];
}

/** @returns {Content} */
function lossTable() {
  const {losses, time, hasMpi} = profile.parallel;
  return losses.length > 0 && [html('h3', {}, 'Lines that lose the most'), table([
    nameAndPlaceColumn('Region'),
    timeColumn('Lost', (row) => row.lost),
    {title: 'Share', kind: 'minor', key: (row) => row.lost, cell: (row) => shareBar(row.lost, time, 'neutral')},
    hasMpi && timeColumn('Waiting', (row) => row.waiting, 'minor'),
    {title: 'Calls', kind: 'minor', key: (row) => row.calls, cell: (row) => count(row.calls)},
    hasMpi && {title: 'Sent', kind: 'minor', key: (row) => row.bytes,
      cell: (row) => row.bytes > 0 && byteSize(row.bytes)},
    {title: 'Waits for', kind: 'text', hint: 'And where it spends more than the mean', cell: (row) => row.culprit},
  ].filter(Boolean), losses, {id: 'losses', sortBy: 'Lost', limit: 8}).element];
}

/** @returns {Content} */
function rankBars() {
  const {bands} = profile.parallel;
  const parts = sharesOfRun();
  const longest = Math.max(1, ...bands.map((band) => band.time));
  const asShare = (share) => percent(share, 1);
  return bands.length > 1 && [html('h3', {}, 'By rank'), barLegend(parts), table([
    {title: 'Rank', kind: 'text', key: (band) => band.name, cell: (band) => band.name},
    {title: 'Shares', kind: 'cells wide', cell: (band) => stackedBar(parts, band, longest / band.time, asShare)},
    timeColumn('Time', (band) => band.time, 'minor'),
    ...parts.map(({key, title}, at) =>
      ({title, kind: at > 0 ? 'minor' : null, key: (band) => band[key], cell: (band) => asShare(band[key])})),
  ], bands, {id: 'rank-bars', limit: 32}).element];
}

/** @returns {Content} */
function threadBars() {
  const {threads} = profile.parallel;
  const parts = [['work', 'Work', 'colour2'], ['mpi', 'MPI', 'colour0'], ['barriers', 'At barriers', 'colour1'],
    ['locks', 'At critical, locks', 'colour3'], ['end', 'At the end', 'colour4']]
    .map(([key, title, colour]) => ({key, title, colour, applies: threads.some((thread) => thread[key] > 0)}))
    .filter(({applies}) => applies);
  const longest = Math.max(1, ...threads.map((thread) => parts.reduce((sum, {key}) => sum + thread[key], 0)));
  return threads.length > 1 && [html('h3', {}, 'By thread: work and waiting in parallel regions'), barLegend(parts),
    table([
      {title: 'Thread', kind: 'text', key: (thread) => thread.number, cell: (thread) => String(thread.number)},
      {title: 'Shares', kind: 'cells wide', cell: (thread) => stackedBar(parts, thread, longest, duration)},
      ...parts.map(({key, title}, at) => timeColumn(title, (thread) => thread[key], at > 0 ? 'minor' : null)),
    ], threads, {id: 'thread-bars', limit: 16}).element];
}

/** @returns {Content} */
function parallelSection() {
  if (!profile.parallel) return null;
  const {regions: [whole], hasMpi, hasCallTimes, hints} = profile.parallel;
  return section('parallel', 'Parallel efficiency',
    [whole && html('b', {}, `${(100 * whole.factors.parallel).toFixed(0)}% over ${duration(whole.time)}`),
      whole && hasMpi &&
        (hasCallTimes ? ', from the end of MPI_Init to the start of MPI_Finalize' : ', less MPI_Init and MPI_Finalize'),
      whole && '. ',
      'Lost times are means over ranks and threads; calls and bytes are summed. ',
      hasMpi && hasCallTimes &&
        'Waiting is an estimate: a call\u2019s time, less the shortest that it took on any rank. ',
      !hasCallTimes && ['TAU\u2019s files have no single calls, lines or idle threads. Waiting is an estimate: a ',
        'call\u2019s time, less the lowest mean of any rank. The other time in MPI is transfer, or waiting in turn. '],
      hints.join(' ')],
    efficiencyTable(), lossTable(), rankBars(), threadBars());
}
