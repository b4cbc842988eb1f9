// One version on the map: its name, what a filter opens of it, its plot and its files.

import {fill, given, h} from "./dom.js";
import {fileList} from "./file-list.js";
import {Plot} from "./plot.js";
import {count, number, percent, size} from "./words.js";

export function mapPanel(title, boxes, onZoom) {
  const {listing} = boxes;
  const plot = new Plot(boxes, onZoom);
  const list = fileList(boxes, (file) => plot.point(file));
  const all = listing.totals(null);
  const verdict = h("div.verdict", {role: "status"});
  const notes = [...new Set([boxes.x.name, boxes.y.name])]
                  .map((name) => [boxes.x, boxes.y].find((side) => side.name === name))
                  .filter((side) => side.unbounded > 0)
                  .map(
                    (side) =>
                      h("p.hint", {}, "No bounds for ", given(side.name, 40),
                        ` in ${count(side.unbounded, "file")}, drawn from edge to edge.`));

  function light(opened) {
    const read = listing.totals(opened);
    const share = all.rows === 0 ? 0 : read.rows / all.rows;
    const bar = h("span");
    bar.style.width = `${opened ? 100 * share : 0}%`;
    fill(
      verdict,
      h("strong", {},
        opened ? `Opens ${number(read.files)} of ${count(all.files, "file")}` :
                 count(all.files, "file")),
      " ",
      h("span.hint", {},
        opened ? `${count(read.rows, "row")} (${percent(share)}), ${size(read.bytes)}` :
                 `${count(all.rows, "row")}, ${size(all.bytes)}`),
      h("div.share", {}, bar));
    plot.light(opened);
    list.light(opened);
  }

  light(null);
  const element =
    h("div.panel", {}, title && h("h3", {}, title), verdict, plot.element, notes, list.element);
  return {element, listing, plot, light};
}
