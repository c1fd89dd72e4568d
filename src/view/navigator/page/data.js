// The map that the page carries.

import { byId } from "./dom.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {[kind: number, index: number]} Choice One record.
 * @typedef {[kind: number, records: number[]]} Links
 * @typedef {string | Links | {source: string}} Field
 * @typedef {[kind: number, fact: number] | null} Follows
 * @typedef {{day: number, bookmarks: [name: string, day: number][]}} Calendar
 * @typedef {{label: string, inverse: string, is_inherited: boolean, values: Field[], of_record: number[], changes: [day: number, record: number, value: number][]}} Fact
 * @typedef {{file: string, labels: string[], rows: string}} Origins
 * @typedef {{id: string, name?: string, keys?: string[], source: string, at?: Point, color?: number[], fields: [string, Field][]}} MapRecord
 * @typedef {{name: string, of_cell: number[], records: MapRecord[], facts: Fact[], calendar: Calendar | null, follows: Follows}} Kind
 * @typedef {{name: string, color: string, stripe: string}} LayerClass
 * @typedef {{name: string, of_cell: number[], classes: LayerClass[], kind: number, picture: string | null, readings: LayerClass[], is_ordered: boolean, day: number | null, follows: Follows}} Layer
 * @typedef {{points: Point[], width: number, color: string}} Line
 * @typedef {{name: string, color: string, marker: string, points: Point[], captions: string[], lines: Line[], shown: boolean, key: LayerClass[], kind: number, line_records: number[], origins: Origins | null}} Overlay
 * @typedef {{kind: string, id?: number, key?: string}} Subject
 * @typedef {{file?: string, line?: number, x?: number, y?: number, picture?: string, pictureSize?: Point, lon?: number, lat?: number}} Place
 * @typedef {{severity: string, code: string, message: string, remedy?: string, step?: string, subject?: Subject, related?: Subject[], callers?: {file: string, line: number}[]} & Place} Finding
 * @typedef {object} Data
 * @property {string} title
 * @property {string} [folder] The folder of the source files. Only a served page may have it.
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
 * Calls `follow` whenever an edit or a new date has changed `data`. Modules are told in the order of their imports.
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

/**
 * Unpacks Base64-encoded varints.
 * @param {string} packed
 */
export function varints(packed) {
  const bytes = atob(packed);
  const numbers = new Int32Array(bytes.length);
  let count = 0;
  for (let at = 0, shift = 0; at < bytes.length; at++) {
    const byte = bytes.charCodeAt(at);
    numbers[count] |= (byte & 0x7f) << shift;
    shift = byte & 0x80 ? shift + 7 : 0;
    if (shift === 0) count++;
  }
  return numbers.subarray(0, count);
}
