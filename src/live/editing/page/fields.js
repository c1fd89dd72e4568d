// The controls for the fields of tools and cards.

import { element } from "../../../view/navigator/page/dom.js";

/**
 * @typedef {import("./server.js").Field} Field
 * @typedef {import("./server.js").FieldValue} FieldValue
 */

/** @param {Field} field */
function menuOf({ choices, value }) {
  const isListed = choices.some(([choice]) => choice === value);
  const entries = isListed ? choices : [[String(value), String(value)], ...choices];
  return element("select", "", ...entries.map(([choice, label]) => new Option(label, choice)));
}

/** @param {Field} field */
function inputOf({ value, range }) {
  const input = element("input", "");
  if (typeof value === "boolean") return Object.assign(input, { type: "checkbox" });
  if (typeof value === "string") return Object.assign(input, { type: "text", autocomplete: "off", spellcheck: false });
  return Object.assign(
    input,
    range ? { type: "range", min: range[0], max: range[1] } : { type: "number", step: "any" },
  );
}

/**
 * A labelled control. `show` gives it another value.
 * @param {Field} field
 * @param {(value: FieldValue) => void} change Called when the user has finished a change.
 */
export function control(field, change) {
  const input = field.choices.length > 0 ? menuOf(field) : inputOf(field);
  const reading = element("output", "");
  const read = () => {
    if (input instanceof HTMLInputElement && input.type === "checkbox") return input.checked;
    return typeof field.value === "number" ? Number(input.value) : input.value;
  };
  /** @param {FieldValue} value */
  const show = (value) => {
    Object.assign(input, typeof value === "boolean" ? { checked: value } : { value });
    reading.value = String(value);
  };
  input.name = field.key;
  input.addEventListener("input", () => (reading.value = input.value));
  // A text that is no number would be read as 0.
  input.addEventListener("change", () => (input.validity.badInput ? input.reportValidity() : change(read())));
  show(field.value);
  const label = element("label", `setting ${input.type}`, element("span", "", field.label), input);
  if (field.range) label.append(reading);
  return { label, input, read, show };
}
