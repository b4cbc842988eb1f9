// How many files there are of each size, for one version or two.

import {card, fill, h} from "./dom.js";
import {count, size} from "./words.js";

const WIDTH = 520;
const HEIGHT = 230;
const MARGIN = {
  top: 22,
  right: 24,
  bottom: 26,
  left: 48
};

/** Sizes are laid out by their power of two. */
function powerOf(bytes) {
  return Math.log2(Math.max(1, bytes));
}

/** The whole powers at both ends of the axis, and a bar for each share of it that has files. */
function binned(listings, target) {
  const [least, most] = d3.extent([target, ...listings.flatMap(({bytes}) => bytes)]);
  const from = Math.max(0, Math.floor(powerOf(least)) - 1);
  const to = Math.floor(powerOf(most)) + 2;
  const step = to - from > 16 ? 1 : to - from > 8 ? 1 / 2 : 1 / 4;
  const binOf = (bytes) => Math.floor(powerOf(bytes) / step) * step;
  const bars = listings.flatMap(
    ({bytes}, place) =>
      d3.rollups(bytes, (sizes) => sizes.length, binOf).map(([bin,
                                                              files]) => ({place, bin, files})));
  return {from, to, step, bars};
}

/** Gives the card, and `show` to draw some listings in it. */
export function histogram(target) {
  const body = h("div");
  const hint = "Many small files slow readers down; an optimize merges them.";

  function show(listings) {
    const bins = binned(listings, target);
    const kinds = listings.length > 1 ? ["before", "after"] : ["file"];
    fill(
      body, bins.bars.length > 0 ? chart(bins, kinds, target) : h("p.empty", {}, "No files."),
      kinds.length > 1 &&
        h("div.legend", {}, kinds.map((kind) => h("span", {}, h(`i.swatch.${kind}`), kind))));
  }

  return {element: card("sizes", "File sizes", hint, body), show};
}

function chart({from, to, step, bars}, kinds, target) {
  const x = d3.scaleLinear([from, to], [MARGIN.left, WIDTH - MARGIN.right]);
  const y =
    d3.scaleLinear([0, d3.max(bars, ({files}) => files)], [HEIGHT - MARGIN.bottom, MARGIN.top])
      .nice(4);
  const width = (x(step) - x(0) - 2) / kinds.length;
  const caption = ({place, bin, files}) => (kinds.length > 1 ? `${kinds[place]}: ` : "") +
    `${count(files, "file")} from ${size(2 ** bin)} to ${size(2 ** (bin + step))}`;
  const svg = d3.create("svg")
                .attr("class", "chart")
                .attr("viewBox", [0, 0, WIDTH, HEIGHT])
                .attr("role", "img")
                .attr("aria-label", bars.map(caption).join("; "));
  svg.append("g")
    .attr("class", "grid")
    .attr("transform", `translate(${MARGIN.left},0)`)
    .call(d3.axisLeft(y)
            .tickValues(y.ticks(4).filter(Number.isInteger))
            .tickFormat(d3.format(",d"))
            .tickSize(MARGIN.left + MARGIN.right - WIDTH));
  svg.append("g")
    .attr("transform", `translate(0,${y(0)})`)
    .call(d3.axisBottom(x)
            .tickValues(d3.range(from, to + 1, Math.ceil((to - from) / 7)))
            .tickFormat((bin) => size(2 ** bin))
            .tickSizeOuter(0));
  // A single file among thousands keeps a visible bar.
  const top = ({files}) => Math.min(y(files), y(0) - 2);
  svg.append("g")
    .selectAll("rect")
    .data(bars)
    .join("rect")
    .attr("class", ({place}) => kinds[place])
    .attr("x", ({bin, place}) => x(bin) + 1 + place * width)
    .attr("y", top)
    .attr("width", width)
    .attr("height", (bar) => y(0) - top(bar))
    .append("title")
    .text(caption);
  const mark =
    svg.append("g").attr("class", "target").attr("transform", `translate(${x(powerOf(target))},0)`);
  mark.append("line").attr("y1", MARGIN.top - 4).attr("y2", y(0));
  mark.append("text").attr("y", MARGIN.top - 9).text(`target ${size(target)}`);
  return svg.node();
}
