// Search, the switches for layers and overlays, the legend and the findings.

import { cellsWith, extents } from "./cells.js";
import { data, designation, height, onDataChanged, width } from "./data.js";
import { appendPaged, button, byId, element, figure, placeOf } from "./dom.js";
import { goTo, showCells, showFinding } from "./record.js";
import { redraw, scene } from "./scene.js";

export const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
export let panel = "map";

function showPanels() {
  const isSearching = searchBox.value.trim() !== "";
  byId("results").hidden = !isSearching;
  byId("map-panel").hidden = isSearching || panel !== "map";
  byId("findings").hidden = isSearching || panel !== "findings";
  for (const name of ["map", "findings"]) byId(`${name}-tab`).ariaPressed = String(!isSearching && panel === name);
}

/** @param {string} text Made lower case, without accents. */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** @type {{choice: import("./record.js").Choice, exact: string[], words: string[]}[] | undefined} */
let searchIndex;

/**
 * The records that match: whole matches first, then beginnings, then the rest.
 * @param {string} query
 */
function matches(query) {
  searchIndex ??= data.kinds.flatMap((kind, at) =>
    kind.records.map((record, index) => ({
      choice: /** @type {import("./record.js").Choice} */ ([at, index]),
      exact: [record.id, designation(kind, record)].map(plain),
      words: [record.name ?? "", ...(record.keys ?? [])].map(plain),
    })),
  );
  const ranked = searchIndex.map(({ choice, exact, words }) => {
    if (exact.includes(query) || words.includes(query)) return { choice, rank: 0 };
    if (words.some((word) => word.startsWith(query))) return { choice, rank: 1 };
    return { choice, rank: words.some((word) => word.includes(query)) ? 2 : 3 };
  });
  return ranked
    .filter(({ rank }) => rank < 3)
    .sort((a, b) => a.rank - b.rank)
    .map(({ choice }) => choice);
}

/**
 * A row of a list, which stays marked once it is chosen.
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
function listRow(action, ...children) {
  const choose = () => {
    document.querySelector(".row[aria-current]")?.removeAttribute("aria-current");
    row.ariaCurrent = "true";
    action();
  };
  const row = button("row", choose, ...children);
  return row;
}

export function search() {
  const query = plain(searchBox.value);
  const found = query ? matches(query) : [];
  byId("results").replaceChildren(found.length > 0 ? "" : element("p", "row dim", "Nothing has this name, key or ID."));
  appendPaged(byId("results"), found, (choice) => {
    const kind = data.kinds[choice[0]];
    const record = kind.records[choice[1]];
    const label = designation(kind, record);
    return listRow(
      () => goTo(choice),
      element("span", "", record.name || label),
      element("small", "", record.name ? label : ""),
    );
  });
  showPanels();
}

/**
 * @param {string} color
 * @param {string} stripe
 */
function swatch(color, stripe = color) {
  const made = element("i", "swatch");
  made.style.background = `repeating-linear-gradient(135deg, ${color} 0 4px, ${stripe} 4px 6px)`;
  return made;
}

/** @param {number} chosen Counted round, so that -1 is the last. */
export function chooseLayer(chosen) {
  scene.layer = (chosen + data.layers.length) % data.layers.length;
  [...byId("layers").children].forEach((chip, at) => (chip.ariaPressed = String(at === scene.layer)));
  const { classes, of_cell } = data.layers[scene.layer];
  const entries = classes.map((entry, at) => ({ ...entry, number: at + 1, area: 0 }));
  of_cell.forEach((number, cell) => {
    if (number > 0) entries[number - 1].area += extents.area[cell] ?? 0;
  });
  const painted = entries.filter((entry) => entry.area > 0).sort((a, b) => b.area - a.area);
  byId("legend").replaceChildren(painted.length > 0 ? "" : element("p", "row dim", "This layer has no entries."));
  appendPaged(byId("legend"), painted, ({ name, color, stripe, number, area }) =>
    listRow(
      () => showCells(name, cellsWith(of_cell, number)),
      swatch(color, stripe),
      element("span", "", name),
      element("small", "", `${figure(area)} px`),
    ),
  );
  redraw();
}

/**
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} change
 * @param {...(Node | string)} children
 */
function toggle(isOn, change, ...children) {
  const flip = () => {
    chip.ariaPressed = String((isOn = !isOn));
    change(isOn);
    redraw();
  };
  const chip = Object.assign(button("", flip, ...children), { ariaPressed: String(isOn) });
  return chip;
}

/** @param {import("./data.js").Overlay} overlay */
function overlayChip(overlay) {
  const chip = toggle(overlay.shown, (isOn) => (overlay.shown = isOn), swatch(overlay.color), overlay.name);
  const count = overlay.points.length + overlay.lines.length;
  if (overlay.marker !== "coast")
    Object.assign(chip, {
      disabled: count === 0,
      ariaPressed: String(overlay.shown && count > 0),
      title: `${figure(count)} on this map`,
    });
  return chip;
}

/** @param {import("./data.js").Finding[]} all */
function listFindings(all) {
  const groups = Map.groupBy(all, (finding) => `${finding.severity} ${finding.code}`);
  for (const findings of groups.values()) {
    const { severity, code } = findings[0];
    const count = Object.assign(element("span", `badge ${severity}`, figure(findings.length)), { title: severity });
    const group = element(
      "details",
      "",
      element("summary", "", count, element("code", "", code.replaceAll("_", "_\u200b"))),
    );
    /** @param {import("./data.js").Finding} finding */
    const row = (finding) =>
      listRow(() => showFinding(finding), element("span", "", finding.message, element("code", "", placeOf(finding))));
    group.addEventListener("toggle", () => appendPaged(group, findings, row), { once: true });
    byId("findings").append(group);
  }
  if (groups.size === 0) byId("findings").append(element("p", "row dim", "There are no findings."));
  for (const severity of ["error", "warning"]) {
    const count = all.filter((finding) => finding.severity === severity).length;
    if (count > 0)
      byId("findings-tab").append(
        Object.assign(element("span", `badge ${severity}`, figure(count)), { title: `${severity}s` }),
      );
  }
}

/** @param {import("./data.js").Kind} kind */
function tally({ name, records }) {
  const noun = records.length === 1 ? name : `${name.replace(/(?<![aeiou])y$/, "ie")}s`;
  return `${figure(records.length)}\u00a0${noun.toLowerCase()}`;
}

/** Fills the parts of the sidebar that follow the map's contents. */
function showContents() {
  byId("summary").textContent = [`${width}×${height}`, ...data.kinds.map(tally)].join(" · ");
  byId("overlays").replaceChildren(
    toggle(scene.showsNames, (isOn) => (scene.showsNames = isOn), "Names"),
    ...data.overlays.map(overlayChip),
  );
  byId("findings").replaceChildren();
  byId("findings-tab").replaceChildren("Findings");
  if (data.findings) listFindings(data.findings);
  else byId("findings-tab").hidden = true;
  chooseLayer(scene.layer);
}

onDataChanged(() => {
  searchIndex = undefined;
  search();
  showContents();
});

document.title = byId("title").textContent = data.title;
byId("layers").append(...data.layers.map((layer, at) => button("", () => chooseLayer(at), layer.name)));
for (const name of ["map", "findings"]) {
  byId(`${name}-tab`).addEventListener("click", () => {
    [panel, searchBox.value] = [name, ""];
    showPanels();
  });
}
searchBox.addEventListener("input", search);
showContents();
