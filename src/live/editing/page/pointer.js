// Turns presses and drags on the map into gestures.

import { camera, panBy, toMap, viewport } from "../../../view/navigator/page/camera.js";
import { cellAt } from "../../../view/navigator/page/cells.js";
import { height, onDataChanged, width, wrapped } from "../../../view/navigator/page/data.js";
import { CLICK_SLACK, spotOf } from "../../../view/navigator/page/steering.js";
import { dismissRefusal, perform } from "./messages.js";
import { cellsWithin, clearSelection, selectCells, showActions, takeTarget } from "./selection.js";
import { ask, isBusy } from "./server.js";
import { redrawSketch, sketch } from "./sketch.js";
import { activeTool, chooseTool, hintLine, toolValues } from "./toolbar.js";

/**
 * @typedef {import("./server.js").Point} Point
 * @typedef {import("./sketch.js").Trace} Trace
 * @typedef {object} Drag What follows a press. Spots are in pixels of the viewport.
 * @property {(spot: Point) => void} move
 * @property {(isClick: boolean) => void} end
 */

/** How near, in pixels of the screen, a press must be to a handle. */
const HANDLE_REACH = 10;
/** With more cells than this on the screen, handles would lie too close to grab. */
const MAX_CELLS_WITH_HANDLES = 400;

/** @type {{drag: Drag, from: Point, isClick: boolean, pointer: number} | null} */
let press = null;
/** @type {Trace | null} What the user is drawing. A route that began with a click stays until the next. */
let drawing = null;

/**
 * The cell at a point of the map, or -1 beyond the map.
 * @param {Point} point
 */
function cellUnder([east, south]) {
  const [x, y] = [wrapped(Math.floor(east)), Math.floor(south)];
  return x >= 0 && x < width && y >= 0 && y < height ? cellAt(x, y) : -1;
}

/**
 * Adds a point to a trace, with the cells on the way to it. Returns the cells that are new.
 * @param {Trace} trace
 * @param {Point} point
 */
function extend(trace, point) {
  const [[x, y], known] = [trace.points.at(-1) ?? point, trace.cells.length];
  const steps = Math.ceil(Math.hypot(point[0] - x, point[1] - y)) || 1;
  for (let step = 1; step <= steps; step++) {
    const cell = cellUnder([x + ((point[0] - x) * step) / steps, y + ((point[1] - y) * step) / steps]);
    if (cell >= 0 && !trace.cells.includes(cell)) trace.cells.push(cell);
  }
  trace.points.push(point);
  if (trace.cells.length > known) trace.outline = undefined;
  redrawSketch();
  return trace.cells.slice(known);
}

function stopDrawing() {
  if (drawing) sketch.traces.delete(drawing);
  drawing = null;
  redrawSketch();
}

/**
 * Starts a trace. Its points are counted from the copy of the map in which it starts.
 * @param {Point} spot
 * @param {Trace["look"]} look
 * @param {(trace: Trace, isClick: boolean) => void} finish
 * @returns {Drag}
 */
function tracing(spot, look, finish) {
  const turns = toMap(...spot)[0] - wrapped(toMap(...spot)[0]);
  /** @type {Trace} */
  const trace = { look, cells: [], points: [], size: Number(toolValues().size ?? 1) };
  /** @param {Point} now */
  const move = (now) => extend(trace, [toMap(...now)[0] - turns, toMap(...now)[1]]);
  stopDrawing();
  sketch.traces.add((drawing = trace));
  move(spot);
  const end = (/** @type {boolean} */ isClick) => {
    stopDrawing();
    finish(trace, isClick);
  };
  return { move, end };
}

/**
 * @param {Trace} trace
 * @param {Partial<import("./server.js").Gesture>} [more]
 */
function sendTrace(trace, more) {
  const { cells, points } = trace;
  return perform({ tool: activeTool.key, cells, points, values: toolValues(), ...more }, trace);
}

/**
 * @param {Point} spot
 * @param {() => void} [click]
 * @returns {Drag}
 */
function panning(spot, click) {
  const move = (/** @type {Point} */ now) => {
    panBy(now[0] - spot[0], now[1] - spot[1]);
    spot = now;
  };
  return { move, end: (isClick) => isClick && click?.() };
}

/**
 * Selects, or deselects if it starts on a selected cell.
 * @param {Point} spot
 * @returns {Drag}
 */
function sweeping(spot) {
  /** @type {Trace} */
  const trace = { look: "cells", cells: [], points: [], size: 1 };
  const isAdded = !sketch.selected.has(cellUnder(toMap(...spot)));
  const move = (/** @type {Point} */ now) => {
    const cells = extend(trace, toMap(...now));
    if (cells.length > 0) selectCells(cells, isAdded, String(toolValues().unit));
  };
  move(spot);
  return { move, end: () => {} };
}

/**
 * A drag along a route, or one of the two clicks at its ends.
 * @param {Point} spot
 */
function routing(spot) {
  const first = drawing;
  return tracing(spot, "line", (trace, isClick) => {
    if (isClick && !first) return sketch.traces.add((drawing = trace));
    if (isClick && first) {
      trace.cells = [...new Set([...first.cells, ...trace.cells])];
      trace.points.unshift(first.points[0]);
    }
    return sendTrace(trace);
  });
}

/** @param {Point} spot */
function handleNear(spot) {
  const [x, y] = toMap(...spot);
  let [nearest, reach] = [/** @type {typeof sketch.nearHandle} */ (undefined), HANDLE_REACH / camera.zoom];
  for (const handle of sketch.handles) {
    const distance = Math.hypot(handle.at[0] - wrapped(x), handle.at[1] - y);
    if (distance < reach) [nearest, reach] = [handle, distance];
  }
  return nearest;
}

/**
 * @param {Point} spot
 * @returns {Drag}
 */
function carrying(spot) {
  const handle = isBusy() ? undefined : handleNear(spot);
  if (!handle) return panning(spot);
  const from = handle.at;
  const move = (/** @type {Point} */ now) => {
    const [x, y] = toMap(...now);
    handle.at = [wrapped(x), y];
    redrawSketch();
  };
  const end = async (/** @type {boolean} */ isClick) => {
    if (isClick) return;
    /** @type {Trace} */
    const trace = { look: "line", cells: [], points: [from, handle.at], size: 1 };
    if (!(await sendTrace(trace, { handle: handle.key }))) handle.at = from;
  };
  return { move, end };
}

/** @type {Record<string, (spot: Point) => Drag>} By a tool's `input`. */
const DRAGS = {
  select: sweeping,
  lasso: (spot) =>
    tracing(spot, "loop", ({ cells, points }, isClick) =>
      selectCells(isClick ? cells : cellsWithin(points), true, String(toolValues().unit)),
    ),
  paint: (spot) => tracing(spot, "cells", (trace) => sendTrace(trace)),
  brush: (spot) => tracing(spot, "stroke", (trace) => sendTrace(trace)),
  line: (spot) => tracing(spot, "line", (trace) => sendTrace(trace)),
  route: routing,
  point: (spot) => panning(spot, () => DRAGS.paint(spot).end(true)),
  handles: carrying,
};

/**
 * What a press does. It is undefined where the navigator handles the press.
 * @param {Point} spot
 */
function dragFrom(spot) {
  const point = toMap(...spot);
  if (!takeTarget) return DRAGS[activeTool.input]?.(spot);
  return panning(spot, () => cellUnder(point) >= 0 && takeTarget?.(cellUnder(point), point));
}

/**
 * Listens before the navigator does.
 * @template {keyof HTMLElementEventMap} Type
 * @param {Type} type
 * @param {(event: HTMLElementEventMap[Type]) => unknown} listener Returns true to hide the event from the navigator.
 */
function intercept(type, listener) {
  viewport.addEventListener(type, (event) => listener(event) === true && event.stopImmediatePropagation(), true);
}

intercept("pointerdown", (event) => {
  if (press || event.button === 1) return press !== null;
  const from = spotOf(event);
  if (event.button === 0) dismissRefusal();
  const drag = event.button === 0 ? dragFrom(from) : panning(from);
  if (!drag) return false;
  viewport.classList.remove("keyed");
  viewport.setPointerCapture(event.pointerId);
  press = { drag, from, isClick: true, pointer: event.pointerId };
  return true;
});

intercept("pointermove", (event) => {
  const spot = spotOf(event);
  const [x, y] = toMap(...spot);
  if (activeTool.input === "brush") sketch.brush = { at: [wrapped(x), y], size: Number(toolValues().size ?? 1) };
  if (!press) sketch.nearHandle = handleNear(spot);
  if (!press && drawing) drawing.points[1] = [wrapped(x), y];
  if (sketch.brush || sketch.handles.length > 0 || drawing) redrawSketch();
  if (press?.pointer !== event.pointerId) return false;
  press.isClick &&= Math.hypot(spot[0] - press.from[0], spot[1] - press.from[1]) < CLICK_SLACK;
  if (!press.isClick) press.drag.move(spot);
  return true;
});

intercept("pointerup", (event) => {
  if (press?.pointer !== event.pointerId) return false;
  const { drag, isClick } = press;
  press = null;
  drag.end(isClick);
  return true;
});

intercept("pointercancel", () => {
  press = null;
  stopDrawing();
});
intercept("dblclick", () => activeTool.input !== "look");
intercept("contextmenu", (event) => event.preventDefault());
viewport.addEventListener("pointerleave", () => {
  sketch.brush = null;
  redrawSketch();
});

// Enter uses the tool at the middle of the map, as a click does.
intercept("keydown", (event) => {
  const drag = event.key === "Enter" && dragFrom([viewport.clientWidth / 2, viewport.clientHeight / 2]);
  if (!drag) return false;
  viewport.classList.add("keyed");
  drag.end(true);
  return true;
});

// Escape takes one step back.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  dismissRefusal();
  if (press || drawing) stopDrawing();
  else if (takeTarget) showActions();
  else if (sketch.selected.size > 0) clearSelection();
  else chooseTool("look");
  press = null;
});

/** The cells on the screen, but for the very smallest. */
function cellsInView() {
  const cells = new Set([-1]);
  for (let top = 0; top < viewport.clientHeight; top += 8) {
    for (let left = 0; left < viewport.clientWidth; left += 8) cells.add(cellUnder(toMap(left, top)));
  }
  return [...cells].slice(1);
}

async function fetchHandles() {
  const [tool, cells] = [activeTool, cellsInView()];
  const isTooFar = cells.length > MAX_CELLS_WITH_HANDLES;
  const gesture = { tool: tool.key, cells, values: toolValues() };
  const { handles = [] } = isTooFar ? {} : await ask("handles", { gesture });
  if (tool !== activeTool) return;
  if (press) return followHandles();
  hintLine.firstChild?.replaceWith(isTooFar ? "Zoom in further to see the markers." : tool.hint);
  Object.assign(sketch, { handles, nearHandle: undefined });
  redrawSketch();
}

let handleTimer = 0;

function followHandles() {
  clearTimeout(handleTimer);
  if (activeTool.input === "handles") handleTimer = setTimeout(fetchHandles, 100);
}

viewport.addEventListener("moved", followHandles);
onDataChanged(followHandles);
document.addEventListener("toolchanged", () => {
  Object.assign(sketch, { handles: [], nearHandle: undefined, brush: null });
  stopDrawing();
  followHandles();
});
