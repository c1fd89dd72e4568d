// The selection, and the card that describes it.

import { camera, flyToBox, keepInSight } from "./camera.js";
import { cellAt, cellsWith, outlineOf } from "./cells.js";
import { data, designation, height, onDataChanged, width } from "./data.js";
import { button, element } from "./dom.js";
import { lineNear, linesOf, outlineOfLines, positionNear, standingNear } from "./features.js";
import { holdersOf, isLongKey, recordRows, rowList } from "./rows.js";
import { redrawMarks, scene } from "./scene.js";
import { card, hideCard, showCard } from "./shell.js";
import { sourceLink } from "./sources.js";
import { CLICK_SLACK } from "./steering.js";

/**
 * @typedef {import("./data.js").Choice} Choice
 * @typedef {import("./data.js").Point} Point
 */

/**
 * The selection, in a form that can be restored on another version of the map.
 * @typedef {object} Selection
 * @property {{kind: string, id: string, name?: string, spot?: Point}} [record]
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

/**
 * @param {Selection} chosen
 * @param {(Node | string)[]} parts
 * @param {{choice?: Choice, finding?: import("./data.js").Finding}} detail For those who add to the card.
 */
export function present(chosen, parts, detail) {
  selection = chosen;
  showCard(parts, deselect);
  redrawMarks();
  document.dispatchEvent(new CustomEvent("cardshown", { detail }));
}

/**
 * @typedef {object} Context
 * @property {Choice[]} [around] What else holds the same spot.
 * @property {Point} [spot]
 * @property {Node} [note] What to say first.
 * @property {import("./data.js").Finding} [finding] What the note is about.
 */

/**
 * Switches to the other records at the same spot.
 * @param {Choice[]} around
 * @param {number} chosenKind
 * @param {Context} context
 */
function crumbs(around, chosenKind, context) {
  const chips = around.map(([kind, index]) => {
    const record = data.kinds[kind].records[index];
    const label = isLongKey(record.id) ? data.kinds[kind].name : designation(data.kinds[kind], record);
    const crumb = button("", () => select([kind, index], { ...context, around }), label);
    return Object.assign(crumb, { ariaPressed: String(kind === chosenKind) });
  });
  return element("div", "chips", ...chips);
}

/**
 * @param {Choice} choice
 * @param {Context} context
 */
export function select(choice, context = {}) {
  const [[kindIndex, index], { spot, note, finding }] = [choice, context];
  const kind = data.kinds[kindIndex];
  const record = kind.records[index];
  const cells = cellsWith(kind.of_cell, index + 1);
  scene.selected = outlineOf(cells) ?? outlineOfLines(linesOf(choice));
  if (record.at) scene.pin = [record.at[0] - 0.5, record.at[1] - 0.5];
  const around = context.around ?? [choice, ...holdersOf(kindIndex, cells)];
  const parts = [
    note ?? "",
    element("h3", "", record.name || designation(kind, record)),
    record.name && isLongKey(record.id) ? element("code", "", record.id) : "",
    spot ? element("p", "dim", describePixel(...spot)) : "",
    crumbs(around, kindIndex, context),
    recordRows(choice, cells, goTo),
    record.source ? sourceLink(record.source) : "",
  ];
  const chosen = finding ? { finding } : { record: { kind: kind.name, id: record.id, name: record.name, spot } };
  present(chosen, parts, { choice });
}

/** @param {import("./features.js").Position} position */
function showPosition({ label, source, at: [x, y], holder }) {
  const spot = /** @type {Point} */ ([Math.floor(x), Math.floor(y)]);
  const cells = holder ? cellsWith(data.kinds[holder[0]].of_cell, holder[1] + 1) : [];
  Object.assign(scene, { pin: [x - 0.5, y - 0.5], selected: outlineOf(cells) });
  const parts = [
    element("h3", "", label),
    element("p", "dim", describePixel(...spot)),
    crumbs(recordsOf(cellAt(...spot)), -1, { spot }),
    rowList(holder ? [["Belongs to", [holder[0], [holder[1]]]]] : [], goTo),
    sourceLink(source),
  ];
  present({}, parts, {});
}

/**
 * @param {Point} pixel
 * @param {number} closest
 */
export function flyToPixel([x, y], closest) {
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
 * Selects what holds a pixel, rings the pixel and flies to it.
 * @param {Point} spot
 */
export function goToPixel(spot) {
  const around = recordsOf(cellAt(...spot));
  Object.assign(scene, { pin: spot, selected: null });
  if (around.length > 0) select(around[0], { around, spot });
  else present({}, [element("h3", "", "Nothing is defined here"), element("p", "dim", describePixel(...spot))], {});
  flyToPixel(spot, 8);
}

/**
 * What a click at a place would select, other than an area: a position, a record that stands there, or a line.
 * @param {Point} place
 */
export function featureAt([x, y]) {
  const reach = CLICK_SLACK / camera.zoom;
  const position = positionNear([x, y], reach);
  return position ? { position } : { choice: standingNear([x, y], reach) ?? lineNear([x, y], reach * 0.8) };
}

/**
 * Selects what is at a place on the map.
 * @param {Point} place
 */
export function lookUp(place) {
  const spot = /** @type {Point} */ (place.map(Math.floor));
  const [around, feature] = [recordsOf(cellAt(...spot)), featureAt(place)];
  const choice = feature.choice ?? around.find(([kind]) => kind === data.layers[scene.layer].kind) ?? around[0];
  scene.pin = null;
  if (feature.position) showPosition(feature.position);
  else if (choice) select(choice, { around: around.includes(choice) ? around : [choice, ...around], spot });
  else return deselect();
  keepInSight(place);
}

/**
 * Outlines a class of the legend and flies to it.
 * @param {string} entry
 * @param {number[]} cells
 */
export function showCells(entry, cells) {
  hideCard();
  [selection, scene.selected, scene.pin] = [{ entry }, outlineOf(cells), null];
  if (scene.selected) flyToBox(scene.selected.box);
}

export function deselect() {
  hideCard();
  [selection, scene.selected, scene.pin] = [{}, null, null];
  redrawMarks();
}

/**
 * Selects the record or the class that another version of the map had selected, if this one still has it.
 * @param {Selection} earlier
 */
export function reselect({ record, entry }) {
  const { classes, of_cell } = data.layers[scene.layer];
  const number = classes.findIndex((candidate) => candidate.name === entry) + 1;
  if (entry && number > 0) return showCells(entry, cellsWith(of_cell, number));
  const kind = data.kinds.findIndex((candidate) => candidate.name === record?.kind);
  if (!record || kind < 0) return;
  // Painting can renumber records, so select whatever is now at the clicked pixel.
  const spot = record.spot && record.spot[0] < width && record.spot[1] < height ? record.spot : undefined;
  const around = spot ? recordsOf(cellAt(...spot)) : [];
  const there = around.find(([other]) => other === kind);
  if (there) return select(there, { around, spot });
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
