// Source lines that open in the user's editor. The link is made here in the browser, from a folder that the user
// names once, so no server opens a file and a page on disk holds no path of its author.

import { button, element, placeOf } from "./dom.js";
import { copyText, openDialog } from "./parts.js";

/** The editors that open links such as `vscode://file/C:/mod/map/area.txt:12`, by scheme. */
const EDITORS = new Map([
  ["vscode", "Visual Studio Code"],
  ["vscodium", "VSCodium"],
  ["cursor", "Cursor"],
  ["zed", "Zed"],
  ["copy", "Another editor: copy the path"],
]);
/** A full path on this computer. A network path is none, since opening it would contact another machine. */
const FULL_PATH = /^([a-z]:)?\/(?!\/)/i;

/** Whose files the page shows. A served page may know their folder. */
export const sourceProject = { title: "", folder: "" };
/** @type {Map<string, string>} The choices of this visit, for a browser that stores nothing. */
const sourceChoices = new Map();

/** @param {string} key */
function recalled(key) {
  try {
    // A server has another port at each start, and only cookies are shared between ports.
    const cookie = key === "editor" ? /\bicbm_run_editor=(\w+)/.exec(document.cookie)?.[1] : undefined;
    return sourceChoices.get(key) ?? cookie ?? localStorage.getItem(`icbm-run ${key}`) ?? "";
  } catch {
    return sourceChoices.get(key) ?? "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
function remember(key, value) {
  sourceChoices.set(key, value);
  try {
    localStorage.setItem(`icbm-run ${key}`, value);
    if (key === "editor") document.cookie = `icbm_run_editor=${value}; max-age=31536000; path=/; samesite=strict`;
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** @param {string} source Such as `map/area.txt:12`, or `@base/map/area.txt` for a file outside the mod. */
function parseSource(source) {
  const [, root = "", path, line] = /^(?:(@[^/]+)\/)?(.*?)(?::(\d+))?$/s.exec(source) ?? [];
  const key = `folder ${sourceProject.title} ${root}`;
  const folder = (root ? "" : sourceProject.folder) || recalled(key);
  // The text comes from a mod, so it must not lead out of the folder.
  const isInside = path.split(/[/\\]/).every((part) => /^[^:]*[^:. ]$/.test(part));
  return { root, path, line, key, folder, isInside };
}

/** @param {string} text As Windows copies a path, perhaps with quotes. */
function tidyFolder(text) {
  return `${text.trim().replace(/^"|"$/g, "").replaceAll("\\", "/").replace(/\/+$/, "")}/`;
}

/**
 * The link that opens a source, if the user has chosen an editor that takes links and named the folder.
 * @param {string} source
 */
function addressOf(source) {
  const [{ path, line, folder }, editor] = [parseSource(source), recalled("editor")];
  if (!folder || !FULL_PATH.test(tidyFolder(folder)) || editor === "copy" || !EDITORS.has(editor)) return "";
  const parts = (tidyFolder(folder) + path).replace(/^\//, "").split("/");
  const escaped = parts.map((part, at) => (at === 0 && /^[a-z]:$/i.test(part) ? part : encodeURIComponent(part)));
  return `${editor}://file/${escaped.join("/")}${line ? `:${line}` : ""}`;
}

/**
 * Asks for the editor and the folder.
 * @param {string} source
 * @param {() => void} then
 */
function askForEditor(source, then) {
  const { root, key, folder } = parseSource(source);
  const editor = element("select", "", ...[...EDITORS].map(([scheme, name]) => new Option(name, scheme)));
  editor.value = EDITORS.has(recalled("editor")) ? recalled("editor") : "vscode";
  const box = Object.assign(element("input", ""), { type: "text", value: folder, placeholder: "C:\\Mods\\my-mod" });
  Object.assign(box, { spellcheck: false, readOnly: !root && sourceProject.folder !== "" });
  const save = () => {
    const isFull = box.value.trim() !== "" && FULL_PATH.test(tidyFolder(box.value));
    box.setCustomValidity(isFull ? "" : "Give the whole path of a folder on this computer.");
    if (!box.reportValidity()) return;
    remember("editor", editor.value);
    remember(key, box.value);
    dialog.close();
    then();
  };
  box.addEventListener("input", () => box.setCustomValidity(""));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    save();
  });
  const dialog = openDialog(
    "Open files in your editor",
    element("label", "field", "Editor", editor),
    element("label", "field", root ? `The folder that ${root} stands for` : "The folder of the mod or project", box),
    element("p", "dim", "Your browser remembers this. It is not written into the page."),
    element("div", "actions", button("primary", save, "Save")),
  );
}

/**
 * A file and line, as a link to the user's editor.
 * @param {string} source
 */
export function sourceLink(source) {
  const text = element("code", "", source);
  if (!parseSource(source).isInside) return element("span", "source", text);
  const link = Object.assign(element("a", "", text), { title: "Open in your editor" });
  // A served page may ask before it is left, and a frame may not leave its server.
  if (location.protocol !== "file:") link.target = "_blank";
  const update = () => (link.href = addressOf(source) || "#");
  link.addEventListener("click", (event) => {
    if (update() !== "#") return;
    event.preventDefault();
    const { folder, path } = parseSource(source);
    if (!folder || recalled("editor") !== "copy") return askForEditor(source, () => link.click());
    const whole = tidyFolder(folder) + path;
    copyText(/^[a-z]:/i.test(whole) ? whole.replaceAll("/", "\\") : whole, "The file's path is copied.");
  });
  update();
  const change = button("", () => askForEditor(source, update), "⋯");
  change.title = change.ariaLabel = "Choose the editor and the folder";
  return element("span", "source", link, change);
}

/**
 * A finding with its remedy and its place.
 * @param {import("./data.js").Finding} finding
 */
export function findingNote(finding) {
  const { severity, message, remedy, file, line, code } = finding;
  const made = element("div", `note ${severity}`, element("p", "", message));
  if (remedy) made.append(element("p", "dim", `To fix it: ${remedy}`));
  if (file) made.append(sourceLink(line === undefined ? file : `${file}:${line}`));
  for (const caller of finding.callers ?? [])
    made.append(element("p", "dim", "Called from ", sourceLink(`${caller.file}:${caller.line}`)));
  const pixel = placeOf({ ...finding, file: undefined, line: undefined });
  const step = finding.step && `step ${finding.step}`;
  made.append(element("code", "", [pixel, step, code].filter(Boolean).join(" · ")));
  return made;
}
