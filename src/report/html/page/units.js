/* Figures as text, in the units that `phase report` uses. */
/* exported count, plural, percent, figure, duration, byteSize, signed, TIME_UNITS, BYTE_UNITS, NO_UNITS, unitFor */
'use strict';

/** @typedef {{name: string, size: number, from: number}} Unit `from` is the least value shown in it. */

const TIME_UNITS = [
  {name: 'ns', size: 1, from: 0},
  {name: '\u00b5s', size: 1e3, from: 999.5},
  {name: 'ms', size: 1e6, from: 999.5e3},
  {name: 's', size: 1e9, from: 999.5e6},
  {name: 'min', size: 60e9, from: 999.5e9},
  {name: 'h', size: 3600e9, from: 999.5 * 60e9},
];
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'].map(
  (name, power) => ({name, size: 1024 ** power, from: power && 1023.5 * 1024 ** (power - 1)}));
const NO_UNITS = [{name: '', size: 1, from: 0}];
const GROUPED = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 15});

/**
 * @param {Unit[]} units
 * @param {number} value
 * @returns {Unit} The largest that the value reaches.
 */
function unitFor(units, value) {
  return units.filter((unit) => Math.abs(value) >= unit.from).pop();
}

/**
 * @param {Unit[]} units
 * @param {?number} value
 * @returns {string} Three digits and a unit.
 */
function measure(units, value) {
  if (value === null) return 'n/a';
  const unit = unitFor(units, value);
  const size = Math.abs(value / unit.size);
  const decimals = unit.size === 1 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return `${(value / unit.size).toFixed(decimals)}\u00a0${unit.name}`;
}

/**
 * @param {?number} ns
 * @returns {string}
 */
function duration(ns) {
  return measure(TIME_UNITS, ns);
}

/**
 * @param {?number} bytes
 * @returns {string}
 */
function byteSize(bytes) {
  return measure(BYTE_UNITS, bytes);
}

/**
 * @param {function(number): string} format
 * @param {number} change
 * @returns {string}
 */
function signed(format, change) {
  return `${change > 0 ? '+' : ''}${format(change)}`;
}

/**
 * @param {number} number
 * @returns {string} Like "1,234".
 */
function count(number) {
  return GROUPED.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 * @returns {string}
 */
function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
function percent(part, whole) {
  return `${(whole > 0 ? 100 * part / whole : 0).toFixed(1)}%`;
}

/**
 * @param {number} value Of no known unit.
 * @returns {string} Whole if it is large, as a size in bytes is, and else six digits.
 */
function figure(value) {
  const size = Math.abs(value);
  return size >= 1e5 && size < 1e15 ? count(Math.round(value)) : String(Number(value.toPrecision(6)));
}
