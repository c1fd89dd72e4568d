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
const FIRST_LINKS = 12;
/** A longer ID is a key, which is left out beside a name. */
export const SHORT_ID = 6;

/**
 * @param {import("./data.js").Links} links
 * @param {(choice: Choice) => void} follow
 */
function linksTo([kind, indices], follow) {
  const list = element("dd", "chips");
  /** @param {number} index */
  const chip = (index) => {
    const { id, name } = data.kinds[kind].records[index];
    const label = name ? [name, id && id.length <= SHORT_ID ? element("small", "", ` ${id}`) : ""] : [id];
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
      if (records.length > 0) rows.push([inverse, [other, records]]);
    }
  });
  return rows;
}

/**
 * The larger records that hold all of a record's cells, with the facts that they hand down.
 * @param {Choice} choice
 * @param {number[]} cells
 */
function holderRows([kind, index], cells) {
  const labels = data.kinds[kind].records[index].fields.map(([label]) => label);
  /** @type {Row[]} */
  const rows = [];
  data.kinds.forEach(({ name, of_cell, follows }, other) => {
    const number = of_cell[cells[0]];
    if (other <= kind || follows || !number || labels.includes(name)) return;
    if (cells.some((cell) => of_cell[cell] !== number)) return;
    rows.push([name, [other, [number - 1]]], ...factRows([other, number - 1], (fact) => fact.is_inherited));
  });
  return rows;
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
