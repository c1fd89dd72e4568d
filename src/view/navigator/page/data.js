// The map that the page carries, and helpers for showing it. Text from it is only ever set as text.

/**
 * @typedef {[number, number]} Point
 * @typedef {[kind: number, records: number[]]} Links
 * @typedef {{id: string, name?: string, keys?: string[], source: string, at?: Point, fields: [string, string | Links][]}} MapRecord
 * @typedef {{name: string, of_cell: number[], records: MapRecord[]}} Kind
 * @typedef {{name: string, color: string, stripe: string}} LayerClass
 * @typedef {{name: string, of_cell: number[], classes: LayerClass[], kind: number, picture: string | null}} Layer
 * @typedef {{points: Point[], width: number, color: string}} Line
 * @typedef {{name: string, color: string, marker: string, points: Point[], captions: string[], lines: Line[], shown: boolean}} Overlay
 * @typedef {{severity: string, code: string, message: string, remedy?: string, file?: string, line?: number, x?: number, y?: number}} Finding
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
 * @property {[number, number, number, number] | null} focus
 */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");
export const { width, height } = data.cells;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * Lists items a page at a time, so that a list of any length opens at once.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} show
 */
export function appendPaged(parent, items, show, from = 0) {
  const to = from + 100;
  const rows = items.slice(from, to).map(show);
  parent.append(...rows);
  if (from > 0) rows[0].focus();
  if (to >= items.length) return;
  const showRest = () => {
    more.remove();
    appendPaged(parent, items, show, to);
  };
  const more = button("row more", showRest, `Show more (${figure(items.length - to)} left)`);
  parent.append(more);
}

/** @param {number} number */
export function figure(number) {
  return number.toLocaleString("en");
}

/**
 * "State 12", or the kind alone where records go by name.
 * @param {Kind} kind
 * @param {MapRecord} record
 */
export function designation(kind, record) {
  return `${kind.name} ${record.id}`.trim();
}

/** @param {Finding} finding */
export function placeOf({ file, line, x, y }) {
  const text = [file, line].filter((part) => part !== undefined).join(":");
  return [text, x === undefined ? "" : `pixel ${x}, ${y}`].filter(Boolean).join(" · ");
}
