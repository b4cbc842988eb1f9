// The catalog as a tree of metalakes, catalogs, schemas and tables, each level fetched when opened.

import {button, fill, given, h, problem} from "./dom.js";

const LEVELS = ["metalake", "catalog", "schema"];

/**
 * `children(name, after)` gives a page of a level. The way to the name that `start()` gives is
 * opened.
 */
export function tree(children, linkTo, start) {
  function level(parent) {
    const list = h("ul");
    addPage(list, parent, "");
    return list;
  }

  async function addPage(list, parent, after) {
    try {
      const page = await children(parent, after);
      const alone = after === "" && page.children.length === 1;
      const items = page.children.map(
        (child) => h("li", {}, node([...parent, child.name], child.format, alone)));
      list.append(...items);
      if (after !== "") items[0]?.querySelector("a, summary").focus();
      if (list.children.length === 0) list.append(h("li.hint", {}, "Empty"));
      if (page.more) list.append(more(list, parent, page.children.at(-1).name));
    } catch (error) {
      list.append(h("li", {}, problem(error)));
    }
  }

  function more(list, parent, after) {
    const next = () => {
      item.remove();
      addPage(list, parent, after);
    };
    const item = h("li", {}, button("Show more", next, {class: "chip"}));
    return item;
  }

  function node(name, format, alone) {
    const label = given(name.at(-1), 60);
    const onTheWay = name.every((part, i) => part === start()[i]);
    if (format !== null) {
      return h(
        "a", {href: linkTo(name), "aria-current": onTheWay && "page"}, label,
        h("small", {}, format));
    }
    const summary = h("summary", {}, label, h("small", {}, LEVELS[name.length - 1]));
    const below = h("div");
    const ontoggle = () => fill(below, details.open && level(name));
    const details = h("details", {open: alone || onTheWay, ontoggle}, summary, below);
    return details;
  }

  return level([]);
}
