// What surrounds the map on every page: the card, the list of controls, and arrow keys in the sidebar.

import { viewport } from "./camera.js";
import { byId, element } from "./dom.js";
import { closeButton, openDialog, takesText } from "./parts.js";
import { ARROWS } from "./steering.js";

export const card = byId("record");

/** What the help lists. A page adds its rows. */
export const controls = [
  ["Drag, arrows", "Pan. With Shift, the arrows go one pixel."],
  ["Wheel, + and −", "Zoom"],
  ["F", "Show the whole map"],
  ["Tab, arrows", "Move between the switches and the rows of a list"],
];

/**
 * @param {(Node | string)[]} parts
 * @param {() => void} close
 */
export function showCard(parts, close = hideCard) {
  const [hadFocus, closer] = [card.contains(document.activeElement), closeButton(close)];
  card.replaceChildren(Object.assign(closer, { id: "close" }), ...parts);
  card.hidden = false;
  card.scrollTop = 0;
  if (hadFocus) closer.focus();
  // In a narrow window the card takes room from the list.
  document.querySelector(".row[aria-current]:focus")?.scrollIntoView({ block: "nearest" });
}

export function hideCard() {
  if (card.contains(document.activeElement)) viewport.focus();
  card.hidden = true;
}

function showHelp() {
  const rows = controls.flatMap(([how, what]) => [element("dt", "", how), element("dd", "", what)]);
  openDialog("Mouse and keys", element("dl", "", ...rows));
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "?" && !takesText(target)) return showHelp();
  if (!(event.key in ARROWS) || event.altKey || event.defaultPrevented) return;
  const [right, down] = ARROWS[event.key];
  const group = target.matches("button") ? target.closest(".chips, #tabs") : null;
  const stops = group
    ? group.querySelectorAll("button:enabled")
    : byId("sidebar").querySelectorAll("input[type=search], button.row, summary");
  const shown = [...stops].filter((stop) => stop.checkVisibility());
  const [at, step] = [shown.indexOf(target), group ? right + down : down];
  if (at < 0 || step === 0) return;
  /** @type {HTMLElement | undefined} */ (shown[at + step])?.focus();
  event.preventDefault();
});

byId("help").addEventListener("click", showHelp);
// In the live preview, the frame around the page decides who has the focus.
if (!window.frameElement) viewport.focus();
