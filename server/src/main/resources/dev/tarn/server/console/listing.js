// The files of one version of a table, with each column's bounds fetched when first needed.

import {decode, typeOf} from "./values.js";

/** In place of an index among a column's values. */
export const UNKNOWN = -1;

export const MAY_HOLD_NULL = 1;
export const MAY_HOLD_VALUE = 2;
export const MAY_HOLD_NAN = 4;

export class Listing {
  /** Takes what ListingJson writes, and a function that fetches the bounds of one column. */
  constructor(files, fetchBounds) {
    this.version = files.version;
    this.columns = files.columns.map((column, index) => ({
                                       ...column,
                                       index,
                                       type: typeOf(column.type),
                                     }));
    this.length = files.names.length;
    this.names = files.names;
    this.rows = files.rows;
    this.bytes = files.bytes;
    this.fields = files.fields;
    this.partitions = files.partitions;
    this.partitionOf = files.partitionOf;
    this.fetchBounds = fetchBounds;
    this.fetched = new Map();
  }

  /** The distinct `values` in order; for each file, `min` and `max` as indexes, and `flags`. */
  async bounds(column) {
    if (!this.fetched.has(column)) this.fetched.set(column, this.decoded(column));
    try {
      return await this.fetched.get(column);
    } catch (error) {
      this.fetched.delete(column);
      throw error;
    }
  }

  async decoded(column) {
    if (this.length === 0) return {values: [], min: [], max: [], flags: []};
    const bounds = await this.fetchBounds(column);
    return {...bounds, values: bounds.values.map((text) => decode(column.type, text))};
  }

  /** The sums over the files whose place in `chosen` is 1, or over all. */
  totals(chosen) {
    const sum = {files: 0, rows: 0, bytes: 0};
    for (let file = 0; file < this.length; file++) {
      if (!chosen || chosen[file]) {
        sum.files++;
        sum.rows += this.rows[file];
        sum.bytes += this.bytes[file];
      }
    }
    return sum;
  }
}
