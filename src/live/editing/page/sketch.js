// Draws the selection and the gesture in progress over the map.

import { camera, freshPen, viewport } from "../../../view/navigator/page/camera.js";
import { outlineOf } from "../../../view/navigator/page/cells.js";
import { element } from "../../../view/navigator/page/dom.js";
import { copies } from "../../../view/navigator/page/scene.js";

/**
 * @typedef {import("./server.js").Point} Point
 * @typedef {import("../../../view/navigator/page/cells.js").Outline} Outline
 * @typedef {object} Trace What a gesture has drawn.
 * @property {number[]} cells
 * @property {Point[]} points
 * @property {"cells" | "stroke" | "line" | "loop"} look
 * @property {number} size The width of a stroke, in pixels of the map.
 * @property {boolean} [isRefused]
 * @property {Outline | null} [outline]
 */

const [DARK, SELECTED, DRAWN, REFUSED] = ["#161e2a", "#3fe0ff", "#ffd166", "#ff4d42"];

/** Call `redrawSketch` after changing any of it. */
export const sketch = {
  /** @type {Set<number>} */
  selected: new Set(),
  /** @type {Outline | null | undefined} Of the selected cells. It is made again if undefined. */
  outline: null,
  /** @type {Set<Trace>} */
  traces: new Set(),
  /** @type {import("./server.js").Handle[]} */
  handles: [],
  /** @type {import("./server.js").Handle | undefined} */
  nearHandle: undefined,
  /** @type {{at: Point, size: number} | null} */
  brush: null,
};

viewport.append(Object.assign(element("canvas", ""), { id: "sketch" }));

/**
 * Strokes a path in a colour with a dark rim. The width is in pixels of the screen.
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {string} color
 * @param {number} weight
 */
function strokeWithRim(pen, path, color, weight) {
  Object.assign(pen, { strokeStyle: DARK, lineWidth: (weight + 2.5) / camera.zoom }).stroke(path);
  Object.assign(pen, { strokeStyle: color, lineWidth: weight / camera.zoom }).stroke(path);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Outline | null} outline
 * @param {string} color
 */
function drawOutline(pen, outline, color) {
  if (!outline) return;
  Object.assign(pen, { fillStyle: `${color}55`, lineCap: "square" }).fill(outline.area);
  strokeWithRim(pen, outline.edge, color, 2);
  pen.lineCap = "round";
}

/**
 * @param {Point} center
 * @param {number} radius
 */
function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Trace} trace
 */
function drawTrace(pen, trace) {
  const color = trace.isRefused ? REFUSED : trace.look === "loop" ? SELECTED : DRAWN;
  if (trace.look === "cells") return drawOutline(pen, (trace.outline ??= outlineOf(trace.cells)), color);
  const path = new Path2D();
  path.moveTo(trace.points[0][0] - 0.01, trace.points[0][1]);
  trace.points.forEach((point) => path.lineTo(...point));
  if (trace.look === "stroke") {
    return Object.assign(pen, { strokeStyle: `${color}b0`, lineWidth: trace.size }).stroke(path);
  }
  if (trace.look === "loop") Object.assign(pen, { fillStyle: `${color}30` }).fill(path, "evenodd");
  strokeWithRim(pen, path, color, 2.5);
  strokeWithRim(pen, circle(trace.points[0], 2 / camera.zoom), color, 4);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../../../view/navigator/page/scene.js").Projection} project
 */
function drawHandles(pen, project) {
  Object.assign(pen, { strokeStyle: DARK, lineWidth: 1.5, font: "600 12px system-ui, sans-serif" });
  for (const handle of sketch.handles) {
    const isNear = handle === sketch.nearHandle;
    const mark = circle(project(...handle.at), isNear ? 7 : 4.5);
    Object.assign(pen, { fillStyle: isNear ? DRAWN : "#ffffff" }).fill(mark);
    pen.stroke(mark);
  }
  if (!sketch.nearHandle) return;
  const [{ label }, [x, y]] = [sketch.nearHandle, project(...sketch.nearHandle.at)];
  Object.assign(pen, { lineWidth: 4, fillStyle: "#ffffff" }).strokeText(label, x + 12, y);
  pen.fillText(label, x + 12, y);
}

function drawSketch() {
  const pen = freshPen("sketch");
  if (sketch.outline === undefined) sketch.outline = outlineOf([...sketch.selected]);
  for (const project of copies()) {
    pen.save();
    pen.translate(...project(0, 0));
    pen.scale(camera.zoom, camera.zoom);
    drawOutline(pen, sketch.outline, SELECTED);
    sketch.traces.forEach((trace) => drawTrace(pen, trace));
    if (sketch.brush) strokeWithRim(pen, circle(sketch.brush.at, sketch.brush.size / 2), "#ffffff", 1);
    pen.restore();
    drawHandles(pen, project);
  }
}

let sketchFrame = 0;

export function redrawSketch() {
  sketchFrame ||= requestAnimationFrame(() => {
    sketchFrame = 0;
    drawSketch();
  });
}

viewport.addEventListener("moved", redrawSketch);
