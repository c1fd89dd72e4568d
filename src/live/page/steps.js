// The preview's tab that shows what any step makes. While it is in front, it follows the builds.

import { appendPaged, button, byId, element, figure } from "../../view/navigator/page/dom.js";
import { findingNote } from "../../view/navigator/page/sources.js";

/**
 * @typedef {import("../../view/navigator/page/data.js").Finding} Finding
 * @typedef {{name: string, needs: string[], manual: boolean, description?: string}} Step
 * @typedef {{name: string, caption: string, url: string}} Picture
 * @typedef {{path: string, bytes: number, text: string | null}} StepFile
 * @typedef {object} Shown
 * @property {Finding[]} errors
 * @property {string} text
 * @property {string} log
 * @property {Picture[]} pictures
 * @property {number} undrawn
 * @property {StepFile[]} files
 * @property {number} fileCount
 */

const FOLLOW_MILLISECONDS = 300;
/** How many times a click enlarges a picture, at least. */
const ZOOM = 4;

const stepView = byId("step-view");
const stepFilter = /** @type {HTMLInputElement} */ (byId("step-filter"));
/** @type {Step[]} */
let steps = [];
let chosenStep = "";
/** The step and the build that the page shows. */
let onScreen = { step: "", builds: -1 };
/** Ends the wait between two looks at the builds. */
let wake = () => {};

/**
 * @param {string} action
 * @param {string} step
 */
async function askSteps(action, step = "") {
  return (await fetch(`steps/${action}`, { method: "POST", body: JSON.stringify(step) })).json();
}

/** @param {string} name */
function chooseStep(name) {
  chosenStep = name;
  stepView.ariaBusy = String(name !== onScreen.step);
  for (const row of byId("step-list").children) row.ariaPressed = String(row.textContent === name);
  wake();
}

function listSteps() {
  const [list, wanted] = [byId("step-list"), stepFilter.value.trim().toLowerCase()];
  const top = list.scrollTop;
  const found = steps.filter(({ name }) => name.toLowerCase().includes(wanted));
  list.replaceChildren();
  appendPaged(list, found, ({ name }) =>
    Object.assign(
      button("", () => chooseStep(name), name),
      { ariaPressed: String(name === chosenStep) },
    ),
  );
  list.scrollTop = top;
}

/**
 * A picture that fits the page, tells the pixel under the mouse, and is enlarged by a click.
 * @param {Picture} picture
 */
async function pictureFigure({ name, caption, url }) {
  const image = Object.assign(element("img", ""), { src: url, alt: caption });
  const [frame, pixel] = [element("div", "", image), element("span", "")];
  await image.decode().catch(() => {});
  const { naturalWidth: width, naturalHeight: height } = image;
  const fitting = Math.min((stepView.clientWidth - 60) / width, (0.78 * innerHeight) / height);
  /** @param {number} scale */
  const resize = (scale) => {
    image.style.width = `${Math.floor(width * scale)}px`;
    image.classList.toggle("enlarged", scale >= 2);
  };
  /** @param {MouseEvent} event */
  const pixelAt = ({ offsetX, offsetY }) => [offsetX, offsetY].map((at) => (at * width) / image.clientWidth);
  image.addEventListener("mousemove", (event) => {
    pixel.textContent = `Pixel ${pixelAt(event).map(Math.floor).join(", ")}`;
  });
  image.addEventListener("click", (event) => {
    const [x, y] = pixelAt(event);
    const scale = image.classList.toggle("zoomed") ? Math.max(2, Math.round(ZOOM * fitting)) : fitting;
    resize(scale);
    frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
  });
  resize(fitting);
  const title = element("span", "", `${name ? `${name}: ` : ""}${caption}`);
  return element("figure", "", element("figcaption", "", title, pixel), frame);
}

/** @param {StepFile} file */
function fileRow({ path, bytes, text }) {
  const title = [path, element("small", "", ` ${figure(bytes)} bytes`)];
  return text
    ? element("details", "", element("summary", "", ...title), element("pre", "", text))
    : element("p", "", ...title);
}

/** @param {string} name */
async function showStep(name) {
  /** @type {Shown} */
  const { errors, text, log, pictures, undrawn, files, fileCount } = await askSteps("show", name);
  const { description = "", needs = [] } = steps.find((step) => step.name === name) ?? {};
  /** @type {HTMLElement[]} */
  const parts = [element("h3", "", name), element("p", "dim", description)];
  const chips = needs.map((need) => button("", () => chooseStep(need), need));
  if (chips.length > 0) parts.push(element("div", "chips", element("small", "", "It needs"), ...chips));
  parts.push(...errors.map(findingNote), ...(await Promise.all(pictures.map(pictureFigure))));
  if (undrawn > 0) parts.push(element("p", "dim", `${figure(undrawn)} more pictures are not drawn.`));
  if (text) parts.push(element("h2", "", "Value"), element("pre", "", text));
  if (log) parts.push(element("h2", "", "Printed"), element("pre", "", log));
  if (fileCount > 0) parts.push(element("h2", "", "Files"), ...files.map(fileRow));
  if (fileCount > files.length) parts.push(element("p", "dim", `and ${figure(fileCount - files.length)} more`));
  if (!text && errors.length + fileCount === 0) parts.push(element("p", "", "It gives no value and writes no file."));
  const top = name === onScreen.step ? stepView.scrollTop : 0;
  stepView.replaceChildren(...parts);
  stepView.scrollTop = top;
}

async function followSteps() {
  if (/** @type {HTMLElement | null} */ (frameElement)?.inert) return;
  const { builds } = await (await fetch("status")).json();
  if (builds !== onScreen.builds) {
    // While the recipe is broken, the last good list stays.
    steps = (await askSteps("list")).steps ?? steps;
    listSteps();
  }
  const step = chosenStep;
  if (step && (step !== onScreen.step || builds !== onScreen.builds)) await showStep(step);
  onScreen = { step, builds };
  stepView.ariaBusy = String(step !== chosenStep);
}

stepFilter.addEventListener("input", listSteps);
for (;;) {
  // The frame says so if the server has stopped.
  await followSteps().catch(() => {});
  await new Promise((done) => {
    wake = () => done(null);
    setTimeout(wake, FOLLOW_MILLISECONDS);
  });
}
