// The frame of the live preview. It follows the builds, and swaps each new map in once that is drawn.

import { button, byId, element } from "../../view/navigator/page/dom.js";
import { closeButton, takesText } from "../../view/navigator/page/parts.js";
import { findingNote, sourceProject } from "../../view/navigator/page/sources.js";

/**
 * @typedef {import("../../view/navigator/page/data.js").Finding} Finding
 * @typedef {import("../../view/navigator/page/session.js").Session} Session
 * @typedef {Window & {saveSession?: () => Session, restoreSession?: (session: Session) => void}} MapWindow
 * @typedef {object} Status
 * @property {boolean} building
 * @property {number} builds
 * @property {number} version
 * @property {boolean} ok
 * @property {boolean} [editable]
 * @property {string} summary
 * @property {Finding[]} findings
 * @property {string[]} maps
 */

const ASK_MILLISECONDS = 250;
/** How long to wait for a new map to finish drawing before showing it anyway. */
const DRAW_MILLISECONDS = 3000;

/** @type {{title: string, edits: boolean, folder?: string}} */
const site = JSON.parse(byId("data").textContent ?? "");
/** @type {Status} */
let known = { building: true, builds: 0, version: 0, ok: true, summary: "", findings: [], maps: [] };
/** The map on the screen: its frame, and which version of which one it is. */
let shown = { frame: /** @type {HTMLIFrameElement | null} */ (null), version: 0, name: "" };
/** @type {Map<string, Session>} */
const sessions = new Map();
let [chosenMap, isLoading] = ["", false];
/** @type {HTMLIFrameElement | null} The editor of the recipe's sources, once its tab has been chosen. */
let sourceEditor = null;
/** @type {HTMLIFrameElement | null} The page of the steps' values, once its tab has been chosen. */
let stepsPage = null;

/**
 * @param {string} address
 * @param {string} title
 */
function addFrame(address, title) {
  const frame = Object.assign(element("iframe", ""), { src: address, title, inert: true });
  byId("stage").append(frame);
  return frame;
}

const editor = site.edits ? addFrame("editor", "Outline editor") : null;
/** The editor whose tab is chosen, if one is. */
let chosenEditor = editor;

/** Lets the editor of the sources follow a build. One that could not open tries again. */
function refreshSourceEditor() {
  const page = /** @type {(Window & {refreshEditor?: () => void}) | null | undefined} */ (sourceEditor?.contentWindow);
  if (page?.refreshEditor) page.refreshEditor();
  else if (sourceEditor?.contentDocument?.contentType === "text/plain") page?.location.reload();
}

function chooseSourceEditor() {
  if (!sourceEditor) {
    sourceEditor = addFrame("edit/", "Edit");
    sourceEditor.addEventListener("load", arrange);
  }
  chosenEditor = sourceEditor;
}

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

function arrange() {
  /** @type {(name: string, isOn: boolean, choose: () => void) => HTMLElement} */
  const tab = (name, isOn, choose) => {
    const press = () => {
      choose();
      arrange();
      refresh();
    };
    return Object.assign(button("", press, name), { ariaPressed: String(isOn) });
  };
  const tabs = [
    ...known.maps.map((name) =>
      tab(name, !chosenEditor && name === chosenMap, () => ([chosenMap, chosenEditor] = [name, null])),
    ),
    ...(known.editable
      ? [tab("Edit", chosenEditor !== null && chosenEditor === sourceEditor, chooseSourceEditor)]
      : []),
    ...(editor ? [tab("Outline editor", chosenEditor === editor, () => (chosenEditor = editor))] : []),
    tab("Steps", chosenEditor !== null && chosenEditor === stepsPage, () => {
      chosenEditor = stepsPage ??= addFrame("steps", "Steps");
    }),
  ];
  // A click is lost if its button is replaced while it is held, and a build reports many times a second.
  const markup = tabs.map(({ outerHTML }) => outerHTML).join("");
  if (markup !== byId("tabs").innerHTML) byId("tabs").replaceChildren(...tabs);
  const front = chosenEditor ?? shown.frame;
  for (const frame of [editor, sourceEditor, stepsPage, shown.frame]) if (frame) frame.inert = frame !== front;
  byId("empty").hidden = front !== null;
  const page = front?.contentDocument;
  const isBusy =
    takesText(page?.activeElement ?? null) || (page?.querySelector("dialog[open]") ?? document.querySelector("dialog"));
  if (!isBusy) page?.getElementById("map")?.focus();
}

/**
 * Returns a function that lets the user go on typing in the same box of another page.
 * @param {HTMLIFrameElement | null} frame
 */
function carryTyping(frame) {
  const box = /** @type {HTMLInputElement | null | undefined} */ (frame?.contentDocument?.activeElement);
  if (!box?.id || !takesText(box) || document.activeElement !== frame) return undefined;
  const { id, value, selectionStart, selectionEnd } = box;
  return (/** @type {HTMLIFrameElement} */ next) => {
    const same = /** @type {HTMLInputElement | null | undefined} */ (next.contentDocument?.getElementById(id));
    same?.focus();
    if (!same?.setSelectionRange) return;
    if (same.value !== value) Object.assign(same, { value }).dispatchEvent(new Event("input"));
    same.setSelectionRange(selectionStart, selectionEnd);
  };
}

/** Loads the chosen map behind the visible one, unless it is already shown. */
async function refresh() {
  const [name, { version, maps }] = [chosenMap, known];
  if (isLoading || !maps.includes(name) || (shown.version === version && shown.name === name)) return;
  isLoading = true;
  const frame = addFrame(`map-${maps.indexOf(name)}?version=${version}`, name);
  await new Promise((done) => frame.addEventListener("load", done));
  const [before, after] = /** @type {(MapWindow | null | undefined)[]} */ ([
    shown.frame?.contentWindow,
    frame.contentDocument && frame.contentWindow,
  ]);
  if (before?.saveSession) sessions.set(shown.name, before.saveSession());
  const session = sessions.get(name);
  if (session) after?.restoreSession?.(session);
  const isDrawing = () => frame.contentDocument?.getElementById("map")?.ariaBusy === "true";
  for (const start = Date.now(); isDrawing() && Date.now() - start < DRAW_MILLISECONDS;) await pause(20);
  const resumeTyping = shown.name === name ? carryTyping(shown.frame) : undefined;
  // If there is no document, the server has stopped, so keep the old map.
  (after ? shown.frame : frame)?.remove();
  if (after) shown = { frame, version, name };
  isLoading = false;
  arrange();
  if (after) resumeTyping?.(frame);
}

function showReport() {
  const { ok, findings, summary, version } = known;
  const close = closeButton(() => (byId("report").hidden = true));
  const advice = `${version > 0 ? "The map is that of the last good build. " : ""}Save a correction, and it is built again.`;
  byId("report").replaceChildren(
    close,
    element("h3", "", ok ? summary : "The build failed"),
    element("p", "dim", ok ? "" : advice),
    ...findings.map(findingNote),
  );
  // A failed build opens the report, and the next good build closes it.
  if (!ok || byId("report").classList.contains("failed")) byId("report").hidden = ok;
  byId("report").classList.toggle("failed", !ok);
  byId("empty").textContent =
    version > 0 && known.maps.length === 0
      ? "The recipe makes neither a game's map nor a navigator. The tab Steps shows what it makes."
      : "";
}

/**
 * @param {string} kind
 * @param {string} text
 */
function showStatus(kind, text) {
  if (byId("status").textContent !== text) Object.assign(byId("status"), { className: kind, textContent: text });
}

async function follow() {
  const earlier = known;
  try {
    known = await (await fetch("status")).json();
  } catch {
    return showStatus("gone", "icbm-run has stopped. Start it again, and open its new address.");
  }
  if (known.building) showStatus("building", "Building…");
  else showStatus(known.ok ? "" : "failed", known.summary);
  if (known.builds !== earlier.builds) showReport();
  if (known.builds !== earlier.builds) refreshSourceEditor();
  if (known.version !== earlier.version || known.editable !== earlier.editable) {
    if (!known.maps.includes(chosenMap)) chosenMap = known.maps[0] ?? "";
    arrange();
  }
  refresh();
}

Object.assign(sourceProject, { title: site.title, folder: site.folder ?? "" });
document.title = byId("project").textContent = site.title;
byId("status").addEventListener("click", () => (byId("report").hidden = known.builds === 0 || !byId("report").hidden));
editor?.addEventListener("load", arrange);
arrange();
for (;;) await follow().then(() => pause(ASK_MILLISECONDS));
