// Draws the sheets over the background. The marks that follow the pointer are on a separate canvas.

import { camera, freshPen, toMap, viewport } from "../../../../view/navigator/page/camera.js";
import { height, width } from "../../../../view/navigator/page/data.js";
import { centres, circlesGlobe, nearestTurn, opened, Sheet, sheets } from "./sheets.js";

/**
 * @typedef {CanvasRenderingContext2D} Brush
 * @typedef {import("./sheets.js").Point} Point
 * @typedef {import("./sheets.js").Review} Review
 */

export const SHEET_COLORS = ["#ffd166", "#6fe3ff"];
const [SEA, SHORE, INK, ALARM, CENTRE] = ["#1c3550", "#5b7a55", "#10161f", "#ff5a4f", "#e9f1fb"];
/** Vertices get handles, and can be edited, once their edges average this many screen pixels. */
const HANDLE_SPACING = 7;
const MAX_HANDLES = 6000;

/** The display state, apart from the sheets themselves. */
export const look = {
  opacity: 0.6,
  /** Whether the view is close enough to tell the vertices apart. */
  hasHandles: false,
  /** The sheets that edits go to. */
  active: sheets,
  /** @type {Review["faults"]} */
  faults: [],
  /** @type {Review["captions"]} The segments, with those that the edits add. */
  captions: [],
  /** @type {import("./edits.js").Hit[]} */
  hovered: [],
  /** @type {Point[]} The lines being drawn, up to the pointer. */
  draft: [],
};

const beneath = opened.underlay?.sheet && new Sheet(opened.underlay.sheet);
const photo = opened.underlay?.picture && Object.assign(new Image(), { src: opened.underlay.picture, onload: repaint });

/** The part of the map on the screen, and a little more. */
function seenBox() {
  const [[left, top], [right, bottom]] = [toMap(-8, -8), toMap(viewport.clientWidth + 8, viewport.clientHeight + 8)];
  return { left, top, right, bottom };
}

/**
 * The screen position of a point. On a wrapping map, the copy nearest to the middle is used.
 * @param {Point} place
 * @returns {Point}
 */
function onScreen([x, y], isUnbroken = false) {
  const east = isUnbroken ? x : nearestTurn(x, camera.x);
  return [
    viewport.clientWidth / 2 + (east - camera.x) * camera.zoom,
    viewport.clientHeight / 2 + (y - camera.y) * camera.zoom,
  ];
}

/**
 * Converts a sheet to screen paths and vertex handles, skipping points that would not change a
 * pixel.
 * @param {Sheet} sheet
 */
function traced(sheet) {
  const [lines, land, box, { zoom }] = [new Path2D(), new Path2D(), seenBox(), camera];
  const [originX, originY] = onScreen([0, 0], true);
  /** @type {number[]} */
  const handles = [];
  let length = 0;
  /** @type {(x: number, y: number) => number} On which sides of the screen a point is. */
  const sides = (x, y) => +(x < box.left) | (+(x > box.right) << 1) | (+(y < box.top) << 2) | (+(y > box.bottom) << 3);
  /** @type {(stroke: import("./sheets.js").Stroke, shift: number) => void} */
  const trace = (stroke, shift) => {
    const { xs, ys, ids } = stroke;
    const [path, last] = [new Path2D(), xs.length - 1];
    let [penX, penY, penSides] = [Infinity, Infinity, 0];
    for (let at = 0; at <= last; at++) {
      const [x, y] = [originX + (xs[at] + shift) * zoom, originY + ys[at] * zoom];
      const off = sides(xs[at] + shift, ys[at]);
      if (off === 0 && ids[at] >= 0) handles.push(x, y);
      if (off === 0 && at > 0) length += Math.hypot(xs[at] - xs[at - 1], ys[at] - ys[at - 1]) * zoom;
      const isHidden = at < last && (penSides & off & sides(xs[at + 1] + shift, ys[at + 1])) !== 0;
      if (isHidden || (at < last && Math.abs(x - penX) + Math.abs(y - penY) < 1.5)) continue;
      path.lineTo(x, y);
      [penX, penY, penSides] = [x, y, off];
    }
    lines.addPath(path);
    if (!sheet.isOnGlobe) return;
    if (circlesGlobe(stroke)) {
      const pole = originY + (ys.reduce((sum, y) => sum + y) / ys.length < height / 2 ? 0 : height) * zoom;
      path.lineTo(penX, pole);
      path.lineTo(originX + (xs[0] + shift) * zoom, pole);
    }
    land.addPath(path);
  };
  sheet.within(box, trace, sheet.isOnGlobe);
  for (let turn = Math.floor(box.left / width); turn * width < box.right; turn++) {
    land.addPath(sheet.land, new DOMMatrix([zoom, 0, 0, zoom, originX + turn * width * zoom, originY]));
  }
  if (sheet.inverted) land.rect(0, originY, viewport.clientWidth, height * zoom);
  return { sheet, lines, land, handles, length };
}

/**
 * The sea, what lies underneath, and the graticule.
 * @param {Brush} pen
 */
function paintGround(pen) {
  const [box, [originX, originY], { zoom }] = [seenBox(), onScreen([0, 0], true), camera];
  pen.fillStyle = SEA;
  pen.fillRect(0, originY, viewport.clientWidth, height * zoom);
  pen.globalAlpha = look.opacity;
  if (beneath && look.opacity > 0) {
    const { land, lines } = traced(beneath);
    pen.fillStyle = pen.strokeStyle = "#a9a391";
    if (beneath.isMask) pen.fill(land, "evenodd");
    else pen.stroke(lines);
  } else if (photo && photo.complete) {
    pen.imageSmoothingEnabled = zoom * width < photo.width * 2;
    for (let turn = Math.floor(box.left / width); turn * width < box.right; turn++) {
      pen.drawImage(photo, originX + turn * width * zoom, originY, width * zoom, height * zoom);
    }
  }
  pen.globalAlpha = 1;
  pen.fillStyle = "#ffffff14";
  const step = width / 12;
  for (let x = Math.ceil(box.left / step); x * step < box.right; x++) {
    pen.fillRect(Math.round(originX + x * step * zoom), originY, x % 12 === 0 ? 2 : 1, height * zoom);
  }
  for (let y = 1; y < 6; y++) pen.fillRect(0, Math.round(originY + y * step * zoom), viewport.clientWidth, 1);
}

/**
 * @param {Brush} pen
 * @param {Point} centre
 * @param {number} radius
 */
function circle(pen, centre, radius) {
  pen.beginPath();
  pen.arc(...centre, radius, 0, 2 * Math.PI);
  return pen;
}

/**
 * The segments' centre points, and their names where there is room. Those that the edits add are hollow.
 * @param {Brush} pen
 */
function paintCentres(pen) {
  const spots = look.captions.map(({ at }, id) => {
    const { x, y } = centres.vertices[id] ?? { x: at.x * width, y: at.y * height };
    return onScreen([x, y]);
  });
  Object.assign(pen, { globalAlpha: 1, font: "12px system-ui, sans-serif", lineJoin: "round" });
  spots.forEach(([x, y], id) => {
    const [{ name }, isNew] = [look.captions[id], id >= centres.vertices.length];
    Object.assign(pen, { fillStyle: isNew ? INK : CENTRE, strokeStyle: isNew ? CENTRE : INK, lineWidth: 1.5 });
    circle(pen, [x, y], look.hasHandles ? 5 : 3).fill();
    pen.stroke();
    const end = x + 16 + pen.measureText(name).width;
    const isCrowded = spots.some(
      ([east, south], other) => other !== id && east >= x && east < end && Math.abs(south - y) < 14,
    );
    if (isCrowded || !look.hasHandles) return;
    Object.assign(pen, { fillStyle: CENTRE, strokeStyle: INK, lineWidth: 3 });
    pen.strokeText(name, x + 15, y);
    pen.fillText(name, x + 15, y);
  });
}

function paintSheets() {
  const pen = freshPen("scene");
  paintGround(pen);
  const all = sheets.map(traced);
  const active = all.filter(({ sheet }) => look.active.includes(sheet));
  const count = active.reduce((sum, { handles }) => sum + handles.length / 2, 0);
  const length = active.reduce((sum, drawn) => sum + drawn.length, 0);
  look.hasHandles = count < 150 || (count < MAX_HANDLES && length / count > HANDLE_SPACING);
  pen.fillStyle = SHORE;
  pen.globalAlpha = (opened.underlay ? 1 - look.opacity * 0.8 : 1) * (sheets.length > 1 ? 0.65 : 1);
  for (const { land } of all) pen.fill(land, "evenodd");
  // The second sheet is drawn first and wider, so that it shows as a rim where the two agree.
  for (const { sheet, lines, handles } of all.toReversed()) {
    const [number, isActive] = [sheets.indexOf(sheet), look.active.includes(sheet)];
    pen.globalAlpha = isActive ? 1 : 0.35;
    pen.strokeStyle = pen.fillStyle = SHEET_COLORS[number];
    // Lines one pixel wide are much faster to draw.
    pen.lineWidth = look.hasHandles ? 1.5 + number * 1.5 : 1 / devicePixelRatio;
    pen.lineJoin = "bevel";
    pen.stroke(lines);
    const side = 5 + number * 2;
    for (let at = 0; look.hasHandles && isActive && at < handles.length; at += 2) {
      pen.fillRect(Math.round(handles[at] - side / 2), Math.round(handles[at + 1] - side / 2), side, side);
    }
  }
  paintCentres(pen);
  Object.assign(pen, { globalAlpha: 1, strokeStyle: ALARM, lineWidth: 2.5 });
  for (const { at } of look.faults) circle(pen, onScreen([at.x * width, at.y * height]), 13).stroke();
}

export function paintMarks() {
  const pen = freshPen("marks");
  Object.assign(pen, { strokeStyle: "#fff", fillStyle: "#fff", lineWidth: 2 });
  const corners = look.draft.map((place) => onScreen(place, true));
  pen.stroke(new Path2D(corners.map(([x, y], at) => `${at === 0 ? "M" : "L"}${x} ${y}`).join("")));
  corners.forEach((corner, at) => circle(pen, corner, at === 0 ? 5.5 : 3).fill());
  for (const { sheet, place, to } of look.hovered.toReversed()) {
    const number = Math.max(0, sheets.indexOf(sheet));
    const [[x, y], radius] = [onScreen(place, true), 7 + number * 3];
    Object.assign(pen, { fillStyle: SHEET_COLORS[number], strokeStyle: INK, lineWidth: 1.5 });
    circle(pen, [x, y], radius).fill();
    pen.stroke();
    if (to !== undefined) pen.stroke(new Path2D(`M${x - 3.5} ${y}h7M${x} ${y - 3.5}v7`));
  }
}

let nextPaint = 0;

/** Paints everything before the next frame, then fires the `painted` event. */
export function repaint() {
  viewport.ariaBusy = "true";
  nextPaint ||= requestAnimationFrame(() => {
    nextPaint = 0;
    paintSheets();
    viewport.ariaBusy = "false";
    viewport.dispatchEvent(new Event("painted"));
  });
}

viewport.addEventListener("moved", repaint);
