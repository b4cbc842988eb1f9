// Previews an optimize, starts it, and watches it to its end.

import {button, card, field, fill, given, h, problem, select} from "./dom.js";
import {count, files, percent, sentence, size} from "./words.js";

const POLL_MILLIS = 400;
const STRATEGIES = [
  ["", "Automatic"],
  ["binpack", "Binpack: even out sizes"],
  ["sort", "Sort by columns"],
  ["zorder", "Z-order by columns"],
];

/** Calls `onDone` with the job when one that it has watched ends well. */
export function optimizeView(table, ask, onDone) {
  const text = (id, placeholder) =>
    h("input.code", {id, placeholder, autocomplete: "off", spellcheck: "false"});
  const strategy = select(STRATEGIES, "", {id: "strategy"});
  const columns = text("optimize-columns", "as the layout");
  const fileSize = text("file-size", size(table.targetFileSize));
  const where = text("optimize-where", "all files");
  const all = h("input", {id: "rewrite-all", type: "checkbox"});
  const status = h("div", {id: "optimize-status", role: "status", tabindex: -1});
  const start =
    button("Start", () => attempt(begin), {id: "start", class: "primary", disabled: true});
  const options = () => ({
    strategy: strategy.value,
    columns: columns.value.trim(),
    targetFileSize: fileSize.value.trim(),
    where: where.value.trim(),
    rewriteAll: all.checked,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(preview);
  };
  // Only what was previewed can be started.
  const oninput = () => {
    start.disabled = true;
  };
  const inputs =
    h("fieldset.controls", {}, field("Strategy", strategy), field("Columns", columns),
      field("Target file size", fileSize), field("Only files that match", where),
      h("label.check", {}, all, "Rewrite all"),
      button("Preview", null, {id: "preview", type: "submit"}), start);
  const hint =
    "Rewrites files into the layout, and changes no row. Preview first; the old files stay until a vacuum.";
  const element = card(
    "optimize", "Optimize", hint, h("form", {onsubmit, oninput, onchange: oninput}, inputs),
    status);

  async function attempt(work) {
    try {
      await work();
    } catch (error) {
      fill(status, problem(error));
    }
    inputs.disabled = false;
  }

  async function preview() {
    const asked = options();
    start.disabled = true;
    fill(status, h("p.outcome", {}, "Planning…"));
    const plan = await ask("preview", asked);
    const current = JSON.stringify(asked) === JSON.stringify(options());
    fill(status, current && outcome(plan, "would rewrite", "about ", " Nothing has been changed."));
    start.disabled = !current || plan.rewrittenFiles === 0;
  }

  async function begin() {
    // A button that is disabled would drop the focus.
    status.focus();
    start.disabled = true;
    await watch(await ask("optimize", options()), true);
  }

  async function watch(first, startedHere) {
    let job = first;
    let watched = false;
    const step = h("span");
    const bar = h("progress", {"aria-label": "Progress of the step"});
    while (job.state === "waiting" || job.state === "running") {
      if (!watched) fill(status, h("p.outcome", {}, bar, step));
      watched = true;
      inputs.disabled = true;
      bar.value = job.fraction;
      fill(step, sentence(job.step), job.fraction > 0 && `, ${percent(job.fraction)}`);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
      if (!element.isConnected) return;
      job = await ask("progress");
    }
    if (job.state === "failed") throw new Error(`The last optimize failed: ${job.step}`);
    if (job.state === "none" && watched)
      throw new Error("The server no longer knows this optimize. See the timeline.");
    if (job.state !== "done") return;
    fill(
      status, outcome(job.result, "rewrote", "", ""),
      job.notices.map((notice) => h("p.hint", {}, notice)));
    if (watched || startedHere) onDone(job);
  }

  attempt(async () => watch(await ask("progress"), false));
  return element;
}

function outcome(result, verb, about, ending) {
  const how = [
    result.strategy === "zorder" ? "Z-order" : sentence(result.strategy),
    result.columns.length > 0 && [" on ", given(result.columns.join(", "))]
  ];
  const inputs = files(result.rewrittenFiles, result.rewrittenBytes);
  return h(
    "p.outcome", {}, ...how,
    result.rewrittenFiles === 0 ?
      ": no file needs rewriting. Tick “Rewrite all” to rewrite them anyway." :
      ` ${verb} ${inputs} into ${about}${count(result.addedFiles, "file")}.${ending}`);
}
