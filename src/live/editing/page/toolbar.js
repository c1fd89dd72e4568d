// The tools, their options, and the buttons for undo, redo and review.

import { flyTo, viewport } from "../../../view/navigator/page/camera.js";
import { data, height, width } from "../../../view/navigator/page/data.js";
import { button, element } from "../../../view/navigator/page/dom.js";
import { takesText } from "../../../view/navigator/page/parts.js";
import { controls } from "../../../view/navigator/page/shell.js";
import { deselect } from "../../../view/navigator/page/record.js";
import { control } from "./fields.js";
import { icon } from "./icons.js";
import { dismissRefusal, notify, showRefusal } from "./messages.js";
import { openReview } from "./review.js";
import { clearSelection, showWorkOf } from "./selection.js";
import { ask, onAnswer, site } from "./server.js";

/** @typedef {import("./server.js").Tool} Tool */

/**
 * A tool that needs no server.
 * @param {string} key
 * @param {string} label
 * @param {string} hint
 * @param {import("./server.js").Field[]} fields
 * @returns {Tool}
 */
function pageTool(key, label, hint, fields) {
  return { key, label, hint, fields, input: key, icon: key, layer: "", overlays: [], target: "" };
}

function allTools() {
  const look = pageTool("look", "Look", "Click a place to edit its name and values. Drag to move the map.", []);
  const { tools, cell } = site.offer;
  const onMap = tools.filter((tool) => tool.input !== "selection");
  if (onMap.length === tools.length) return [look, ...onMap];
  const areas = data.kinds.filter((kind) => kind.of_cell.length > 0).map((kind) => [kind.name, kind.name]);
  const unit = [{ key: "unit", label: "Select by", value: data.kinds[0].name, choices: areas, range: null }];
  return [
    look,
    pageTool("select", "Select", `Click or drag over ${cell[1]}, then choose what to do with them.`, unit),
    pageTool("lasso", "Lasso", `Draw a loop around ${cell[1]}, then choose what to do with them.`, unit),
    ...onMap,
  ];
}

export let activeTool = allTools()[0];
/** @type {Map<string, import("./server.js").FieldValue>} What the user has set, by tool and field. */
const settings = new Map();

/** The values of the active tool's fields. */
export function toolValues() {
  const { key: tool, fields } = activeTool;
  return Object.fromEntries(fields.map(({ key, value }) => [key, settings.get(`${tool} ${key}`) ?? value]));
}

const rail = Object.assign(element("nav", ""), { id: "tools", ariaLabel: "Tools" });
const optionBar = Object.assign(element("div", ""), { id: "options" });
export const hintLine = Object.assign(element("p", ""), { id: "tool-hint" });

/** @param {string} key */
export function chooseTool(key) {
  activeTool = allTools().find((tool) => tool.key === key) ?? activeTool;
  for (const choice of rail.querySelectorAll("button")) choice.ariaPressed = String(choice.name === key);
  const values = toolValues();
  const options = activeTool.fields.map((field) =>
    control({ ...field, value: values[field.key] }, (value) => {
      settings.set(`${key} ${field.key}`, value);
      document.dispatchEvent(new Event("toolchanged"));
    }),
  );
  optionBar.replaceChildren(element("strong", "", activeTool.label), ...options.map(({ label }) => label));
  const panning = element("span", "dim", key === "look" ? "" : " Drag with the right button to move the map.");
  hintLine.replaceChildren(activeTool.hint, panning);
  viewport.dataset.input = activeTool.input;
  if (key !== "look") deselect();
  if (!["look", "select", "lasso"].includes(key)) clearSelection();
  dismissRefusal();
  showWorkOf(activeTool);
  document.dispatchEvent(new Event("toolchanged"));
}

/** @param {"undo" | "redo"} action */
async function travel(action) {
  dismissRefusal();
  const { refusal, patch, notice } = await ask(action);
  const title = site.editing[action === "undo" ? "undone" : "changes"].at(-1);
  if (refusal) showRefusal(refusal);
  else if (patch && !notice) notify([`${action === "undo" ? "Undid" : "Redid"}: ${title}`], false);
}

const [undoButton, redoButton] = /** @type {const} */ (["undo", "redo"]).map((action) =>
  Object.assign(
    button("secondary", () => travel(action), icon(action), element("span", "", action === "undo" ? "Undo" : "Redo")),
    { id: action, ariaLabel: action },
  ),
);
const reviewButton = Object.assign(
  button("primary", () => openReview()),
  { id: "open-review" },
);

function showPending() {
  const { changes, undone, shelved } = site.editing;
  Object.assign(undoButton, { disabled: changes.length === 0, title: `Undo (Ctrl+Z) ${changes.at(-1) ?? ""}` });
  Object.assign(redoButton, { disabled: undone.length === 0, title: `Redo (Ctrl+Y) ${undone.at(-1) ?? ""}` });
  reviewButton.disabled = changes.length + shelved.length === 0;
  reviewButton.replaceChildren("Review and save", changes.length > 0 ? element("b", "", String(changes.length)) : "");
  document.title = `${changes.length > 0 ? "• " : ""}${data.title}`;
}

/** @type {Record<string, () => void>} */
const CONTROL_KEYS = {
  z: () => travel("undo"),
  y: () => travel("redo"),
  s: () => reviewButton.click(),
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target instanceof HTMLInputElement && takesText(event.target);
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isTyping || !(key in CONTROL_KEYS)) return;
  event.preventDefault();
  CONTROL_KEYS[key === "z" && event.shiftKey ? "y" : key]();
});

controls.push(
  ["Right button", "Pan, whichever tool is chosen"],
  ["Enter", "Use the tool in the middle of the map"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
  ["Ctrl+S", "Review and save"],
);

for (const { key, label, hint, icon: picture } of allTools()) {
  const choice = button("", () => chooseTool(key), icon(picture), label);
  rail.append(Object.assign(choice, { name: key, title: hint }));
}
const mainPart = /** @type {HTMLElement} */ (viewport.closest("main"));
const commands = element("div", "buttons", undoButton, redoButton, reviewButton);
const topBar = Object.assign(element("header", "", optionBar, commands, hintLine), { id: "toolbar" });
const workbench = Object.assign(element("div", "", topBar, rail), { id: "workbench" });
mainPart.replaceWith(workbench);
workbench.append(mainPart);
if (!window.frameElement) viewport.focus();
// The toolbars have made the map smaller.
if (!location.hash) flyTo({ x: width / 2, y: height / 2, zoom: 0 }, 0);
onAnswer(showPending);
showPending();
chooseTool("look");
