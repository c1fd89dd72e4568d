// The mouse, fingers and keys.

import { camera, panBy, toMap, viewport, zoomBy } from "./camera.js";
import { cellAt, extents, outlineOf } from "./cells.js";
import { data, designation, height, width, wrapped } from "./data.js";
import { byId } from "./dom.js";
import { describePixel, deselect, lookUp, recordsOf } from "./record.js";
import { redrawMarks, scene } from "./scene.js";
import { chooseLayer, search, searchBox } from "./sidebar.js";
import { ARROWS, CLICK_SLACK, spotOf, VIEW_KEYS } from "./steering.js";

/** Highlighting a cell larger than this would make the pointer lag. */
const MAX_HOVERED_PIXELS = 400000;
/** @type {Map<number, import("./data.js").Point>} Where each pressed pointer was last seen. */
const pressed = new Map();
let travelled = 0;
let hoveredCell = -1;

/** @returns {import("./data.js").Point} */
function middleSpot() {
  return [viewport.clientWidth / 2, viewport.clientHeight / 2];
}

/**
 * @param {import("./data.js").Point} spot
 * @returns {import("./data.js").Point | null}
 */
function pixelUnder(spot) {
  const [east, south] = toMap(...spot);
  const [x, y] = [wrapped(Math.floor(east)), Math.floor(south)];
  return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : null;
}

/** @param {import("./data.js").Point | null} pixel */
function hover(pixel) {
  const cell = pixel ? cellAt(...pixel) : -1;
  byId("position").textContent = pixel ? describePixel(...pixel) : "";
  if (cell === hoveredCell) return;
  hoveredCell = cell;
  const names = recordsOf(cell).map(([kind, index]) => {
    const record = data.kinds[kind].records[index];
    return `${designation(data.kinds[kind], record)} ${record.name ?? ""}`.trim();
  });
  byId("under").textContent = names.join("  ›  ");
  scene.hovered = names.length > 0 && extents.area[cell] < MAX_HOVERED_PIXELS ? outlineOf([cell]) : null;
  redrawMarks();
}

/** @param {import("./data.js").Point} spot */
function choose(spot) {
  const pixel = pixelUnder(spot);
  if (pixel) lookUp(...pixel, CLICK_SLACK / camera.zoom);
  else deselect();
}

viewport.addEventListener("pointerdown", (event) => {
  if (event.button > 1) return;
  viewport.classList.remove("keyed");
  viewport.setPointerCapture(event.pointerId);
  if (pressed.size === 0) travelled = 0;
  pressed.set(event.pointerId, spotOf(event));
});

viewport.addEventListener("pointermove", (event) => {
  const [now, before] = [spotOf(event), pressed.get(event.pointerId)];
  if (!before) return hover(pixelUnder(now));
  travelled = Math.max(travelled, Math.hypot(now[0] - before[0], now[1] - before[1]));
  if (travelled < CLICK_SLACK) return;
  viewport.classList.add("dragging");
  pressed.set(event.pointerId, now);
  const other = [...pressed.values()].find((spot) => spot !== now);
  if (!other) return panBy(now[0] - before[0], now[1] - before[1]);
  const [was, is] = [before, now].map(([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1);
  zoomBy(is / was, ...other, 0);
});

for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
  viewport.addEventListener(type, (event) => {
    viewport.classList.remove("dragging");
    const wasPressed = pressed.delete(event.pointerId);
    if (wasPressed && type === "pointerup" && travelled < CLICK_SLACK) choose(spotOf(event));
  });
}

viewport.addEventListener("pointerleave", () => hover(null));
viewport.addEventListener("dblclick", (event) => zoomBy(2.5, ...spotOf(event)));
viewport.addEventListener("moved", () => {
  if (viewport.classList.contains("keyed")) hover(pixelUnder(middleSpot()));
});

viewport.addEventListener("keydown", (event) => {
  const isChoosing = event.key === "Enter" || event.key === " ";
  if (isChoosing) choose(middleSpot());
  if (!isChoosing && !(event.key in ARROWS)) return;
  viewport.classList.add("keyed");
  event.preventDefault();
});

byId("sidebar").addEventListener("keydown", (event) => {
  const rows = [...byId("sidebar").querySelectorAll("#search, button.row, summary")].filter((row) =>
    row.checkVisibility(),
  );
  const at = rows.indexOf(/** @type {Element} */ (event.target));
  const step = ARROWS[event.key]?.[1];
  if (at < 0) return;
  if (step) /** @type {HTMLElement | undefined} */ (rows[at + step])?.focus();
  else if (event.key === "Enter" && at === 0) byId("results").querySelector("button")?.click();
  else return;
  event.preventDefault();
});

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  ...VIEW_KEYS,
  "[": () => chooseLayer(scene.layer - 1),
  "]": () => chooseLayer(scene.layer + 1),
  "/": () => {
    searchBox.focus();
    searchBox.select();
  },
  escape: () => {
    if (searchBox.value === "") deselect();
    searchBox.value = "";
    search();
    viewport.focus();
  },
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target === searchBox && key !== "escape";
  const isBrowsers = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isTyping || isBrowsers || !(key in SHORTCUTS)) return;
  event.preventDefault();
  SHORTCUTS[key]();
});

viewport.focus();
