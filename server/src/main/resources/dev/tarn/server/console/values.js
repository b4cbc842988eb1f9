// A column's values. Every exact type is a BigInt, so no digit is lost: a decimal without its
// point, a date in days and a timestamp in microseconds since 1970. Binary data is hexadecimal
// text.

export const MICROS_PER_HOUR = 3600000000n;
export const MICROS_PER_DAY = 24n * MICROS_PER_HOUR;

const INTEGER_BITS = {
  tinyint: 8n,
  smallint: 16n,
  int: 32n,
  bigint: 64n
};
const KINDS = {
  float: "real",
  double: "real",
  string: "text",
  boolean: "boolean",
  date: "date",
  time: "time",
  timestamp: "timestamp",
  timestamptz: "timestamp",
};

/**
 * Reads Tarn's spelling of a type. Integers and decimals are one kind, with a range and a scale.
 */
export function typeOf(name) {
  const decimal = /^decimal\((\d+),(\d+)\)$/.exec(name);
  if (decimal) {
    const highest = 10n ** BigInt(decimal[1]) - 1n;
    return {name, kind: "exact", scale: Number(decimal[2]), lowest: -highest, highest};
  }
  if (name in INTEGER_BITS) {
    const half = 1n << (INTEGER_BITS[name] - 1n);
    return {name, kind: "exact", scale: 0, lowest: -half, highest: half - 1n};
  }
  return {name, kind: KINDS[name] ?? "bytes", scale: 0};
}

export function decode(type, text) {
  if (type.kind === "text" || type.kind === "bytes") return text;
  return type.kind === "real" ? Number(text) : BigInt(text);
}

/** Orders two values as readers do: NaN highest, text by code point. */
export function compare(a, b) {
  if (typeof a === "string") {
    for (let i = 0; i < Math.min(a.length, b.length); i++) {
      if (a[i] !== b[i]) return Math.sign(a.codePointAt(i) - b.codePointAt(i));
    }
    return Math.sign(a.length - b.length);
  }
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return a < b ? -1 : Number(a > b);
}

/** Where a value stands among sorted ones: at an index, or halfway between two. */
export function rank(values, value) {
  let low = 0;
  let high = values.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const sign = compare(values[middle], value);
    if (sign === 0) return middle;
    if (sign < 0)
      low = middle + 1;
    else
      high = middle - 1;
  }
  return low - 0.5;
}

export function floorMod(value, divisor) {
  return ((value % divisor) + divisor) % divisor;
}

/** A date or time as a Date, which is invalid beyond the years that JavaScript knows. */
export function toDate(type, value) {
  const micros = type.kind === "date" ? value * MICROS_PER_DAY : value;
  return new Date(Number((micros - floorMod(micros, 1000n)) / 1000n));
}

export function fromDate(type, date) {
  const micros = BigInt(date.getTime()) * 1000n;
  return type.kind === "date" ? (micros - floorMod(micros, MICROS_PER_DAY)) / MICROS_PER_DAY :
                                micros;
}

/** A value with all of its digits. */
export function spell(type, value) {
  switch (type.kind) {
    case "exact":
      return withPoint(value, type.scale);
    case "boolean":
      return String(value === 1n);
    case "date":
    case "time":
    case "timestamp":
      return spellTime(type, value);
    default:
      return type.name === "uuid" ? value.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") :
                                    String(value);
  }
}

function withPoint(unscaled, scale) {
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  const text = scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  return unscaled < 0n ? `-${text}` : text;
}

function spellTime(type, value) {
  const date = toDate(type, value);
  if (Number.isNaN(date.getTime())) return String(value);
  const [day, clock] = date.toISOString().slice(0, -5).split("T");
  if (type.kind === "date") return day;
  const fraction = withPoint(floorMod(value, 1000000n), 6).slice(1).replace(/\.?0*$/, "");
  return (type.kind === "time" ? clock : `${day} ${clock}`) + fraction;
}

/** A value as SQL; null where that would be unwieldy. */
export function literal(type, value) {
  const text = spell(type, value);
  if (["exact", "real", "boolean"].includes(type.kind)) return text;
  const fit = type.kind !== "bytes" && text.length <= 60 && !/[\p{Cc}\p{Cf}]/u.test(text);
  return fit ? `'${text.replaceAll("'", "''")}'` : null;
}
