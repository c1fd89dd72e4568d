// The rows on a record's card.

import { data } from "./data.js";
import { button, element, figure } from "./dom.js";
import { swatch } from "./parts.js";
import { sourceLink } from "./sources.js";

/**
 * @typedef {import("./data.js").Choice} Choice
 * @typedef {[label: string, value: import("./data.js").Field]} Row
 */

/** A longer list of links is cut to this many at first. */
const FIRST_LINKS = 7;

/** @param {string} id Whether it is a key such as `paris_area`, and no number or tag. Beside a name, it is left out. */
export const isLongKey = (id) => !/^(\d*|[A-Z][A-Z\d]{2})$/.test(id);

/**
 * @param {import("./data.js").Links} links
 * @param {(choice: Choice) => void} follow
 */
function linksTo([kind, indices], follow) {
  const list = element("dd", "chips");
  /** @param {number} index */
  const chip = (index) => {
    const { id, name } = data.kinds[kind].records[index];
    const label = name ? [name, id && !isLongKey(id) ? element("small", "", ` ${id}`) : ""] : [id];
    return Object.assign(
      button("", () => follow([kind, index]), ...label),
      { title: id },
    );
  };
  const count = indices.length > FIRST_LINKS + 3 ? FIRST_LINKS : indices.length;
  const showRest = () => {
    const rest = indices.slice(count).map(chip);
    more.replaceWith(...rest);
    rest[0].focus();
  };
  const more = button("more", showRest, `${figure(indices.length - count)} more`);
  list.append(...indices.slice(0, count).map(chip), count < indices.length ? more : "");
  return list;
}

/**
 * @param {Choice} choice
 * @param {(fact: import("./data.js").Fact) => boolean} isWanted
 * @returns {Row[]}
 */
function factRows([kind, index], isWanted) {
  const facts = data.kinds[kind].facts.filter((fact) => isWanted(fact) && fact.of_record[index] > 0);
  return facts.map(({ label, values, of_record }) => [label, values[of_record[index] - 1]]);
}

/**
 * The records whose facts link to this one, such as the states that a country owns.
 * @param {Choice} choice
 */
function inverseRows([kind, index]) {
  /** @type {Row[]} */
  const rows = [];
  data.kinds.forEach(({ facts }, other) => {
    for (const { inverse, values, of_record } of facts.filter((fact) => fact.inverse)) {
      const links = values.map((value) => Array.isArray(value) && value[0] === kind && value[1].includes(index));
      if (!links.includes(true)) continue;
      const records = [...of_record.keys()].filter((record) => links[of_record[record] - 1]);
      const same = rows.find(([, value]) => String(value) === String([other, records]));
      if (records.length > 0)
        rows.push([inverse, same && records.length > 1 ? `The same as “${same[0]}”` : [other, records]]);
    }
  });
  return rows;
}

/**
 * The larger records that hold a record's cells. Where the cells lie in several of one kind, none is given.
 * @param {number} kind
 * @param {number[]} cells
 */
export function holdersOf(kind, cells) {
  return data.kinds.flatMap(({ of_cell }, other) => {
    const numbers = [...new Set(cells.map((cell) => of_cell[cell]))].filter(Boolean);
    return other > kind && numbers.length === 1 ? [/** @type {Choice} */ ([other, numbers[0] - 1])] : [];
  });
}

/**
 * The records that hold this one, with the facts that they hand down.
 * @param {Choice} choice
 * @param {number[]} cells
 * @returns {Row[]}
 */
function holderRows([kind, index], cells) {
  const labels = data.kinds[kind].records[index].fields.map(([label]) => label);
  return holdersOf(kind, cells).flatMap(([other, at]) => {
    const { name, follows } = data.kinds[other];
    if (follows || labels.includes(name)) return [];
    return [[name, [other, [at]]], ...factRows([other, at], (fact) => fact.is_inherited)];
  });
}

/**
 * @param {Row[]} rows
 * @param {(choice: Choice) => void} follow
 */
export function rowList(rows, follow) {
  const list = element("dl", "");
  for (const [label, value] of rows) {
    list.append(element("dt", "", label));
    if (Array.isArray(value)) list.append(linksTo(value, follow));
    else list.append(element("dd", "", typeof value === "string" ? value : sourceLink(value.source)));
  }
  return list;
}

/**
 * All the rows of a record.
 * @param {Choice} choice
 * @param {number[]} cells
 * @param {(choice: Choice) => void} follow
 */
export function recordRows(choice, cells, follow) {
  const { fields, color } = data.kinds[choice[0]].records[choice[1]];
  const rows = [...factRows(choice, () => true), ...holderRows(choice, cells), ...fields, ...inverseRows(choice)];
  const list = rowList(rows, follow);
  if (color) list.append(element("dt", "", "Colour"), element("dd", "", swatch(`rgb(${color})`), color.join(", ")));
  return list;
}
