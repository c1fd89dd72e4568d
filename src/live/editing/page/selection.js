// The selected cells, and the buttons that act on them.

import { camera } from "../../../view/navigator/page/camera.js";
import { extents, sampleRow } from "../../../view/navigator/page/cells.js";
import { data, onDataChanged } from "../../../view/navigator/page/data.js";
import { button, byId, element, figure } from "../../../view/navigator/page/dom.js";
import { chooseLayer } from "../../../view/navigator/page/sidebar.js";
import { control } from "./fields.js";
import { dock, perform } from "./messages.js";
import { site } from "./server.js";
import { redrawSketch, sketch } from "./sketch.js";

/**
 * @typedef {import("./server.js").Tool} Tool
 * @typedef {import("./server.js").Point} Point
 */

const actionBar = Object.assign(element("div", "floating"), { id: "actions", hidden: true });
dock.append(actionBar);

/** @type {((cell: number, point: Point) => void) | null} Set while a button waits for a click on the map. */
export let takeTarget = null;

/**
 * Shows the layer and the overlays on which a tool's work can be seen.
 * @param {Tool} tool
 */
export function showWorkOf({ layer, overlays }) {
  const number = data.layers.findIndex((candidate) => candidate.name === layer);
  if (number >= 0) chooseLayer(number);
  for (const chip of byId("overlays").querySelectorAll("button")) {
    if (overlays.includes(chip.textContent ?? "") && chip.ariaPressed !== "true") chip.click();
  }
  // An empty overlay has no switch to press, but must show its first line.
  for (const overlay of data.overlays) overlay.shown ||= overlays.includes(overlay.name);
}

/**
 * @param {Tool} tool
 * @param {Partial<import("./server.js").Gesture>} more
 */
async function actOnSelection(tool, more) {
  const { box } = sketch.outline ?? {};
  /** @type {Point[]} */
  const points = more.points ?? (box ? [[(box.left + box.right) / 2, box.top]] : []);
  const cells = [...sketch.selected];
  showActions();
  if (!(await perform({ tool: tool.key, cells, ...more }, { look: "cells", cells, points, size: 1 }))) return;
  clearSelection();
  showWorkOf(tool);
}

/**
 * Asks for a button's fields, then for its target, and then acts.
 * @param {Tool} tool
 * @param {Record<string, import("./server.js").FieldValue>} [values]
 */
function beginAction(tool, values) {
  const cancel = button("plain", showActions, "Cancel");
  if (tool.fields.length > 0 && !values) {
    const controls = tool.fields.map((field) => control(field, () => {}));
    const go = () => beginAction(tool, Object.fromEntries(controls.map(({ input, read }) => [input.name, read()])));
    actionBar.replaceChildren(...controls.map(({ label }) => label), button("primary", go, tool.label), cancel);
    controls[0].input.focus();
    controls.forEach(({ input }) => (input.onkeydown = (event) => void (event.key === "Enter" && go())));
  } else if (tool.target) {
    actionBar.replaceChildren(element("strong", "prompt", tool.target), cancel);
    showWorkOf(tool);
    byId("map").focus();
    takeTarget = (target, point) => actOnSelection(tool, { values, target, points: [point] });
  } else {
    actOnSelection(tool, { values });
  }
}

/** Shows the count and the buttons, in place of any question. */
export function showActions() {
  const count = sketch.selected.size;
  const tools = site.offer.tools.filter((tool) => tool.input === "selection");
  takeTarget = null;
  actionBar.hidden = count === 0;
  actionBar.replaceChildren(
    element("strong", "", `${figure(count)} ${site.offer.cell[count === 1 ? 0 : 1]}`),
    ...tools.map((tool) =>
      Object.assign(
        button("secondary", () => beginAction(tool), tool.label),
        { title: tool.hint, name: tool.key },
      ),
    ),
    button("plain", clearSelection, "Clear"),
  );
}

/**
 * Adds cells to the selection, or removes them.
 * @param {number[]} cells
 * @param {boolean} isAdded
 * @param {string} kindName Each cell brings along the rest of its record of this kind.
 */
export function selectCells(cells, isAdded, kindName) {
  const { of_cell } = data.kinds.find((kind) => kind.name === kindName) ?? data.kinds[0];
  const records = new Set(cells.map((cell) => of_cell[cell]).filter((record) => record > 0));
  of_cell.forEach((record, cell) => {
    if (records.has(record)) sketch.selected[isAdded ? "add" : "delete"](cell);
  });
  sketch.outline = undefined;
  redrawSketch();
  showActions();
}

export function clearSelection() {
  sketch.selected.clear();
  selectCells([], false, "");
}

/**
 * The cells that lie mostly within a loop.
 * @param {Point[]} loop
 */
export function cellsWithin(loop) {
  const step = Math.max(1, Math.floor(1 / camera.zoom));
  const rows = loop.map((point) => point[1]);
  const [inside, bottom] = [new Float64Array(extents.area.length), Math.max(...rows)];
  for (let y = Math.floor(Math.min(...rows)) + 0.5; y < bottom; y += step) {
    const columns = loop.flatMap(([x, top], at) => {
      const [nextX, nextY] = loop[(at + 1) % loop.length];
      return top <= y !== nextY <= y ? [x + ((y - top) * (nextX - x)) / (nextY - top)] : [];
    });
    columns.sort((a, b) => a - b);
    for (let at = 0; at < columns.length; at += 2) {
      const row = new Int32Array(Math.round((columns[at + 1] - columns[at]) / step));
      sampleRow(row, Math.floor(y), columns[at] + step / 2, step);
      for (const cell of row) if (cell >= 0) inside[cell] += step * step;
    }
  }
  return [...inside.keys()].filter((cell) => inside[cell] > extents.area[cell] / 2);
}

onDataChanged((hasNewCells) => hasNewCells && clearSelection());
