// Sends the user's actions to icbm-run, one at a time, and follows its answers.

import { data } from "../../../view/navigator/page/data.js";

/**
 * @typedef {import("../../../view/navigator/page/data.js").Finding} Finding
 * @typedef {import("../../../view/navigator/page/data.js").Point} Point
 * @typedef {string | number | boolean} FieldValue
 * @typedef {{key: string, label: string, value: FieldValue, choices: string[][], range: number[] | null}} Field
 * @typedef {{key: string, label: string, hint: string, input: string, icon: string, layer: string, overlays: string[], target: string, fields: Field[]}} Tool
 * @typedef {{cell: string[], tools: Tool[], repairs: {key: string, label: string, codes: string[]}[], exports: string[][]}} Offer
 * @typedef {{key: string, label: string, at: Point}} Handle
 * @typedef {{path: string, status: string, binary: boolean, added: number, removed: number}} ChangedFile
 * @typedef {{refused: boolean, findings: Finding[], meaning: string[] | null, files: ChangedFile[] | null, diff: string | null, picture: string | null}} Report
 * @typedef {{version: number, changes: string[], undone: string[], shelved: string[], undoCommand: string, notice?: string}} Editing
 * @typedef {object} Gesture
 * @property {string} tool
 * @property {number[]} [cells]
 * @property {Point[]} [points]
 * @property {number} [target]
 * @property {boolean} [permitted]
 * @property {string} [handle]
 * @property {string} [kind]
 * @property {string} [id]
 * @property {Record<string, FieldValue>} [values]
 * @typedef {object} News
 * @property {boolean} [stale]
 * @property {string} [patch]
 * @property {Finding} [refusal]
 * @property {string | null} [permission]
 * @property {Finding} [error]
 * @property {Finding[]} [warnings]
 * @property {Report} [report]
 * @property {number} [saved]
 * @property {Field[]} [fields]
 * @property {Handle[]} [handles]
 * @property {string} [text]
 * @typedef {News & Partial<Editing>} Answer
 */

/** The navigator's data, with what the editor adds to it. */
export const site = /** @type {typeof data & {offer: Offer, editing: Editing}} */ (data);

/** @type {Finding} */
const STOPPED = {
  severity: "error",
  code: "EDIT_STOPPED",
  message: "icbm-run is no longer running",
  remedy: "start it again, and open its new address; your earlier changes will be there",
};
/** @type {Finding} */
const OVERTAKEN = {
  severity: "error",
  code: "EDIT_GESTURE",
  message: "the map changed meanwhile",
  remedy: "try again",
};

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;

/** Whether a request is on its way. */
export function isBusy() {
  return waiting > 0;
}

/**
 * Applies the steps that patch.rs describes, and tells the page's modules.
 * @param {[path: (string | number)[], ...rest: any[]][]} steps
 */
function applyPatch(steps) {
  const [shown, focused] = [data.overlays.map((overlay) => overlay.shown), document.activeElement];
  for (const [path, ...rest] of steps) {
    const holder = path.slice(0, -1).reduce((value, key) => value[key], /** @type {any} */ (data));
    const [key, [start, count, items]] = [path[path.length - 1], rest];
    const old = holder[key];
    holder[key] = rest.length === 1 ? rest[0] : old.slice(0, start).concat(items, old.slice(start + count));
  }
  data.overlays.forEach((overlay, at) => (overlay.shown = shown[at] ?? overlay.shown));
  const cells = steps.some(([path]) => path[0] === "cells");
  document.dispatchEvent(new CustomEvent("datachanged", { detail: { cells } }));
  if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
}

/**
 * @param {string} action
 * @param {object} body
 * @returns {Promise<Answer>}
 */
async function exchange(action, body) {
  /** @type {Answer} */
  let answer;
  try {
    const request = { method: "POST", body: JSON.stringify({ ...body, version: site.editing.version }) };
    answer = await (await fetch(action, request)).json();
  } catch {
    return { refusal: STOPPED };
  }
  // Another tab has changed the map.
  if (answer.stale) location.reload();
  const { version, changes, undone, shelved } = answer;
  if (version) Object.assign(site.editing, { version, changes, undone, shelved });
  if (answer.patch && answer.patch !== "[]") applyPatch(JSON.parse(answer.patch));
  if (version) document.dispatchEvent(new CustomEvent("answered", { detail: answer }));
  return { ...answer, refusal: answer.refusal ?? answer.error };
}

/**
 * Sends a request after all earlier ones have been answered.
 * @param {string} action
 * @param {object} body
 * @returns {Promise<Answer>}
 */
export function ask(action, body = {}) {
  const cellCount = data.ground.length;
  document.body.ariaBusy = String(++waiting > 0);
  // A merge renumbers cells, so a gesture that was made before it may mean others now.
  const send = () =>
    action === "gesture" && data.ground.length < cellCount ? { refusal: OVERTAKEN } : exchange(action, body);
  const answer = queue.then(send).finally(() => (document.body.ariaBusy = String(--waiting > 0)));
  queue = answer.catch(reportError);
  return answer;
}

/**
 * Calls `follow` after each answer that may have changed the list of changes.
 * @param {(answer: Answer) => void} follow
 */
export function onAnswer(follow) {
  document.addEventListener("answered", (event) => follow(/** @type {CustomEvent} */ (event).detail));
}

// The user may have saved a file in another program meanwhile.
const refreshEditor = () => ask("refresh");
window.addEventListener("focus", refreshEditor);
Object.assign(window, { refreshEditor });
