// The mouse, fingers and keys.

import { panBy, toMap, viewport, zoomBy } from "./camera.js";
import { cellAt, extents, outlineOf } from "./cells.js";
import { data, designation, height, width, wrapped } from "./data.js";
import { byId, figure } from "./dom.js";
import { findingsAt, showFindings } from "./findings.js";
import { takesText } from "./parts.js";
import { describePixel, deselect, featureAt, lookUp, recordsOf } from "./record.js";
import { readingAt, redrawMarks, scene } from "./scene.js";
import { controls } from "./shell.js";
import { search, searchBox, stepLayer } from "./sidebar.js";
import { CLICK_SLACK, middleSpot, spotOf, VIEW_KEYS } from "./steering.js";

/** Highlighting a cell larger than this would make the pointer lag. */
const MAX_HOVERED_PIXELS = 400000;
/** @type {Map<number, import("./data.js").Point>} Where each pressed pointer was last seen. */
const pressed = new Map();
let travelled = 0;
let hoveredCell = -1;

/**
 * @param {import("./data.js").Point} spot
 * @returns {import("./data.js").Point | null}
 */
function placeUnder(spot) {
  const [east, y] = toMap(...spot);
  const x = wrapped(east);
  return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : null;
}

/** @param {import("./data.js").Choice} choice */
function fullName([kind, index]) {
  const record = data.kinds[kind].records[index];
  return `${designation(data.kinds[kind], record)} ${record.name ?? ""}`.trim();
}

/**
 * Names the mark, point or line that a click at a place would select.
 * @param {import("./data.js").Point} place
 */
function featureName(place) {
  const findings = findingsAt(place);
  if (findings.length > 0) return findings.length > 1 ? `${figure(findings.length)} findings` : findings[0].message;
  const { position, choice } = featureAt(place);
  return position?.label ?? (choice ? fullName(choice) : "");
}

/**
 * Names a cell's two finest records, after its class if that says something else.
 * @param {number} cell
 */
function cellNames(cell) {
  const [names, { name, classes, of_cell }] = [recordsOf(cell).slice(0, 2).map(fullName), data.layers[scene.layer]];
  const entry = classes[of_cell[cell] - 1]?.name;
  const isNew = entry && !names.some((other) => other.endsWith(` ${entry}`) || other.includes(` ${entry} `));
  return [isNew ? `${name}: ${entry}` : "", names.join("  ›  ")];
}

/** @param {import("./data.js").Point | null} place */
function hover(place) {
  const [x, y] = place?.map(Math.floor) ?? [];
  const [cell, feature] = place ? [cellAt(x, y), featureName(place)] : [-1, ""];
  byId("position").textContent = place ? describePixel(x, y) : "";
  const names = place ? [feature, readingAt(x, y), ...cellNames(cell)] : [];
  byId("under").textContent = names.filter(Boolean).join("  ·  ");
  viewport.classList.toggle("on-feature", feature !== "");
  if (cell === hoveredCell) return;
  hoveredCell = cell;
  scene.hovered = recordsOf(cell).length > 0 && extents.area[cell] < MAX_HOVERED_PIXELS ? outlineOf([cell]) : null;
  redrawMarks();
}

/** @param {import("./data.js").Point} spot */
function choose(spot) {
  const place = placeUnder(spot);
  if (!place) return deselect();
  const findings = findingsAt(place);
  if (findings.length > 0) showFindings(findings);
  else lookUp(place);
}

viewport.addEventListener("pointerdown", (event) => {
  if (event.button > 1) return;
  viewport.setPointerCapture(event.pointerId);
  if (pressed.size === 0) travelled = 0;
  pressed.set(event.pointerId, spotOf(event));
});

viewport.addEventListener("pointermove", (event) => {
  const [now, before] = [spotOf(event), pressed.get(event.pointerId)];
  if (!before) return hover(placeUnder(now));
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
  if (viewport.classList.contains("keyed")) hover(placeUnder(middleSpot()));
});

viewport.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  choose(middleSpot());
  event.preventDefault();
});

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  ...VIEW_KEYS,
  "[": () => stepLayer(-1),
  "]": () => stepLayer(1),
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
  const isTyping = takesText(event.target) && !(event.target === searchBox && key === "escape");
  const isBrowsers = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isTyping || isBrowsers || !(key in SHORTCUTS)) return;
  event.preventDefault();
  SHORTCUTS[key]();
});

controls.push(
  ["Click, Enter", "Look up what is under the pointer, or in the middle"],
  ["/", "Search"],
  ["[ and ]", "Change the layer"],
  ["Esc", "Clear the search, or close the card"],
);
