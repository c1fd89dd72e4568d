// Finds what lies under the pointer, and makes each kind of edit.

import { height, width, wrapped } from "../../../../view/navigator/page/data.js";
import { centres, change, cutCurve, nearestTurn } from "./sheets.js";

/**
 * @typedef {import("./sheets.js").Sheet} Sheet
 * @typedef {import("./sheets.js").Point} Point
 * @typedef {object} Hit A vertex, or a place on the edge from `id` to `to`.
 * @property {Sheet} sheet
 * @property {number} id
 * @property {number} [to]
 * @property {number} [share] How far along that edge the place is, from 0 to 1.
 * @property {Point} place Near the pointer.
 * @property {number} shift How far east of the sheet's coordinates `place` is.
 * @property {number} distance
 */

/** Linked outlines share a vertex or an edge where they are within this many grid pixels. */
const SHARED_WITHIN = 1.5;
/**
 * Linked outlines that share an edge count as the same outline if their sizes differ by at most
 * this factor.
 */
const SAME_OUTLINE = 1.1;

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
      let [east, south, along] = [xs[at] + shift, ys[at], 0];
      if (onEdges) {
        const [right, down] = [xs[at + 1] - xs[at], ys[at + 1] - ys[at]];
        along = ((x - east) * right + (y - south) * down) / (right * right + down * down || 1);
        along = Math.max(0, Math.min(1, along));
        east += right * along;
        south += down * along;
      } else if (ids[at] < 0) continue;
      const distance = Math.hypot(east - x, south - y);
      if (distance >= (best?.distance ?? reach)) continue;
      const start = ids.findLastIndex((vertex, index) => index <= at && vertex >= 0);
      const end = ids.findIndex((vertex, index) => index > at && vertex >= 0);
      const [id, to, share] = [ids[start], onEdges ? ids[end] : undefined, (at + along - start) / (end - start)];
      if (id !== except && to !== except) best = { sheet, id, to, share, place: [east, south], shift, distance };
    }
  });
  return best;
}

/**
 * The vertex under the pointer, or else the edge. The hit on the nearest sheet comes first, then
 * any on a sheet that shares it.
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
 * The centre point under the pointer, if there is one.
 * @param {Point} place
 * @param {number} reach
 * @returns {Hit[]}
 */
export function centresAt([x, y], reach) {
  const hits = centres.vertices.map((_, id) => {
    const centre = centres.at(id);
    const east = nearestTurn(centre.x, x);
    const place = /** @type {Point} */ ([east, centre.y]);
    return { sheet: centres, id, place, shift: east - centre.x, distance: Math.hypot(east - x, centre.y - y) };
  });
  return hits
    .filter((hit) => hit.distance < reach)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 1);
}

/**
 * Converts a position to a sheet's range. Outlines on the globe wrap around; other sheets may
 * extend past the map's edges.
 * @param {Sheet} sheet
 * @param {Point} place
 */
function held(sheet, [x, y]) {
  const east = sheet.isOnGlobe ? wrapped(x) : Math.max(-width, Math.min(2 * width, x));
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
 * Deletes those of the given vertices that have no links left.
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
 * @typedef {import("./sheets.js").Place} Place
 * @type {(from: Place, to: Place) => Place}
 */
const offsetOf = (from, to) => ({ x: to.x - from.x, y: to.y - from.y });

/**
 * Sets a vertex's control point towards one of its neighbours.
 * @param {Sheet} sheet
 * @param {number} id
 * @param {number} towards
 * @param {Place} handle
 */
function setHandle(sheet, id, towards, handle) {
  const vertex = sheet.at(id);
  const handles = vertex.links.map((link, at) =>
    link === towards ? handle : (vertex.handles?.[at] ?? { x: 0, y: 0 }),
  );
  change(sheet, id, { ...vertex, handles });
}

/**
 * Returns the vertex that was hit, or inserts one if an edge was hit. A curve keeps its shape.
 * @param {Hit} hit
 */
export function vertexAt({ sheet, id, to, share = 0, place, shift }) {
  if (to === undefined) return id;
  const [added, { links, ring }, curve] = [sheet.vertices.length, sheet.at(id), sheet.curve(id, to)];
  const parts = curve && cutCurve(curve, share);
  const position = held(sheet, parts ? [parts[3].x, parts[3].y] : [place[0] - shift, place[1]]);
  change(sheet, added, { ...position, links: links[1] === to ? [id, to] : [to, id], ring });
  relink(sheet, id, to, added);
  relink(sheet, to, id, added);
  if (parts) {
    setHandle(sheet, id, added, offsetOf(parts[0], parts[1]));
    setHandle(sheet, added, id, offsetOf(parts[3], parts[2]));
    setHandle(sheet, added, to, offsetOf(parts[3], parts[4]));
    setHandle(sheet, to, added, offsetOf(parts[6], parts[5]));
  }
  return added;
}

/**
 * Deletes a vertex and joins its two neighbours. A mask's triangle is deleted whole, and a junction
 * loses all its lines.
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
 * Deletes the smallest of the outlines that were hit. A linked mask loses its outline only if that
 * has about the same size, because an island in one mask may be part of an ice cap in the other.
 * @param {Hit[]} hits
 */
export function deleteOutline(hits) {
  const rings = hits.flatMap(({ sheet, id }) => {
    const stroke = sheet.strokes.find(({ ids }) => ids.includes(id));
    return stroke ? [{ sheet, stroke, size: stroke.right - stroke.left + stroke.bottom - stroke.top }] : [];
  });
  const smallest = Math.min(...rings.map(({ size }) => size));
  for (const { sheet, stroke } of rings.filter(({ size }) => size <= smallest * SAME_OUTLINE)) {
    for (const id of stroke.ids) if (id >= 0) change(sheet, id, null);
  }
}

/**
 * Deletes a line of the borders.
 * @param {Hit} hit
 */
export function deleteEdge({ sheet, id, to = id }) {
  relink(sheet, id, to, null);
  relink(sheet, to, id, null);
  sweep(sheet, [id, to]);
}

/**
 * Merges two points of the borders.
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
  const edges = ids.map((id, at) => [id, ids[(at + 1) % ids.length]]).slice(0, ids.length - Number(!isClosed));
  // Each vertex lists the one before it first.
  for (const [from, to] of edges) relink(sheet, to, null, from);
  for (const [from, to] of edges) relink(sheet, from, null, to);
  sweep(sheet, ids);
}
