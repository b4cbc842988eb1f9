// What a table is: its columns, layout, health and properties.

import {card, facts, given, h, pagedTable, tableRow} from "./dom.js";
import {count, number, percent, size} from "./words.js";

export function columnsCard({columns}) {
  const row = ({name, type, nullable}) =>
    tableRow([given(name, 60), h("code", {}, given(type, 80)), nullable ? "allowed" : "never"]);
  return card("columns", "Columns", null, pagedTable(["Name", "Type", "Nulls"], columns, row));
}

export function layoutCard(table) {
  const {health} = table;
  const pairs = [
    !table.hasLayout && ["Order", "None: rows stay as they arrived"],
    ...table.layout.map(([label, text]) => [label, h("code", {}, given(text, 300))]),
    ["Target file size", size(table.targetFileSize)],
    ...table.unsupported.map((feature) => ["Limited by", given(feature, 300)]),
    ["Small files to merge", number(health.smallFiles)],
    health.oldLayoutFiles > 0 &&
      ["Under an earlier partitioning", count(health.oldLayoutFiles, "file")],
    [
      "With deletes or log files",
      `${count(health.filesWithDeletes, "file")}, ${count(health.deletedRows, "deleted row")}`
    ],
    table.files > 0 &&
      ["After a full optimize", `about ${count(health.filesAfterOptimize, "file")}`],
    ...(table.files > 0 ? health.overlap : [])
      .map(
        ({column, share, shareAfterOptimize}) => [
          ["A filter on ", given(column, 30)],
          `opens ${percent(share)} of the rows; ` +
            `about ${percent(shareAfterOptimize)} after a full optimize`,
  ]),
  ];
  return card("layout", "Layout and health", null, facts(pairs.filter(Boolean)));
}

export function propertiesCard({properties}) {
  const row = (pair) => tableRow(pair.map((text) => h("code", {}, given(text))));
  return card(
    "properties", "Properties", "Values that look like secrets are hidden.",
    properties.length > 0 ? pagedTable(["Name", "Value"], properties, row) :
                            h("p.empty", {}, "None."));
}
