// Cuts a filter into words, quoted names, texts, numbers and symbols.

const TOKEN =
  /\s*(?:(?<text>'(?:[^']|'')*')|(?<name>"(?:[^"]|"")+"|`(?:[^`]|``)+`)|(?<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\p{L}\p{N}_.]))|(?<word>[\p{L}_][\p{L}\p{N}_]*)|(?<symbol><>|[<>=!]=|[-<>=(),.]))/uy;

/** For what is SQL, perhaps, but more than a page can judge exactly as Tarn would. */
export function beyondPage(what) {
  return new Error(
    `${what} This page knows comparisons of columns with constants, IN, BETWEEN, IS NULL and ` +
    "LIKE, under AND, OR and NOT. For other SQL, use 'tarn explain'.");
}

export class Tokens {
  constructor(filter) {
    const source = filter.trim();
    this.list = [];
    this.next = 0;
    TOKEN.lastIndex = 0;
    while (TOKEN.lastIndex < source.length) {
      const rest = source.slice(TOKEN.lastIndex).trimStart();
      const match = TOKEN.exec(source);
      if (!match) throw beyondPage(`Cannot read the filter from ${rest.slice(0, 30)} on.`);
      const [kind, raw] = Object.entries(match.groups).find(([, found]) => found !== undefined);
      const quoted = kind === "text" || kind === "name";
      const value = quoted ? raw.slice(1, -1).replaceAll(raw[0] + raw[0], raw[0]) : raw;
      this.list.push({kind, raw, value});
    }
  }

  peek(ahead = 0) {
    return this.list[this.next + ahead] ?? {kind: "end", raw: "", value: ""};
  }

  take() {
    const token = this.peek();
    this.next++;
    return token;
  }

  /** Takes the next token if it is this keyword or symbol. */
  accept(spelling) {
    const found = this.peek().raw.toLowerCase() === spelling;
    if (found) this.next++;
    return found;
  }

  expect(spelling) {
    if (!this.accept(spelling)) throw this.unexpected();
  }

  unexpected() {
    const token = this.peek();
    return token.kind === "end" ? new Error("The filter is not finished.") :
                                  beyondPage(`Did not expect ${token.raw.slice(0, 30)} there.`);
  }
}
