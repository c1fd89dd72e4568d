// The drawings, and their history. Outlines and borders are both vertices with links; in an outline each has two.

import { data, height, width } from "../../../../view/navigator/page/data.js";

/**
 * @typedef {import("../../../../view/navigator/page/data.js").Point} Point
 * @typedef {{x: number, y: number}} Place
 * @typedef {object} Vertex
 * @property {number} x
 * @property {number} y
 * @property {readonly number[]} links Its neighbours. In an outline: the one before it, then the one after it.
 * @property {number} [ring] Which of the file's outlines it belongs to.
 * @property {readonly Place[]} [handles] On a curve, its control point towards each neighbour, relative to it.
 * @typedef {{message: string, remedy: string | null, at: Place}} Fault
 * @typedef {{faults: Fault[], land: Point[][], captions: {at: Place, name: string}[]}} Review
 * @typedef {object} Stored A sheet in map coordinates, from 0 to 1.
 * @property {"outlines" | "shapes" | "borders"} kind Rings on the globe, rings on a flat page, or lines.
 * @property {boolean} [inverted] Whether the rings enclose water.
 * @property {(Vertex | null)[]} nodes
 * @property {Place[]} [centres]
 * @property {Review} [review]
 * @typedef {object} Opened
 * @property {unknown} revision
 * @property {string[]} names
 * @property {Stored[]} sheets
 * @property {{sheets: (Vertex | null)[][], centres: Place[]} | null} unsaved The edits that an earlier page left.
 * @property {import("../../../../view/navigator/page/data.js").Finding | null} unreadable Why those cannot be restored.
 * @property {{name: string, sheet?: Stored, picture?: string} | null} underlay
 * @property {string} undoCommand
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

/**
 * The game's edges are arcs on the globe. One longer than this is drawn in pieces, to show its
 * curve.
 */
const STRAIGHT_PIXELS = 96;
/** A curve is drawn as this many straight pieces. */
const CURVE_PIECES = 32;

/** @type {Opened} */
export const opened = /** @type {any} */ (data);

/**
 * Shifts `x` by whole map widths to be as near as possible to `near`.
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

/**
 * Scales a vertex and its handles.
 * @param {Vertex | null} vertex
 * @param {number} across
 * @param {number} down
 * @returns {Vertex | null}
 */
function rescaled(vertex, across, down) {
  const scale = (/** @type {Place} */ { x, y }) => ({ x: x * across, y: y * down });
  return vertex && { ...vertex, ...scale(vertex), handles: vertex.handles?.map(scale) };
}

/**
 * Splits a cubic Bézier curve at the parameter `share`. Returns the seven control points of the two
 * parts.
 * @param {Place[]} controls
 * @param {number} share
 * @returns {Place[]}
 */
export function cutCurve(controls, share) {
  if (controls.length === 1) return controls;
  const between = controls.slice(1).map((to, at) => {
    const from = controls[at];
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  });
  return [controls[0], ...cutCurve(between, share), controls[controls.length - 1]];
}

export class Sheet {
  /** @type {Stroke[] | null} */
  #strokes = null;

  /** The land of a drawing on a flat page, in pixels of the grid, as icbm-run last worked it out. */
  land = new Path2D();

  /** @param {Stored} stored */
  constructor({ kind, inverted = false, nodes, review }, name = "") {
    this.name = name;
    this.isMask = kind !== "borders";
    this.isOnGlobe = kind === "outlines";
    this.inverted = inverted;
    this.vertices = nodes.map((node) => rescaled(node, width, height));
    if (review) this.setLand(review.land);
  }

  toJSON() {
    return this.vertices.map((vertex) => rescaled(vertex, 1 / width, 1 / height));
  }

  /** @param {Point[][]} rings In map coordinates. */
  setLand(rings) {
    const path = (/** @type {Point[]} */ ring) => `M${ring.map(([x, y]) => `${x * width} ${y * height}`).join("L")}Z`;
    this.land = new Path2D(rings.map(path).join(""));
  }

  /**
   * The four control points of the edge between two vertices, unless it is straight.
   * @param {number} from
   * @param {number} to
   */
  curve(from, to) {
    const [start, end] = [this.at(from), this.at(to)];
    if (!start.handles && !end.handles) return undefined;
    const none = { x: 0, y: 0 };
    const [out, back] = [
      start.handles?.[start.links.indexOf(to)] ?? none,
      end.handles?.[end.links.indexOf(from)] ?? none,
    ];
    if (![out.x, out.y, back.x, back.y].some(Boolean)) return undefined;
    const [x, y] = [this.isOnGlobe ? nearestTurn(end.x, start.x) : end.x, end.y];
    return [start, { x: start.x + out.x, y: start.y + out.y }, { x: x + back.x, y: y + back.y }, { x, y }];
  }

  /** @param {number} id */
  at(id) {
    return /** @type {Vertex} */ (this.vertices[id]);
  }

  /**
   * Changes a vertex without recording it in the history.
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
    const x = this.isOnGlobe ? nearestTurn(end.x, xs[xs.length - 1]) : end.x;
    const [curve, shift] = [this.curve(from, to), xs[xs.length - 1] - start.x];
    for (let piece = 1; curve && piece < CURVE_PIECES; piece++) {
      const place = cutCurve(curve, piece / CURVE_PIECES)[3];
      xs.push(place.x + shift);
      ys.push(place.y);
      ids.push(-1);
    }
    const pieces = this.isOnGlobe && !curve ? Math.ceil(Math.abs(x - xs[xs.length - 1]) / STRAIGHT_PIXELS) : 1;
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

/** @param {Place[]} places */
const unlinked = (places) => places.map((place) => ({ ...place, links: [] }));

export const sheets = opened.sheets.map((stored, at) => new Sheet(stored, opened.names[at]));
/** The centre points of the borders' segments. */
export const centres = new Sheet({ kind: "borders", nodes: unlinked(opened.sheets[0].centres ?? []) });

/**
 * The undo history: edits made, edits undone, the changes of the current edit, and the last saved
 * edit.
 */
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
  const earlier = journal.open.find((made) => made[0] === sheet && made[1] === id);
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

/**
 * Replaces a sheet's vertices with the stored ones, as part of the current edit.
 * @param {Sheet} sheet
 * @param {(Vertex | null)[]} nodes
 */
function restore(sheet, nodes) {
  nodes.forEach((node, id) => {
    const [before, after] = [sheet.vertices[id] ?? null, rescaled(node, width, height)];
    journal.open.push([sheet, id, before, after]);
    sheet.put(id, after);
  });
}

if (opened.unsaved) {
  opened.unsaved.sheets.forEach((nodes, at) => restore(sheets[at], nodes));
  restore(centres, unlinked(opened.unsaved.centres));
  commit();
  // The files may have been saved since they were read, so no step of this history is known to match them.
  journal.saved = [];
}
