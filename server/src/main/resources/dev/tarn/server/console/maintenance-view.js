// The records of `tarn maintain`, newest first.

import {call} from "./client.js";
import {badge, card, fill, given, h, pagedTable, problem, tableRow} from "./dom.js";
import {count, files, number, sentence, size, time} from "./words.js";

const TONES = {
  optimized: "good",
  failed: "bad",
  deferred: "warn",
  busy: "warn"
};
const UNITS = [[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]];
const HEADINGS = ["Table", "Outcome", "Rewritten", "Vacuumed", "Took", "Why"];

export async function maintenanceView() {
  const {enabled, interval_seconds: seconds, running, failure, runs} =
    await call("/maintenance/runs?limit=100");
  const hint = enabled ?
    `This server maintains its tables, with ${pause(seconds)} between runs.` +
      (running ? " One is under way." : "") :
    "This server does not maintain its tables; start it with --maintain to change that. Runs of 'tarn maintain' with the same TARN_HOME show here too.";
  return [
    h("h1", {}, "Maintenance"),
    card(
      "runs", "Runs", hint,
      failure && problem({message: `This server's last run broke off: ${failure}`}),
      runs.length > 0 ? runs.map((run, i) => runView(run, i === 0)) :
                        h("p.empty", {}, "No runs yet.")),
  ];
}

function pause(seconds) {
  const [length, unit] = UNITS.find(([each]) => seconds % each === 0);
  return count(seconds / length, unit);
}

function runView(run, open) {
  const body = h("div");
  const ontoggle = () => fill(
    body, details.open && pagedTable(HEADINGS, run.tables, tableOutcome),
    run.tables.length < run.table_count &&
      h("p.hint", {}, `The record keeps ${number(run.tables.length)} of the tables.`));
  const summary =
    h("summary", {}, h("strong", {}, `${time(run.started)} UTC`), " · ", given(run.scope, 60),
      ` · ${count(run.table_count, "table")} · ${size(run.rewritten_bytes)} rewritten`,
      ` · ${size(run.vacuumed_bytes)} vacuumed `, run.dry_run && badge("dry run"),
      run.failed > 0 && badge(`${number(run.failed)} failed`, "bad"));
  const details = h("details.run", {open, ontoggle}, summary, body);
  return details;
}

function tableOutcome(table) {
  return tableRow([
    given(table.table, 80),
    badge(table.outcome, TONES[table.outcome]),
    table.rewritten_files > 0 &&
      `${files(table.rewritten_files, table.rewritten_bytes)} into ${number(table.added_files)}`,
    table.vacuumed_files > 0 && files(table.vacuumed_files, table.vacuumed_bytes),
    `${(table.millis / 1000).toFixed(1)} s`,
    given(sentence(table.message), 400),
  ]);
}
