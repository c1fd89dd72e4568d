// Tells the user what happened: a refusal on the map, and the rest in a note below it.

import { camera, viewport } from "../../../view/navigator/page/camera.js";
import { data, onDataChanged, width, wrapped } from "../../../view/navigator/page/data.js";
import { button, element, placeOf } from "../../../view/navigator/page/dom.js";
import { closeButton } from "../../../view/navigator/page/parts.js";
import { ask, onAnswer, site } from "./server.js";
import { redrawSketch, sketch } from "./sketch.js";

/** @typedef {import("./server.js").Finding} Finding */

const NOTE_MILLISECONDS = 5000;
const WARNINGS_SHOWN = 3;

/** Holds what floats over the lower edge of the map. */
export const dock = Object.assign(element("div", ""), { id: "dock" });
const toast = Object.assign(element("div", "floating"), { id: "toast", role: "status", hidden: true });
const bubble = Object.assign(element("div", "floating"), { id: "refusal", role: "alert", hidden: true });
dock.append(toast);
viewport.after(dock, bubble);

let toastTimer = 0;
/** @type {{at: import("./server.js").Point, trace?: import("./sketch.js").Trace} | null} */
let refused = null;

/** @param {string} text A message or a remedy, made into a sentence. */
function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * The cause of a finding, and its remedy.
 * @param {Omit<Finding, "code">} finding
 */
export function explanation(finding) {
  const { severity, message, remedy } = finding;
  const made = element("div", `note ${severity}`, element("p", "", sentence(message)));
  if (remedy) made.append(element("p", "dim", sentence(remedy)));
  if (finding.file) made.append(element("code", "", placeOf(finding)));
  return made;
}

/**
 * Shows a note below the map.
 * @param {(Node | string)[]} parts
 * @param {boolean} stays Whether it waits to be closed.
 */
export function notify(parts, stays) {
  const hide = () => (toast.hidden = true);
  toast.replaceChildren(element("div", "", ...parts), closeButton(hide));
  toast.hidden = false;
  clearTimeout(toastTimer);
  if (!stays) toastTimer = setTimeout(hide, NOTE_MILLISECONDS);
}

/** Keeps the refusal beside its place, and within the map. */
function placeRefusal() {
  if (!refused) return;
  const [{ clientWidth, clientHeight }, [x, y]] = [viewport, refused.at];
  const east = data.wraps ? wrapped(x - camera.x + width / 2) - width / 2 : x - camera.x;
  const [left, top] = [clientWidth / 2 + east * camera.zoom, clientHeight / 2 + (y - camera.y) * camera.zoom];
  const fitsBelow = top + 24 + bubble.offsetHeight < clientHeight;
  /** @type {(at: number, most: number) => string} */
  const within = (at, most) => `${Math.max(8, Math.min(at, most - 8))}px`;
  bubble.style.left = within(left - bubble.offsetWidth / 2, clientWidth - bubble.offsetWidth);
  bubble.style.top = within(fitsBelow ? top + 24 : top - 24 - bubble.offsetHeight, clientHeight - bubble.offsetHeight);
}

export function dismissRefusal() {
  if (refused?.trace) sketch.traces.delete(refused.trace);
  [refused, bubble.hidden] = [null, true];
  redrawSketch();
}

/**
 * Shows why nothing was done, at the refusal's pixel or else where the gesture ended.
 * @param {Finding} refusal
 * @param {import("./sketch.js").Trace} [trace] It stays on the map, in red.
 * @param {HTMLElement} [wayOut] A button, which takes the place of the remedy.
 */
export function showRefusal(refusal, trace, wayOut) {
  dismissRefusal();
  const { x, y, pictureSize } = refusal;
  const hasPixel = x !== undefined && y !== undefined && !pictureSize;
  refused = { at: hasPixel ? [x + 0.5, y + 0.5] : (trace?.points.at(-1) ?? [camera.x, camera.y]), trace };
  if (trace) sketch.traces.add(Object.assign(trace, { isRefused: true }));
  const cause = explanation(wayOut ? { ...refusal, remedy: undefined } : refusal);
  const text = element("div", "", element("strong", "", "Not changed"), cause, wayOut ?? "");
  bubble.replaceChildren(text, closeButton(dismissRefusal));
  [bubble.hidden, toast.hidden] = [false, true];
  placeRefusal();
}

/**
 * Sends a gesture, and shows its result. Resolves to whether it was accepted.
 * @param {import("./server.js").Gesture} gesture
 * @param {import("./sketch.js").Trace} [trace] It is drawn until the answer comes.
 */
export async function perform(gesture, trace) {
  dismissRefusal();
  if (trace) sketch.traces.add(trace);
  const { refusal, warnings, permission } = await ask("gesture", { gesture });
  if (trace) sketch.traces.delete(trace);
  redrawSketch();
  const permit = () => perform({ ...gesture, permitted: true }, trace && { ...trace, isRefused: false });
  if (refusal) showRefusal(refusal, trace, permission ? button("primary", permit, permission) : undefined);
  else if (!warnings && trace) notify(["This changes nothing. Drag further, or choose another value above."], false);
  if (!warnings) return false;
  const more = warnings.length - WARNINGS_SHOWN;
  const done = element("p", "done", site.editing.changes.at(-1) ?? "");
  const rest = more > 0 ? element("p", "dim", `Warnings not shown here: ${more}. Review lists them.`) : "";
  notify([done, ...warnings.slice(0, WARNINGS_SHOWN).map(explanation), rest], warnings.length > 0);
  return true;
}

viewport.addEventListener("moved", placeRefusal);
// A refused gesture may mean other places once the map has changed.
onDataChanged(dismissRefusal);
onAnswer(({ notice }) => notice && notify([notice], true));
if (site.editing.notice) notify([site.editing.notice], true);
