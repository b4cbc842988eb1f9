// Lays a column's values out from 0 to 1, alike for all the versions that are compared.

import {UNKNOWN} from "./listing.js";
import {compare, floorMod, fromDate, rank, spell, toDate} from "./values.js";
import {clipped, number} from "./words.js";

const LABEL_LENGTH = 16;
const SLIVER = 0.03;

/**
 * Gives `span(value)`, its two edges, and `ticks(from, to, count)`. Numbers and times are to scale
 * unless `evenly` is set; text only has an order.
 */
export function axisOf(type, valueLists, evenly) {
  const values = merged(valueLists);
  const finite = type.kind === "real" ? values.filter(Number.isFinite) : values;
  const toScale = !evenly && finite.length > 1 && !["text", "bytes", "boolean"].includes(type.kind);
  if (!toScale) return inOrder(type, values);
  return type.kind === "real" ? real(finite[0], finite.at(-1)) :
                                whole(type, values[0], values.at(-1));
}

/** Whether most files of the last version lie in a sliver at one end of the scale. */
export function isCrowded({axis, bounds}) {
  const last = bounds.at(-1);
  if (!axis.toScale || !last) return false;
  const median = (indexes, edge) => {
    const index = d3.median(indexes.filter((each) => each !== UNKNOWN));
    return index === undefined ? NaN : axis.span(last.values[Math.floor(index)])[edge];
  };
  return median(last.max, 1) < SLIVER || median(last.min, 0) > 1 - SLIVER;
}

function merged(lists) {
  if (lists.length === 1) return lists[0];
  return lists.flat().sort(compare).filter(
    (value, i, all) => i === 0 || compare(all[i - 1], value) !== 0);
}

function inOrder(type, values) {
  const length = values.length;
  return {
    toScale: false,
    span(value) {
      const index = rank(values, value);
      return [index / length, (index + 1) / length];
    },
    ticks(from, to, count) {
      const places = d3.range(count).map((i) => from + ((i + 0.5) / count) * (to - from));
      const indexes = length === 0 ? [] : [...new Set(places.map((at) => Math.floor(at * length)))];
      const labels = distinguished(indexes.map((index) => brief(type, values[index])));
      return indexes.map((index, i) => ({
                           at: (index + 0.5) / length,
                           value: values[index],
                           label: labels[i],
                         }));
    },
  };
}

function real(lowest, highest) {
  // Halved, since the distance between two doubles may be more than a double holds.
  const width = highest / 2 - lowest / 2;
  const place = (value) =>
    Number.isNaN(value) ? 1 : Math.max(0, Math.min(1, (value / 2 - lowest / 2) / width));
  const valueAt = d3.interpolateNumber(lowest, highest);
  return {
    toScale: true,
    span: (value) => [place(value), place(value)],
    ticks: (from, to, count) =>
      d3.ticks(valueAt(from) / 10, valueAt(to) / 10, count)
        .map((tenth) => Number((tenth * 10).toPrecision(15)))
        .map((value) => ({at: place(value), value, label: clipped(String(value), LABEL_LENGTH)})),
  };
}

/** Only distances from the lowest value become doubles, so neighbours near 2^63 stay apart. */
function whole(type, lowest, highest) {
  const width = Number(highest - lowest + 1n);
  const valueAt = (at) => lowest + BigInt(Math.floor(at * width));
  return {
    toScale: true,
    span: (value) => [Number(value - lowest) / width, Number(value - lowest + 1n) / width],
    ticks(from, to, count) {
      const values =
        roundValues(type, valueAt(from), valueAt(to), count).filter((v) => v <= highest);
      const labels = distinguished(values.map((value) => brief(type, value)));
      return values.map((value, i) => ({
                          at: (Number(value - lowest) + 0.5) / width,
                          value,
                          label: labels[i],
                        }));
    },
  };
}

function roundValues(type, from, to, count) {
  const dates = type.kind === "exact" ? [] : [toDate(type, from), toDate(type, to)];
  if (dates[1] - dates[0] > count) {
    const ticks = d3.utcTicks(dates[0], dates[1], count);
    return [...new Set(ticks.map((date) => fromDate(type, date)))];
  }
  const [digit, exponent] =
    Math.max(1, d3.tickStep(0, Number(to - from) || 1, count)).toExponential(0).split("e");
  const step = BigInt(digit) * 10n ** BigInt(exponent);
  const values = [];
  for (let value = from + floorMod(-from, step); value <= to; value += step) values.push(value);
  return values;
}

function brief(type, value) {
  const text = spell(type, value);
  if (type.kind === "timestamp")
    return text.replace(/ 00:00:00$/, "").replace(/(\d\d:\d\d):00$/, "$1");
  if (type.kind !== "exact") return text;
  const short = type.scale > 0 ? text.replace(/\.?0*$/, "") : text;
  return short.replace(/^-?\d{5,12}(?!\d)/, (digits) => number(Number(digits)));
}

/** Long labels lose the start that they share, rather than the end that tells them apart. */
function distinguished(labels) {
  const longest = d3.max(labels, (label) => label.length) ?? 0;
  let cut = 0;
  while (labels.length > 1 && longest - cut >= LABEL_LENGTH &&
         labels.every((label) => label[cut] === labels[0][cut])) {
    cut++;
  }
  return labels.map(
    (label) =>
      clipped(longest > LABEL_LENGTH && cut > 1 ? `…${label.slice(cut)}` : label, LABEL_LENGTH));
}
