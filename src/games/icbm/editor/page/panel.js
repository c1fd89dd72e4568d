// The sidebar: the problems, the state of saving, and the list of controls.

import { camera, flyTo, viewport } from "../../../../view/navigator/page/camera.js";
import { height, width } from "../../../../view/navigator/page/data.js";
import { appendPaged, button, byId, element, figure } from "../../../../view/navigator/page/dom.js";
import { controls, hideCard } from "../../../../view/navigator/page/shell.js";
import { look, repaint } from "./paint.js";
import { discardChoice, downloadChoice, isLeaving, loadEdits, send, sendSave, showRefusal } from "./saving.js";
import { centres, isUnsaved, journal, opened, sheets } from "./sheets.js";

/**
 * @typedef {import("./saving.js").Refusal} Refusal
 * @typedef {import("./sheets.js").Review} Review
 */

let [checksAsked, checksAnswered, isSaving] = [0, 0, false];
let [savedNote, unsavedNote] = ["No changes yet.", "There are unsaved changes."];

/**
 * @param {import("./sheets.js").Fault} fault
 * @param {string} name
 */
function faultRow({ message, remedy, at }, name) {
  const goThere = () => flyTo({ x: at.x * width, y: at.y * height, zoom: Math.max(camera.zoom, 3) });
  const detail = [sheets.length > 1 && name, remedy].filter(Boolean).join(": ");
  return button("row", goThere, element("i", "swatch"), element("span", "", message, element("small", "", detail)));
}

/** @param {{reviews?: Review[], error?: Refusal, notKept?: Refusal}} answer */
function showReviews({ reviews = [], error, notKept }) {
  reviews.forEach(({ land }, at) => sheets[at].setLand(land));
  look.faults = reviews.flatMap(({ faults }) => faults);
  look.captions = reviews[0]?.captions ?? look.captions;
  const rows = reviews.flatMap(({ faults }, at) => faults.map((fault) => ({ fault, name: sheets[at].name })));
  const ofBorders = centres.vertices.length > 0 ? ", and every centre has its own area" : "";
  const ofMasks = sheets.every((sheet) => sheet.isOnGlobe) ? "None: no outlines cross." : "None.";
  const allClear = sheets[0].isMask ? ofMasks : `None: every border closes${ofBorders}.`;
  byId("faults").replaceChildren(rows.length > 0 ? "" : element("p", "row dim", error?.message ?? allClear));
  appendPaged(byId("faults"), rows, ({ fault, name }) => faultRow(fault, name));
  byId("faults").ariaBusy = "false";
  unsavedNote = `There are unsaved changes${error || notKept ? ", and only this page has them" : ""}.`;
  showProgress();
  repaint();
}

/**
 * Asks icbm-run to check and store the edits. Edits made in the meantime are batched into the next
 * check.
 */
function check() {
  const number = checksAsked;
  send("check", (answer) => {
    checksAnswered = number;
    if (number === checksAsked) showReviews(answer);
    else check();
  });
}

function showProgress() {
  const count = sheets.reduce((sum, sheet) => sum + sheet.vertices.filter(Boolean).length, 0);
  const rings = sheets.reduce((sum, sheet) => sum + sheet.strokes.length, 0);
  const parts = sheets[0].isMask ? `${figure(rings)} outline${rings === 1 ? "" : "s"}` : "Borders";
  byId("summary").textContent = `${parts} · ${figure(count)} vertices`;
  byId("saved").textContent = isSaving ? "Saving…" : isUnsaved() ? unsavedNote : savedNote;
  byId("save").classList.toggle("primary", isUnsaved());
  byId("undo").toggleAttribute("disabled", journal.done.length === 0);
  byId("redo").toggleAttribute("disabled", journal.undone.length === 0);
  document.title = `${isUnsaved() ? "● " : ""}${sheets[0].name}`;
}

/** Call after each edit, undo or redo. */
export function showEdit() {
  showProgress();
  repaint();
  byId("faults").ariaBusy = "true";
  if (checksAsked++ === checksAnswered) check();
}

export function save() {
  if (isSaving) return;
  isSaving = true;
  showProgress();
  sendSave(({ error, saved }) => {
    isSaving = false;
    hideCard();
    if (error) {
      const choices = error.code === "EDIT_FILE_CHANGED" ? [discardChoice()] : [];
      showRefusal("Not saved", error, downloadChoice(error), ...choices);
    } else if (saved.length === 0) savedNote = "Saved. The files had all of this already.";
    else savedNote = `Saved ${saved.join(", ")}. To take it back: ${opened.undoCommand}`;
    showProgress();
  });
}

/**
 * Fills a row with switches, of which one is on.
 * @template T
 * @param {string} id
 * @param {[label: (Node | string)[], value: T][]} options
 * @param {(value: T) => void} choose
 * @returns {(number: number) => void} Turns one on.
 */
export function switches(id, options, choose) {
  const turnOn = (/** @type {number} */ number) => {
    chips.forEach((chip, at) => (chip.ariaPressed = String(at === number)));
    choose(options[number][1]);
    viewport.focus();
  };
  const chips = options.map(([label], at) => button("", () => turnOn(at), ...label));
  byId(id).append(...chips);
  turnOn(0);
  return turnOn;
}

const CONTROLS = [
  ["Drag a vertex", "Move it"],
  ...(centres.vertices.length > 0 ? [["Drag a white dot", "Move a segment's centre"]] : []),
  ...(sheets[0].isMask ? [] : [["Drop it on a line", "Join the two"]]),
  ["Click an edge", "Add a vertex"],
  ["Right-click", sheets[0].isMask ? "Delete a vertex; with Shift, its whole outline" : "Delete a vertex or a line"],
  ["Shift+click", "Add a square"],
  ...(sheets.length > 1
    ? [
        ["Hold Alt", `Leave ${sheets[0].name} alone`],
        ["Hold Ctrl", `Leave ${sheets[1].name} alone`],
      ]
    : []),
  ["Space", "Pick up or put down the vertex in the middle, or draw a corner there"],
  ["Delete", "As a right-click in the middle"],
  ["V, D", "Change the tool"],
  ["Esc", "Drop what you began"],
  ["R or Ctrl+S", "Save"],
];

byId("title").textContent = sheets.map((sheet) => sheet.name).join(" + ");
byId("controls").append(...CONTROLS.flatMap(([how, what]) => [element("dt", "", how), element("dd", "", what)]));
controls.push(...CONTROLS);
byId("beneath").hidden = !opened.underlay;
byId("underlay-name").textContent = opened.underlay?.name ?? "";
byId("opacity").addEventListener("input", ({ target }) => {
  look.opacity = /** @type {HTMLInputElement} */ (target).valueAsNumber / 100;
  repaint();
});
byId("load").addEventListener("click", () => byId("edits-file").click());
byId("edits-file").addEventListener("change", ({ target }) => {
  const input = /** @type {HTMLInputElement} */ (target);
  const [file] = input.files ?? [];
  input.value = "";
  if (file) loadEdits(file);
});
addEventListener("beforeunload", (event) => {
  if (!isLeaving && (isUnsaved() || look.draft.length > 0)) event.preventDefault();
});
if (opened.unsaved) {
  const message = "These edits were not saved when the editor was last open. Save them, or go on editing.";
  showRefusal("Your unsaved edits are back", { message }, discardChoice());
} else if (opened.unreadable) showRefusal("Earlier edits cannot be restored", opened.unreadable);
showEdit();
