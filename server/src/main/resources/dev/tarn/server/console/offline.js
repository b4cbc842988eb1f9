// Starts the page that `tarn describe --html` writes.

import {h, problem} from "./dom.js";
import {packedTable} from "./packed.js";
import {shell} from "./shell.js";
import {tableView} from "./table-view.js";
import {tree} from "./tree.js";

/** Only the table's own branch, as a page is passed around and should not tell of other tables. */
function branch({name, format}) {
  const children = async (parent) => ({
    children:
      [{name: name[parent.length], format: parent.length === name.length - 1 ? format : null}],
    more: false,
  });
  return name.length > 0 && tree(children, () => "#", () => name);
}

async function start() {
  const {table, source} = await packedTable();
  const note = h("span.hint.grow", {}, "A saved view of one table, made from its metadata.");
  shell(note, branch(table)).show(table.title, tableView(table, source, {}, null));
}

start().catch((error) => document.body.append(problem(error)));
