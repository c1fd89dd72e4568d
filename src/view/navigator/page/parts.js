// Small parts that every page uses, so that all look and act alike.

import { button, element } from "./dom.js";

/**
 * @param {string} color
 * @param {string} stripe
 */
export function swatch(color, stripe = color) {
  const made = element("i", "swatch");
  made.style.background = `repeating-linear-gradient(135deg, ${color} 0 4px, ${stripe} 4px 6px)`;
  return made;
}

/** @param {() => void} action */
export function closeButton(action) {
  return Object.assign(button("close", action, "×"), { ariaLabel: "Close" });
}

/**
 * A switch that is on or off.
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} change
 * @param {...(Node | string)} children
 */
export function toggle(isOn, change, ...children) {
  const flip = () => {
    chip.ariaPressed = String(chip.ariaPressed !== "true");
    change(chip.ariaPressed === "true");
  };
  const chip = Object.assign(button("", flip, ...children), { ariaPressed: String(isOn) });
  return chip;
}

/**
 * A row of a list, which stays marked once it is chosen.
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function listRow(action, ...children) {
  const choose = () => {
    document.querySelector(".row[aria-current]")?.removeAttribute("aria-current");
    row.ariaCurrent = "true";
    action();
  };
  const row = button("row", choose, ...children);
  return row;
}

/**
 * Opens a modal dialog, which removes itself when it closes. The page's shortcuts do not see its keys.
 * @param {string} heading
 * @param {...(Node | string)} children
 */
export function openDialog(heading, ...children) {
  const dialog = element("dialog", "floating", element("h3", "", heading), ...children);
  dialog.ariaLabel = heading;
  dialog.append(closeButton(() => dialog.close()));
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Shows a short message for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const made = Object.assign(element("p", "toast floating", text), { role: "status" });
  document.body.append(made);
  setTimeout(() => made.remove(), 4000);
}

/**
 * Copies text to the clipboard. Where the browser refuses, a dialog shows the text.
 * @param {string} text
 * @param {string} confirmation
 */
export async function copyText(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    const box = Object.assign(element("input", ""), { type: "text", value: text, readOnly: true, ariaLabel: "Text" });
    openDialog("Copy this", box);
    box.select();
  }
}

/**
 * Whether keys that go to an element are text, and no shortcuts.
 * @param {EventTarget | null} target
 */
export function takesText(target) {
  const node = /** @type {Element | null} */ (target);
  return node?.matches?.("textarea, select, input:not([type=range], [type=checkbox], [type=radio])") ?? false;
}
