// The dialog that lists the pending changes, and saves or exports them.

import { button, element, figure } from "../../../view/navigator/page/dom.js";
import { openDialog } from "../../../view/navigator/page/parts.js";
import { explanation, notify } from "./messages.js";
import { ask, site } from "./server.js";

/** @typedef {import("./server.js").Answer} Answer */

const [reviewBody, reviewButtons] = [element("section", ""), element("div", "buttons")];
const closeReview = () => reviewBody.closest("dialog")?.close();

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {"ol" | "ul"} tag
 * @param {string[]} lines
 */
function listOf(tag, lines) {
  return element(tag, "", ...lines.map((line) => element("li", "", line)));
}

/**
 * A part that is filled when it is opened.
 * @param {string} title
 * @param {() => Node} content
 */
function folded(title, content) {
  const details = element("details", "", element("summary", "", title));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/** @param {string} diff */
function coloredDiff(diff) {
  /** @type {Record<string, string>} */
  const classes = { "+": "added", "-": "removed", "@": "dim" };
  return element("pre", "", ...diff.split("\n").map((line) => element("span", classes[line[0]] ?? "", `${line}\n`)));
}

/** @param {import("./server.js").Report} report */
function describeReport({ refused, findings, meaning, files, diff, picture }) {
  const verdict = refused ? "These changes cannot be saved. Undo the one at fault." : "The map gains no error.";
  /** @type {Node[]} */
  const parts = [element("h2", "", "Check"), element("p", refused ? "failed" : "done", verdict)];
  parts.push(...findings.map(explanation));
  if (picture) {
    const image = Object.assign(new Image(), { src: picture, alt: "The map before and after" });
    parts.push(element("h2", "", "Before and after"), image);
  }
  parts.push(element("h2", "", "Details"));
  if (meaning?.length) parts.push(folded("What follows from the changes", () => listOf("ul", meaning)));
  if (files?.length) {
    const lines = files.map((file) => `${file.path} (${file.status})`);
    parts.push(folded(`${counted(files.length, "file")} to write`, () => listOf("ul", lines)));
  }
  if (diff) parts.push(folded("The lines that change", () => coloredDiff(diff)));
  return parts;
}

function describeShelved() {
  /** @type {(action: string, label: string) => HTMLElement} */
  const choice = (action, label) => button("secondary", () => ask(action).then(openReview), label);
  return [
    element("h2", "", "Set aside"),
    element("p", "dim", "The files changed on disk, and the first of these no longer fits. They are not saved."),
    listOf("ol", site.editing.shelved),
    element("div", "buttons", choice("retry", "Apply those that fit"), choice("forget", "Forget them")),
  ];
}

/** @param {string} file */
async function download(file) {
  const answer = await ask("export", { file });
  if (answer.text === undefined) return showReview(answer);
  const href = URL.createObjectURL(new Blob([answer.text]));
  Object.assign(element("a", ""), { href, download: file }).click();
}

async function save() {
  showReview({}, "Saving…");
  const answer = await ask("save");
  if (!answer.saved) return showReview(answer);
  closeReview();
  const undoing = element("p", "dim", "To take it back, run ", element("code", "", site.editing.undoCommand));
  notify([element("p", "done", `Saved ${counted(answer.saved, "change")}.`), undoing], true);
}

async function discard() {
  const count = site.editing.changes.length;
  const answer = await ask("discard");
  if (answer.refusal) return showReview(answer);
  closeReview();
  notify([`Undid ${counted(count, "change")}. Redo brings them back.`], false);
}

/**
 * @param {Answer} answer
 * @param {string} [progress] What icbm-run is busy with.
 */
function showReview({ report, refusal, notice }, progress) {
  const { changes, shelved } = site.editing;
  reviewBody.replaceChildren();
  if (notice) reviewBody.append(explanation({ severity: "warning", message: notice }));
  if (refusal) reviewBody.append(explanation(refusal));
  reviewBody.append(element("h2", "", counted(changes.length, "change")), listOf("ol", changes));
  if (shelved.length > 0) reviewBody.append(...describeShelved());
  if (progress) reviewBody.append(element("p", "progress", progress));
  if (report) reviewBody.append(...describeReport(report));
  const others = [
    button("plain", discard, "Undo all"),
    ...site.offer.exports.map(([label, file]) => button("secondary", () => download(file), label)),
  ];
  others.forEach((other) => (other.disabled = changes.length === 0));
  const saving = Object.assign(button("primary", save, "Save"), { id: "save", disabled: report?.refused ?? true });
  reviewButtons.replaceChildren(...others, saving);
  (saving.disabled ? reviewBody.closest("dialog") : saving)?.focus();
}

/** @param {Answer} [earlier] An answer whose notice must be seen. */
export async function openReview(earlier) {
  if (!reviewBody.isConnected) openDialog("Review and save", reviewBody, reviewButtons).id = "review";
  showReview({}, "Checking the whole map…");
  showReview({ notice: earlier?.notice, ...(await ask("review")) });
}
