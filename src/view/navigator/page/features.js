// The lines and points of the overlays as things to click.

import { data, onDataChanged, varints, width, wrapped } from "./data.js";

/**
 * @typedef {import("./data.js").Overlay} Overlay
 * @typedef {import("./data.js").Point} Point
 * @typedef {{label: string, source: string, at: Point, holder?: import("./data.js").Choice}} Position
 */

/** @type {WeakMap<object, {packed: string, rows: Int32Array}>} */
const originRows = new WeakMap();

/**
 * Three numbers for each point: its label, its record and its line.
 * @param {import("./data.js").Origins} origins
 */
function rowsOf(origins) {
  const known = originRows.get(origins);
  if (known?.packed === origins.rows) return known.rows;
  const rows = varints(origins.rows);
  rows.forEach((zigzag, at) => (rows[at] = ((zigzag >>> 1) ^ -(zigzag & 1)) + (at < 3 ? 0 : rows[at - 3])));
  originRows.set(origins, { packed: origins.rows, rows });
  return rows;
}

/**
 * How far east of `from` a column is, the short way round.
 * @param {number} from
 * @param {number} to
 */
export function eastward(from, to) {
  return data.wraps ? wrapped(to - from + width / 2) - width / 2 : to - from;
}

/**
 * The nearest shown point within `reach` that is written in a file.
 * @param {Point} place
 * @param {number} reach
 * @returns {Position | undefined}
 */
export function positionNear([x, y], reach) {
  let found;
  for (const { shown, origins, points, kind } of data.overlays) {
    if (!shown || !origins) continue;
    let nearest = -1;
    for (let at = 0; at < points.length; at++) {
      if (Math.abs(points[at][1] - y) > reach) continue;
      const distance = Math.hypot(eastward(x, points[at][0]), points[at][1] - y);
      if (distance < reach) [nearest, reach] = [at, distance];
    }
    if (nearest < 0) continue;
    const [label, record, line] = rowsOf(origins).subarray(nearest * 3);
    const holder = record > 0 ? /** @type {import("./data.js").Choice} */ ([kind, record - 1]) : undefined;
    found = { label: origins.labels[label], source: `${origins.file}:${line}`, at: points[nearest], holder };
  }
  return found;
}

/** @type {{at: Point, choice: import("./data.js").Choice}[] | undefined} The records that stand at a place. */
let standing;
onDataChanged(() => (standing = undefined));

/**
 * The nearest record that stands within `reach`, such as a city.
 * @param {Point} place
 * @param {number} reach
 */
export function standingNear([x, y], reach) {
  if (!standing) {
    standing = [];
    for (const [kind, { records }] of data.kinds.entries()) {
      records.forEach(({ at }, index) => at && standing?.push({ at, choice: [kind, index] }));
    }
  }
  let found;
  for (const { at, choice } of standing) {
    const distance = Math.hypot(eastward(x, at[0]), at[1] - y);
    if (distance < reach) [found, reach] = [choice, distance];
  }
  return found;
}

/**
 * The record of the nearest shown line within `reach`.
 * @param {Point} place
 * @param {number} reach
 */
export function lineNear([x, y], reach) {
  /** @type {import("./data.js").Choice | undefined} */
  let found;
  for (const { shown, lines, line_records, kind } of data.overlays) {
    for (const [number, record] of shown ? line_records.entries() : []) {
      const { points } = lines[number];
      for (let at = 1; at < points.length; at++) {
        const [left, top] = [eastward(x, points[at - 1][0]), points[at - 1][1] - y];
        const [right, down] = [eastward(points[at - 1][0], points[at][0]), points[at][1] - points[at - 1][1]];
        const share = Math.max(0, Math.min(1, -(left * right + top * down) / (right * right + down * down || 1)));
        const distance = Math.hypot(left + right * share, top + down * share);
        if (distance < reach) [found, reach] = [[kind, record - 1], distance];
      }
    }
  }
  return found;
}

/**
 * The lines of a record, each unwrapped so that it does not jump at the seam.
 * @param {import("./data.js").Choice} choice
 */
export function linesOf([kind, index]) {
  const lines = data.overlays
    .filter((overlay) => overlay.kind === kind)
    .flatMap(({ lines, line_records }) => lines.filter((_, at) => line_records[at] === index + 1));
  return lines.map(({ points }) => {
    let last = points[0]?.[0];
    return points.map(([x, y]) => /** @type {Point} */ ([(last += eastward(last, x)), y]));
  });
}

/**
 * @param {Point[][]} lines
 * @returns {import("./cells.js").Outline | null}
 */
export function outlineOfLines(lines) {
  const [edge, box] = [new Path2D(), { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity }];
  for (const points of lines) {
    points.forEach(([x, y], at) => {
      edge[at === 0 ? "moveTo" : "lineTo"](x, y);
      [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x + 1)];
      [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y + 1)];
    });
  }
  return box.left < box.right ? { area: new Path2D(), edge, box } : null;
}
