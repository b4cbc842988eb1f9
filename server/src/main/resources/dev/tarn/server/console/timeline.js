// The table's history, newest first.

import {badge, button, card, given, h, pagedTable, tableRow} from "./dom.js";
import {time} from "./words.js";

/** Offers `compare` for each earlier version of which `has` says that its files can be had. */
export function timeline(table, has, compare) {
  const row = ({id, time: at, action, state, readable}) => tableRow([
    time(at),
    [given(action, 40), state !== "completed" && [" ", badge(state, "warn")]],
    h("code", {}, given(id, 40)),
    id === table.version ? badge("now", "good") :
                           readable && has(id) &&
        button("Compare", () => compare(id),
               {class: "chip", "aria-label": `Compare version ${id} with now`}),
  ]);
  return card(
    "timeline", "Timeline", null,
    table.timeline.length > 0 ?
      pagedTable(
        ["Time (UTC)", "Action", "Version", "On the map"], [...table.timeline].reverse(), row) :
      h("p.empty", {}, "No commits yet."));
}
