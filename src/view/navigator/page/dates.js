// The date that the map shows, and the controls that choose it.

import { data, onDataChanged } from "./data.js";
import { byId } from "./dom.js";

/** The day before every date. Other days are the numbers `yyyymmdd`. */
const DAWN = -(2 ** 31);
const dateBox = /** @type {HTMLInputElement} */ (byId("date"));
const dateSlider = /** @type {HTMLInputElement} */ (byId("date-slider"));
const bookmarkMenu = /** @type {HTMLSelectElement} */ (byId("bookmarks"));

const hasCalendar = () => data.kinds.some((kind) => kind.calendar);
const calendar = () => data.kinds.find((kind) => kind.calendar)?.calendar ?? { day: DAWN, bookmarks: [] };

/** @type {number | undefined} Set once the user has chosen a date. */
let chosenDay;
/** @type {number[]} The days on which something changes, and those of the bookmarks. */
let notableDays = [];

/** @param {number} day */
function dateText(day) {
  if (day === DAWN) return "start";
  const year = Math.floor(day / 10000);
  return `${year}.${Math.floor((day - year * 10000) / 100)}.${(day - year * 10000) % 100}`;
}

/** @param {string} text A date such as 1444.11.11, or only its year. */
export function parseDate(text) {
  if (text.trim() === "start") return DAWN;
  const [, year, month = "1", day = "1"] = /^(-?\d{1,5})(?:[./-](\d\d?))?(?:[./-](\d\d?))?$/.exec(text.trim()) ?? [];
  const isDate = year && +month >= 1 && +month <= 12 && +day >= 1 && +day <= 31;
  return isDate ? +year * 10000 + +month * 100 + +day : undefined;
}

/** The date that the user chose. It is empty while the map shows its first date. */
export function chosenDate() {
  return chosenDay === undefined || !hasCalendar() || chosenDay === calendar().day ? "" : dateText(chosenDay);
}

/**
 * By cell, the value that a fact has there.
 * @param {[kind: number, fact: number]} follows
 */
function valuesByCell([kind, fact]) {
  const { of_cell, facts } = data.kinds[kind];
  return of_cell.map((record) => facts[fact].of_record[record - 1] ?? 0);
}

/** @param {number} day */
function applyDay(day) {
  for (const { changes, of_record } of data.kinds.flatMap((kind) => kind.facts)) {
    for (const [since, record, value] of changes) if (since <= day) of_record[record] = value;
  }
  for (const layer of data.layers) {
    if (layer.follows)
      layer.of_cell = valuesByCell(layer.follows).map((value, cell) => (data.ground[cell] ? 0 : value));
  }
  for (const kind of data.kinds) {
    if (!kind.follows) continue;
    const values = /** @type {import("./data.js").Links[]} */ (
      data.kinds[kind.follows[0]].facts[kind.follows[1]].values
    );
    kind.of_cell = valuesByCell(kind.follows).map((number) => (values[number - 1]?.[1][0] ?? -1) + 1);
  }
}

function showDate() {
  const [{ day: first, bookmarks }, days] = [calendar(), new Set()];
  for (const { changes } of data.kinds.flatMap((kind) => kind.facts)) changes.forEach(([day]) => days.add(day));
  byId("dates").hidden = days.size === 0 || !hasCalendar();
  notableDays = [...days.union(new Set([first, ...bookmarks.map(([, day]) => day)]))].sort((a, b) => a - b);
  const day = chosenDay ?? first;
  dateBox.value = dateSlider.ariaValueText = dateText(day);
  dateSlider.max = String(notableDays.length - 1);
  dateSlider.valueAsNumber = notableDays.findLastIndex((notable) => notable <= day);
  const named = bookmarks.some(([, marked]) => marked === first) ? bookmarks : [["Start date", first], ...bookmarks];
  bookmarkMenu.replaceChildren(
    Object.assign(new Option("Another date", ""), { hidden: true }),
    ...named.map(([name, marked]) => new Option(String(name), String(marked))),
  );
  bookmarkMenu.value = named.some(([, marked]) => marked === day) ? String(day) : "";
}

/** @param {number | undefined} day Without one, the map's first date. */
export function chooseDay(day = calendar().day) {
  if (day === (chosenDay ?? calendar().day)) return showDate();
  chosenDay = day;
  document.dispatchEvent(new CustomEvent("datachanged", { detail: { cells: false } }));
}

/**
 * On a map without dates, a layer may stand for a variant of the facts.
 * @param {import("./data.js").Layer} layer
 */
export function followLayer({ day }) {
  if (!hasCalendar()) chooseDay(day ?? DAWN);
}

onDataChanged(() => {
  if (chosenDay !== undefined) applyDay(chosenDay);
  showDate();
});

dateBox.addEventListener("input", () => dateBox.setCustomValidity(""));
dateBox.addEventListener("change", () => {
  const day = parseDate(dateBox.value);
  dateBox.setCustomValidity(day === undefined ? "Write the year, the month and the day, as in 1444.11.11." : "");
  if (dateBox.reportValidity()) chooseDay(day);
});
dateSlider.addEventListener("input", () => chooseDay(notableDays[dateSlider.valueAsNumber]));
bookmarkMenu.addEventListener("change", () => chooseDay(+bookmarkMenu.value));
showDate();
