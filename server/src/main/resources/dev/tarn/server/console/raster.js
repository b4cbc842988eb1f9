// Paints boxes in time that grows with their number plus the pixels, never with their area: each
// box marks only its corners, and one running sum then tells how many boxes cover each pixel.

import {colorOf} from "./theme.js";

/** So that a file with a single value can still be seen. */
const MIN_PIXELS = 3;
const MAX_DEPTH = 1023;

/** Counts the rectangles over each pixel. */
class Coverage {
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.counts = new Int32Array(width * height);
  }

  add(left, top, right, bottom, amount) {
    const {width, height, counts} = this;
    const x = Math.max(0, left);
    const y = Math.max(0, top);
    if (x >= Math.min(right, width) || y >= Math.min(bottom, height)) return;
    counts[y * width + x] += amount;
    if (right < width) counts[y * width + right] -= amount;
    if (bottom < height) counts[bottom * width + x] -= amount;
    if (right < width && bottom < height) counts[bottom * width + right] += amount;
  }

  summed() {
    const {width, counts} = this;
    for (let start = 0; start < counts.length; start += width) {
      let row = 0;
      for (let i = start; i < start + width; i++) {
        row += counts[i];
        counts[i] = row + (start > 0 ? counts[i - width] : 0);
      }
    }
    return counts;
  }
}

/** The first pixel of a span and the one after its last, in a view of `from` to `to`. */
function pixels(low, high, from, to, length) {
  const scale = length / (to - from);
  const start = Math.round((low - from) * scale);
  const end = Math.round((high - from) * scale);
  if (end - start >= MIN_PIXELS) return [start, end];
  const first =
    end < 0 || start > length ? start - 1 : Math.min(Math.max(start - 1, 0), length - MIN_PIXELS);
  return [first, first + MIN_PIXELS];
}

/** A file's box as left, top, right and bottom, in a view {x0, x1, y0, y1}. */
export function rectangle({x, y}, file, view, width, height) {
  const [left, right] = pixels(x.low[file], x.high[file], view.x0, view.x1, width);
  const [top, bottom] = pixels(1 - y.high[file], 1 - y.low[file], 1 - view.y1, 1 - view.y0, height);
  return [left, top, right, bottom];
}

/** Paints the files with a 1 in `opened` over the others, or all alike if it is null. */
export function paint(canvas, boxes, view, opened) {
  const context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height);
  if (opened) {
    paintLayer(image, boxes, view, (file) => !opened[file], colorOf("--skipped"), 0.14);
    paintLayer(image, boxes, view, (file) => opened[file], colorOf("--opened"), 0.4);
  } else {
    paintLayer(image, boxes, view, () => true, colorOf("--file"), 0.18);
  }
  context.putImageData(image, 0, 0);
}

function paintLayer({width, height, data}, boxes, view, includes, {r, g, b}, faintest) {
  const fill = new Coverage(width, height);
  const edge = new Coverage(width, height);
  let visible = 0;
  for (let file = 0; file < boxes.listing.length; file++) {
    if (!includes(file)) continue;
    const [left, top, right, bottom] = rectangle(boxes, file, view, width, height);
    if (right <= 0 || bottom <= 0 || left >= width || top >= height) continue;
    visible++;
    fill.add(left, top, right, bottom, 1);
    edge.add(left, top, right, bottom, 1);
    edge.add(left + 1, top + 1, right - 1, bottom - 1, -1);
  }
  const depths = fill.summed();
  const edges = edge.summed();
  const shades = Float32Array.from(
    {length: MAX_DEPTH + 1},
    (_, depth) =>
      faintest + (0.85 - faintest) * (1 - 1 / (1 + 0.2 * Math.log2(Math.max(1, depth)))));
  // Where thousands of outlines would cover everything, they fade.
  const outline = Math.min(0.8, 25 / Math.sqrt(visible));
  for (let i = 0; i < depths.length; i++) {
    if (depths[i] === 0) continue;
    const shade = shades[Math.min(MAX_DEPTH, depths[i])];
    data[4 * i] = r;
    data[4 * i + 1] = g;
    data[4 * i + 2] = b;
    data[4 * i + 3] = 255 * (edges[i] > 0 ? shade + (1 - shade) * outline : shade);
  }
}
