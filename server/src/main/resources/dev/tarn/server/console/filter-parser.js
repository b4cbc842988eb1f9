// Reads a filter without DuckDB: the twin of FilterReader, for the plain part of SQL. What it does
// not know it refuses, so that it never answers otherwise than `tarn explain`.

import {ANY, comparing, negated, startingWith} from "./filter-constants.js";
import {beyondPage, Tokens} from "./filter-tokens.js";

const COMPARISONS = new Map(Object.entries(
  {"=": "=", "==": "=", "!=": "!=", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}));
const MIRRORED = {
  "=": "=",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<="
};
const TYPE_WORDS = ["date", "time", "timestamp", "timestamptz"];

/** Beyond this, Tarn stops evaluating constants. */
const MAX_TOKENS = 4000;

/** A tree of {all}, {any}, {column, isNull} and {column, comparison, value}, without negation. */
export function parseFilter(text, columns) {
  const tokens = new Tokens(text);
  if (tokens.list.length > MAX_TOKENS) throw beyondPage("The filter is too long.");
  const filter = new Parser(tokens, columns).or(false);
  if (tokens.peek().kind !== "end") throw tokens.unexpected();
  return filter;
}

function joined(all, parts) {
  return all ? {all: parts} : {any: parts};
}

/** Each rule is told whether it stands under a NOT, and then gives its opposite. */
class Parser {
  constructor(tokens, columns) {
    this.tokens = tokens;
    this.columns = columns;
  }

  or(not) {
    return joined(not, this.separated("or", () => this.and(not)));
  }

  and(not) {
    return joined(!not, this.separated("and", () => this.term(not)));
  }

  separated(separator, read) {
    const parts = [read()];
    while (this.tokens.accept(separator)) parts.push(read());
    return parts;
  }

  term(not) {
    if (this.tokens.accept("not")) return this.term(!not);
    if (this.tokens.accept("(")) {
      const inner = this.or(not);
      this.tokens.expect(")");
      return inner;
    }
    if (!this.atConstant()) return this.test(this.column(), not);
    const constant = this.constant();
    const comparison = MIRRORED[this.comparison()];
    return comparing(this.column(), not ? negated(comparison) : comparison, constant);
  }

  test(column, not) {
    const tokens = this.tokens;
    const compare = (comparison, opposite) =>
      comparing(column, opposite ? negated(comparison) : comparison, this.constant());
    if (tokens.peek().kind === "symbol" && COMPARISONS.has(tokens.peek().raw)) {
      return compare(this.comparison(), not);
    }
    if (tokens.accept("is")) {
      const isNull = tokens.accept("not") === not;
      tokens.expect("null");
      return {column, isNull};
    }
    const ownNot = tokens.accept("not");
    const opposite = ownNot !== not;
    if (tokens.accept("in")) {
      tokens.expect("(");
      const parts = this.separated(",", () => compare("=", opposite));
      tokens.expect(")");
      return joined(opposite, parts);
    }
    if (tokens.accept("between")) {
      const low = compare(">=", opposite);
      tokens.expect("and");
      return joined(!opposite, [low, compare("<=", opposite)]);
    }
    if (tokens.accept("like")) {
      const filter = startingWith(column, this.constant());
      return ownNot || not ? ANY : filter;
    }
    if (ownNot || column.type.kind !== "boolean") throw tokens.unexpected();
    return {column, comparison: "=", value: not ? 0n : 1n};
  }

  comparison() {
    if (!COMPARISONS.has(this.tokens.peek().raw)) throw this.tokens.unexpected();
    return COMPARISONS.get(this.tokens.take().raw);
  }

  column() {
    const names = this.separated(".", () => {
      if (!["word", "name"].includes(this.tokens.peek().kind)) throw this.tokens.unexpected();
      return this.tokens.take().value;
    });
    if (this.tokens.peek().raw === "(") throw beyondPage(`${names.join(".")} is a function.`);
    const path = names.map((name) => name.toLowerCase());
    if (path.length > 1 && path[0] === "t") path.shift();
    const column = this.columns.find(
      (each) => each.path.length === path.length &&
        each.path.every((name, i) => name.toLowerCase() === path[i]));
    if (!column) throw new Error(`There is no column ${names.join(".")} that holds single values.`);
    return column;
  }

  atConstant() {
    const {kind, raw} = this.tokens.peek();
    const word = raw.toLowerCase();
    return (
      kind === "text" || kind === "number" || ["-", "null", "true", "false"].includes(word) ||
      (TYPE_WORDS.includes(word) && this.tokens.peek(1).kind === "text"));
  }

  /** Its kind is number, text, boolean, null, or the type word before a text. */
  constant() {
    if (!this.atConstant()) throw this.tokens.unexpected();
    const sign = this.tokens.accept("-") ? "-" : "";
    if (sign && this.tokens.peek().kind !== "number") throw this.tokens.unexpected();
    const {kind, value} = this.tokens.take();
    if (kind !== "word") return {kind, text: sign + value};
    const word = value.toLowerCase();
    if (TYPE_WORDS.includes(word)) return {kind: word, text: this.tokens.take().value};
    return {kind: word === "null" ? "null" : "boolean", text: word};
  }
}
