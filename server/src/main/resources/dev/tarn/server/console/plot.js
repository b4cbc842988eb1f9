// One map: boxes between two axes, which pointer and keyboard can zoom and move.

import {fill, h} from "./dom.js";
import {rangeText} from "./file-list.js";
import {paint, rectangle} from "./raster.js";
import {clipped, count, size} from "./words.js";

const MAX_ZOOM = 1e6;
const TICKS_UP = 6;
const MOVES = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1]
};
const ZOOMS = {
  "+": 2,
  "=": 2,
  "-": 0.5,
  0: 1 / MAX_ZOOM
};

export class Plot {
  /** Tells `onZoom` the transform when the user has changed it. */
  constructor(boxes, onZoom) {
    this.boxes = boxes;
    this.opened = null;
    this.transform = d3.zoomIdentity;
    this.pending = false;
    this.canvas = h("canvas", {
      tabindex: 0,
      role: "application",
      "aria-label":
        "Map of the files. Plus and minus zoom, and the arrows move. The list below has the same files.",
      onkeydown: (event) => this.press(event),
      onpointermove: (event) => this.hover(event),
      onpointerleave: () => this.point(null),
    });
    this.marker = h("div.marker", {hidden: true});
    this.tip = h("div.tip", {hidden: true});
    this.ticksAcross = h("div.ticks.across", {"aria-hidden": "true"});
    this.ticksUp = h("div.ticks.up", {"aria-hidden": "true"});
    this.labelRoom = 0;
    const title = ({name, axis}) => clipped(name, 40) + (axis.toScale ? "" : " (in order)");
    this.element =
      h("div.plot.repaints", {onrepaint: () => this.redraw()},
        h("div.axis-title.up", {}, title(boxes.y)), this.ticksUp,
        h("div.area", {}, this.canvas, this.marker, this.tip), this.ticksAcross,
        h("div.axis-title.across", {}, title(boxes.x)));
    this.zoom = d3.zoom()
                  .scaleExtent([1, MAX_ZOOM])
                  // The wheel alone scrolls the page.
                  .filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button))
                  .on("zoom", ({transform}) => {
                    if (transform === this.transform) return;
                    this.transform = transform;
                    this.redraw();
                    onZoom(transform);
                  });
    d3.select(this.canvas).call(this.zoom);
    new ResizeObserver(() => this.resize()).observe(this.canvas);
  }

  light(opened) {
    this.opened = opened;
    this.redraw();
  }

  follow(transform) {
    if (transform === this.transform) return;
    this.transform = transform;
    d3.select(this.canvas).call(this.zoom.transform, transform);
    this.redraw();
  }

  zoomBy(factor) {
    d3.select(this.canvas).call(this.zoom.scaleBy, factor);
  }

  /** Outlines one file, or none. */
  point(file) {
    this.marker.hidden = file === null;
    this.tip.hidden = true;
    if (file === null) return;
    const {clientWidth, clientHeight} = this.canvas;
    const [left, top, right, bottom] =
      rectangle(this.boxes, file, this.view(), clientWidth, clientHeight);
    const inset = [top, clientWidth - right, clientHeight - bottom, left];
    this.marker.style.inset = inset.map((side) => `${Math.max(-4, side)}px`).join(" ");
  }

  view() {
    const {clientWidth: width, clientHeight: height} = this.canvas;
    const [left, top] = this.transform.invert([0, 0]);
    const [right, bottom] = this.transform.invert([width, height]);
    return {
      x0: Math.max(0, left / width),
      x1: Math.min(1, right / width),
      y0: Math.max(0, 1 - bottom / height),
      y1: Math.min(1, 1 - top / height),
    };
  }

  resize() {
    if (!this.canvas.isConnected) return;
    this.zoom.translateExtent([[0, 0], [this.canvas.clientWidth, this.canvas.clientHeight]]);
    this.zoomBy(1);
    this.redraw();
  }

  redraw() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      if (this.canvas.clientWidth > 0) this.draw();
    });
  }

  draw() {
    const {canvas, boxes} = this;
    const view = this.view();
    const up = tickLabels(boxes.y.axis, view.y0, view.y1, TICKS_UP, "bottom");
    // The room only grows, so that zooming does not make the map's edge jump to and fro.
    this.labelRoom = Math.max(this.labelRoom, ...up.map((label) => label.textContent.length));
    this.ticksUp.style.width = `${this.labelRoom + 2}ch`;
    const density = Math.min(2, devicePixelRatio);
    canvas.width = Math.round(canvas.clientWidth * density);
    canvas.height = Math.round(canvas.clientHeight * density);
    paint(canvas, boxes, view, this.opened);
    const across = Math.max(2, Math.floor(canvas.clientWidth / 130));
    fill(this.ticksAcross, tickLabels(boxes.x.axis, view.x0, view.x1, across, "left"));
    fill(this.ticksUp, up);
    this.point(null);
  }

  press(event) {
    const move = MOVES[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || ZOOMS[event.key])) return;
    event.preventDefault();
    if (move) {
      const step = 80 / this.transform.k;
      d3.select(this.canvas).call(this.zoom.translateBy, move[0] * step, move[1] * step);
    } else {
      this.zoomBy(ZOOMS[event.key]);
    }
  }

  hover({offsetX, offsetY}) {
    const {clientWidth: width, clientHeight: height} = this.canvas;
    const [x, y] = this.transform.invert([offsetX, offsetY]);
    const {file, depth} = this.boxes.at(x / width, 1 - y / height, 1 / height / this.transform.k);
    this.point(file);
    if (file === null) return;
    const {listing} = this.boxes;
    fill(
      this.tip,
      h("strong", {}, `${count(listing.rows[file], "row")}, ${size(listing.bytes[file])}`),
      [this.boxes.x, this.boxes.y].map(
        (side) => h("div", {}, h("bdi", {}, clipped(side.name, 24)), ": ", rangeText(side, file))),
      depth > 1 && h("div.hint", {}, `The smallest of ${count(depth, "file")} here`));
    this.tip.classList.toggle("low", offsetY < height / 2);
    this.tip.hidden = false;
  }
}

function tickLabels(axis, from, to, wanted, side) {
  return axis.ticks(from, to, wanted)
    .filter(({at}) => at >= from && at <= to)
    .map(({at, label}) => {
      const tick = h("span", {}, h("bdi", {}, label));
      tick.style[side] = `${(100 * (at - from)) / (to - from)}%`;
      return tick;
    });
}
