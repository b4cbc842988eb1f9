// The frame around every view: the bar, the catalog's tree if there is one, and the main part.

import {button, fill, h} from "./dom.js";
import {themeButton} from "./theme.js";
import {clipped} from "./words.js";

/** Builds the frame, and gives `show` to put a view into it. */
export function shell(barItems, tree) {
  const main = h("main", {tabindex: -1}, h("p.empty", {}, "Loading…"));
  const skip = button("Skip to the content", () => main.focus(), {class: "skip"});
  document.body.append(
    h("header", {}, skip, h("span.brand", {}, h("i.logo"), "Tarn"), barItems, themeButton()),
    h("div.frame", {},
      tree && h("nav.tree", {"aria-label": "Catalog"}, h("h2", {}, "Catalog"), tree), main));

  function show(title, ...view) {
    document.title = `${clipped(title, 60)} · Tarn`;
    fill(main, ...view);
  }

  return {main, show};
}
