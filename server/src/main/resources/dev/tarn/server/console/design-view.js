// Checks a pasted design, and shows its findings and its SQL.

import {call} from "./client.js";
import {badge, button, card, field, fill, given, h, pagedTable, problem, tableRow} from "./dom.js";


const TONES = {
  CONFIG_VALIDATED: "good",
  INCOMPLETE: "warn",
  REVIEW_REQUIRED: "warn",
  BLOCKED: "bad"
};
const EXAMPLE = `source:
  name: orders_raw
  columns: ["order_id BIGINT NOT NULL", "region STRING NOT NULL", "amount DECIMAL(10,2)"]
  changelog: insert_only
  replays: cannot_occur
  from: {type: files, path: incoming/orders, format: json}
runtime:
  checkpoint_interval: 60s
targets:
  - name: orders
    location: lake/orders
    format: hudi
    connector: stock
    lifecycle: new
    table_type: copy_on_write
    writes: append
    writers: single
    columns: ["order_id BIGINT NOT NULL", "region STRING NOT NULL", "amount DECIMAL(10,2)"]
    key: [order_id]
    partition_key: [region]
`;

export function designView() {
  const text = h("textarea.code", {id: "design", rows: 21, spellcheck: "false", required: true});
  const result = h("div", {id: "design-result", "aria-live": "polite"});
  const onsubmit = async (event) => {
    event.preventDefault();
    fill(result, h("p.empty", {}, "Checking…"));
    fill(result, await call("/designs/check", text.value).then(report, problem));
  };
  const useExample = () => {
    text.value = EXAMPLE;
  };
  return [
    h("h1", {}, "Check a design"),
    card(
      "design-form", "Design",
      "A design says where rows come from and which tables they go to. Tarn checks it as 'tarn check' does, and writes the Flink SQL. Nothing is run or stored.",
      h("form", {onsubmit}, field("YAML or JSON", text),
        h("div.controls", {},
          button("Check", null, {id: "check", type: "submit", class: "primary"}),
          button("Fill in an example", useExample, {id: "example"})))),
    result,
  ];
}

function statusBadge(status) {
  return badge(status.toLowerCase().replaceAll("_", " "), TONES[status]);
}

function row({status, code, line, field: place, reason, fix}) {
  return tableRow([
    statusBadge(status),
    [h("code", {}, code), h("p.hint", {}, line > 0 && `line ${line} `, place && given(place, 60))],
    [h("p", {}, reason), h("p", {}, h("strong", {}, "Fix: "), fix)],
  ]);
}

function report({status, findings, advisories, sql}) {
  const headings = ["Status", "Rule", "What and why"];
  return [
    card(
      "findings", ["Findings ", statusBadge(status)], null,
      findings.length > 0 ? pagedTable(headings, findings, row) :
                            h("p.hint", {}, "Nothing stands in the way.")),
    advisories.length > 0 &&
      card("advisories", "Worth knowing", null, pagedTable(headings, advisories, row)),
    sql && card("sql", "Flink SQL", null, h("pre.code", {tabindex: 0}, sql)),
  ];
}
