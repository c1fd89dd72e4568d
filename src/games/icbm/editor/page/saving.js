// The requests to icbm-run, and the ways to rescue edits when one of them fails.

import { button, element, placeOf } from "../../../../view/navigator/page/dom.js";
import { showCard } from "../../../../view/navigator/page/shell.js";
import { centres, isUnsaved, journal, opened, sheets } from "./sheets.js";

/** @typedef {import("../../../../view/navigator/page/data.js").Finding} Refusal */

/** @type {Refusal} */
const STOPPED = {
  severity: "error",
  code: "EDIT_STOPPED",
  message: "icbm-run is no longer running",
  remedy:
    "download your edits, start the editor again with the same command, and choose “Load edits” there. " +
    "Edits from before it stopped come back by themselves.",
};

/** Whether the page is being reloaded on purpose, so that its edits can be dropped. */
export let isLeaving = false;
/** @type {Promise<unknown>} */
let lastRequest = Promise.resolve();

/** The state of the sheets as JSON. */
function edits() {
  const hasEdited = isUnsaved() || journal.done.length + journal.undone.length > 0;
  const unsaved = hasEdited && !isLeaving ? isUnsaved() : null;
  return JSON.stringify({ revision: opened.revision, sheets, centres, unsaved });
}

/**
 * Sends a request after the earlier ones are answered, so that old edits never overwrite newer
 * ones.
 * @param {"check" | "save" | "copy" | "discard" | "restore"} action
 * @param {(answer: any) => void} handle The answer has `error` if the request was refused.
 * @param {() => string | Blob} body
 */
export function send(action, handle, body = edits) {
  const ask = async () => (await fetch(action, { method: "POST", body: body() })).json();
  lastRequest = lastRequest.then(() => ask().catch(() => ({ error: STOPPED }))).then(handle, reportError);
}

/**
 * Sends the edits to be saved.
 * @param {(answer: {error?: Refusal, saved: string[]}) => void} handle
 */
export function sendSave(handle) {
  let latest = journal.saved;
  const body = () => {
    latest = journal.done.at(-1);
    return edits();
  };
  /** @param {{error?: Refusal, saved: string[], revision: unknown}} answer */
  const record = (answer) => {
    if (!answer.error) [opened.revision, journal.saved] = [answer.revision, latest];
    handle(answer);
  };
  send("save", record, body);
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
function offerFile(name, content) {
  Object.assign(element("a", ""), { href: URL.createObjectURL(new Blob([content])), download: name }).click();
}

function downloadEdits() {
  offerFile(`${sheets[0].name}.edits.json`, edits());
}

function downloadFiles() {
  send("copy", (/** @type {{error?: Refusal, files: {name: string, base64: string}[]}} */ { error, files }) => {
    if (error) return showRefusal("Not downloaded", error, downloadChoice(STOPPED));
    const bytes = (/** @type {string} */ base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    for (const { name, base64 } of files) offerFile(name, bytes(base64));
  });
}

/**
 * A button that rescues the edits. Only a running icbm-run can turn them into the finished files.
 * @param {Refusal} refusal
 */
export function downloadChoice({ code }) {
  return code === STOPPED.code
    ? button("", downloadEdits, "Download my edits")
    : button("", downloadFiles, "Download my version");
}

/** @param {string} failure The heading to show if the request was refused. */
function reloadUnless(failure) {
  return (/** @type {{error?: Refusal}} */ { error }) => {
    if (error) return showRefusal(failure, error, downloadChoice(error));
    isLeaving = true;
    location.reload();
  };
}

export function discardChoice() {
  const discard = () => send("discard", reloadUnless("The file cannot be opened, so your edits stay"));
  return button("", discard, "Discard mine, and load the file");
}

/** @param {Blob} file One that `downloadEdits` gave. */
export function loadEdits(file) {
  send("restore", reloadUnless("Not loaded"), () => file);
}

/**
 * @param {string} heading
 * @param {Pick<Refusal, "message" | "remedy" | "file">} refusal
 * @param {HTMLElement[]} choices
 */
export function showRefusal(heading, refusal, ...choices) {
  showCard([
    element("h3", "", heading),
    element("p", "", refusal.message),
    element("p", "dim", refusal.remedy ? `To go on: ${refusal.remedy}` : ""),
    element("div", "chips", ...choices),
    refusal.file ? element("code", "", placeOf(/** @type {Refusal} */ (refusal))) : "",
  ]);
}
