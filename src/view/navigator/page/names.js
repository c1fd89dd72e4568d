// Finds where names fit on the map, and keeps them from overlapping.

import { extents, runs, sampleRow } from "./cells.js";
import { height, width } from "./data.js";

/**
 * @typedef {{cell: number, number: number, x: number, y: number, room: number}} Spot
 * @typedef {{spots: Spot[], classes: Int32Array, area: Float64Array}} Naming Spots, and the cells that they are for.
 */

/**
 * For each cell, the point that is deepest inside its class. Sorted with the most room first.
 * @param {Int32Array} classes By cell.
 * @param {Naming} [earlier] Its spots are kept in the classes that have not changed since.
 * @returns {Naming}
 */
export function nameSpots(classes, earlier) {
  const changed = new Set(earlier ? [] : classes);
  for (let cell = 0; earlier && cell < Math.max(classes.length, earlier.classes.length); cell++) {
    if (classes[cell] === earlier.classes[cell] && extents.area[cell] === earlier.area[cell]) continue;
    changed.add(classes[cell]).add(earlier.classes[cell]);
  }
  let [top, bottom] = [height, 0];
  classes.forEach((number, cell) => {
    if (number === 0 || extents.area[cell] === 0 || !changed.has(number)) return;
    [top, bottom] = [Math.min(top, extents.top[cell]), Math.max(bottom, extents.bottom[cell])];
  });
  const fresh = top < bottom ? spotsInRows(classes, top, bottom).filter((spot) => changed.has(spot.number)) : [];
  const kept = earlier?.spots.filter((spot) => !changed.has(spot.number)) ?? [];
  return { spots: kept.concat(fresh).sort((a, b) => b.room - a.room || a.cell - b.cell), classes, area: extents.area };
}

/**
 * The spots in some rows of the map. They are right for the classes that have no other rows.
 * @param {Int32Array} classes
 * @param {number} top
 * @param {number} bottom
 * @returns {Spot[]}
 */
function spotsInRows(classes, top, bottom) {
  const step = Math.ceil(Math.sqrt((width * height) / 3e6));
  // The first and the last row count as an edge, so there is a spare one at each end.
  const first = Math.max(0, Math.floor(top / step) - 1);
  const [columns, rows] = [Math.ceil(width / step), Math.ceil(Math.min(height, bottom + step) / step) - first];
  const cells = new Int32Array(columns * rows);
  for (let y = 0; y < rows; y++) {
    sampleRow(cells.subarray(y * columns, (y + 1) * columns), (first + y) * step, 0, step);
  }
  // Distance to the class's edge, swept down and then up. Names are wide, so rows count for more.
  const [ACROSS, DOWN, SLANT] = [2, 4, 5];
  const depth = new Uint16Array(cells.length);
  const owners = cells.map((cell) => classes[cell]);
  /** @type {(at: number, other: number, cost: number) => number} */
  const via = (at, other, cost) => (owners[other] === owners[at] ? depth[other] + cost : cost >> 1);
  for (const way of [1, -1]) {
    for (let y = way > 0 ? 1 : rows - 2; y > 0 && y < rows - 1; y += way) {
      for (let x = way > 0 ? 1 : columns - 2; x > 0 && x < columns - 1; x += way) {
        const at = y * columns + x;
        const over = at - way * columns;
        const near = Math.min(
          via(at, at - way, ACROSS),
          via(at, over, DOWN),
          via(at, over - 1, SLANT),
          via(at, over + 1, SLANT),
        );
        depth[at] = way > 0 ? near : Math.min(near, depth[at]);
      }
    }
  }
  const best = new Int32Array(runs.count);
  cells.forEach((cell, at) => {
    if (depth[at] > depth[best[cell]]) best[cell] = at;
  });
  const spots = Array.from(best, (at, cell) => ({
    cell,
    number: classes[cell],
    x: (at % columns) * step + 0.5,
    y: (first + Math.floor(at / columns)) * step + 0.5,
    room: (depth[at] / ACROSS) * step,
  }));
  return spots.filter((spot) => spot.number > 0 && spot.room > 0);
}

/** The parts of the screen that already have writing on them. */
export class Crowd {
  /** @type {Set<number>} */
  #taken = new Set();

  /**
   * Reserves a rectangle and returns true, unless part of it is already taken.
   * @param {number} left
   * @param {number} top
   * @param {number} wide
   * @param {number} high
   */
  claim(left, top, wide, high) {
    const squares = [];
    for (let y = top >> 3; y <= (top + high) >> 3; y++) {
      for (let x = left >> 3; x <= (left + wide) >> 3; x++) {
        if (this.#taken.has(y * 4096 + x)) return false;
        squares.push(y * 4096 + x);
      }
    }
    squares.forEach((square) => this.#taken.add(square));
    return true;
  }
}
