// Starts the console of `tarn serve`, and shows the view that the address names.

import {forgetToken, hasToken} from "./client.js";
import {designView} from "./design-view.js";
import {button, card, h, problem} from "./dom.js";
import {maintenanceView} from "./maintenance-view.js";
import {optimizeView} from "./optimize-view.js";
import {children, servedTable} from "./served.js";
import {shell} from "./shell.js";
import {tableView} from "./table-view.js";
import {tree} from "./tree.js";

const TABLE = "#/table/";
const PAGES = new Map([
  ["#/", {title: "Tables", view: welcome}],
  ["#/design", {title: "Check a design", view: designView}],
  ["#/maintenance", {title: "Maintenance", view: maintenanceView}],
]);

let visit = 0;

function linkTo(name) {
  return TABLE + name.map(encodeURIComponent).join("/");
}

/** The parts of the name of the table in the address; none if it names no table. */
function addressedName() {
  try {
    return location.hash.startsWith(TABLE) ?
      location.hash.slice(TABLE.length).split("/").map(decodeURIComponent) :
      [];
  } catch {
    return [];
  }
}

function welcome() {
  return [
    h("h1", {}, "Tables"),
    card(
      "welcome", "Choose a table in the catalog",
      "You will see its files as boxes on a map, which of them a filter opens, and what an optimize would change.",
      h("p", {}, "To put a table into the catalog, load it by name on this machine:"),
      h("pre.code", {}, "tarn load sales.orders orders.csv --zorder-by customer,ordered_at")),
  ];
}

/** After an optimize, `job` puts its two versions on the map, under the same `choices`. */
async function tablePage(name, choices, job) {
  const {table, source, ask} = await servedTable(name);
  if (job?.before && job.before !== job.result.version) {
    table.comparison = {before: job.before, after: job.result.version, ofOptimize: true};
    table.layoutColumns.unshift(...job.result.columns);
  }
  const onDone = async (done) => {
    await open(name.at(-1), () => tablePage(name, choices, done));
    document.getElementById("map-title")?.focus();
  };
  return tableView(table, source, choices, optimizeView(table, ask, onDone));
}

async function open(title, view) {
  const turn = ++visit;
  frame.main.setAttribute("aria-busy", "true");
  const content = await Promise.resolve().then(view).catch(problem);
  if (turn !== visit) return;
  frame.show(title, content);
  frame.main.setAttribute("aria-busy", "false");
}

function route() {
  const name = addressedName();
  const address = name.length > 0 ? linkTo(name) : PAGES.has(location.hash) ? location.hash : "#/";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === address ? "page" : "false");
  }
  return name.length > 0 ? open(name.at(-1), () => tablePage(name, {}, null)) :
                           open(PAGES.get(address).title, PAGES.get(address).view);
}

function signOut() {
  forgetToken();
  location.reload();
}

const links = Array.from(PAGES, ([href, {title}]) => h("a", {href}, title));
const leave = button("Sign out", signOut, {hidden: !hasToken()});
const frame = shell(
  [h("nav.grow", {"aria-label": "Pages"}, links), leave], tree(children, linkTo, addressedName));

addEventListener("signin", () => leave.removeAttribute("hidden"));
addEventListener("hashchange", () => route().then(() => frame.main.focus({preventScroll: true})));
route();
