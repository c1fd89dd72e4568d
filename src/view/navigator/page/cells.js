// The picture of numbered cells, kept as runs of pixels so that a map of any size fits.

import { data, height, onDataChanged, varints, width } from "./data.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

function unpack() {
  const numbers = varints(data.cells.runs);
  const ends = new Int32Array(numbers.length >> 1);
  const labels = new Int32Array(ends.length);
  const rows = new Int32Array(height + 1);
  let count = 1;
  for (let y = 0, run = 0; y < height; rows[++y] = run) {
    for (let x = 0; x < width; run++) {
      ends[run] = x += numbers[2 * run];
      labels[run] = numbers[2 * run + 1];
      count = Math.max(count, labels[run] + 1);
    }
  }
  return { ends, labels, rows, count };
}

/** Row `y` is the runs from `rows[y]` up to `rows[y + 1]`. */
export const runs = unpack();

function measure() {
  const [area, top, bottom] = [new Float64Array(runs.count), new Int32Array(runs.count), new Int32Array(runs.count)];
  const [longest, middleX, middleY] = [0, 0, 0].map(() => new Float32Array(runs.count));
  eachRun(0, height, (y, start, end, cell) => {
    if (end - start > longest[cell]) {
      longest[cell] = end - start;
      middleX[cell] = (start + end) / 2;
      middleY[cell] = y + 0.5;
    }
    if (area[cell] === 0) top[cell] = y;
    area[cell] += end - start;
    bottom[cell] = y + 1;
  });
  return { area, top, bottom, middleX, middleY };
}

/** Each cell's area, its first and last row, and the middle of its longest run. */
export const extents = measure();

onDataChanged((hasNewCells) => {
  if (!hasNewCells) return;
  Object.assign(runs, unpack());
  Object.assign(extents, measure());
});

/**
 * @param {number} top
 * @param {number} bottom
 * @param {(y: number, start: number, end: number, cell: number) => void} visit
 */
function eachRun(top, bottom, visit) {
  for (let y = top; y < bottom; y++) {
    for (let run = runs.rows[y], x = 0; x < width; x = runs.ends[run++]) {
      visit(y, x, runs.ends[run], runs.labels[run]);
    }
  }
}

/**
 * @param {number} x
 * @param {number} y
 */
function runAt(x, y) {
  let low = runs.rows[y];
  for (let high = runs.rows[y + 1] - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (runs.ends[middle] > x) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The cell of a pixel on the map.
 * @param {number} x
 * @param {number} y
 */
export function cellAt(x, y) {
  return runs.labels[runAt(x, y)];
}

/**
 * Fills `row` with the cells under evenly spaced points of row `y`; -1 stands for outside the map.
 * @param {Int32Array} row
 * @param {number} y
 * @param {number} left The first point.
 * @param {number} step
 */
export function sampleRow(row, y, left, step) {
  if (y < 0 || y >= height) return void row.fill(-1);
  let turn = data.wraps ? Math.floor(left / width) * width : 0;
  let filled = Math.min(row.length, Math.max(0, Math.ceil((turn - left) / step)));
  row.fill(-1, 0, filled);
  for (let run = runAt(left - turn, y); filled < row.length; run++) {
    if (run === runs.rows[y + 1]) {
      if (!data.wraps) return void row.fill(-1, filled);
      run = runs.rows[y];
      turn += width;
    }
    const cell = runs.labels[run];
    const end = Math.min(row.length, Math.ceil((runs.ends[run] + turn - left) / step));
    while (filled < end) row[filled++] = cell;
  }
}

/**
 * The cells whose entry in `list` equals `number`.
 * @param {number[]} list
 * @param {number} number
 */
export function cellsWith(list, number) {
  const cells = [];
  for (let at = list.indexOf(number); at >= 0; at = list.indexOf(number, at + 1)) cells.push(at);
  return cells;
}

/** @typedef {{area: Path2D, edge: Path2D, box: Box}} Outline */

/**
 * The area, edge and bounds of some cells. The bounds go the short way round the seam.
 * @param {number[]} cells
 * @returns {Outline | null}
 */
export function outlineOf(cells) {
  const inside = new Uint8Array(runs.count);
  let [top, bottom] = [height, 0];
  for (const cell of cells.filter((cell) => extents.area[cell] > 0)) {
    inside[cell] = 1;
    top = Math.min(top, extents.top[cell]);
    bottom = Math.max(bottom, extents.bottom[cell]);
  }
  if (top >= bottom) return null;
  const [area, edge] = [new Path2D(), new Path2D()];
  const columns = new Uint8Array(width);
  /** @type {number[]} The columns at which the row above enters and leaves the cells. */
  let above = [];
  for (let y = top; y <= bottom; y++) {
    /** @type {number[]} */
    const row = [];
    eachRun(y, Math.min(y + 1, bottom), (_, start, end, cell) => {
      if (!inside[cell]) return;
      if (row.at(-1) === start) row[row.length - 1] = end;
      else row.push(start, end);
    });
    const isJoined = data.wraps && row[0] === 0 && row.at(-1) === width;
    for (const x of isJoined ? row.slice(1, -1) : row) {
      edge.moveTo(x, y);
      edge.lineTo(x, y + 1);
    }
    for (let at = 0; at < row.length; at += 2) {
      area.rect(row[at], y, row[at + 1] - row[at], 1);
      columns.fill(1, row[at], row[at + 1]);
    }
    // Between each pair of these columns, exactly one of the two rows is inside.
    const changes = above.concat(row).sort((a, b) => a - b);
    for (let at = 0; at < changes.length; at += 2) {
      if (changes[at] === changes[at + 1]) continue;
      edge.moveTo(changes[at], y);
      edge.lineTo(changes[at + 1], y);
    }
    above = row;
  }
  let [left, right] = [columns.indexOf(1), columns.lastIndexOf(1) + 1];
  for (let x = left, last = left; data.wraps && x < width; x++) {
    if (!columns[x]) continue;
    if (last + 1 + width - x < right - left) [left, right] = [x, last + 1 + width];
    last = x;
  }
  return { area, edge, box: { left, top, right, bottom } };
}
