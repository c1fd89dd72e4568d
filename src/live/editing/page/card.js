// Adds the editable fields to a record's card, and a repair to a finding's.

import { data, onDataChanged } from "../../../view/navigator/page/data.js";
import { button, byId, element } from "../../../view/navigator/page/dom.js";
import { control } from "./fields.js";
import { perform } from "./messages.js";
import { ask, site } from "./server.js";

/** @typedef {import("./server.js").Field} Field */

/** It outlives the card, which is made anew after each change, so that typing can go on. */
const cardForm = Object.assign(element("div", ""), { id: "form" });
/** What the form shows: the record, the keys of its fields, and their controls. */
let formed = { kind: "", id: "", keys: "", controls: /** @type {ReturnType<typeof control>[]} */ ([]) };

/** Hides the card's rows of text that only repeat a field of the form. */
function hideRepeats() {
  const labels = formed.controls.map(({ label }) => label.firstChild?.textContent);
  for (const term of byId("record").querySelectorAll("dt")) {
    const value = /** @type {HTMLElement} */ (term.nextElementSibling);
    if (labels.includes(term.textContent) && !value.querySelector("button")) term.hidden = value.hidden = true;
  }
}

/**
 * @param {string} kind
 * @param {string} id
 * @param {boolean} [isRefused] Whether the control with the focus must be reset too.
 */
async function fillForm(kind, id, isRefused) {
  const { fields = [] } = await ask("form", { kind, id });
  if (formed.kind !== kind || formed.id !== id) return;
  const keys = JSON.stringify(fields.map(({ key, choices }) => [key, choices]));
  if (keys === formed.keys) {
    formed.controls.forEach(({ input, show }, at) => {
      if (isRefused || input !== document.activeElement) show(fields[at].value);
    });
    return;
  }
  /** @param {Field} field */
  const editable = (field) =>
    control(field, async (value) => {
      if (!(await perform({ tool: "card", kind, id, values: { [field.key]: value } }))) fillForm(kind, id, true);
    });
  formed = { kind, id, keys, controls: fields.map(editable) };
  cardForm.replaceChildren(...formed.controls.map(({ label }) => label));
  hideRepeats();
}

/** @param {[kind: number, index: number]} choice */
function showForm([kindIndex, index]) {
  const [kind, { id }] = [data.kinds[kindIndex].name, data.kinds[kindIndex].records[index]];
  if (formed.kind !== kind || formed.id !== id) {
    formed = { kind, id, keys: "", controls: [] };
    cardForm.replaceChildren();
  }
  const card = byId("record");
  card.insertBefore(cardForm, card.querySelector(":scope > dl"));
  hideRepeats();
  fillForm(kind, id);
}

/** @param {import("./server.js").Offer["repairs"][number]} repair */
function repairButton({ key, label }) {
  const repair = () => perform({ tool: "repair", values: { repair: key } });
  return Object.assign(button("primary repair", repair, label), { name: key });
}

document.addEventListener("cardshown", (event) => {
  const { choice, finding } = /** @type {CustomEvent} */ (event).detail;
  if (choice) showForm(choice);
  const repair = site.offer.repairs.find(({ codes }) => codes.includes(finding?.code));
  if (repair) byId("record").querySelector(".note")?.append(repairButton(repair));
});

const repairList = Object.assign(element("div", ""), { id: "repairs" });

/** Puts a button above the findings for each repair that some of them have. */
function listRepairs() {
  const found = new Set(data.findings?.map((finding) => finding.code));
  const repairs = site.offer.repairs.filter(({ codes }) => codes.some((code) => found.has(code)));
  repairList.replaceChildren(...repairs.map(repairButton));
  byId("finding-list").before(repairList);
}

onDataChanged(listRepairs);
listRepairs();
