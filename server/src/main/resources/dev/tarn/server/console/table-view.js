// All the views of one table, on one page.

import {columnsCard, layoutCard, propertiesCard} from "./definition.js";
import {badge, given, h} from "./dom.js";
import {histogram} from "./histogram.js";
import {MapView} from "./map-view.js";
import {timeline} from "./timeline.js";
import {number, size} from "./words.js";

/** See MapView for the source and the choices. `actions` is a card to go under the map, or null. */
export function tableView(table, source, choices, actions) {
  const sizes = histogram(table.targetFileSize);
  const map = new MapView(table, source, choices, sizes.show);
  const compare = (version) => {
    map.show(version, table.version);
    map.element.querySelector("h2").focus();
  };
  map.start();
  return [
    heading(table),
    map.element,
    actions,
    h("div.pair", {}, sizes.element, layoutCard(table)),
    h("div.pair", {}, columnsCard(table), timeline(table, source.has, compare)),
    propertiesCard(table),
  ];
}

function heading(table) {
  const figure = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  return h(
    "div.heading", {},
    h("div", {}, h("h1", {}, given(table.title, 100), " ", badge(table.format)),
      h("p.hint.code", {}, given(table.location, 160))),
    h("dl.figures", {},
      figure(
        "Rows",
        (table.uncountedFiles > 0 ? "≥ " :
           table.rowsExact        ? "" :
                                    "≈ ") +
          number(table.rows)),
      figure("Files", number(table.files)), figure("Size", size(table.bytes)),
      figure("Partitions", number(table.health.partitions))));
}
