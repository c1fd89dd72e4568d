// Finds what lies under the pointer, and makes each kind of edit.

import { height, width, wrapped } from "../../view/navigator/page/data.js";
import { change, nearestTurn } from "./sheets.js";

/**
 * @typedef {import("./sheets.js").Sheet} Sheet
 * @typedef {import("./sheets.js").Point} Point
 * @typedef {object} Hit A vertex, or a place on the edge from `id` to `to`.
 * @property {Sheet} sheet
 * @property {number} id
 * @property {number} [to]
 * @property {Point} place Near the pointer.
 * @property {number} shift How far east of the sheet's own coordinates `place` is.
 * @property {number} distance
 */

/** Linked outlines share a vertex or an edge where they are this near, in pixels of the grid. */
const SHARED_WITHIN = 1.5;

/**
 * The nearest vertex within reach, or with `onEdges` the nearest place on an edge.
 * @param {Sheet} sheet
 * @param {Point} place
 * @param {number} reach
 * @param {boolean} onEdges
 * @param {number} except A vertex to pass over, with its edges.
 */
function nearestOn(sheet, [x, y], reach, onEdges, except = -1) {
  /** @type {Hit | undefined} */
  let best;
  sheet.within({ left: x - reach, right: x + reach, top: y - reach, bottom: y + reach }, ({ xs, ys, ids }, shift) => {
    for (let at = 0; at < xs.length - Number(onEdges); at++) {
      let [east, south] = [xs[at] + shift, ys[at]];
      if (onEdges) {
        const [right, down] = [xs[at + 1] - xs[at], ys[at + 1] - ys[at]];
        const along = ((x - east) * right + (y - south) * down) / (right * right + down * down || 1);
        east += right * Math.max(0, Math.min(1, along));
        south += down * Math.max(0, Math.min(1, along));
      } else if (ids[at] < 0) continue;
      const distance = Math.hypot(east - x, south - y);
      if (distance >= (best?.distance ?? reach)) continue;
      const id = /** @type {number} */ (ids.findLast((own, index) => index <= at && own >= 0));
      const to = onEdges ? ids.find((own, index) => index > at && own >= 0) : undefined;
      if (id !== except && to !== except) best = { sheet, id, to, place: [east, south], shift, distance };
    }
  });
  return best;
}

/**
 * The vertex under the pointer, or else the edge; first of the nearest sheet, then of the one that shares it.
 * @param {Sheet[]} among
 * @param {Point} place
 * @param {number} reach
 * @returns {Hit[]}
 */
export function hitsAt(among, place, reach, except = -1) {
  for (const onEdges of [false, true]) {
    const found = among.flatMap((sheet) => nearestOn(sheet, place, reach, onEdges, except) ?? []);
    const [first] = found.sort((a, b) => a.distance - b.distance);
    if (!first) continue;
    const others = among.filter((sheet) => sheet !== first.sheet);
    const shared = Math.min(reach, SHARED_WITHIN);
    return [first, ...others.flatMap((sheet) => nearestOn(sheet, first.place, shared, onEdges) ?? [])];
  }
  return [];
}

/**
 * A place as a sheet holds it. Outlines go round the globe; borders may run on past its edges.
 * @param {Sheet} sheet
 * @param {Point} place
 */
function held(sheet, [x, y]) {
  const east = sheet.isMask ? wrapped(x) : Math.max(-width, Math.min(2 * width, x));
  return { x: east, y: Math.max(0, Math.min(height, y)) };
}

/**
 * Changes one of a vertex's links. Without `from` it is added, and without `to` removed.
 * @param {Sheet} sheet
 * @param {number} id
 * @param {number | null} from
 * @param {number | null} to
 */
function relink(sheet, id, from, to) {
  const { links } = sheet.at(id);
  const wanted = from === null ? [...links, to] : links.map((link) => (link === from ? to : link));
  const kept = [...new Set(wanted)].filter((link) => link !== null).filter((link) => link !== id);
  change(sheet, id, { ...sheet.at(id), links: kept });
}

/**
 * Deletes those of some vertices that no line leads to any more.
 * @param {Sheet} sheet
 * @param {readonly number[]} ids
 */
function sweep(sheet, ids) {
  for (const id of ids) if (sheet.vertices[id]?.links.length === 0) change(sheet, id, null);
}

/**
 * @param {Sheet} sheet
 * @param {number} id
 * @param {Point} place
 */
export function moveVertex(sheet, id, place) {
  change(sheet, id, { ...sheet.at(id), ...held(sheet, place) });
}

/**
 * The vertex that was hit; on an edge, a new one there.
 * @param {Hit} hit
 */
export function vertexAt({ sheet, id, to, place, shift }) {
  if (to === undefined) return id;
  const added = sheet.vertices.length;
  change(sheet, added, { ...held(sheet, [place[0] - shift, place[1]]), links: [id, to] });
  relink(sheet, id, to, added);
  relink(sheet, to, id, added);
  return added;
}

/**
 * Deletes a vertex and joins its two neighbours. A triangle of a mask goes whole, and so do a junction's lines.
 * @param {Hit} hit
 */
export function deleteVertex({ sheet, id }) {
  const { links } = sheet.at(id);
  if (sheet.isMask && sheet.at(links[0]).links.includes(links[1])) {
    return [id, ...links].forEach((corner) => change(sheet, corner, null));
  }
  links.forEach((link, at) => relink(sheet, link, id, links.length === 2 ? links[1 - at] : null));
  change(sheet, id, null);
  sweep(sheet, links);
}

/**
 * Deletes a line of the borders, or the whole outline that an edge is part of.
 * @param {Hit} hit
 */
export function deleteEdge({ sheet, id, to = id }) {
  if (sheet.isMask) {
    const ring = sheet.strokes.find(({ ids }) => ids.includes(id));
    return ring?.ids.forEach((own) => own >= 0 && change(sheet, own, null));
  }
  relink(sheet, id, to, null);
  relink(sheet, to, id, null);
  sweep(sheet, [id, to]);
}

/**
 * Makes one point of the borders out of two.
 * @param {Sheet} sheet
 * @param {number} id
 * @param {number} into
 */
export function mergeVertex(sheet, id, into) {
  for (const link of sheet.at(id).links) {
    relink(sheet, link, id, into);
    relink(sheet, into, null, link);
  }
  change(sheet, id, null);
  sweep(sheet, [into]);
}

/**
 * Draws lines through places. A border joins whatever its places lie on.
 * @param {Sheet} sheet
 * @param {Point[]} places Unbroken at the date line.
 * @param {boolean} isClosed
 */
export function addStroke(sheet, places, isClosed) {
  const meets = (/** @type {Point} */ place) => (sheet.isMask ? undefined : hitsAt([sheet], place, 0.01)[0]);
  const shift = places.map(meets).find(Boolean)?.shift ?? nearestTurn(0, places[0][0] - width / 2);
  const ids = places.map((place) => {
    const hit = meets(place);
    if (hit?.shift === shift) return vertexAt(hit);
    change(sheet, sheet.vertices.length, { ...held(sheet, [place[0] - shift, place[1]]), links: [] });
    return sheet.vertices.length - 1;
  });
  for (let at = 0; at < ids.length - Number(!isClosed); at++) {
    const next = ids[(at + 1) % ids.length];
    relink(sheet, ids[at], null, next);
    relink(sheet, next, null, ids[at]);
  }
  sweep(sheet, ids);
}
