// Tells which files a reader opens, for a page that has no server to ask: the twin of Pruner, to
// which PrunerTwinTest holds it. The order of the bounds, and whether a file may hold nulls, values
// or NaNs, are still decided in Java.

import {MAY_HOLD_NAN, MAY_HOLD_NULL, MAY_HOLD_VALUE, UNKNOWN} from "./listing.js";
import {transformed} from "./transforms.js";
import {compare, decode, rank} from "./values.js";

const HOLDS = {
  "=": (sign) => sign === 0,
  "!=": (sign) => sign !== 0,
  "<": (sign) => sign < 0,
  "<=": (sign) => sign <= 0,
  ">": (sign) => sign > 0,
  ">=": (sign) => sign >= 0,
};
const NESTED_GRAINS = ["year", "month", "day", "hour"];

/** A 1 for each file that may hold a matching row. */
export async function prune(listing, filter) {
  const mayMatch = await testOf(listing, filter);
  return new Uint8Array(listing.length).map((_, file) => Number(mayMatch(file)));
}

async function testOf(listing, filter) {
  if (!filter.column) {
    const parts =
      await Promise.all((filter.all ?? filter.any).map((part) => testOf(listing, part)));
    return filter.all ? (file) => parts.every((part) => part(file)) :
                        (file) => parts.some((part) => part(file));
  }
  const {values, min, max, flags} = await listing.bounds(filter.column);
  if (!filter.comparison) {
    return (file) => (flags[file] & (filter.isNull ? MAY_HOLD_NULL : MAY_HOLD_VALUE)) !== 0;
  }
  const holds = HOLDS[filter.comparison];
  const at = rank(values, filter.value);
  const nanMatches = filter.column.type.kind === "real" && holds(compare(NaN, filter.value));
  const withinBounds = (file) => {
    const low = min[file] === UNKNOWN ? -1 : min[file] - at;
    const high = max[file] === UNKNOWN ? 1 : max[file] - at;
    const nan = nanMatches && (flags[file] & MAY_HOLD_NAN) !== 0;
    return nan || holds(low) || holds(high) || (low < 0 && high > 0);
  };
  const withinPartition = partitionTest(listing, filter);
  return (file) => (flags[file] & MAY_HOLD_VALUE) !== 0 && withinBounds(file) &&
    withinPartition(listing.partitions[listing.partitionOf[file]]);
}

/** Only for files that may hold a value, whose partition values are not null. */
function partitionTest(listing, {column, comparison, value}) {
  const {type, path} = column;
  const holds = HOLDS[comparison];
  const wanted = listing.fields.map(
    (field) => field.transform !== "opaque" && path.length === 1 && path[0] === field.column ?
      transformed(field, type, value) :
      null);
  const entryOf = ([index, text]) => {
    const field = listing.fields[index];
    const own = typeof wanted[index] === "bigint" ? BigInt(text) : decode(type, text);
    return {field, own, sign: compare(own, wanted[index])};
  };
  const admits = ({field, own, sign}) => {
    if (field.transform === "identity") return holds(sign);
    if (field.transform === "truncate" && wrapsAround(type, own, field.width)) return true;
    const keepsOrder = field.transform === "truncate" || field.transform === "time";
    return sign === 0 || (keepsOrder ? holds(sign) : comparison !== "=");
  };
  return (partition) => {
    const entries = partition.filter(([index]) => wanted[index] !== null).map(entryOf);
    return entries.every(admits) && withinCalendar(entries, holds);
  };
}

/** Iceberg's arithmetic puts the very lowest numbers at the top. */
function wrapsAround(type, start, width) {
  if (type.kind !== "exact" || type.name.startsWith("decimal")) return false;
  return start > (type.name === "int" ? type.highest : 2n ** 63n - 1n) - BigInt(width);
}

/** Calendar parts order the time only when read together, from the year down. */
function withinCalendar(entries, holds) {
  for (const grain of NESTED_GRAINS) {
    const part = entries.find(({field}) => field.transform === "calendar" && field.grain === grain);
    if (!part) break;
    if (part.sign !== 0) return holds(part.sign);
  }
  return true;
}
