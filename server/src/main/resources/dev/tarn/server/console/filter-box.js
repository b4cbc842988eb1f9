// Where a filter is typed, with examples made from the table's own values.

import {button, field, fill, given, h, problem} from "./dom.js";
import {literal} from "./values.js";

const PAUSE_MILLIS = 200;

/** Calls `apply` with the text once typing pauses, and shows what that rejects with. */
export function filterBox(initial, apply) {
  const input = h("input.code", {
    id: "filter",
    type: "search",
    value: initial,
    placeholder: "An SQL condition, as after WHERE",
    autocomplete: "off",
    spellcheck: "false",
    "aria-describedby": "filter-problem",
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(run, PAUSE_MILLIS);
    },
  });
  const trouble = h("div", {id: "filter-problem"});
  const examples = h("div.examples");
  let timer = 0;
  let latest = 0;

  async function run() {
    const turn = ++latest;
    const error = await apply(input.value.trim()).then(() => null, (failure) => failure);
    if (turn !== latest) return;
    input.setAttribute("aria-invalid", String(error !== null));
    fill(trouble, error && problem(error));
  }

  /** Each side is {column, axis}. */
  function suggest(sides) {
    const tests = [...new Set(sides.map(condition).filter(Boolean))];
    if (tests.length === 2) tests.push(tests.join(" and "));
    const use = (text) => {
      input.value = text;
      run();
    };
    fill(
      examples, tests.length > 0 && h("span.hint", {}, "Try"),
      tests.map((text) => button(given(text, 90), () => use(text), {class: "chip code"})));
  }

  const element =
    h("div.filter", {}, field("Filter: lights up the files that a reader must open", input),
      examples, trouble);
  return {element, run, suggest};
}

function condition({column, axis}) {
  const ticks = axis.ticks(0, 1, 6);
  const value =
    ticks.length > 0 ? literal(column.type, ticks[Math.floor(ticks.length / 3)].value) : null;
  return value === null || column.name.length > 60 ? null : `${column.name} = ${value}`;
}
