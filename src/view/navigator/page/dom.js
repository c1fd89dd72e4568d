// Helpers for building a page. Text from a map is only ever set as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * Lists items a page at a time, so that a list of any length opens at once.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} show
 */
export function appendPaged(parent, items, show, from = 0) {
  const to = from + 100;
  const rows = items.slice(from, to).map(show);
  parent.append(...rows);
  if (from > 0) rows[0].focus();
  if (to >= items.length) return;
  const showRest = () => {
    more.remove();
    appendPaged(parent, items, show, to);
  };
  const more = button("row more", showRest, `Show more (${figure(items.length - to)} left)`);
  parent.append(more);
}

/** @param {number} number */
export function figure(number) {
  return number.toLocaleString("en");
}

/** @param {Omit<import("./data.js").Finding, "code">} finding */
export function placeOf({ file, line, x, y, picture, lon, lat }) {
  const text = [file, line].filter((part) => part !== undefined).join(":");
  const pixel = x === undefined ? "" : `pixel ${x}, ${y}${picture ? ` of ${picture}` : ""}`;
  const degrees = lon === undefined ? "" : `lon ${lon.toFixed(2)}°, lat ${lat?.toFixed(2)}°`;
  return [text, pixel || degrees].filter(Boolean).join(" · ");
}
