// Which part of the map is on the screen, and smooth moves from one view to another.

import { data, height, width, wrapped } from "./data.js";
import { byId } from "./dom.js";

/** @typedef {{x: number, y: number, zoom: number}} View The centre, and screen pixels to one of the map. */

const MAX_ZOOM = 48;
export const viewport = byId("map");
/** @type {View} */
export const camera = viewOf([0, 0, width, height]);
let flight = 0;

/** @param {number[]} rectangle Left, top, width and height. */
function viewOf([left, top, wide, high]) {
  const zoom = Math.min(viewport.clientWidth / wide, viewport.clientHeight / high) || 1;
  return { x: left + wide / 2, y: top + high / 2, zoom };
}

/** @param {number} zoom */
function allowedZoom(zoom) {
  return Math.max(viewOf([0, 0, width, height]).zoom, Math.min(MAX_ZOOM, zoom));
}

/**
 * Moves the camera, keeping the map on the screen, and fires the `moved` event.
 * @param {View} view
 */
function place({ x, y, zoom }) {
  camera.zoom = allowedZoom(zoom);
  camera.x = data.wraps ? wrapped(x) : Math.max(0, Math.min(width, x));
  camera.y = Math.max(0, Math.min(height, y));
  viewport.dispatchEvent(new Event("moved"));
}

/**
 * The point of the map under a point of the viewport.
 * @param {number} left
 * @param {number} top
 * @returns {[number, number]}
 */
export function toMap(left, top) {
  const { x, y, zoom } = camera;
  return [x + (left - viewport.clientWidth / 2) / zoom, y + (top - viewport.clientHeight / 2) / zoom];
}

/**
 * Moves the map by a number of screen pixels.
 * @param {number} right
 * @param {number} down
 */
export function panBy(right, down) {
  cancelAnimationFrame(flight);
  place({ x: camera.x - right / camera.zoom, y: camera.y - down / camera.zoom, zoom: camera.zoom });
}

/**
 * Calls `step` on each frame with an eased progress from 0 to 1.
 * @param {number} milliseconds
 * @param {(share: number) => void} step
 */
function animate(milliseconds, step) {
  cancelAnimationFrame(flight);
  if (milliseconds === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return step(1);
  const start = performance.now();
  const frame = () => {
    const time = Math.min(1, (performance.now() - start) / milliseconds);
    step(1 - (1 - time) ** 3);
    if (time < 1) flight = requestAnimationFrame(frame);
  };
  flight = requestAnimationFrame(frame);
}

/** The target of the current zoom animation, so that quick turns of the wheel add up. */
let goal = { zoom: 0, until: 0 };

/**
 * Zooms, and keeps one point of the viewport still.
 * @param {number} factor
 */
export function zoomBy(factor, left = viewport.clientWidth / 2, top = viewport.clientHeight / 2, milliseconds = 160) {
  const [[x, y], from] = [toMap(left, top), { ...camera }];
  const to = allowedZoom((performance.now() < goal.until ? goal.zoom : from.zoom) * factor);
  goal = { zoom: to, until: performance.now() + milliseconds };
  animate(milliseconds, (share) => {
    const zoom = from.zoom * (to / from.zoom) ** share;
    place({ x: x - ((x - from.x) * from.zoom) / zoom, y: y - ((y - from.y) * from.zoom) / zoom, zoom });
  });
}

/** @param {View} to */
export function flyTo(to, milliseconds = 450) {
  const from = { ...camera };
  const right = data.wraps ? wrapped(to.x - from.x + width / 2) - width / 2 : to.x - from.x;
  const [wide, close] = [1 / from.zoom, 1 / allowedZoom(to.zoom)];
  animate(milliseconds, (share) => {
    const zoom = 1 / (wide + (close - wide) * share);
    place({ x: from.x + right * share, y: from.y + (to.y - from.y) * share, zoom });
  });
}

/** How much of the viewport's right side the card hides. In a narrow window the card lies beside the map. */
function coveredWidth() {
  const record = byId("record");
  return record.hidden || getComputedStyle(record).position !== "absolute" ? 0 : record.offsetWidth;
}

/**
 * Pans if the card has opened over a point of the map.
 * @param {[number, number]} point
 */
export function keepInSight([x, y]) {
  if (coveredWidth() === 0) return;
  const [record, map] = [byId("record").getBoundingClientRect(), viewport.getBoundingClientRect()];
  const [edge, bottom] = toMap(record.left - map.left - 60, record.bottom - map.top + 20);
  const beyond = data.wraps ? wrapped(x - edge) : x - edge;
  const isHidden = y < bottom && beyond > 0 && beyond * camera.zoom < map.right - record.left + 60;
  if (isHidden) flyTo({ ...camera, x: camera.x + beyond }, 250);
}

/**
 * Flies to a part of the map, and keeps it clear of the record card on the right.
 * @param {import("./cells.js").Box} box
 * @param {number} closest The greatest zoom to use.
 */
export function flyToBox({ left, top, right, bottom }, closest = 8) {
  const covered = coveredWidth();
  const fit = Math.min((viewport.clientWidth - covered) / (right - left), viewport.clientHeight / (bottom - top));
  const zoom = allowedZoom(Math.min(closest, fit * 0.7));
  flyTo({ x: (left + right + covered / zoom) / 2, y: (top + bottom) / 2, zoom });
}

export function fitMap() {
  flyTo({ x: width / 2, y: height / 2, zoom: 0 });
}

/**
 * A cleared canvas of the viewport's size, measured in the viewport's pixels.
 * @param {string} id
 */
export function freshPen(id) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId(id));
  const [columns, rows] = [viewport.clientWidth, viewport.clientHeight].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, viewport.clientWidth, viewport.clientHeight);
  pen.lineJoin = pen.lineCap = "round";
  pen.textBaseline = "middle";
  return pen;
}
