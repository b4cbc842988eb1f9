// The files of one version as boxes in the unit square, over two columns.

import {UNKNOWN} from "./listing.js";
import {spell} from "./values.js";

/** Each file's two edges along one axis. Where a bound is not known, the box reaches the end. */
function edges(listing, {axis, column, bounds}) {
  const low = new Float64Array(listing.length);
  const high = new Float64Array(listing.length).fill(1);
  const spans = bounds ? bounds.values.map((value) => axis.span(value)) : [];
  let unbounded = bounds ? 0 : listing.length;
  for (let file = 0; bounds && file < listing.length; file++) {
    const min = bounds.min[file];
    const max = bounds.max[file];
    if (min !== UNKNOWN) low[file] = spans[min][0];
    if (max !== UNKNOWN) high[file] = spans[max][1];
    if (min === UNKNOWN || max === UNKNOWN) unbounded++;
  }
  const bound = (index) => (index === UNKNOWN ? "?" : spell(column.type, bounds.values[index]));
  return {
    axis,
    name: column.name,
    low,
    high,
    unbounded,
    range: (file) => (bounds ? [bound(bounds.min[file]), bound(bounds.max[file])] : ["?", "?"]),
  };
}

export class Boxes {
  /** Each side is {axis, column, bounds}, without bounds if this version lacks the column. */
  constructor(listing, across, up) {
    this.listing = listing;
    this.x = edges(listing, across);
    this.y = edges(listing, up);
  }

  /** The smallest file within reach of a point, or null, and how many there are. */
  at(x, y, reach) {
    let smallest = null;
    let least = Infinity;
    let depth = 0;
    const near = (side, file, at) => side.low[file] - reach <= at && at <= side.high[file] + reach;
    const length = (side, file) => side.high[file] - side.low[file] + reach;
    for (let file = 0; file < this.listing.length; file++) {
      if (near(this.x, file, x) && near(this.y, file, y)) {
        depth++;
        const area = length(this.x, file) * length(this.y, file);
        if (area < least) [smallest, least] = [file, area];
      }
    }
    return {file: smallest, depth};
  }
}
