// The ways to move the view that every page with a map has: the wheel, the arrows and the zoom buttons.

import { camera, fitMap, flyTo, panBy, viewport, zoomBy } from "./camera.js";
import { byId } from "./dom.js";

/** A press that moves less than this, in pixels of the screen, is a click. */
export const CLICK_SLACK = 5;
const ZOOM_STEP = 1.7;
/** @type {Record<string, import("./data.js").Point>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, () => void>} */
export const VIEW_KEYS = {
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  f: fitMap,
};

/**
 * @param {MouseEvent} event
 * @returns {import("./data.js").Point}
 */
export function spotOf(event) {
  const { left, top } = viewport.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * The point of the viewport that the keys act on.
 * @returns {import("./data.js").Point}
 */
export function middleSpot() {
  return [viewport.clientWidth / 2, viewport.clientHeight / 2];
}

// A ring shows the middle from the first key that acts on the map until the next click.
viewport.addEventListener("keydown", ({ key }) => {
  if (key in ARROWS || key === "Enter" || key === " ") viewport.classList.add("keyed");
});
viewport.addEventListener("pointerdown", () => viewport.classList.remove("keyed"));

viewport.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    zoomBy(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.003)), ...spotOf(event));
  },
  { passive: false },
);

viewport.addEventListener("keydown", (event) => {
  if (!(event.key in ARROWS)) return;
  const [right, down] = ARROWS[event.key];
  // With Shift, one pixel of the map at a time.
  const step = event.shiftKey ? 1 : 90 / camera.zoom;
  flyTo({ x: camera.x + right * step, y: camera.y + down * step, zoom: camera.zoom }, event.shiftKey ? 0 : 140);
  event.preventDefault();
});

byId("zoom-in").addEventListener("click", VIEW_KEYS["+"]);
byId("zoom-out").addEventListener("click", VIEW_KEYS["-"]);
byId("fit").addEventListener("click", fitMap);
new ResizeObserver(() => panBy(0, 0)).observe(viewport);
