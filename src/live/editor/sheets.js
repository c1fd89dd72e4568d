// The drawings, and their history. Outlines and borders are both vertices with links; in an outline each has two.

import { data, height, width } from "../../view/navigator/page/data.js";

/**
 * @typedef {import("../../view/navigator/page/data.js").Point} Point
 * @typedef {Readonly<{x: number, y: number, links: readonly number[]}>} Vertex
 * @typedef {{name: string, kind: "outlines" | "borders", inverted: boolean, nodes: (Vertex | null)[]}} Stored
 * @typedef {[sheet: Sheet, id: number, before: Vertex | null, after: Vertex | null]} Change
 * @typedef {object} Stroke A run of lines on the flat map, unbroken at the date line.
 * @property {number[]} xs
 * @property {number[]} ys
 * @property {number[]} ids The vertex at each point; at a point that only bends an arc, -1.
 * @property {number} left
 * @property {number} right
 * @property {number} top
 * @property {number} bottom
 */

/** The game's edges are arcs on the globe. One longer than this is drawn in pieces, to show its bow. */
const STRAIGHT_PIXELS = 96;

/** @type {{revision: (string | null)[], sheets: Stored[], underlay: {name: string, sheet?: Stored, picture?: string} | null}} */
export const opened = /** @type {any} */ (data);

/**
 * The copy of `x`, in whole turns round the globe, that is nearest to `near`.
 * @param {number} x
 * @param {number} near
 */
export function nearestTurn(x, near) {
  return x + Math.round((near - x) / width) * width;
}

/**
 * A place as a unit vector.
 * @param {Vertex} place
 */
function onSphere({ x, y }) {
  const [around, down] = [(x / width) * 2 * Math.PI, (y / height) * Math.PI];
  return [Math.sin(down) * Math.cos(around), Math.sin(down) * Math.sin(around), Math.cos(down)];
}

export class Sheet {
  /** @type {Stroke[] | null} */
  #strokes = null;

  /** @param {Stored} stored In map coordinates, from 0 to 1. */
  constructor({ name, kind, inverted, nodes }) {
    this.name = name;
    this.isMask = kind === "outlines";
    this.inverted = inverted;
    /** @type {(Vertex | null)[]} */
    this.vertices = nodes.map((node) => node && { x: node.x * width, y: node.y * height, links: node.links });
  }

  toJSON() {
    return this.vertices.map((own) => own && { x: own.x / width, y: own.y / height, links: own.links });
  }

  /** @param {number} id */
  at(id) {
    return /** @type {Vertex} */ (this.vertices[id]);
  }

  /**
   * Changes a vertex without a trace in the history.
   * @param {number} id
   * @param {Vertex | null} vertex
   */
  put(id, vertex) {
    this.vertices[id] = vertex;
    this.#strokes = null;
  }

  /**
   * Adds the edge between two vertices to a stroke.
   * @param {Stroke} stroke
   * @param {number} from
   * @param {number} to
   */
  #extend({ xs, ys, ids }, from, to) {
    const [start, end] = [this.at(from), this.at(to)];
    const x = this.isMask ? nearestTurn(end.x, xs[xs.length - 1]) : end.x;
    const pieces = this.isMask ? Math.ceil(Math.abs(x - xs[xs.length - 1]) / STRAIGHT_PIXELS) : 1;
    for (let piece = 1; piece < pieces; piece++) {
      const [a, b] = [onSphere(start), onSphere(end)];
      const [east, north, up] = a.map((part, axis) => part + ((b[axis] - part) * piece) / pieces);
      xs.push(nearestTurn((Math.atan2(north, east) / (2 * Math.PI)) * width, xs[xs.length - 1]));
      ys.push((Math.atan2(Math.hypot(east, north), up) / Math.PI) * height);
      ids.push(-1);
    }
    xs.push(x);
    ys.push(end.y);
    ids.push(to);
  }

  /** Each outline, or each stretch of border between junctions. */
  get strokes() {
    if (this.#strokes) return this.#strokes;
    /** @type {Stroke[]} */
    const strokes = [];
    const passed = new Uint8Array(this.vertices.length);
    /** @type {(start: number, second: number) => void} */
    const walk = (start, second) => {
      const { x, y } = this.at(start);
      const stroke = { xs: [x], ys: [y], ids: [start], left: x, right: x, top: y, bottom: y };
      for (let from = start, to = second; ;) {
        this.#extend(stroke, from, to);
        const { links } = this.at(to);
        if (links.length !== 2 || passed[to]) break;
        passed[to] = 1;
        const next = links[0] === from ? links[1] : links[0];
        from = to;
        to = next;
      }
      for (let at = 1; at < stroke.xs.length; at++) {
        stroke.left = Math.min(stroke.left, stroke.xs[at]);
        stroke.right = Math.max(stroke.right, stroke.xs[at]);
        stroke.top = Math.min(stroke.top, stroke.ys[at]);
        stroke.bottom = Math.max(stroke.bottom, stroke.ys[at]);
      }
      strokes.push(stroke);
    };
    for (const amongJunctions of [true, false]) {
      this.vertices.forEach((vertex, id) => {
        if (!vertex || passed[id] || (vertex.links.length !== 2) !== amongJunctions) return;
        passed[id] = 1;
        for (const link of vertex.links) if (!passed[link]) walk(id, link);
      });
    }
    return (this.#strokes = strokes);
  }

  /**
   * Calls `visit` for each copy of a stroke that reaches into a rectangle, with how far east that copy lies.
   * @param {{left: number, right: number, top: number, bottom: number}} box
   * @param {(stroke: Stroke, shift: number) => void} visit
   * @param {boolean} withCaps Also those round the globe that pass above or below it.
   */
  within({ left, right, top, bottom }, visit, withCaps = false) {
    for (const stroke of this.strokes) {
      if ((stroke.bottom < top || stroke.top > bottom) && !(withCaps && circlesGlobe(stroke))) continue;
      const first = Math.ceil((left - stroke.right) / width);
      for (let turn = first; stroke.left + turn * width <= right; turn++) visit(stroke, turn * width);
    }
  }
}

/** @param {Stroke} stroke */
export function circlesGlobe({ xs }) {
  return Math.abs(xs[xs.length - 1] - xs[0]) > width / 2;
}

export const sheets = opened.sheets.map((stored) => new Sheet(stored));

/** The edits made, those undone, the changes of the edit under way, and the last edit that was saved. */
export const journal = {
  /** @type {Change[][]} */
  done: [],
  /** @type {Change[][]} */
  undone: [],
  /** @type {Change[]} */
  open: [],
  /** @type {Change[] | undefined} */
  saved: undefined,
};

/**
 * Changes, adds or deletes a vertex, as part of the edit under way.
 * @param {Sheet} sheet
 * @param {number} id
 * @param {Vertex | null} vertex
 */
export function change(sheet, id, vertex) {
  const earlier = journal.open.find((own) => own[0] === sheet && own[1] === id);
  if (earlier) earlier[3] = vertex;
  else journal.open.push([sheet, id, sheet.vertices[id] ?? null, vertex]);
  sheet.put(id, vertex);
}

/** Ends the edit under way, which becomes one step of undo. */
export function commit() {
  const changes = journal.open.splice(0).filter(([, , was, is]) => JSON.stringify(was) !== JSON.stringify(is));
  if (changes.length === 0) return;
  journal.done.push(changes);
  journal.undone = [];
}

/** Takes back the edit under way. */
export function abandon() {
  for (const [sheet, id, before] of journal.open.splice(0)) sheet.put(id, before);
}

/** @param {boolean} isUndo Or else redo. */
export function travel(isUndo) {
  const [from, to] = isUndo ? [journal.done, journal.undone] : [journal.undone, journal.done];
  const changes = from.pop();
  if (!changes) return;
  for (const [sheet, id, before, after] of changes) sheet.put(id, isUndo ? before : after);
  to.push(changes);
}

export function isUnsaved() {
  return journal.done.at(-1) !== journal.saved;
}
