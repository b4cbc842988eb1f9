// A table as a page holds it: the server's answers, compressed, and the twin of its pruner.

import {parseFilter} from "./filter-parser.js";
import {Listing} from "./listing.js";
import {prune} from "./pruner.js";

async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
    .json();
}

/** Gives the table, and the source that MapView reads. */
export async function packedTable() {
  const table = await unpack("overview");
  const source = {
    has: (version) => table.packed.includes(version),
    async listing(version) {
      // The first is the newest, should a commit have landed while the page was being written.
      const place = Math.max(0, table.packed.indexOf(version));
      return new Listing(
        await unpack(`files-${place}`), (column) => unpack(`bounds-${place}-${column.index}`));
    },
    opened: async (listing, filter) => prune(listing, parseFilter(filter, listing.columns)),
  };
  return {table, source};
}
