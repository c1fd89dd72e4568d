// Carries the view, the switches and the selection over to the live preview's next version of a map.

import { camera, flyTo } from "./camera.js";
import { data, height, width } from "./data.js";
import { chooseDay, chosenDate, parseDate } from "./dates.js";
import { byId } from "./dom.js";
import { findingFilter, hiddenSeverities, listFindings, openCodes, showFindingAgain } from "./findings.js";
import { deselect, reselect, selection } from "./record.js";
import { scene } from "./scene.js";
import { chooseLayer, panel, search, searchBox } from "./sidebar.js";

/** @typedef {ReturnType<typeof saveSession>} Session */

const overlayChips = () => [...byId("overlays").querySelectorAll("button")].filter((chip) => !chip.disabled);

export function saveSession() {
  return {
    // Stored as fractions of the map, because its size may change.
    view: { x: camera.x / width, y: camera.y / height, zoom: camera.zoom * width },
    layer: data.layers[scene.layer].name,
    overlays: new Map(overlayChips().map((chip) => [chip.textContent, chip.ariaPressed])),
    date: chosenDate(),
    query: searchBox.value,
    findings: { filter: findingFilter.value, hidden: [...hiddenSeverities], open: [...openCodes] },
    panel,
    selection,
  };
}

/** @param {Session} session */
export function restoreSession({ view, layer, overlays, date, query, findings, panel: tab, selection: selected }) {
  chooseDay(parseDate(date));
  const number = data.layers.findIndex((candidate) => candidate.name === layer);
  if (number >= 0) chooseLayer(number);
  for (const chip of overlayChips()) {
    if ((overlays.get(chip.textContent) ?? chip.ariaPressed) !== chip.ariaPressed) chip.click();
  }
  findingFilter.value = findings.filter;
  hiddenSeverities.clear();
  findings.hidden.forEach((severity) => hiddenSeverities.add(severity));
  findings.open.forEach((code) => openCodes.add(code));
  listFindings();
  if (!byId(`${tab}-tab`).hidden) byId(`${tab}-tab`).click();
  searchBox.value = query;
  search();
  deselect();
  if (selected.finding) showFindingAgain(selected.finding);
  else reselect(selected);
  flyTo({ x: view.x * width, y: view.y * height, zoom: view.zoom / width }, 0);
}

Object.assign(window, { saveSession, restoreSession });
