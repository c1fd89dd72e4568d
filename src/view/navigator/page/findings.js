// The findings: their list and its filters, their marks on the map, and their cards.

import { camera, flyToBox } from "./camera.js";
import { cellAt, extents } from "./cells.js";
import { data, height, onDataChanged, width } from "./data.js";
import { appendPaged, byId, element, figure, placeOf } from "./dom.js";
import { eastward, linesOf } from "./features.js";
import { listRow, toggle } from "./parts.js";
import { flyToPixel, present, recordsOf, select, selection } from "./record.js";
import { redraw, scene } from "./scene.js";
import { card } from "./shell.js";
import { findingNote } from "./sources.js";

/**
 * @typedef {import("./data.js").Choice} Choice
 * @typedef {import("./data.js").Finding} Finding
 * @typedef {import("./data.js").Point} Point
 * @typedef {{at: Point, findings: Finding[]}} Cluster
 */

/** Each severity with the name of its switch and the colour of its marks, the worst first. */
const SEVERITIES = new Map([
  ["error", ["Errors", "#ff7b72"]],
  ["warning", ["Warnings", "#f2b84b"]],
  ["info", ["Notes", "#79b8ff"]],
]);
/** Findings in one square of this many screen pixels share a mark. */
const CLUSTER_SIDE = 44;
export const findingFilter = /** @type {HTMLInputElement} */ (byId("finding-filter"));
/** @type {Set<string>} */
export const hiddenSeverities = new Set();
/** @type {Set<string>} The codes whose lists are open. */
export const openCodes = new Set();
/** @type {Finding[]} Those that pass the filters, the worst first. */
let listed = [];
/** @type {ReturnType<typeof indexPlaces> | undefined} */
let places;
/** @type {{side: number, list: Cluster[]} | undefined} */
let clustered;

/** Indexes the records by what a finding may say about them, and finds a pixel in each. */
function indexPlaces() {
  /** @type {Map<string, Choice>} */
  const choices = new Map();
  const largestCells = data.kinds.map(({ name, records, of_cell }, kind) => {
    records.forEach((record, index) => {
      const terms = [record.id, record.name, ...(record.keys ?? [])].filter(Boolean);
      const keys = terms.map((term) => `${name.toLowerCase()}\n${term}`);
      for (const key of [...keys, record.source]) if (!choices.has(key)) choices.set(key, [kind, index]);
    });
    const largest = new Int32Array(records.length + 1).fill(-1);
    of_cell.forEach((number, cell) => {
      if (extents.area[cell] > (extents.area[largest[number]] ?? 0)) largest[number] = cell;
    });
    return largest;
  });
  return { choices, largestCells };
}

/**
 * The name of the kind of record that a subject belongs to. A page may shorten it, as "Region" for "strategic region".
 * @param {import("./data.js").Subject | undefined} subject
 */
function kindOf(subject) {
  return data.kinds.map((kind) => kind.name.toLowerCase()).find((name) => ` ${subject?.kind}`.endsWith(` ${name}`));
}

/**
 * The record that a finding is about: its subject, or else the one that its line defines.
 * @param {Finding} finding
 */
function recordOf({ subject, file, line }) {
  const { choices } = (places ??= indexPlaces());
  const named = choices.get(`${kindOf(subject)}\n${subject?.id ?? subject?.key}`);
  const defined = choices.get(`${file}:${line}`);
  // Two records may share an ID, and then the line tells which is meant.
  const idOf = (/** @type {Choice} */ [kind, index]) => `${kind} ${data.kinds[kind].records[index].id}`;
  return named && defined && idOf(named) === idOf(defined) ? defined : (named ?? defined);
}

/**
 * The pixel of this map at a finding's place, if it has one.
 * @param {Finding} finding
 * @returns {Point | null}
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
 * Where a finding is marked: at its pixel, or else in its record.
 * @param {Finding} finding
 * @returns {Point | undefined}
 */
function markOf(finding) {
  const pixel = pixelOf(finding);
  if (pixel) return [pixel[0] + 0.5, pixel[1] + 0.5];
  const choice = recordOf(finding);
  if (!choice) return undefined;
  const cell = (places ??= indexPlaces()).largestCells[choice[0]][choice[1] + 1];
  if (cell >= 0) return [extents.middleX[cell], extents.middleY[cell]];
  return data.kinds[choice[0]].records[choice[1]].at ?? linesOf(choice)[0]?.[0];
}

/** @type {WeakMap<Finding, Point | undefined>} */
let findingMarks = new WeakMap();

/** The marks at the present zoom. There are none unless the list of findings is open. */
function clusters() {
  if (byId("findings").hidden) return [];
  // Squares of a power of two keep the marks still while the zoom changes a little.
  const side = 2 ** Math.round(Math.log2(CLUSTER_SIDE / camera.zoom));
  if (clustered?.side === side) return clustered.list;
  /** @type {Map<string, Cluster>} */
  const squares = new Map();
  for (const finding of listed) {
    if (!findingMarks.has(finding)) findingMarks.set(finding, markOf(finding));
    const at = findingMarks.get(finding);
    if (!at) continue;
    const square = `${Math.floor(at[0] / side)} ${Math.floor(at[1] / side)}`;
    if (squares.has(square)) squares.get(square)?.findings.push(finding);
    else squares.set(square, { at, findings: [finding] });
  }
  clustered = { side, list: [...squares.values()] };
  return clustered.list;
}

const markRadius = (/** @type {Cluster} */ { findings }) =>
  findings.length > 1 ? 7 + String(findings.length).length * 1.5 : 5;

scene.painters.push((pen, project) => {
  Object.assign(pen, {
    font: "700 10px system-ui, sans-serif",
    textAlign: "center",
    strokeStyle: "#10161f",
    lineWidth: 1.5,
  });
  for (const cluster of clusters().toReversed()) {
    const [[x, y], { findings }] = [project(...cluster.at), cluster];
    if (x < -20 || y < -20 || x > pen.canvas.width + 20 || y > pen.canvas.height + 20) continue;
    pen.beginPath();
    pen.arc(x, y, markRadius(cluster), 0, 2 * Math.PI);
    pen.fillStyle = SEVERITIES.get(findings[0].severity)?.[1] ?? "#ffffff";
    pen.fill();
    pen.stroke();
    pen.fillStyle = "#10161f";
    if (findings.length > 1) pen.fillText(String(findings.length), x, y + 0.5);
  }
});

/**
 * The findings whose mark is at a place.
 * @param {Point} place
 */
export function findingsAt([x, y]) {
  const isHit = (/** @type {Cluster} */ cluster) =>
    Math.hypot(eastward(x, cluster.at[0]), cluster.at[1] - y) * camera.zoom <= markRadius(cluster) + 1;
  return clusters().find(isHit)?.findings ?? [];
}

/** @param {Finding} finding */
function findingRow(finding) {
  const text = element("span", "", finding.message, element("code", "", placeOf(finding)));
  return listRow(() => showFinding(finding), element("i", `dot ${finding.severity}`), text);
}

/**
 * Shows the findings of one mark.
 * @param {Finding[]} findings
 */
export function showFindings(findings) {
  if (findings.length === 1) return showFinding(findings[0]);
  const list = element("div", "rows");
  appendPaged(list, findings, findingRow);
  Object.assign(scene, { pin: null, selected: null });
  present({}, [element("h3", "", `${figure(findings.length)} findings here`), list], {});
}

/**
 * Shows a finding with its record, and flies to its place.
 * @param {Finding} finding
 */
export function showFinding(finding) {
  const [note, pixel] = [findingNote(finding), pixelOf(finding)];
  Object.assign(scene, { pin: pixel, selected: null });
  const around = pixel ? recordsOf(cellAt(...pixel)) : [];
  const record = recordOf(finding) ?? around[0];
  const isThere = around.some(([kind, index]) => kind === record[0] && index === record[1]);
  if (record) {
    select(record, { around: isThere ? around : undefined, note, finding });
    document.dispatchEvent(new CustomEvent("cardshown", { detail: { finding } }));
  } else present({ finding }, [note], { finding });
  if (scene.pin) flyToPixel(scene.pin, 10);
  else if (scene.selected) flyToBox(scene.selected.box);
}

/**
 * Shows a finding of another version of the map, if this one still has it.
 * @param {Finding} earlier
 */
export function showFindingAgain(earlier) {
  const identity = (/** @type {Finding} */ { code, file, subject, related }) =>
    JSON.stringify([code, file, subject, related]);
  const alike = data.findings?.filter((other) => identity(other) === identity(earlier)) ?? [];
  const same = alike.find((other) => placeOf(other) === placeOf(earlier)) ?? alike[0];
  if (same) showFinding(same);
}

/** @param {Finding[]} findings They have one code and one severity. */
function findingGroup(findings) {
  const { severity, code } = findings[0];
  const count = Object.assign(element("span", `badge ${severity}`, figure(findings.length)), { title: severity });
  const group = element(
    "details",
    "",
    element("summary", "", count, element("code", "", code.replaceAll("_", "_\u200b"))),
  );
  const fill = () => group.open && group.children.length === 1 && appendPaged(group, findings, findingRow);
  group.addEventListener("toggle", () => {
    openCodes[group.open ? "add" : "delete"](code);
    fill();
  });
  group.open = openCodes.has(code);
  fill();
  return group;
}

function filterFindings() {
  const words = findingFilter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const passes = (/** @type {Finding} */ finding) => {
    const text = words.length > 0 ? `${finding.code} ${finding.message} ${placeOf(finding)}`.toLowerCase() : "";
    return !hiddenSeverities.has(finding.severity) && words.every((word) => text.includes(word));
  };
  const [all, order] = [data.findings ?? [], [...SEVERITIES.keys()]];
  listed = all.filter(passes).sort((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
  const groups = [...Map.groupBy(listed, ({ severity, code }) => `${severity} ${code}`).values()];
  const blank = element("p", "row dim", all.length > 0 ? "No finding passes the filter." : "There are no findings.");
  byId("finding-list").replaceChildren(...(groups.length > 0 ? groups.map(findingGroup) : [blank]));
  clustered = undefined;
  redraw();
}

export function listFindings() {
  const bySeverity = Map.groupBy(data.findings ?? [], (finding) => finding.severity);
  byId("findings-tab").hidden = !data.findings;
  byId("findings-tab").replaceChildren("Findings");
  byId("finding-filters").hidden = bySeverity.size === 0;
  byId("severities").replaceChildren();
  for (const [severity, [name]] of SEVERITIES) {
    const count = bySeverity.get(severity)?.length;
    if (!count) continue;
    const change = (/** @type {boolean} */ isOn) => {
      hiddenSeverities[isOn ? "delete" : "add"](severity);
      filterFindings();
    };
    const label = [element("i", `dot ${severity}`), name, element("small", "", figure(count))];
    byId("severities").append(toggle(!hiddenSeverities.has(severity), change, ...label));
    const badge = Object.assign(element("span", `badge ${severity}`, figure(count)), { title: name });
    if (severity !== "info") byId("findings-tab").append(badge);
  }
  filterFindings();
}

// A record's card lists the findings about it.
document.addEventListener("cardshown", (event) => {
  const { choice } = /** @type {CustomEvent<{choice?: Choice}>} */ (event).detail;
  if (!choice || selection.finding) return;
  const [{ name }, { id }] = [data.kinds[choice[0]], data.kinds[choice[0]].records[choice[1]]];
  const isAbout = (/** @type {Finding} */ { subject }) =>
    subject && String(subject.id ?? subject.key) === id && kindOf(subject) === name.toLowerCase();
  const [about, list] = [data.findings?.filter(isAbout) ?? [], element("div", "rows")];
  appendPaged(list, about, findingRow);
  if (about.length > 0) card.append(element("h2", "", "Findings"), list);
});

onDataChanged(() => {
  [places, findingMarks] = [undefined, new WeakMap()];
  listFindings();
});
findingFilter.addEventListener("input", filterFindings);
listFindings();
