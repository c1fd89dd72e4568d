// Draws the map: quickly while it moves, and sharply once it rests.

import { camera, freshPen, toMap, viewport } from "./camera.js";
import { data, height, onDataChanged, width } from "./data.js";
import { eastward } from "./features.js";
import { paintGround, styleOf } from "./ground.js";
import { Crowd, nameSpots } from "./names.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {(x: number, y: number) => [number, number]} Projection */

const FONT = "system-ui, 'Segoe UI', sans-serif";
const REST_MILLISECONDS = 140;
/** While the map moves, an overlay of more dots than this is thinned. */
const MOVING_DOTS = 20000;
/** A caption is this many screen pixels wide at most, or else this many pixels of the map. */
const [SHORT_CAPTION, CAPTION_REACH] = [80, 120];
/** @type {Record<string, number[][]>} */
const CORNERS = {
  square: [
    [-0.9, -0.9],
    [0.9, -0.9],
    [0.9, 0.9],
    [-0.9, 0.9],
  ],
  diamond: [
    [0, -1.3],
    [1.3, 0],
    [0, 1.3],
    [-1.3, 0],
  ],
  triangle: [
    [0, -1.3],
    [1.2, 0.9],
    [-1.2, 0.9],
  ],
};

/** What is drawn. Call `redraw` after changing the first two, and `redrawMarks` after the rest. */
export const scene = {
  layer: data.layer,
  showsNames: true,
  /** @type {import("./cells.js").Outline | null} */
  selected: null,
  /** @type {import("./cells.js").Outline | null} */
  hovered: null,
  /** @type {import("./data.js").Point | null} */
  pin: null,
  /** @type {((pen: Pen, project: Projection) => void)[]} They draw over the map, for each copy of it. */
  painters: [],
};

/**
 * @param {import("./data.js").Layer} layer
 * @param {import("./names.js").Naming} [earlier] Its spots stand in until the map rests, since finding spots is slow.
 */
function prepare(layer, earlier) {
  const style = styleOf(layer);
  const picture = layer.picture ? Object.assign(new Image(), { src: layer.picture, onload: redraw }) : null;
  const { numbers } = style.classes;
  const naming = earlier ?? nameSpots(numbers);
  const spots = naming.spots.map((spot) => ({ ...spot, number: numbers[spot.cell] })).filter((spot) => spot.number > 0);
  return { style, picture, naming, spots };
}

/** @type {ReturnType<typeof prepare>[]} */
const prepared = [];

onDataChanged(() => {
  const naming = prepared[scene.layer]?.naming;
  prepared.length = 0;
  prepared[scene.layer] = prepare(data.layers[scene.layer], naming);
  scene.hovered = null;
  redraw();
});

/**
 * A projection to the screen for each copy of the map that can be seen.
 * @returns {Projection[]}
 */
export function copies() {
  const [[left, top], [right]] = [toMap(0, 0), toMap(viewport.clientWidth, 0)];
  const [first, last] = data.wraps ? [left, right].map((x) => Math.floor(x / width)) : [0, 0];
  return Array.from({ length: last - first + 1 }, (_, turn) => (x, y) => [
    (x + (first + turn) * width - left) * camera.zoom,
    (y - top) * camera.zoom,
  ]);
}

/** A test for points on the screen or just off it. */
function screenTest() {
  const { clientWidth, clientHeight } = viewport;
  return (/** @type {number} */ x, /** @type {number} */ y) =>
    x > -20 && y > -20 && x < clientWidth + 20 && y < clientHeight + 20;
}

/**
 * @param {Pen} pen
 * @param {Projection} project
 * @param {import("./data.js").Line[]} lines
 */
function drawLines(pen, project, lines) {
  for (const { points, width: weight, color } of lines) {
    pen.beginPath();
    for (let at = 1; at < points.length; at++) {
      const [[x, y], [nextX, nextY]] = [points[at - 1], points[at]];
      const right = eastward(x, nextX);
      for (const start of Math.abs(nextX - x - right) < 1 ? [x] : [x, nextX - right]) {
        pen.moveTo(...project(start, y));
        pen.lineTo(...project(start + right, nextY));
      }
    }
    pen.strokeStyle = color;
    pen.lineWidth = weight * Math.min(1.6, Math.sqrt(camera.zoom));
    pen.stroke();
  }
}

/**
 * @param {Pen} pen
 * @param {Projection} project
 * @param {import("./data.js").Overlay} overlay
 * @param {boolean} isResting
 */
function drawPoints(pen, project, { points, captions, marker, color }, isResting) {
  const isSeen = screenTest();
  const radius = Math.max(2, Math.min(5, 3 * Math.sqrt(camera.zoom)));
  // When zoomed out, an important point hides the less important ones near it.
  const crowd = captions.length > 0 && camera.zoom < 0.9 ? new Crowd() : null;
  const hasRoom = (/** @type {number[]} */ [x, y]) => isSeen(x, y) && (!crowd || crowd.claim(x - 4, y - 4, 8, 8));
  const seen = points.map((point) => project(point[0], point[1])).filter(hasRoom);
  Object.assign(pen, { fillStyle: color, strokeStyle: "#161e2a", lineWidth: radius / 4 });
  const stride = isResting ? 1 : Math.ceil(seen.length / MOVING_DOTS);
  for (let at = seen.length - 1; at >= 0; at -= stride) {
    const [x, y] = seen[at];
    if (marker === "dot") {
      pen.fillRect(x - radius / 3, y - radius / 3, radius / 1.5, radius / 1.5);
      continue;
    }
    pen.beginPath();
    if (marker in CORNERS)
      CORNERS[marker].forEach(([right, down]) => pen.lineTo(x + right * radius, y + down * radius));
    else pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.closePath();
    pen.fill();
    pen.stroke();
  }
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} left
 * @param {number} middle
 * @param {boolean} isLight
 */
function write(pen, text, left, middle, isLight) {
  pen.lineWidth = 3;
  [pen.fillStyle, pen.strokeStyle] = isLight ? ["#f2f7fc", "#14243ac0"] : ["#1b2330", "#ffffffa0"];
  pen.strokeText(text, left, middle);
  pen.fillText(text, left, middle);
}

/**
 * @param {Pen} pen
 * @param {Projection} project
 * @param {import("./names.js").Spot[]} spots
 * @param {Crowd} crowd
 */
function drawNames(pen, project, spots, crowd) {
  const [isSeen, { classes }] = [screenTest(), data.layers[scene.layer]];
  /** @type {Map<number, number[][]>} */
  const written = new Map();
  for (const spot of spots) {
    const room = spot.room * camera.zoom;
    if (room < 13) break;
    const [x, y] = project(spot.x, spot.y);
    const { name, color } = classes[spot.number - 1];
    const others = written.get(spot.number) ?? [];
    if (!isSeen(x, y) || others.some(([a, b, reach]) => Math.hypot(a - x, b - y) < reach)) continue;
    const size = Math.round(Math.max(10, Math.min(17, 8 + room / 9, (room * 4.5) / name.length)));
    if (name.length * size * 0.5 > room * 3.2) continue;
    pen.font = `600 ${size}px ${FONT}`;
    const wide = pen.measureText(name).width;
    if (!crowd.claim(x - wide / 2, y - size / 2, wide, size)) continue;
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    write(pen, name, x - wide / 2, y, red * 0.3 + green * 0.6 + blue * 0.1 < 125);
    written.set(spot.number, [...others, [x, y, Math.max(450, room * 5)]]);
  }
}

/**
 * @param {Pen} pen
 * @param {Projection} project
 * @param {import("./data.js").Overlay} overlay
 * @param {Crowd} crowd
 */
function drawCaptions(pen, project, { points, captions }, crowd) {
  const isSeen = screenTest();
  const seen = captions.map((text, at) => ({ text, at: project(...points[at]) })).filter(({ at }) => isSeen(...at));
  pen.font = `11px ${FONT}`;
  // Where there are many points, only the first few are named.
  for (const {
    text,
    at: [x, y],
  } of seen.slice(0, seen.length > 400 ? 60 : 250)) {
    const wide = pen.measureText(text).width;
    // A long caption waits for a closer view, so that it does not reach across other lands.
    const fits = wide <= SHORT_CAPTION || wide <= CAPTION_REACH * camera.zoom;
    if (text && fits && crowd.claim(x - 4, y - 6, wide + 12, 12)) write(pen, text, x + 8, y, true);
  }
}

/** @param {boolean} isResting */
function draw(isResting) {
  const { clientWidth, clientHeight } = viewport;
  if (clientWidth === 0 || clientHeight === 0) return;
  const old = prepared[scene.layer];
  if (isResting && old && old.naming.classes !== old.style.classes.numbers) {
    old.naming = nameSpots(old.style.classes.numbers, old.naming);
    old.spots = old.naming.spots;
  }
  const { style, picture, spots } = (prepared[scene.layer] ??= prepare(data.layers[scene.layer]));
  const [pen, projections, crowd] = [freshPen("scene"), copies(), new Crowd()];
  const shown = data.overlays.filter((overlay) => overlay.shown);
  if (picture?.complete) {
    pen.imageSmoothingEnabled = camera.zoom * width < picture.width * 2;
    projections.forEach((project) =>
      pen.drawImage(picture, ...project(0, 0), width * camera.zoom, height * camera.zoom),
    );
    pen.imageSmoothingEnabled = true;
  }
  const sharpness = isResting ? 2 : 1;
  const coast = shown.find((overlay) => overlay.marker === "coast")?.color;
  pen.drawImage(
    paintGround(style, clientWidth * sharpness, clientHeight * sharpness, sharpness, coast),
    0,
    0,
    clientWidth,
    clientHeight,
  );
  for (const project of projections) {
    shown.forEach((overlay) => drawLines(pen, project, overlay.lines));
    shown.toReversed().forEach((overlay) => drawPoints(pen, project, overlay, isResting));
  }
  for (const project of scene.showsNames ? projections : []) {
    drawNames(pen, project, spots, crowd);
    shown.forEach((overlay) => drawCaptions(pen, project, overlay, crowd));
  }
  for (const project of projections) scene.painters.forEach((paint) => paint(pen, project));
  pen.textAlign = "start";
  viewport.ariaBusy = String(!isResting || picture?.complete === false);
  redrawMarks();
}

const probe = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("2d", {
  willReadFrequently: true,
});

/**
 * What the layer's picture means at a pixel, such as "Height 112". It is empty for other layers.
 * @param {number} x
 * @param {number} y
 */
export function readingAt(x, y) {
  const [{ name, readings }, picture] = [data.layers[scene.layer], prepared[scene.layer]?.picture];
  if (!probe || !picture?.complete || readings.length === 0) return "";
  const [column, row] = [(x * picture.width) / width, (y * picture.height) / height].map(Math.floor);
  probe.drawImage(picture, column, row, 1, 1, 0, 0, 1, 1);
  const [red, green, blue] = probe.getImageData(0, 0, 1, 1).data;
  const reading = readings.find(({ color }) => parseInt(color.slice(1), 16) === ((red << 16) | (green << 8) | blue));
  return reading ? `${name}: ${reading.name}` : "";
}

/** Draws the selection, the cell under the pointer and the pin, on a separate canvas. */
export function redrawMarks() {
  const pen = freshPen("marks");
  /** @type {(path: Path2D, color: string, weight: number) => void} */
  const stroke = (path, color, weight) => {
    Object.assign(pen, { strokeStyle: color, lineWidth: weight / camera.zoom, lineCap: "square" });
    pen.stroke(path);
  };
  for (const project of copies()) {
    pen.save();
    pen.translate(...project(0, 0));
    pen.scale(camera.zoom, camera.zoom);
    pen.fillStyle = "#ffffff38";
    if (scene.hovered) pen.fill(scene.hovered.area);
    if (scene.selected) {
      pen.fill(scene.selected.area);
      const weight = Math.max(1.1, Math.min(2, 2 * camera.zoom));
      stroke(scene.selected.edge, "#161e2a", weight * 2.25);
      stroke(scene.selected.edge, "#ffd166", weight);
    }
    if (scene.pin) {
      const [[x, y], ring] = [scene.pin, new Path2D()];
      ring.arc(x + 0.5, y + 0.5, Math.max(1.6, 13 / camera.zoom), 0, 2 * Math.PI);
      if (camera.zoom >= 8) ring.rect(x, y, 1, 1);
      stroke(ring, "#ffffff", 4.5);
      stroke(ring, "#e5372b", 2);
    }
    pen.restore();
  }
}

let [nextFrame, rest] = [0, 0];

export function redraw() {
  viewport.ariaBusy = "true";
  clearTimeout(rest);
  nextFrame ||= requestAnimationFrame(() => {
    nextFrame = 0;
    draw(false);
    rest = setTimeout(() => draw(true), REST_MILLISECONDS);
  });
}

viewport.addEventListener("moved", redraw);
