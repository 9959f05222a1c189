/* Tables, and the columns that several of them have. */
/* global profile, html, fill, wrappable, recall, remember, count, duration, byteSize */
/* exported table, timeColumn, sizeColumn, metricColumns, CALLS_COLUMN */
'use strict';

const ROWS_AT_FIRST = 25;

/**
 * @typedef {Object} Column
 * @property {string} title
 * @property {function(Object): Content} cell
 * @property {function(Object): (number|string)} [key] Makes it sortable.
 * @property {string} [hint] The tooltip of its heading.
 * @property {string} [kind] Classes: "text" for words and not figures, "minor" to leave it out on a phone.
 */

/** A table that sorts by its headings and shows its rows a batch at a time. */
class Table {
  /**
   * @param {Column[]} columns
   * @param {function(function(Object, Object): number): Object[]} list Gives the rows, given how to compare two.
   * @param {Object} options
   * @param {string} [options.id] With one, its order and length outlast a reload.
   * @param {?string} [options.sortBy]
   * @param {number} [options.limit]
   * @param {function(Object): boolean} [options.isChosen] Says which rows to mark.
   * @param {Object[]} [options.lastRows] They follow those that are shown, whatever the order.
   */
  constructor(columns, list, {id, sortBy = null, limit = ROWS_AT_FIRST, isChosen = () => false, lastRows = []}) {
    const earlier = recall(`table ${id}`, {sortBy, limit});
    this.id = id;
    this.columns = columns;
    this.list = list;
    this.isChosen = isChosen;
    this.lastRows = lastRows;
    this.limit = earlier.limit;
    this.sorted = columns.find((column) => column.title === earlier.sortBy);
    this.sign = earlier.sign || (this.sorted && this.sorted.kind === 'text' ? 1 : -1);
    this.headings = columns.map((column) => html('th', {scope: 'col', class: column.kind, title: column.hint},
      column.key ? html('button', {type: 'button', onclick: () => this.sortBy(column)}, column.title) : column.title));
    this.body = html('tbody', {});
    this.more = html('button', {type: 'button', class: 'more', onclick: () => this.showMore()});
    this.element = html('div', {id}, html('div', {class: 'scroller'},
      html('table', {}, html('thead', {}, html('tr', {}, this.headings)), this.body)), this.more);
    this.draw();
  }

  /** @param {Column} column */
  sortBy(column) {
    const usual = (column.kind || '').includes('text') ? 1 : -1;
    this.sign = column === this.sorted ? -this.sign : usual;
    this.sorted = column;
    this.store();
    this.draw();
  }

  /** @param {string} title Of the column to sort by from the next drawing on, the largest first. */
  sortDownBy(title) {
    this.sorted = this.columns.find((column) => column.title === title);
    this.sign = -1;
    this.store();
  }

  /** Remembers its order and length. */
  store() {
    const {id, sorted, sign, limit} = this;
    if (id) remember(`table ${id}`, {sortBy: sorted && sorted.title, sign, limit});
  }

  /** @param {function(Object): boolean} isWanted The first such row is shown from the next drawing on. */
  reach(isWanted) {
    this.limit = Math.max(this.limit, this.sortedRows().findIndex(isWanted) + 1);
    this.store();
  }

  /** Shows four times as many rows. */
  showMore() {
    this.limit *= 4;
    this.store();
    this.draw();
  }

  /** @returns {Object[]} */
  sortedRows() {
    const collator = new Intl.Collator('en', {numeric: true});
    return this.list((a, b) => {
      if (!this.sorted) return 0;
      const [ours, theirs] = [this.sorted.key(a), this.sorted.key(b)];
      return this.sign * (typeof ours === 'string' ? collator.compare(ours, String(theirs)) : ours - Number(theirs));
    });
  }

  /** Lists the rows afresh. */
  draw() {
    const rows = this.sortedRows();
    const cell = (column, row) => {
      const content = column.cell(row);
      const isText = typeof content === 'string' && (column.kind || '').includes('text');
      return html('td', {class: column.kind}, isText ? wrappable(content) : content);
    };
    this.columns.forEach((column, at) => this.headings[at].setAttribute('aria-sort',
      column !== this.sorted ? 'none' : this.sign > 0 ? 'ascending' : 'descending'));
    fill(this.body, [...rows.slice(0, this.limit), ...this.lastRows].map((row) => html('tr',
      this.isChosen(row) ? {class: 'chosen', 'aria-current': true} : {},
      this.columns.map((column) => cell(column, row)))));
    this.more.hidden = rows.length <= this.limit;
    fill(this.more, `Show more (${count(rows.length - this.limit)} left)`);
  }
}

/**
 * @param {Column[]} columns
 * @param {Object[]|function(function(Object, Object): number): Object[]} rows Or what Table takes to list them.
 * @param {Object} [options] As for Table.
 * @returns {Table}
 */
function table(columns, rows, options = {}) {
  return new Table(columns, Array.isArray(rows) ? (compare) => [...rows].sort(compare) : rows, options);
}

/**
 * @param {string} title
 * @param {function(Object): ?number} time
 * @param {string} [kind]
 * @returns {Column}
 */
function timeColumn(title, time, kind) {
  return {title, kind, key: (row) => time(row) || 0, cell: (row) => time(row) !== null && duration(time(row))};
}

/**
 * @param {string} title
 * @param {string} key
 * @param {string} [kind]
 * @returns {Column}
 */
function sizeColumn(title, key, kind) {
  return {title, kind, key: (row) => row[key], cell: (row) => byteSize(row[key])};
}

/**
 * @param {string} prefix Of the titles.
 * @returns {Column[]}
 */
function metricColumns(prefix) {
  return profile.metrics.map(({title, unit}, index) => ({title: prefix + title, kind: 'minor',
    key: (row) => row.metrics ? row.metrics[index] : 0,
    cell: (row) => row.metrics && ([count, duration, byteSize][unit] || count)(row.metrics[index])}));
}

const CALLS_COLUMN = {title: 'Calls', kind: 'minor', key: (row) => row.calls,
  cell: (row) => row.calls === null ? 'sampled' : count(row.calls)};
