// The sidebar, and all that is asked of icbm-run: checking and saving.

import { camera, flyTo, viewport } from "../../view/navigator/page/camera.js";
import { height, width } from "../../view/navigator/page/data.js";
import { appendPaged, button, byId, element, figure, placeOf } from "../../view/navigator/page/dom.js";
import { look, repaint } from "./paint.js";
import { isUnsaved, journal, opened, sheets } from "./sheets.js";

/** @typedef {import("../../view/navigator/page/data.js").Finding} Refusal */

/** Faults are looked for once the edits have paused for so long. */
const CHECK_MILLISECONDS = 300;
let [checkTimer, checksAsked, isSaving, savedNote] = [0, 0, false, "No changes yet."];

/**
 * Sends the drawings. What comes back has `error` if they were refused.
 * @param {"check" | "save" | "copy"} action
 */
async function send(action) {
  try {
    const body = JSON.stringify({ revision: opened.revision, sheets });
    return await (await fetch(action, { method: "POST", body })).json();
  } catch {
    const remedy = "start it again; edits since the last save cannot be carried over";
    return { error: { severity: "error", code: "", message: "icbm-run is no longer running", remedy } };
  }
}

/**
 * @param {import("./paint.js").Fault} fault
 * @param {string} name
 */
function faultRow({ message, remedy, at }, name) {
  const goThere = () => at && flyTo({ x: at.x * width, y: at.y * height, zoom: Math.max(camera.zoom, 3) });
  const detail = [sheets.length > 1 && name, remedy].filter(Boolean).join(": ");
  return button("row", goThere, element("i", "swatch"), element("span", "", message, element("small", "", detail)));
}

async function check() {
  const number = ++checksAsked;
  /** @type {{faults?: import("./paint.js").Fault[][], error?: Refusal}} */
  const { faults = [], error } = await send("check");
  if (number !== checksAsked) return;
  look.faults = faults.flat();
  const rows = faults.flatMap((own, at) => own.map((fault) => ({ fault, name: sheets[at].name })));
  const allClear = sheets[0].isMask ? "None: no outlines cross." : "None: every border closes.";
  byId("faults").replaceChildren(rows.length > 0 ? "" : element("p", "row dim", error?.message ?? allClear));
  appendPaged(byId("faults"), rows, ({ fault, name }) => faultRow(fault, name));
  byId("faults").ariaBusy = "false";
  repaint();
}

function showProgress() {
  const count = sheets.reduce((sum, sheet) => sum + sheet.vertices.filter(Boolean).length, 0);
  const rings = sheets.reduce((sum, sheet) => sum + sheet.strokes.length, 0);
  const parts = sheets[0].isMask ? `${figure(rings)} outline${rings === 1 ? "" : "s"}` : "Borders";
  byId("summary").textContent = `${parts} · ${figure(count)} vertices`;
  byId("saved").textContent = isSaving ? "Saving…" : isUnsaved() ? "There are unsaved changes." : savedNote;
  byId("save").classList.toggle("due", isUnsaved());
  byId("undo").toggleAttribute("disabled", journal.done.length === 0);
  byId("redo").toggleAttribute("disabled", journal.undone.length === 0);
  document.title = `${isUnsaved() ? "● " : ""}${sheets[0].name}`;
}

/** Call after each edit, undo or redo. */
export function showEdit() {
  showProgress();
  repaint();
  byId("faults").ariaBusy = "true";
  checksAsked++;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, CHECK_MILLISECONDS);
}

async function download() {
  /** @type {{texts?: string[]}} */
  const { texts = [] } = await send("copy");
  texts.forEach((text, at) => {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(element("a", ""), { href, download: sheets[at].name }).click();
  });
}

function loadAgain() {
  journal.saved = journal.done.at(-1);
  location.reload();
}

/** @param {Refusal} refusal */
function showRefusal(refusal) {
  const choices = [button("", download, "Download my version")];
  if (refusal.code === "EDIT_FILE_CHANGED") choices.push(button("", loadAgain, "Discard mine, and load the file"));
  const close = button("", () => (byId("record").hidden = true), "×");
  byId("record").replaceChildren(
    Object.assign(close, { id: "close", ariaLabel: "Close" }),
    element("h3", "", "Not saved"),
    element("p", "", refusal.message),
    element("p", "dim", refusal.remedy ? `To go on: ${refusal.remedy}` : ""),
    element("div", "chips", ...(refusal.code ? choices : [])),
    refusal.file ? element("code", "", placeOf(refusal)) : "",
  );
}

export async function save() {
  if (isSaving) return;
  const latest = journal.done.at(-1);
  isSaving = true;
  showProgress();
  const { error, revision, saved } = await send("save");
  isSaving = false;
  byId("record").hidden = !error;
  if (error) showRefusal(error);
  else [opened.revision, journal.saved, savedNote] = [revision, latest, `Saved ${saved.join(", ")}.`];
  showProgress();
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
  ["Drag a vertex", "Move it; or click it, then its new place"],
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
  ["V, D", "Change the tool"],
  ["Esc", "Drop what you began"],
  ["R or Ctrl+S", "Save"],
];

byId("title").textContent = sheets.map((sheet) => sheet.name).join(" + ");
byId("controls").append(...CONTROLS.flatMap(([how, what]) => [element("dt", "", how), element("dd", "", what)]));
byId("beneath").hidden = !opened.underlay;
byId("underlay-name").textContent = opened.underlay?.name ?? "";
byId("opacity").addEventListener("input", ({ target }) => {
  look.opacity = /** @type {HTMLInputElement} */ (target).valueAsNumber / 100;
  repaint();
});
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
showEdit();
