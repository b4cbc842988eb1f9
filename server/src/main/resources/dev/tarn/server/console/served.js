// A table as the server gives it. Filters are judged there, by the code of `tarn explain`.

import {call} from "./client.js";
import {Listing} from "./listing.js";

export function children(name, after) {
  return call("/console/api/children", {name, after});
}

/** Gives the table, the source that MapView reads, and `ask` for other calls about the table. */
export async function servedTable(name) {
  const ask = (what, more = {}) => call(`/console/api/${what}`, {name, ...more});
  const source = {
    has: () => true,
    async listing(wanted) {
      const files = await ask("files", {version: wanted});
      return new Listing(files, ({path}) => ask("bounds", {version: files.version, column: path}));
    },
    async opened({version, length}, where) {
      const bits = atob((await ask("opened", {version, where})).opened);
      return new Uint8Array(length).map(
        (_, file) => (bits.charCodeAt(file >> 3) >> (file & 7)) & 1);
    },
  };
  return {table: await ask("overview"), source, ask};
}
