// The files of a map as a table, with their exact bounds: the way to a box without a pointer.

import {fill, given, h, pagedTable, tableRow} from "./dom.js";
import {count, number, size} from "./words.js";

export function rangeText(side, file) {
  const [min, max] = side.range(file);
  return min === max ? [given(min, 48)] : [given(min, 48), " to ", given(max, 48)];
}

/** Gives the element, and `light` to keep only the opened files. A row in focus goes to `point`. */
export function fileList(boxes, point) {
  const {listing, x, y} = boxes;
  const summary = h("summary");
  const body = h("div");
  const element = h("details.file-list", {ontoggle: () => draw()}, summary, body);
  let files = [];

  function row(file) {
    const cells = [
      rangeText(x, file),
      rangeText(y, file),
      number(listing.rows[file]),
      size(listing.bytes[file]),
      given(listing.names[file]),
    ];
    const [on, off] = [() => point(file), () => point(null)];
    return tableRow(
      cells, {tabindex: 0, onfocus: on, onblur: off, onpointerenter: on, onpointerleave: off});
  }

  function draw() {
    const headings = [given(x.name, 30), given(y.name, 30), "Rows", "Size", "File"];
    fill(body, element.open && pagedTable(headings, files, row));
  }

  function light(opened) {
    files = d3.range(listing.length).filter((file) => !opened || opened[file]);
    fill(summary, `List the ${count(files.length, opened ? "opened file" : "file")}`);
    draw();
  }

  return {element, light};
}
