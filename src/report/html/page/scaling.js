/* Puts the page of `phase scale` together: the verdict, the whole run, and the regions. */
/* global scaling, html, fill, section, table, timeColumn, wrappable, remarks, recall, remember, duration, percent,
   plural, speedUpText, efficiencyText, speedUpPlot, efficiencyPlot, lossPlot, regionPlot, setUpTheme, showSections */
'use strict';

const LOSERS_PLOTTED = 5;
const MEASURE_TITLES = {self: 'Self', total: 'Total'};

/** @returns {HTMLElement} */
function verdictSection() {
  const remark = (kind) => (text) => html('p', {class: kind}, wrappable(text));
  return html('section', {id: 'summary'}, html('h2', {class: 'unseen'}, 'Summary'),
    html('ul', {id: 'findings'},
      scaling.verdict.map((text) => html('li', {}, html('span', {class: 'sentence'}, wrappable(text))))),
    scaling.warnings.map(remark('note warning')), scaling.notes.map(remark('note')));
}

/** @returns {HTMLElement} */
function wholeRunSection() {
  const rows = scaling.sizes.map((size, at) => ({...size, ...scaling.run[at]}));
  const columns = [
    {title: scaling.sizeTitle, cell: (row) => row.shortName},
    {title: 'Time', cell: (row) => duration(row.time)},
    rows.some(({spread}) => spread !== null) &&
      {title: 'Spread', kind: 'minor', cell: (row) => row.spread !== null && duration(row.spread)},
    {title: 'Speed-up', cell: (row) => speedUpText(row.speedUp)},
    {title: 'Ideal', kind: 'minor', cell: (row) => speedUpText(row.idealSpeedUp)},
    {title: 'Efficiency', cell: (row) => efficiencyText(row.efficiency)},
    {title: 'Loss', kind: 'minor', cell: (row) => duration(row.loss)},
    {title: 'Run', kind: 'text minor', cell: (row) => row.folders.join(', ')},
  ].filter(Boolean);
  return section('run', 'The run', `${scaling.basis} The dashed lines are ideal.`,
    html('div', {class: 'halves'}, speedUpPlot(), efficiencyPlot()), table(columns, rows, {id: 'sizes'}).element);
}

/**
 * @param {string} measure
 * @param {function(number): void} choose Gets the index of a region.
 * @returns {Column[]}
 */
function scaledColumns(measure, choose) {
  const last = scaling.sizes.length - 1;
  const atLast = (row) => row.times[last];
  const ratioColumn = (title, key, text, kind) =>
    ({title, kind, key: (row) => atLast(row)[key] || 0, cell: (row) => text(atLast(row)[key])});
  const sizeTime = (at) => timeColumn(`On ${scaling.sizes[at].shortName}`, (row) => row.times[at].time, 'minor');
  return [
    {title: 'Region', kind: 'text', key: (row) => row.name, cell: (row) => [
      html('button', {type: 'button', class: 'link', 'data-region': row.index, onclick: () => choose(row.index)},
        wrappable(row.name)), remarks(row)]},
    timeColumn('Loss', (row) => atLast(row).loss),
    {title: 'Of the run', kind: 'minor', cell: (row) => percent(atLast(row).loss, scaling.run[last].time)},
    ratioColumn('Speed-up', 'speedUp', speedUpText),
    ratioColumn('Efficiency', 'efficiency', efficiencyText),
    sizeTime(0),
    sizeTime(last),
    measure === 'self' && scaling.regions.some(({slowest}) => slowest !== null) &&
      timeColumn('Slowest rank', (row) => row.slowest, 'minor'),
  ].filter(Boolean);
}

/**
 * @param {string} measure "self" or "total".
 * @returns {Content} The plots and the table of the regions.
 */
function scaledRegions(measure) {
  const lossOf = (row) => row.times[row.times.length - 1].loss;
  const rows = scaling.regions.map((region, index) => ({...region, index, times: region[measure], colour: 'neutral'}));
  const losers = [...rows].sort((a, b) => lossOf(b) - lossOf(a)).slice(0, LOSERS_PLOTTED);
  losers.forEach((row, at) => {
    row.colour = `colour${at + 1}`;
  });
  const chosen = () => rows[recall('region', losers[0].index)];
  const detail = html('div', {id: 'chosen'});
  const drawDetail = () =>
    fill(detail, html('h3', {}, wrappable(chosen().name)), regionPlot(chosen(), MEASURE_TITLES[measure]));
  const choose = (index) => {
    remember('region', index);
    drawDetail();
    list.draw();
    /** @type {HTMLElement} */ (list.element.querySelector(`[data-region="${index}"]`)).focus({preventScroll: true});
    detail.scrollIntoView({block: 'nearest'});
  };
  const list = table(scaledColumns(measure, choose), rows,
    {id: `${measure}-losses`, sortBy: scaling.isByLoss ? 'Loss' : null, isChosen: (row) => row === chosen()});
  drawDetail();
  return [html('div', {class: 'halves'},
    html('div', {id: 'losers'}, html('h3', {}, 'The greatest losses'), lossPlot(losers, MEASURE_TITLES[measure])),
    detail), list.element];
}

/** @returns {HTMLElement} */
function scaledRegionsSection() {
  const {regions, regionsLeftOut, match, sizes} = scaling;
  const caption = [`Loss, speed-up and efficiency are those on ${sizes[sizes.length - 1].name}. `,
    scaling.measuresMeaning, ' Choose a region to plot it.',
    match !== null && ` Only names that match '${match}'.`,
    regionsLeftOut > 0 && ` The page leaves out ${plural(regionsLeftOut, 'region')}.`];
  if (regions.length === 0) return section('regions', 'Regions', caption, 'There is no region to show.');
  const body = html('div', {class: 'sheets'});
  const show = (measure) => {
    remember('measure', measure);
    buttons.forEach((button) => button.setAttribute('aria-pressed', String(button.value === measure)));
    fill(body, scaledRegions(measure));
  };
  const buttons = Object.entries(MEASURE_TITLES).map(
    ([value, title]) => html('button', {type: 'button', value, onclick: () => show(value)}, title));
  show(recall('measure', scaling.measure));
  return section('regions', 'Regions', caption,
    html('div', {class: 'tools'}, html('div', {class: 'switch'}, buttons)), body);
}

setUpTheme();
fill(document.getElementById('title'), scaling.isWeak ? 'Weak scaling' : 'Strong scaling');
fill(document.getElementById('subtitle'),
  `From ${scaling.sizes[0].name} to ${scaling.sizes[scaling.sizes.length - 1].name}`);
showSections([verdictSection(), wholeRunSection(), scaledRegionsSection()]);
