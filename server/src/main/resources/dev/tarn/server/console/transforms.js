// Turns a value into a partition value: the twin of TransformValues.

import {floorMod, toDate} from "./values.js";

const DAY = 86400000;

const SINCE_EPOCH = {
  year: (date) => date.getUTCFullYear() - 1970,
  month: (date) => (date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth(),
  day: (date) => Math.floor(date.getTime() / DAY),
  hour: (date) => Math.floor(date.getTime() / (DAY / 24)),
};

const CALENDAR = {
  year: (date) => date.getUTCFullYear(),
  month: (date) => date.getUTCMonth() + 1,
  week: (date) => Number(d3.utcFormat("%V")(date)),
  day: (date) => date.getUTCDate(),
  hour: (date) => date.getUTCHours(),
};

export function transformed(field, type, value) {
  switch (field.transform) {
    case "bucket":
      return BigInt((murmur3(hashedBytes(type, value)) & 0x7fffffff) % field.count);
    case "truncate":
      return truncated(type, value, field.width);
    case "time":
      return BigInt(SINCE_EPOCH[field.grain](toDate(type, value)));
    case "calendar":
      return BigInt(CALENDAR[field.grain](toDate(type, value)));
    default:
      return value;
  }
}

function truncated(type, value, width) {
  if (type.kind === "text") return Array.from(value).slice(0, width).join("");
  if (type.kind === "bytes") return value.slice(0, 2 * width);
  const start = value - floorMod(value, BigInt(width));
  return type.name === "bigint" ? BigInt.asIntN(64, start) : start;
}

/** The bytes that Iceberg's specification hashes for a value. */
function hashedBytes(type, value) {
  if (type.kind === "text") return new TextEncoder().encode(value);
  if (type.kind === "bytes") return (value.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
  const littleEndian = (length) =>
    Array.from({length}, (_, i) => Number(BigInt.asUintN(8, value >> BigInt(8 * i))));
  if (!type.name.startsWith("decimal")) return littleEndian(8);
  let length = 1;
  while (BigInt.asIntN(8 * length, value) !== value) length++;
  return littleEndian(length).reverse();
}

/** MurmurHash3, 32 bits, with the seed 0. */
function murmur3(bytes) {
  const rotated = (word, bits) => (word << bits) | (word >>> (32 - bits));
  let hash = 0;
  for (let i = 0; i < bytes.length; i += 4) {
    const word = bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24);
    hash ^= Math.imul(rotated(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
    if (i + 4 <= bytes.length) hash = (Math.imul(rotated(hash, 13), 5) + 0xe6546b64) | 0;
  }
  hash ^= bytes.length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
