// The sidebar's panels: the search results, the switches for layers and overlays, and the legend.

import { cellsWith, extents } from "./cells.js";
import { data, height, onDataChanged, width } from "./data.js";
import { followLayer } from "./dates.js";
import { appendPaged, button, byId, element, figure } from "./dom.js";
import { listRow, swatch, toggle } from "./parts.js";
import { goTo, goToPixel, showCells } from "./record.js";
import { redraw, scene } from "./scene.js";
import { findMatches } from "./search.js";
import { sourceProject } from "./sources.js";

export const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
export let panel = "map";

function showPanels() {
  const [isSearching, hadMarks] = [searchBox.value.trim() !== "", !byId("findings").hidden];
  byId("results").hidden = !isSearching;
  byId("map-panel").hidden = isSearching || panel !== "map";
  byId("findings").hidden = isSearching || panel !== "findings";
  for (const name of ["map", "findings"]) byId(`${name}-tab`).ariaPressed = String(!isSearching && panel === name);
  if (hadMarks || panel === "findings") redraw();
}

/** @param {import("./search.js").Match} match */
function showMatch({ name, choice, entry, pixel }) {
  if (choice) goTo(choice);
  if (pixel) goToPixel(pixel);
  if (!entry) return;
  chooseLayer(entry[0]);
  showCells(name, cellsWith(data.layers[entry[0]].of_cell, entry[1]));
}

export function search() {
  const found = findMatches(searchBox.value);
  const advice = "Nothing fits. Try a name, a key, an ID, a colour such as 12, 34, 56, or a place such as 300, 200.";
  byId("results").replaceChildren(found.length > 0 ? "" : element("p", "row dim", advice));
  appendPaged(byId("results"), found, (match) =>
    listRow(() => showMatch(match), element("span", "", match.name), element("small", "", match.detail)),
  );
  showPanels();
}

/** @param {import("./data.js").Layer} layer */
const isBlank = (layer) => !layer.picture && layer.classes.length === 0;

function showLegend() {
  const { classes, of_cell, is_ordered, picture } = data.layers[scene.layer];
  const entries = classes.map((entry, at) => ({ ...entry, number: at + 1, area: 0 }));
  of_cell.forEach((number, cell) => {
    if (number > 0) entries[number - 1].area += extents.area[cell] ?? 0;
  });
  // The classes of a bare picture only explain its colours.
  const isKey = picture !== null && of_cell.length === 0;
  const painted = entries.filter((entry) => isKey || entry.area > 0);
  if (!is_ordered) painted.sort((a, b) => b.area - a.area);
  byId("legend").replaceChildren(painted.length > 0 ? "" : element("p", "row dim", "This layer has no entries."));
  appendPaged(byId("legend"), painted, ({ name, color, stripe, number, area }) => {
    const label = [swatch(color, stripe), element("span", "", name)];
    if (isKey) return element("p", "row", ...label);
    const show = () => showCells(name, cellsWith(of_cell, number));
    return listRow(show, ...label, element("small", "", `${figure(area)} px`));
  });
}

/** @param {number} chosen */
export function chooseLayer(chosen) {
  scene.layer = chosen;
  followLayer(data.layers[chosen]);
  byId("layers")
    .querySelectorAll("button")
    .forEach((chip, at) => {
      const disabled = isBlank(data.layers[at]) && at !== chosen;
      const title = disabled ? "The files that were read have nothing for this layer" : "";
      Object.assign(chip, { ariaPressed: String(at === chosen), disabled, title });
    });
  showLegend();
  redraw();
}

/** @param {1 | -1} step To the next or the previous layer that is not blank. */
export function stepLayer(step) {
  const count = data.layers.length;
  const others = data.layers.map((_, turn) => (scene.layer + step * (turn + 1) + count) % count);
  chooseLayer(others.find((at) => !isBlank(data.layers[at])) ?? scene.layer);
}

/** Explains the colours of the lines that are shown. */
function showLineKey() {
  const keyed = data.overlays.filter(({ shown, key, lines }) => shown && key.length > 0 && lines.length > 0);
  const rows = keyed.map(({ name, key, lines }) => {
    const used = new Set(lines.map((line) => line.color));
    const entries = key.filter(({ color }) => used.has(color));
    return element("p", "", `${name}:`, ...entries.map(({ name, color }) => element("span", "", swatch(color), name)));
  });
  byId("line-key").replaceChildren(...rows);
}

/** @param {import("./data.js").Overlay} overlay */
function overlayChip(overlay) {
  const change = (/** @type {boolean} */ isOn) => {
    overlay.shown = isOn;
    showLineKey();
    redraw();
  };
  const chip = toggle(overlay.shown, change, swatch(overlay.color), overlay.name);
  const count = overlay.points.length + overlay.lines.length;
  if (overlay.marker !== "coast" && count === 0)
    Object.assign(chip, { disabled: true, ariaPressed: "false", title: "This map has none" });
  return chip;
}

/** @param {import("./data.js").Kind} kind */
function tally({ name, records }) {
  const noun = records.length === 1 ? name : `${name.replace(/(?<![aeiou])y$/, "ie")}s`;
  return `${figure(records.length)}\u00a0${noun.toLowerCase()}`;
}

/** Fills the parts of the sidebar that follow the map's contents. */
function showContents() {
  const tallies = data.kinds.map(tally);
  byId("summary").textContent = [`${width}×${height}`, ...tallies.slice(0, 3)].join(" · ");
  byId("summary").title = tallies.join("\n");
  const showNames = (/** @type {boolean} */ isOn) => {
    scene.showsNames = isOn;
    redraw();
  };
  byId("overlays").replaceChildren(toggle(scene.showsNames, showNames, "Names"), ...data.overlays.map(overlayChip));
  showLineKey();
  chooseLayer(scene.layer);
}

onDataChanged(() => {
  search();
  showContents();
});

document.title = byId("title").textContent = data.title;
Object.assign(sourceProject, { title: data.title, folder: data.folder ?? "" });
byId("layers").append(...data.layers.map((layer, at) => button("", () => chooseLayer(at), layer.name)));
for (const name of ["map", "findings"]) {
  byId(`${name}-tab`).addEventListener("click", () => {
    [panel, searchBox.value] = [name, ""];
    showPanels();
  });
}
// A new date would seem to do nothing on a layer that has no history.
byId("dates").addEventListener("input", () => {
  const dated = data.layers.findIndex((layer) => layer.follows && !isBlank(layer));
  if (!data.layers[scene.layer].follows && dated >= 0) chooseLayer(dated);
});
searchBox.addEventListener("input", search);
searchBox.addEventListener("keydown", (event) => {
  if (event.key === "Enter") byId("results").querySelector("button")?.click();
});
showContents();
