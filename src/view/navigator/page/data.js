// The map that the page carries.

import { byId } from "./dom.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {[kind: number, records: number[]]} Links
 * @typedef {{id: string, name?: string, keys?: string[], source: string, at?: Point, fields: [string, string | Links | {source: string}][]}} MapRecord
 * @typedef {{name: string, of_cell: number[], records: MapRecord[]}} Kind
 * @typedef {{name: string, color: string, stripe: string}} LayerClass
 * @typedef {{name: string, of_cell: number[], classes: LayerClass[], kind: number, picture: string | null}} Layer
 * @typedef {{points: Point[], width: number, color: string}} Line
 * @typedef {{name: string, color: string, marker: string, points: Point[], captions: string[], lines: Line[], shown: boolean}} Overlay
 * @typedef {{kind: string, id?: number, key?: string}} Subject
 * @typedef {{file?: string, line?: number, x?: number, y?: number, picture?: string, pictureSize?: Point, lon?: number, lat?: number}} Place
 * @typedef {{severity: string, code: string, message: string, remedy?: string, subject?: Subject, related?: Subject[]} & Place} Finding
 * @typedef {object} Data
 * @property {string} title
 * @property {{width: number, height: number, runs: string}} cells
 * @property {boolean} wraps
 * @property {"from_bottom" | "lon_lat"} coordinates
 * @property {number[]} ground By cell: an index into `ground_colors`; 0 is land.
 * @property {string[]} ground_colors
 * @property {Kind[]} kinds
 * @property {Layer[]} layers
 * @property {Overlay[]} overlays
 * @property {Finding[] | null} findings
 * @property {number} layer
 * @property {{left: number, top: number, whole_height: number} | null} part Where a tile lies in its map.
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");
export const { width, height } = data.cells;

/**
 * Calls `follow` whenever the editor has changed `data`. Modules are told in the order of their imports.
 * @param {(hasNewCells: boolean) => void} follow
 */
export function onDataChanged(follow) {
  document.addEventListener("datachanged", (event) => follow(/** @type {CustomEvent} */ (event).detail.cells));
}

/**
 * Names a record, as in "State 12". Records without an ID get only the kind.
 * @param {Kind} kind
 * @param {MapRecord} record
 */
export function designation(kind, record) {
  return `${kind.name} ${record.id}`.trim();
}

/**
 * Wraps `x` into the map's width. On a map that does not wrap, it is returned unchanged.
 * @param {number} x
 */
export function wrapped(x) {
  return data.wraps ? x - Math.floor(x / width) * width : x;
}
