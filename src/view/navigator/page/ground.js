// Paints a layer's cells and borders, pixel by pixel, straight from the runs.

import { camera, toMap } from "./camera.js";
import { extents, runs, sampleRow } from "./cells.js";
import { data, onDataChanged } from "./data.js";

const INK = packed("#161e2a");
const OUTSIDE = packed("#10161f");
const surface = document.createElement("canvas");
/** @type {Map<number, ImageData>} One for each sharpness, as making them is slow. */
const buffers = new Map();

/**
 * A colour as the four bytes of a canvas pixel.
 * @param {string} css
 */
function packed(css) {
  const rgb = parseInt(css.slice(1), 16);
  return (0xff << 24) | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/**
 * @param {number} color
 * @param {number} ink
 * @param {number} share Out of 256.
 */
function inked(color, ink, share) {
  if (color === 0) return (ink & 0xffffff) | (Math.min(255, share) << 24);
  const redBlue = ((color & 0xff00ff) * (256 - share) + (ink & 0xff00ff) * share) >>> 8;
  const green = ((color & 0xff00) * (256 - share) + (ink & 0xff00) * share) >>> 8;
  return (0xff << 24) | (redBlue & 0xff00ff) | (green & 0xff00);
}

/**
 * Converts a list by cell to a typed array, and estimates the median width of the areas that it
 * numbers.
 * @param {number[]} list
 */
function division(list) {
  const numbers = Int32Array.from({ length: runs.count }, (_, cell) => list[cell] ?? 0);
  /** @type {Map<number, number>} */
  const areas = new Map();
  numbers.forEach((number, cell) => areas.set(number, (areas.get(number) ?? 0) + extents.area[cell]));
  const sorted = [...areas.values()].sort((a, b) => a - b);
  return { numbers, span: Math.sqrt(sorted[sorted.length >> 1]) };
}

function surveyCells() {
  const finest = division(Array.from({ length: runs.count }, (_, cell) => cell));
  return { finest, isLand: Uint8Array.from(finest.numbers, (cell) => (data.ground[cell] ? 0 : 1)) };
}

let surveyed = surveyCells();
onDataChanged(() => (surveyed = surveyCells()));

/** @param {import("./data.js").Layer} layer */
export function styleOf(layer) {
  const classes = division(layer.of_cell);
  /** @param {"color" | "stripe"} which */
  const colors = (which) =>
    classes.numbers.map((number, cell) => {
      if (number > 0) return packed(layer.classes[number - 1][which]);
      return layer.picture ? 0 : packed(data.ground_colors[data.ground[cell] ?? 0]);
    });
  const records = division(data.kinds[layer.kind]?.of_cell ?? []);
  return { classes, records, fill: colors("color"), stripe: colors("stripe") };
}

/**
 * Borders fade as what they enclose gets too small to see.
 * @param {number} span
 * @param {number} full
 */
function strength(span, full) {
  return Math.round(full * Math.max(0, Math.min(1, (span * camera.zoom - 3) / 14)));
}

/**
 * @param {ReturnType<typeof styleOf>} style
 * @param {number} columns
 * @param {number} rows
 * @param {number} sharpness Pixels of the result to one of the viewport: 1 or 2.
 * @param {string | undefined} coastColor
 */
export function paintGround({ classes, records, fill, stripe }, columns, rows, sharpness, coastColor) {
  const { finest, isLand } = surveyed;
  let image = buffers.get(sharpness);
  if (image?.width !== columns || image.height !== rows) {
    buffers.set(sharpness, (image = new ImageData(columns, rows)));
  }
  const pixels = new Int32Array(image.data.buffer);
  // When zoomed in, the user is looking at the smallest cells, so their borders get darker again.
  const minor = strength(finest.span, 26) + strength(finest.span / 8, 26);
  const middle = Math.max(minor, strength(records.span, 62) + strength(finest.span / 8, 30));
  const major = Math.max(middle, strength(classes.span * 1.5, 150));
  const coastInk = coastColor ? packed(coastColor) : INK;
  const coast = coastColor ? 256 : 90 + strength(finest.span, 70);

  /** @type {(color: number, a: number, b: number) => number} */
  const border = (color, a, b) => {
    if (b < 0) return color;
    if (isLand[a] !== isLand[b]) return inked(color, coastInk, coast);
    let share = records.numbers[a] === records.numbers[b] ? minor : middle;
    if (classes.numbers[a] !== classes.numbers[b]) share = major;
    return inked(color, INK, isLand[a] ? share : share >> 1);
  };

  const step = 1 / (camera.zoom * sharpness);
  const [left, top] = toMap(0.5 / sharpness, 0.5 / sharpness);
  const slant = Math.round((left + top) / step);
  // Each row has a spare cell at both ends. At double sharpness a border takes a pixel on each side.
  let [above, row, below] = [0, 0, 0].map(() => new Int32Array(columns + 2));
  /** @type {(into: Int32Array, y: number) => void} */
  const sample = (into, y) => sampleRow(into, Math.floor(top + y * step), left - step, step);
  sample(row, -1);
  sample(below, 0);
  const isDouble = sharpness > 1;
  for (let y = 0, at = 0; y < rows; y++) {
    [above, row, below] = [row, below, above];
    sample(below, y + 1);
    for (let x = 1; x <= columns; x++, at++) {
      const cell = row[x];
      if (cell < 0) {
        pixels[at] = OUTSIDE;
        continue;
      }
      const color = ((x + y + slant) >> sharpness) & 6 ? fill[cell] : stripe[cell];
      if (row[x + 1] !== cell) pixels[at] = border(color, cell, row[x + 1]);
      else if (below[x] !== cell) pixels[at] = border(color, cell, below[x]);
      else if (isDouble && row[x - 1] !== cell) pixels[at] = border(color, cell, row[x - 1]);
      else if (isDouble && above[x] !== cell) pixels[at] = border(color, cell, above[x]);
      else pixels[at] = color;
    }
  }
  if (surface.width !== columns || surface.height !== rows) [surface.width, surface.height] = [columns, rows];
  surface.getContext("2d")?.putImageData(image, 0, 0);
  return surface;
}
