// Restates a comparison in its column's type: the twin of Constants. It takes only the spellings
// whose meaning in DuckDB is certain.

import {MICROS_PER_DAY} from "./values.js";

export const ANY = {
  all: []
};
const NONE = {
  any: []
};

const NEGATED = {
  "=": "!=",
  "!=": "=",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<"
};
const MAX_DIGITS = 38;
const DATE = /^(?!0000)\d{4}-\d\d-\d\d$/;
const CLOCK = /^([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6}))?)?$/;
const TIMESTAMP =
  /^(.{10})(?:[ T](?:([\d:.]+)|([\d:.]{8,})(?:Z|([-+])(0\d|1[0-4])(?::([0-5]\d))?)))?$/;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/**
 * For each kind of column: how to read a constant, giving null if it does not fit, and an example.
 */
const READERS = {
  exact: [readExact, "12.5"],
  real: [readReal, "12.5, or 0.12345678901234567e0 if it has many digits"],
  text: [(type, {kind, text}) => (kind === "text" ? exactly(text) : null), "'text'"],
  boolean: [
    (type, {kind, text}) => (kind === "boolean" ? exactly(BigInt(text === "true")) : null), "true"
  ],
  date: [
    (type, {kind, text}) => (["text", "date"].includes(kind) ? exactly(days(text)) : null),
    "'2026-03-01'"
  ],
  time: [
    (type, {kind, text}) => (["text", "time"].includes(kind) ? exactly(micros(text)) : null),
    "'12:30:00'"
  ],
  timestamp: [readTimestamp, "'2026-03-01 12:30:00'"],
  bytes: [readUuid, "a uuid in quotes; other binary values need 'tarn explain'"],
};

export function negated(comparison) {
  return NEGATED[comparison];
}

export function comparing(column, comparison, constant) {
  if (constant.kind === "null") return NONE;
  const [read, example] = READERS[column.type.kind];
  const found = read(column.type, constant);
  if (found === null) {
    throw new Error(
      `This page cannot compare ${column.name} (${column.type.name}) with ${constant.text}. ` +
      `Write the value like ${example}.`);
  }
  if (found === ANY) return ANY;
  const {value, side} = found;
  if (side === 0) return {column, comparison, value};
  // No value of the column lies between the constant and its neighbour.
  if (comparison === "=") return NONE;
  if (comparison === "!=") return {column, isNull: false};
  const below = comparison.startsWith("<");
  return {column, comparison: comparison[0] + (below === side < 0 ? "=" : ""), value};
}

/** LIKE, as the range of texts that have its fixed start. */
export function startingWith(column, pattern) {
  if (column.type.kind !== "text" || pattern.kind !== "text") {
    throw new Error("LIKE compares a string column with a pattern in quotes, such as 'start%'.");
  }
  const start = pattern.text.split(/[%_\\]/)[0];
  const points = Array.from(start, (character) => character.codePointAt(0));
  while (points.at(-1) === 0x10ffff) points.pop();
  if (points.length === 0) return ANY;
  const last = points.pop() + 1;
  const end = String.fromCodePoint(...points, last === 0xd800 ? 0xe000 : last);
  return {
    all: [
      {column, comparison: ">=", value: start},
      {column, comparison: "<", value: end},
    ],
  };
}

function exactly(value) {
  return value === null ? null : {value, side: 0};
}

function digitsOf(text) {
  const [whole, fraction = ""] = text.replace("-", "").split(".");
  return {magnitude: BigInt(whole + fraction), whole: whole.length, scale: fraction.length};
}

/**
 * The nearest value of the type, halves away from zero, and on which side of the constant it is.
 */
function readExact(type, {kind, text}) {
  if (kind !== "number" || /e/i.test(text)) return null;
  const {magnitude, whole, scale} = digitsOf(text);
  const typeWhole = String(type.highest).length - type.scale;
  if (Math.max(whole, typeWhole) + Math.max(scale, type.scale) > MAX_DIGITS) return null;
  const scaled = magnitude * 10n ** BigInt(type.scale);
  const unit = 10n ** BigInt(scale);
  const sign = text.startsWith("-") ? -1n : 1n;
  const value = sign * ((2n * scaled + unit) / (2n * unit));
  if (value < type.lowest || value > type.highest) return ANY;
  return {value, side: Math.sign(Number(value * unit - sign * scaled))};
}

function readReal(type, {kind, text}) {
  if (kind !== "number") return null;
  const single = type.name === "float";
  const double = Number(text);
  const value = single ? Math.fround(double) : double;
  if (/e/i.test(text))
    return Number.isFinite(value) ? {value, side: Math.sign(value - double)} : null;
  // DuckDB divides the digits by a power of ten, which rounds once only if both are exact.
  const {magnitude, whole, scale} = digitsOf(text);
  const exact =
    single ? magnitude <= 2n ** 24n && scale <= 10 : magnitude <= 2n ** 53n && scale <= 22;
  return exact && whole + scale <= MAX_DIGITS ? exactly(value) : null;
}

function readTimestamp(type, {kind, text}) {
  const match = TIMESTAMP.exec(text);
  if (!match) return null;
  const [, date, plainClock, zonedClock, sign = "+", hours = "0", minutes = "0"] = match;
  const zoned = type.name === "timestamptz";
  const kinds = ["text", type.name];
  if (!zonedClock) kinds.push("timestamp");
  if (!zonedClock && !plainClock) kinds.push("date");
  const day = days(date);
  const clock = micros(plainClock ?? zonedClock ?? "00:00");
  if (!kinds.includes(kind) || (zonedClock && !zoned) || day === null || clock === null)
    return null;
  const offset = BigInt(sign + (hours * 60 + Number(minutes))) * 60000000n;
  return exactly(day * MICROS_PER_DAY + clock - offset);
}

function readUuid(type, {kind, text}) {
  const fits = type.name === "uuid" && kind === "text" && UUID.test(text);
  return fits ? exactly(text.replaceAll("-", "").toLowerCase()) : null;
}

function days(text) {
  const date = new Date(DATE.test(text) ? text : NaN);
  // JavaScript takes the 30th of February for a day in March.
  const real = !Number.isNaN(date.getTime()) && date.toISOString().startsWith(text);
  return real ? BigInt(date.getTime() / 86400000) : null;
}

function micros(text) {
  const match = CLOCK.exec(text);
  if (!match) return null;
  const [, hours, minutes, seconds = "0", fraction = ""] = match;
  const whole = hours * 3600 + minutes * 60 + Number(seconds);
  return BigInt(whole) * 1000000n + BigInt(fraction.padEnd(6, "0"));
}
