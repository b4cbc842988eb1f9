// The map of the files: the choice of columns and versions, the filter, and one panel or two.

import {axisOf, isCrowded} from "./axis.js";
import {Boxes} from "./boxes.js";
import {button, card, field, fill, h, problem, select} from "./dom.js";
import {filterBox} from "./filter-box.js";
import {mapPanel} from "./map-panel.js";
import {time} from "./words.js";

const MAX_VERSIONS = 500;
const HINT =
  "Each box is a file, from its lowest to its highest value in two columns. A reader skips the files that cannot match its filter, so small boxes that do not overlap make fast queries.";

export class MapView {
  /**
   * The source gives `listing(version)`, `opened(listing, filter)` and `has(version)`. The user's
   * choices are kept in `choices`, and `onShown` hears which listings are in view.
   */
  constructor(table, source, choices, onShown) {
    this.table = table;
    this.source = source;
    this.choices = choices;
    this.onShown = onShown;
    this.listings = new Map();
    this.panels = [];
    this.evenly = false;
    this.showing = 0;
    this.lighting = 0;
    this.filter = filterBox(choices.filter ?? "", (text) => this.light(text));
    this.controls = h("div.controls");
    this.body = h("div.panels", {}, h("p.empty", {}, "Reading the list of files…"));
    const zoom = (factor) => () => this.panels[0]?.plot.zoomBy(factor);
    const swatch = (kind, label) => h("span", {}, h(`i.swatch.${kind}`), label);
    this.element = card(
      "map", "Map of the files", HINT, this.filter.element, this.controls, this.body,
      h("div.legend", {}, swatch("file", "file (stronger where they overlap)"),
        swatch("opened", "opened"), swatch("skipped", "skipped"),
        h("span.push", {}, button("Zoom in", zoom(2)), button("Zoom out", zoom(0.5)),
          button("Whole map", zoom(0)))));
  }

  /** Starts with the comparison, if it ends in the table as it is now and can still be read. */
  async start() {
    const {comparison, version} = this.table;
    if (comparison?.after !== version) return this.show(null, version);
    await this.show(comparison.before, version);
    if (this.showing === 1 && this.panels.length === 0) await this.show(null, version);
  }

  /** Shows a version, beside an earlier one unless that is null. */
  async show(before, after) {
    const turn = ++this.showing;
    const versions = before === null || before === after ? [after] : [before, after];
    this.body.setAttribute("aria-busy", "true");
    try {
      const listings = await this.load(versions);
      const columns = this.chosenColumns(listings.at(-1));
      const found = await Promise.all(columns.map((column) => this.side(column, listings)));
      if (turn !== this.showing) return;
      const sides = this.spaced(found);
      this.drawControls(before, after, listings.at(-1));
      this.drawPanels(listings, sides);
      this.onShown(listings);
      await this.filter.run();
    } catch (error) {
      if (turn !== this.showing) return;
      this.panels = [];
      this.drawControls(before, after, null);
      fill(this.body, problem(error));
    }
    if (turn === this.showing) this.body.setAttribute("aria-busy", "false");
  }

  /** Keeps only the versions in view, as each may be large. */
  async load(versions) {
    const listings = await Promise.all(
      versions.map((version) => this.listings.get(version) ?? this.source.listing(version)));
    this.listings = new Map(versions.map((version, i) => [version, listings[i]]));
    return listings;
  }

  /** The user's two, or else those that the layout follows, or else the first. */
  chosenColumns({columns}) {
    const named = (name) => columns.find((column) => column.name === name);
    const usual =
      [...new Set([...this.table.layoutColumns.map(named), ...columns])].filter(Boolean);
    const across = named(this.choices.across) ?? usual[0];
    const up = named(this.choices.up) ?? usual.find((column) => column !== across) ?? across;
    return across ? [across, up] : [];
  }

  /**
   * One axis for all listings. An earlier version may lack the column, or have another kind of it.
   */
  async side(column, listings) {
    const alike = (other) => other.name === column.name && other.type.kind === column.type.kind &&
      other.type.scale === column.type.scale;
    const bounds = await Promise.all(listings.map((listing) => {
      const own = listing.columns.find(alike);
      return own ? listing.bounds(own) : null;
    }));
    const values = bounds.filter(Boolean).map((each) => each.values);
    return {column, bounds, values, axis: axisOf(column.type, values, this.choices.evenly)};
  }

  /** Until the user chooses, bounds are spaced evenly where the scale would hide most files. */
  spaced(sides) {
    this.evenly = this.choices.evenly ?? sides.some(isCrowded);
    if (!this.evenly || this.choices.evenly) return sides;
    return sides.map(
      (side) => ({...side, axis: axisOf(side.column.type, side.values, isCrowded(side))}));
  }

  drawPanels(listings, sides) {
    const drawable = sides.length > 0 && listings.some((listing) => listing.length > 0);
    const follow = (transform) => this.panels.forEach((panel) => panel.plot.follow(transform));
    this.panels = (drawable ? listings : []).map((listing, i) => {
      const [across, up] = sides.map((side) => ({...side, bounds: side.bounds[i]}));
      const title = listings.length > 1 && [
        i === 0 ? "Before " : "After ",
        h("span.hint", {}, `version ${listing.version}`),
      ];
      return mapPanel(title, new Boxes(listing, across, up), follow);
    });
    this.filter.suggest(sides);
    fill(
      this.body, this.panels.map((panel) => panel.element),
      !drawable &&
        h("p.empty", {},
          "There is nothing to draw: the map needs files, and a column of single values."));
  }

  drawControls(before, after, listing) {
    const {choices} = this;
    const focused = this.controls.contains(document.activeElement) && document.activeElement.id;
    const choose = (name, value) => {
      choices[name] = value;
      this.show(before, after);
    };
    const names = (listing?.columns ?? []).map(({name}) => [name, name]);
    const [across, up] = listing ? this.chosenColumns(listing) : [];
    const columnChoice = (label, id, column) => column &&
      field(label,
            select(names, column.name, {id, onchange: ({target}) => choose(id, target.value)}));
    const evenly = h("input", {
      id: "evenly",
      type: "checkbox",
      checked: this.evenly,
      onchange: ({target}) => choose("evenly", target.checked),
    });
    fill(
      this.controls, columnChoice("Across", "across", across), columnChoice("Up", "up", up),
      h("label.check", {title: "For skewed values and outliers"}, evenly, "Space bounds evenly"),
      this.versionControls(before, after));
    if (focused) document.getElementById(focused)?.focus();
  }

  versionControls(before, after) {
    const {timeline, comparison, version: newest} = this.table;
    const versions =
      timeline.filter(({id, readable}) => readable && this.source.has(id))
        .reverse()
        .filter(({id}, i) => i < MAX_VERSIONS || id === before || id === after)
        .map(({id,
               action,
               time: at}) => [id, `${id === newest ? "Now" : time(at)}, ${action} (${id})`]);
    // Iceberg lists a version again when it is restored.
    const options = [...new Map(versions.reverse())].reverse();
    if (options.length < 2) return [];
    const shown = comparison?.before === before && comparison?.after === after;
    const toggle = () =>
      (shown ? this.show(null, newest) : this.show(comparison.before, comparison.after));
    return [
      field("Compare with", select([["", "Nothing"], ...options], before ?? "", {
              id: "before",
              onchange: ({target}) => this.show(target.value || null, after),
            })),
      field(
        "Version",
        select(
          options, after, {id: "after", onchange: ({target}) => this.show(before, target.value)})),
      comparison?.ofOptimize &&
        button("Last optimize", toggle, {id: "last-optimize", "aria-pressed": String(shown)}),
    ];
  }

  /** Rejects if the filter cannot be read for some panel, which then stays unlit. */
  async light(text) {
    const turn = ++this.lighting;
    const panels = this.panels;
    this.choices.filter = text;
    const answers = await Promise.allSettled(
      panels.map(({listing}) => (text === "" ? null : this.source.opened(listing, text))));
    if (turn !== this.lighting) return;
    panels.forEach((panel, i) => panel.light(answers[i].value ?? null));
    const refused = answers.find(({status}) => status === "rejected");
    if (refused) throw refused.reason;
  }
}
