// Lets the live preview carry the view, the switches and the selection over to the next version of a map.

import { camera, flyTo } from "./camera.js";
import { data, height, width } from "./data.js";
import { byId } from "./dom.js";
import { reselect, selection } from "./record.js";
import { scene } from "./scene.js";
import { chooseLayer, panel, search, searchBox } from "./sidebar.js";

/** @typedef {ReturnType<typeof saveSession>} Session */

const overlayChips = () => [...byId("overlays").querySelectorAll("button")].filter((chip) => !chip.disabled);

function saveSession() {
  return {
    // Stored as fractions of the map, because its size may change.
    view: { x: camera.x / width, y: camera.y / height, zoom: camera.zoom * width },
    layer: data.layers[scene.layer].name,
    overlays: new Map(overlayChips().map((chip) => [chip.textContent, chip.ariaPressed])),
    query: searchBox.value,
    groups: [...byId("findings").querySelectorAll("details[open] > summary code")].map((code) => code.textContent),
    panel,
    selection,
  };
}

/** @param {Session} session */
function restoreSession({ view, layer, overlays, query, groups, panel: tab, selection: selected }) {
  const number = data.layers.findIndex((candidate) => candidate.name === layer);
  if (number >= 0) chooseLayer(number);
  for (const chip of overlayChips()) {
    if ((overlays.get(chip.textContent) ?? chip.ariaPressed) !== chip.ariaPressed) chip.click();
  }
  for (const group of byId("findings").querySelectorAll("details")) {
    group.open = groups.includes(group.querySelector("code")?.textContent ?? "");
  }
  if (!byId(`${tab}-tab`).hidden) byId(`${tab}-tab`).click();
  searchBox.value = query;
  search();
  reselect(selected);
  flyTo({ x: view.x * width, y: view.y * height, zoom: view.zoom / width }, 0);
}

Object.assign(window, { saveSession, restoreSession });
