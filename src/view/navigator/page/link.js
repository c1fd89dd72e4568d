// Keeps the place in the page's address, so that a reload, a bookmark or a link comes back to it.

import { viewport } from "./camera.js";
import { data, height, width } from "./data.js";
import { byId } from "./dom.js";
import { copyText } from "./parts.js";
import { restoreSession, saveSession } from "./session.js";
import { searchBox } from "./sidebar.js";

/** The part of the address after `#`. */
function placeAsText() {
  const { view, layer, overlays, date, selection, panel } = saveSession();
  const middle = [view.x * width, view.y * height].map((number) => +number.toFixed(1));
  const fields = new URLSearchParams({ view: [...middle, +(view.zoom / width).toPrecision(4)].join(), layer });
  for (const [name, isOn] of overlays) if (isOn === "true") fields.append("show", name);
  if (date) fields.set("date", date);
  if (panel !== "map") fields.set("panel", panel);
  const { record, finding, entry } = selection;
  if (record) fields.set("record", `${record.kind}:${record.id || record.name}`);
  if (finding) fields.set("finding", `${finding.code}:${data.findings?.indexOf(finding)}`);
  if (entry) fields.set("entry", entry);
  return String(fields).replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/**
 * Goes to the place that an address holds, and says whether it holds one.
 * @param {string} address
 */
function goToAddress(address) {
  const fields = new URLSearchParams(address.slice(address.indexOf("#") + 1).trim());
  const [x, y, zoom] = (fields.get("view") ?? "").split(",").map(Number);
  if (!address.includes("#") || ![x, y, zoom].every(Number.isFinite)) return false;
  const session = saveSession();
  const [, kind, id] = /^(.*?):(.*)$/s.exec(fields.get("record") ?? "") ?? [];
  const [code, number] = (fields.get("finding") ?? "").split(":");
  const finding = data.findings?.[+number];
  for (const name of session.overlays.keys()) session.overlays.set(name, String(fields.has("show", name)));
  restoreSession({
    ...session,
    view: { x: x / width, y: y / height, zoom: zoom * width },
    layer: fields.get("layer") ?? session.layer,
    // The map editor hides the date, since its edits apply to the first one.
    date: getComputedStyle(byId("dates")).display === "none" ? "" : (fields.get("date") ?? ""),
    query: "",
    panel: fields.get("panel") === "findings" ? "findings" : "map",
    selection: {
      record: kind ? { kind, id } : undefined,
      finding: finding?.code === code ? finding : undefined,
      entry: fields.get("entry") ?? undefined,
    },
  });
  return true;
}

let addressTimer = 0;

function updateAddressSoon() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${placeAsText()}`), 300);
}

byId("link").addEventListener("click", () => {
  // The rest of the address names the user's folders, or holds the server's secret.
  const file = location.protocol === "file:" ? location.pathname.split("/").at(-1) : "navigator.html";
  copyText(`${file}#${placeAsText()}`, "The link is copied. Paste it into the search box of this map to come back.");
});
searchBox.addEventListener("input", () => goToAddress(searchBox.value));
if (!window.frameElement) {
  goToAddress(location.hash);
  addEventListener("hashchange", () => goToAddress(location.hash));
  viewport.addEventListener("moved", updateAddressSoon);
  for (const type of ["click", "keyup", "change"]) document.addEventListener(type, updateAddressSoon);
}
