// The toolbar's icons.

const SVG = "http://www.w3.org/2000/svg";
const PATCH = "M4 7l6-3 5 3 5-1v10l-5 4-6-2-5 1z";

/** @type {Record<string, string>} Each is a path on a grid of 24 by 24. */
const ICONS = {
  look: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 100 6 3 3 0 000-6z",
  select: "M6 3l13 9-6 1.5L10 20z",
  lasso: "M8 14c-3-1-5-3-5-5 0-3 4-5 9-5s9 2 9 5-4 6-9 6M9 13a2 2 0 100 4 2 2 0 000-4zM9 17c0 2-1 3-3 4",
  state: `${PATCH}M9 12h6M12 9v6`,
  area: `${PATCH}M9 12h6M12 9v6`,
  region: `${PATCH}M10 4l1 8-2 6M11 12h9`,
  owner: "M6 21V4h13l-3 4.5 3 4.5H6",
  core: "M12 3l2.7 5.8 6.3.8-4.6 4.3 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  culture: "M9 5a3 3 0 100 6 3 3 0 000-6zM3 20c0-4 2-6 6-6s6 2 6 6M16 5a3 3 0 010 6M18 14c2 1 3 3 3 6",
  religion: "M3 9l9-6 9 6zM6 9v9M12 9v9M18 9v9M3 20h18",
  tradeGoods: "M4 8l8-4 8 4v8l-8 4-8-4zM4 8l8 4 8-4M12 12v8",
  paint: "M5 11l7-7 7 7-7 7zM5 11h14M20 16c1 2 2 4 0 4s-1-2 0-4z",
  brush: "M20 3L10 12l2 2 9-10zM10 13c-4 0-2 5-6 6 4 3 9 0 8-4",
  split: "M6 4a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM6 15a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 8l13 10M8 16L21 6",
  land: "M5 15c2-6 4-9 6-9s3 4 4 4 3 1 4 5M2 19c2-2 3 2 5 0s3 2 5 0 3 2 5 0 3 2 5 0",
  railway: "M9 3L6 21M15 3l3 18M6 7h12M5 12h14M4 17h16",
  supply: "M3 10l9-6 9 6v10H3zM8 20v-7h8v7M8 16.5h8",
  strait: "M3 3c4 3 4 15 0 18M21 3c-4 3-4 15 0 18M8 12h2M14 12h2",
  positions: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  city: "M3 21V10h6V4h7v9h5v8zM12 8h1M12 12h1M12 16h1",
  remove: "M5 7h14M9 7V4h6v3M7 7l1 13h8l1-13M10.5 11v5M13.5 11v5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
};

/** @param {string} name */
export function icon(name) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name] ?? "M12 8a4 4 0 100 8 4 4 0 000-8z");
  picture.append(path);
  return picture;
}
