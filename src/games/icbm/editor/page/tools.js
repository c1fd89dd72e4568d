// What the mouse and the keys do.

import { camera, panBy, toMap, viewport, zoomBy } from "../../../../view/navigator/page/camera.js";
import { height, width, wrapped } from "../../../../view/navigator/page/data.js";
import { byId } from "../../../../view/navigator/page/dom.js";
import { swatch } from "../../../../view/navigator/page/parts.js";
import { CLICK_SLACK, middleSpot, spotOf, VIEW_KEYS } from "../../../../view/navigator/page/steering.js";
import { addStroke, centresAt, hitsAt, mergeVertex, moveVertex, vertexAt } from "./edits.js";
import { deleteEdge, deleteOutline, deleteVertex } from "./edits.js";
import { look, paintMarks, repaint, SHEET_COLORS } from "./paint.js";
import { save, showEdit, switches } from "./panel.js";
import { showRefusal } from "./saving.js";
import { abandon, centres, commit, nearestTurn, sheets, travel } from "./sheets.js";

/**
 * @typedef {import("./sheets.js").Point} Point
 * @typedef {import("./sheets.js").Sheet} Sheet
 */

/**
 * In screen pixels: how near the pointer must be to a vertex or an edge, and half the side of a new
 * square.
 */
const [REACH, SQUARE] = [9, 24];
const { isMask } = sheets[0];

let isDrawing = false;
/** The sheets that the sidebar's switch has chosen. */
let chosenSheets = sheets;
/** @type {Point | null} */
let pointer = null;
/** @type {{spot: Point, hasMoved: boolean, isGrab: boolean} | null} The button that is down. */
let press = null;
/** @type {{sheet: Sheet, id: number, offset: Point}[]} The vertices that follow the pointer. */
let carried = [];
/** @type {Point[]} The corners drawn so far. */
let corners = [];

const reach = () => REACH / camera.zoom;

/**
 * Chooses the sheets to edit from the modifier keys: Alt excludes the main sheet, and Ctrl the
 * second.
 * @param {MouseEvent | KeyboardEvent} event
 */
function heed({ altKey, ctrlKey, metaKey }) {
  const isIgnored = [altKey, ctrlKey || metaKey];
  const active = chosenSheets.filter((sheet) => sheets.length === 1 || !isIgnored[sheets.indexOf(sheet)]);
  if (carried.length > 0 || String(active.map((sheet) => sheets.indexOf(sheet))) === activeKey()) return;
  look.active = active;
  repaint();
}

const activeKey = () => String(look.active.map((sheet) => sheets.indexOf(sheet)));

/**
 * The map position under a screen point. While a line is drawn, its corners are shifted to the same
 * copy of the map.
 * @param {Point} spot
 * @returns {Point}
 */
function placeAt(spot) {
  const [x, y] = toMap(...spot);
  const shift = corners.length > 0 ? nearestTurn(0, corners[corners.length - 1][0] - x) : 0;
  corners = corners.map(([east, south]) => [east - shift, south]);
  return [x, y];
}

/**
 * What a border that is being drawn or moved would join at a place.
 * @param {Point} place
 */
function anchorAt(place) {
  if (isMask || carried[0]?.sheet === centres) return undefined;
  const [hit] = hitsAt(look.active, place, reach(), carried[0]?.id);
  // A point can join only lines on the same side of the date line.
  const isApart = hit && carried[0] && Math.abs(carried[0].offset[0] + hit.shift) > width / 2;
  return isApart ? undefined : hit;
}

/**
 * What a press at this position would grab.
 * @param {Point} place
 */
function grabbedAt(place) {
  const [centre, lines] = [centresAt(place, reach()), hitsAt(look.active, place, reach())];
  return centre.length > 0 && centre[0].distance <= (lines[0]?.distance ?? Infinity) ? centre : lines;
}

/** @param {Point} place */
function closesDraft([x, y]) {
  return corners.length > 2 && Math.hypot(x - corners[0][0], y - corners[0][1]) < reach();
}

function hint() {
  if (carried.length > 0) return "";
  if (isDrawing && corners.length === 0) return `Click to start ${isMask ? "an island or a lake" : "a border"}`;
  if (isDrawing) return `Click each corner · ${isMask ? "the first one" : "another line"} or Enter ends it`;
  return look.hasHandles ? "" : "Click or scroll to zoom in, and the vertices appear";
}

/** Updates the hover marks, cursor and hint to show what a click would do. */
function track() {
  const place = pointer && placeAt(pointer);
  const anchor = place && (isDrawing || carried.length > 0) ? anchorAt(place) : undefined;
  const isFree = place && !isDrawing && carried.length === 0 && !press && look.hasHandles;
  look.hovered = isFree ? grabbedAt(place) : anchor ? [anchor] : [];
  look.draft =
    place && corners.length > 0 ? [...corners, closesDraft(place) ? corners[0] : (anchor?.place ?? place)] : corners;
  const [hit] = isFree ? look.hovered : [];
  const cursors = {
    dragging: press?.hasMoved && carried.length === 0,
    carrying: carried.length > 0,
    aiming: isDrawing,
    "on-vertex": hit && hit.to === undefined,
    "on-edge": hit && hit.to !== undefined,
  };
  const cursor = Object.entries(cursors).find(([, holds]) => holds)?.[0];
  for (const name of Object.keys(cursors)) viewport.classList.toggle(name, name === cursor);
  if (byId("hint").textContent !== hint()) byId("hint").textContent = hint();
  if (place) {
    const [east, south] = [wrapped(place[0]) / width, place[1] / height];
    const degrees = `Lon ${(east * 360 - 180).toFixed(2)}°, lat ${(90 - south * 180).toFixed(2)}°`;
    byId("position").textContent = `${degrees} · Map ${east.toFixed(4)}, ${south.toFixed(4)}`;
    for (const { sheet, id } of anchor ? [] : carried) {
      const { x, y } = sheet.at(id);
      look.hovered.push({ sheet, id, place: [nearestTurn(x, place[0]), y], shift: 0, distance: 0 });
    }
  }
  paintMarks();
}

/** @param {Point} place */
function carryTo(place) {
  for (const { sheet, id, offset } of carried) {
    const { x } = sheet.at(id);
    const east = nearestTurn(place[0] + offset[0], x);
    offset[0] = east - place[0];
    const anchor = anchorAt(place);
    moveVertex(sheet, id, anchor ? [anchor.place[0] - anchor.shift, anchor.place[1]] : [east, place[1] + offset[1]]);
  }
  repaint();
}

function finishEdit() {
  [carried, corners, press] = [[], [], null];
  commit();
  showEdit();
}

/** @param {Point} place */
function putDown(place) {
  carryTo(place);
  const anchor = anchorAt(place);
  if (anchor) mergeVertex(anchor.sheet, carried[0].id, vertexAt(anchor));
  finishEdit();
}

function cancel() {
  abandon();
  finishEdit();
}

/** @param {boolean} isClosed */
function finishDraft(isClosed = isMask) {
  if (corners.length < (isClosed ? 3 : 2)) return;
  for (const sheet of look.active) addStroke(sheet, corners, isClosed);
  finishEdit();
}

/** @param {Point} place */
function addCorner(place) {
  if (closesDraft(place)) return finishDraft(true);
  const [anchor, last] = [anchorAt(place), corners.at(-1)];
  if (last && Math.hypot(place[0] - last[0], place[1] - last[1]) < reach() / 2) return finishDraft();
  corners.push(anchor?.place ?? place);
  if (anchor && last) finishDraft();
}

/** @param {Point} place */
function addSquare([x, y]) {
  const half = Math.min(SQUARE / camera.zoom, height / 16);
  const middle = Math.max(half, Math.min(height - half, y));
  corners = [0, 1, 2, 3].map((at) => [x + (at % 3 === 0 ? -half : half), middle + (at < 2 ? -half : half)]);
  finishDraft(true);
}

/**
 * @param {Point} place
 * @param {boolean} isMeant A mere miss of a vertex must not delete a continent.
 */
function erase(place, isMeant) {
  if (corners.length > 0) return void corners.pop();
  const editable = look.hasHandles ? look.active : [];
  const hits = hitsAt(editable, place, reach());
  // Linked coasts may lie a little apart, so each mask is searched separately.
  if (isMask && isMeant) deleteOutline(editable.flatMap((sheet) => hitsAt([sheet], place, reach())));
  else if (hits[0]?.to === undefined) hits.forEach(deleteVertex);
  else if (!isMask) hits.forEach(deleteEdge);
  finishEdit();
}

/**
 * Starts to carry the vertices at a place. On an edge, it adds one.
 * @param {Point} place
 */
function pickUp(place) {
  for (const hit of grabbedAt(place)) {
    const id = vertexAt(hit);
    carried.push({ sheet: hit.sheet, id, offset: [hit.sheet.at(id).x - place[0], hit.sheet.at(id).y - place[1]] });
  }
}

viewport.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary) return;
  heed(event);
  viewport.setPointerCapture(event.pointerId);
  const place = placeAt((pointer = spotOf(event)));
  const canGrab = event.button === 0 && !event.shiftKey && !isDrawing && carried.length === 0 && look.hasHandles;
  // A click drops a vertex that the keys carry, and leaves it where it was.
  if (!press && carried.length > 0) return cancel();
  if (canGrab) pickUp(place);
  press = { spot: pointer, hasMoved: false, isGrab: canGrab && carried.length > 0 };
  repaint();
});

viewport.addEventListener("pointermove", (event) => {
  if (!event.isPrimary) return;
  heed(event);
  pointer = spotOf(event);
  if (press) {
    const [right, down] = [pointer[0] - press.spot[0], pointer[1] - press.spot[1]];
    press.hasMoved ||= Math.hypot(right, down) >= CLICK_SLACK;
    if (press.hasMoved) press.spot = pointer;
    if (press.hasMoved && !press.isGrab) panBy(right, down);
  }
  if (press?.isGrab && press.hasMoved) carryTo(placeAt(pointer));
  else track();
});

viewport.addEventListener("pointerup", (event) => {
  if (!press || !event.isPrimary) return;
  const [{ hasMoved, isGrab }, spot] = [press, spotOf(event)];
  const place = placeAt(spot);
  press = null;
  if (isGrab) {
    if (hasMoved) putDown(place);
    else finishEdit();
  } else if (!hasMoved && event.button === 2) erase(place, event.shiftKey);
  else if (!hasMoved && event.button === 0) {
    if (event.shiftKey && corners.length === 0) addSquare(place);
    else if (isDrawing) addCorner(place);
    else if (!look.hasHandles) zoomBy(2.5, ...spot);
  }
  track();
});

viewport.addEventListener("pointercancel", cancel);
viewport.addEventListener("pointerleave", () => {
  pointer = null;
  track();
});
viewport.addEventListener("contextmenu", (event) => event.preventDefault());
viewport.addEventListener("painted", track);

// With the keys, the middle of the view stands in for the pointer, and a carried vertex follows it.
viewport.addEventListener("moved", () => {
  if (!viewport.classList.contains("keyed") || press) return;
  pointer = middleSpot();
  if (carried.length > 0) carryTo(placeAt(pointer));
});

viewport.addEventListener("keydown", (event) => {
  if (press || (event.key !== " " && event.key !== "Delete")) return;
  event.preventDefault();
  // Delete acts only once the ring shows where it would.
  const wasKeyed = viewport.classList.contains("keyed");
  viewport.classList.add("keyed");
  const place = placeAt((pointer = middleSpot()));
  if (carried.length > 0) putDown(place);
  else if (event.key === "Delete") {
    if (wasKeyed) erase(place, event.shiftKey);
  } else if (isDrawing) addCorner(place);
  else if (look.hasHandles) pickUp(place);
  else zoomBy(2.5);
  repaint();
});

/** @type {[string[], boolean][]} */
const TOOLS = [
  [["Adjust"], false],
  [[isMask ? "Draw an island or lake" : "Draw a border"], true],
];
const chooseTool = switches("tools", TOOLS, (draws) => {
  isDrawing = draws;
  finishDraft();
  cancel();
});

if (sheets.length > 1) {
  /** @type {[(Node | string)[], Sheet[]][]} */
  const singles = sheets.map((sheet, at) => [[swatch(SHEET_COLORS[at]), sheet.name], [sheet]]);
  byId("linking").hidden = false;
  switches("sheets", [[["Both"], sheets], ...singles], (chosen) => {
    look.active = chosenSheets = chosen;
    repaint();
  });
}

/** @param {boolean} isUndo */
function undoOrRedo(isUndo) {
  if (carried.length > 0) return cancel();
  if (corners.length === 0) {
    travel(isUndo);
    return showEdit();
  }
  if (isUndo) corners.pop();
  track();
}

function saveAll() {
  if (carried.length > 0) finishEdit();
  finishDraft();
  if (corners.length === 0) return save();
  const message = `The ${isMask ? "outline" : "border"} that you are drawing has too few corners.`;
  showRefusal("Not saved", { message, remedy: "click more corners, or press Esc to drop it" });
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ...VIEW_KEYS,
  v: () => chooseTool(0),
  d: () => chooseTool(1),
  r: saveAll,
  enter: () => finishDraft(),
  escape: () => (carried.length > 0 || corners.length > 0 ? cancel() : chooseTool(0)),
  "ctrl+s": saveAll,
  "ctrl+z": () => undoOrRedo(true),
  "ctrl+y": () => undoOrRedo(false),
  "ctrl+shift+z": () => undoOrRedo(false),
};

document.addEventListener("keydown", (event) => {
  heed(event);
  const prefix = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
  // On a keyboard for another alphabet, identify a letter by its physical key.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "");
  const action = KEYS[prefix + key.toLowerCase()];
  if (!action || (key === "Enter" && event.target !== viewport)) return;
  event.preventDefault();
  action();
});

document.addEventListener("keyup", (event) => {
  heed(event);
  // Otherwise Alt moves the focus to the browser's menu.
  if (event.key === "Alt") event.preventDefault();
});

byId("save").addEventListener("click", saveAll);
byId("undo").addEventListener("click", () => undoOrRedo(true));
byId("redo").addEventListener("click", () => undoOrRedo(false));
