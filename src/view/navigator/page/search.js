// What the words in the search box can mean: a record, an entry of a legend, a colour or a place.

import { data, designation, height, onDataChanged, width } from "./data.js";

/**
 * @typedef {object} Match
 * @property {string} name
 * @property {string} detail
 * @property {import("./data.js").Choice} [choice] A record.
 * @property {[layer: number, number: number]} [entry] A class of a layer, counted from 1.
 * @property {import("./data.js").Point} [pixel]
 */

/** @type {Record<string, string>} The letters that Unicode does not split into a letter and an accent. */
const BARE_LETTERS = { ø: "o", đ: "d", ł: "l", ı: "i", ħ: "h", ð: "d", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

/** @param {string} text Made lower case, without accents. */
function plain(text) {
  const lower = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
  return lower.replace(/[øđłıħðßæœþ]/g, (letter) => BARE_LETTERS[letter]);
}

/** @type {{match: Match, exact: string[], words: string[]}[] | undefined} */
let searchIndex;
onDataChanged(() => (searchIndex = undefined));

function buildIndex() {
  /** @type {NonNullable<typeof searchIndex>} */
  const index = [];
  const known = new Set();
  data.kinds.forEach((kind, at) =>
    kind.records.forEach((record, number) => {
      const [label, { id, name = "", keys = [] }] = [designation(kind, record), record];
      // Part of a number finds nothing, but part of a key does.
      const words = [name, ...keys, /^\d*$/.test(id) ? "" : id].map(plain);
      const match = /** @type {Match} */ ({ name: name || label, detail: name ? label : "", choice: [at, number] });
      index.push({ match, exact: [id, label].map(plain), words });
      known.add(id).add(name);
    }),
  );
  data.layers.forEach(({ name: detail, classes, is_ordered, of_cell }, layer) => {
    const shown = new Set(is_ordered ? [] : of_cell);
    classes.forEach(({ name, color, stripe }, at) => {
      if (known.has(name) || color !== stripe || !shown.has(at + 1)) return;
      index.push({ match: { name, detail, entry: [layer, at + 1] }, exact: [], words: [plain(name)] });
    });
  });
  return index;
}

/**
 * Whole matches come first, then beginnings, then the rest.
 * @param {string} query
 */
function matchWords(query) {
  const spaced = query.replaceAll("_", " ");
  /** @type {Match[][]} */
  const ranks = [[], [], []];
  for (const { match, exact, words } of (searchIndex ??= buildIndex())) {
    if (exact.includes(query) || words.includes(query) || words.includes(spaced)) ranks[0].push(match);
    else if (words.some((word) => word.startsWith(query))) ranks[1].push(match);
    else if (words.some((word) => word.includes(query))) ranks[2].push(match);
  }
  return ranks.flat();
}

/**
 * @param {number[]} color
 * @returns {Match[]}
 */
function matchColor(color) {
  const isIt = (/** @type {Match} */ { choice }) =>
    choice && data.kinds[choice[0]].records[choice[1]].color?.every((channel, at) => channel === color[at]);
  return (searchIndex ??= buildIndex()).map(({ match }) => match).filter(isIt);
}

/**
 * Each way to read two numbers as a place on this map.
 * @param {number[]} numbers
 * @returns {Match[]}
 */
function matchPlace([a, b]) {
  const { left, top, whole_height } = data.part ?? { left: 0, top: 0, whole_height: height };
  /** @type {[string, string, number, number][]} */
  const readings = [];
  if (Number.isInteger(a) && Number.isInteger(b))
    readings.push([`Pixel ${a}, ${b}`, "from the top left", a - left, b - top]);
  if (data.coordinates === "from_bottom") {
    readings.push([`Map x ${a}, z ${b}`, "from the bottom left", a - left, whole_height - 1 - Math.floor(b) - top]);
  } else {
    if (a < 1 && b < 1) readings.push([`Map ${a}, ${b}`, "as in the map's files", a * width, b * height]);
    /** @type {(lon: number, lat: number) => [number, number]} */
    const onGlobe = (lon, lat) => [((lon + 180) / 360) * width, ((90 - lat) / 180) * height];
    readings.push([`Lon ${a}°, lat ${b}°`, "degrees", ...onGlobe(a, b)]);
    readings.push([`Lat ${a}°, lon ${b}°`, "degrees", ...onGlobe(b, a)]);
  }
  return readings
    .filter(([, , x, y]) => x >= 0 && x < width && y >= 0 && y < height)
    .map(([name, detail, x, y]) => ({ name, detail, pixel: [Math.floor(x), Math.floor(y)] }));
}

/** @param {string} text */
export function findMatches(text) {
  const query = plain(text);
  if (!query) return [];
  const hex = /^#?([\da-f]{2})([\da-f]{2})([\da-f]{2})$/.exec(query);
  const parts = query
    .replace(/\b(rgb|pixel|map|lon|lat|[xyz])\b|[(){}°=,;]/g, " ")
    .trim()
    .split(/\s+/);
  const numbers = parts.every((part) => /^-?\d+(\.\d+)?$/.test(part)) ? parts.map(Number) : [];
  return [
    ...(hex ? matchColor(hex.slice(1).map((channel) => parseInt(channel, 16))) : []),
    ...(numbers.length === 3 ? matchColor(numbers) : []),
    ...(numbers.length === 2 ? matchPlace(numbers) : []),
    ...matchWords(query),
  ];
}
