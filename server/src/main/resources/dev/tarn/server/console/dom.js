// Builds elements. Text only ever becomes text nodes, so no name or value is read as markup.

import {clipped, number, sentence} from "./words.js";

const ROWS_PER_PAGE = 15;

/** An element from "tag.class.class". Attributes that start with "on" are listeners. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on"))
      element.addEventListener(name.slice(2), value);
    else if (isPresent(value))
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children; those that are null or false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter(isPresent));
  return element;
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

/** A user's name or value: kept apart from the text around it, and whole in its tooltip. */
export function given(text, length = 120) {
  const shown = clipped(text, length);
  return h("bdi", {title: shown !== text && clipped(text, 2000)}, shown);
}

export function button(label, onclick, attributes = {}) {
  return h("button", {type: "button", onclick, ...attributes}, label);
}

export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

/** A choice among pairs of value and label. */
export function select(options, chosen, attributes) {
  const element =
    h("select", attributes,
      options.map(([value, label]) => h("option", {value}, clipped(label, 70))));
  element.value = chosen;
  return element;
}

export function card(id, title, hint, ...body) {
  return h(
    "section.card", {id, "aria-labelledby": `${id}-title`},
    h("h2", {id: `${id}-title`, tabindex: -1}, title), hint && h("p.hint", {}, hint), ...body);
}

/** A word in a coloured pill; the tone is good, bad, warn or plain. */
export function badge(word, tone = "plain") {
  return h(`span.badge.${tone}`, {}, word);
}

export function problem(error) {
  return h("p.problem", {role: "alert"}, sentence(error.message));
}

export function facts(pairs) {
  return h("dl.facts", {}, pairs.map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]));
}

/** A table that makes only the rows of the page in view, so its length costs nothing. */
export function pagedTable(headings, items, row) {
  const body = h("tbody");
  const place = h("span", {"aria-live": "polite"});
  let first = 0;
  const turn = (pages) => {
    const next = first + pages * ROWS_PER_PAGE;
    if (next < 0 || next >= items.length) return;
    first = next;
    const shown = items.slice(first, first + ROWS_PER_PAGE);
    fill(body, shown.map(row));
    fill(place, `${number(first + 1)}–${number(first + shown.length)} of ${number(items.length)}`);
  };
  turn(0);
  const heads = headings.map((heading) => h("th", {scope: "col"}, heading));
  return h(
    "div", {}, h("div.scroll", {}, h("table", {}, h("thead", {}, h("tr", {}, heads)), body)),
    items.length > ROWS_PER_PAGE &&
      h("div.pager", {}, place, button("Previous", () => turn(-1)), button("Next", () => turn(1))));
}

export function tableRow(cells, attributes = {}) {
  return h("tr", attributes, cells.map((cell) => h("td", {}, cell)));
}
