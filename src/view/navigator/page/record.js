// The selection, and the card that describes it.

import { flyToBox, viewport } from "./camera.js";
import { cellAt, cellsWith, outlineOf } from "./cells.js";
import { data, designation, height, onDataChanged, width } from "./data.js";
import { appendPaged, button, byId, element, placeOf } from "./dom.js";
import { redrawMarks, scene } from "./scene.js";

/** @typedef {[kind: number, index: number]} Choice */

const card = byId("record");

/**
 * The selection, in a form that can be restored on another version of the map.
 * @typedef {object} Selection
 * @property {{kind: string, id: string, name?: string, spot?: import("./data.js").Point}} [record]
 * @property {import("./data.js").Finding} [finding]
 * @property {string} [entry] A class of the legend.
 */

/** @type {Selection} */
export let selection = {};

/**
 * The record of each kind that holds a cell, the finest first.
 * @param {number} cell
 */
export function recordsOf(cell) {
  const choices = data.kinds.map((kind, at) => /** @type {Choice} */ ([at, (kind.of_cell[cell] ?? 0) - 1]));
  return choices.filter(([, index]) => index >= 0);
}

/**
 * Describes a pixel's position in both pixel and map coordinates.
 * @param {number} x
 * @param {number} y
 */
export function describePixel(x, y) {
  const { left, top, whole_height } = data.part ?? { left: 0, top: 0, whole_height: height };
  if (data.coordinates === "from_bottom")
    return `Pixel ${left + x}, ${top + y} · Map x ${left + x}, z ${whole_height - 1 - top - y}`;
  const [east, south] = [(x + 0.5) / width, (y + 0.5) / height];
  const degrees = `Lon ${(east * 360 - 180).toFixed(2)}°, lat ${(90 - south * 180).toFixed(2)}°`;
  return `Pixel ${x}, ${y} · Map ${east.toFixed(4)}, ${south.toFixed(4)} · ${degrees}`;
}

/** @param {import("./data.js").Links} links */
function linksTo([kind, indices]) {
  const list = element("dd", "chips");
  appendPaged(list, indices, (index) => {
    const { id, name } = data.kinds[kind].records[index];
    return button("", () => goTo([kind, index]), [id, name].filter(Boolean).join(" "));
  });
  return list;
}

/** @param {Node[]} parts */
function showCard(parts) {
  const hadFocus = card.contains(document.activeElement);
  const close = Object.assign(button("", deselect, "×"), { id: "close", ariaLabel: "Close" });
  card.replaceChildren(close, ...parts);
  card.hidden = false;
  card.scrollTop = 0;
  if (hadFocus) close.focus();
  redrawMarks();
}

/**
 * @param {Choice} choice
 * @param {{around?: Choice[], note?: Node, spot?: import("./data.js").Point}} context What else holds the same spot, and what to say first.
 */
function select([kindIndex, index], context = {}) {
  const kind = data.kinds[kindIndex];
  const record = kind.records[index];
  const cells = cellsWith(kind.of_cell, index + 1);
  selection = { record: { kind: kind.name, id: record.id, name: record.name, spot: context.spot } };
  scene.selected = outlineOf(cells);
  if (record.at) scene.pin = [record.at[0] - 0.5, record.at[1] - 0.5];
  const around = context.around ?? [[kindIndex, index], ...recordsOf(cells[0]).filter(([other]) => other > kindIndex)];
  const crumbs = around.map(([other, at]) => {
    const label = designation(data.kinds[other], data.kinds[other].records[at]);
    const crumb = button("", () => select([other, at], { ...context, around }), label);
    return Object.assign(crumb, { ariaPressed: String(other === kindIndex) });
  });
  const fields = record.fields.flatMap(([label, value]) => [
    element("dt", "", label),
    Array.isArray(value) ? linksTo(value) : element("dd", "", typeof value === "string" ? value : value.source),
  ]);
  showCard([
    ...(context.note ? [context.note] : []),
    element("h3", "", record.name || designation(kind, record)),
    ...(context.spot ? [element("p", "dim", describePixel(...context.spot))] : []),
    element("div", "chips", ...crumbs),
    element("dl", "", ...fields),
    ...(record.source ? [element("code", "", record.source)] : []),
  ]);
  document.dispatchEvent(new CustomEvent("cardshown", { detail: { choice: [kindIndex, index] } }));
}

/**
 * @param {import("./data.js").Point} pixel
 * @param {number} closest
 */
function flyToPixel([x, y], closest) {
  flyToBox({ left: x, top: y, right: x + 1, bottom: y + 1 }, closest);
}

/**
 * Selects a record and flies to it.
 * @param {Choice} choice
 */
export function goTo(choice) {
  scene.pin = null;
  select(choice);
  if (scene.selected) flyToBox(scene.selected.box);
  else if (scene.pin) flyToPixel(scene.pin, 4);
}

/**
 * Selects what is at a pixel: a record that stands within `reach` of it, or else one that holds it.
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
export function lookUp(x, y, reach) {
  const around = recordsOf(cellAt(x, y));
  const kind = data.layers[scene.layer].kind;
  let [choice, nearest] = [around.find(([other]) => other === kind) ?? around[0], reach];
  data.kinds.forEach(({ records }, other) =>
    records.forEach(({ at }, index) => {
      const distance = at ? Math.hypot(at[0] - x - 0.5, at[1] - y - 0.5) : Infinity;
      if (distance < nearest) [choice, nearest] = [[other, index], distance];
    }),
  );
  scene.pin = null;
  if (!choice) return deselect();
  select(choice, { around: around.includes(choice) ? around : [choice, ...around], spot: [x, y] });
}

/**
 * The pixel of this map at a finding's place, if it has one.
 * @param {import("./data.js").Finding} finding
 * @returns {import("./data.js").Point | null}
 */
function pixelOf({ x, y, pictureSize, lon, lat }) {
  if (lon !== undefined && lat !== undefined && data.coordinates === "lon_lat") {
    const column = Math.floor(((lon + 180) / 360) * width);
    const row = Math.floor(((90 - lat) / 180) * height);
    return [((column % width) + width) % width, Math.max(0, Math.min(row, height - 1))];
  }
  if (x === undefined || y === undefined) return null;
  const [pictureWidth, pictureHeight] = pictureSize ?? [width, height];
  if (x >= pictureWidth || y >= pictureHeight) return null;
  /** @type {(at: number, scale: number) => number} The first pixel of the map that lies under one of the picture. */
  const scaled = (at, scale) => Math.min(Math.round(at * scale), Math.floor((at + 0.5) * scale));
  return [scaled(x, width / pictureWidth), scaled(y, height / pictureHeight)];
}

/**
 * The record that a finding is about: its subject, or else the one that its line defines.
 * @param {import("./data.js").Finding} finding
 * @returns {Choice | undefined}
 */
function recordOf({ subject, file, line }) {
  const wanted = String(subject?.id ?? subject?.key);
  let best;
  let bestScore = 0;
  for (const [kindIndex, kind] of data.kinds.entries()) {
    // A page may shorten a kind's name, as "Region" for "strategic region".
    const isKind = ` ${subject?.kind}`.endsWith(` ${kind.name.toLowerCase()}`);
    for (const [index, { id, name, keys, source }] of kind.records.entries()) {
      const isSubject = isKind && (id === wanted || (subject?.key && (name === wanted || keys?.includes(wanted))));
      const score = (isSubject ? 2 : 0) + (source === `${file}:${line}` ? 1 : 0);
      if (score > bestScore) [best, bestScore] = [/** @type {Choice} */ ([kindIndex, index]), score];
    }
  }
  return best;
}

/**
 * Shows a finding with its record, and flies to its place.
 * @param {import("./data.js").Finding} finding
 */
export function showFinding(finding) {
  const { severity, message, remedy } = finding;
  const note = element("div", `note ${severity}`, element("p", "", message), element("code", "", placeOf(finding)));
  if (remedy) note.append(element("p", "dim", `To fix it: ${remedy}`));
  const pixel = pixelOf(finding);
  Object.assign(scene, { pin: pixel, selected: null });
  const around = pixel ? recordsOf(cellAt(...pixel)) : [];
  const record = recordOf(finding) ?? around[0];
  const isThere = around.some(([kind, index]) => kind === record[0] && index === record[1]);
  if (record) select(record, isThere ? { around, note } : { note });
  else showCard([note]);
  selection = { finding };
  document.dispatchEvent(new CustomEvent("cardshown", { detail: { finding } }));
  if (scene.pin) flyToPixel(scene.pin, 10);
  else if (scene.selected) flyToBox(scene.selected.box);
}

/**
 * What makes a finding the same one in another version of the map.
 * @param {import("./data.js").Finding} finding
 */
function identityOf({ code, file, subject, related }) {
  return JSON.stringify([code, file, subject, related]);
}

/**
 * Outlines a class of the legend and flies to it.
 * @param {string} entry
 * @param {number[]} cells
 */
export function showCells(entry, cells) {
  card.hidden = true;
  [selection, scene.selected, scene.pin] = [{ entry }, outlineOf(cells), null];
  if (scene.selected) flyToBox(scene.selected.box);
}

export function deselect() {
  if (card.contains(document.activeElement)) viewport.focus();
  card.hidden = true;
  [selection, scene.selected, scene.pin] = [{}, null, null];
  redrawMarks();
}

/**
 * Selects what another version of the map had selected, if this one still has it.
 * @param {Selection} earlier
 */
export function reselect({ record, finding, entry }) {
  const alike = finding ? (data.findings?.filter((other) => identityOf(other) === identityOf(finding)) ?? []) : [];
  const same = alike.find((other) => finding && placeOf(other) === placeOf(finding)) ?? alike[0];
  if (same) return showFinding(same);
  const { classes, of_cell } = data.layers[scene.layer];
  const number = classes.findIndex((candidate) => candidate.name === entry) + 1;
  if (entry && number > 0) return showCells(entry, cellsWith(of_cell, number));
  const kind = data.kinds.findIndex((candidate) => candidate.name === record?.kind);
  if (!record || kind < 0) return;
  // Painting can renumber records, so select whatever is now at the clicked pixel.
  const around = record.spot ? recordsOf(cellAt(...record.spot)) : [];
  const there = around.find(([other]) => other === kind);
  if (there) return select(there, { around, spot: record.spot });
  const index = data.kinds[kind].records.findIndex(
    (candidate) => (candidate.id || candidate.name) === (record.id || record.name),
  );
  if (index >= 0) select([kind, index]);
}

onDataChanged(() => {
  const [{ record }, scrolled] = [selection, card.scrollTop];
  deselect();
  reselect({ record });
  card.scrollTop = scrolled;
});
