// Building elements and formatting numbers. Strings only ever become text nodes, never markup.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const section = (title, note, ...children) =>
  html("section", {}, html("h2", {}, title), note && html("p", { class: "note" }, note), ...children);

function table(head, rows) {
  const heading = html("thead", {}, html("tr", {}, head.map((cell) => html("th", {}, cell))));
  return html("div", { class: "card scroll" }, html("table", {}, heading, html("tbody", {}, rows)));
}

const row = (cells, attributes = {}) =>
  html("tr", attributes, cells.map((cell) => html("td", {}, cell)));

// A later run into the same folder moves this page, with its scenario, into earlier-N.
const KEPT_IN = location.pathname.match(/\/earlier-\d+(?=\/report\.html$)/)?.[0] ?? "";

function command(written) {
  const text = written.replace(/\/scenario\.yaml(?='?( --|$))/, `${KEPT_IN}$&`);
  const copy = (event) =>
    navigator.clipboard.writeText(text).then(() => (event.target.textContent = "Copied"));
  return html("div", { class: "command" }, html("code", {}, text),
    html("button", { click: copy }, "Copy"));
}

const count = (value) => value.toLocaleString("en-US");

function figure(value) {
  if (value === null) return "–";
  const isSmall = value !== 0 && Math.abs(value) < 0.01;
  return isSmall ? value.toExponential(2) : String(Number(value.toPrecision(4)));
}

// Enough decimals that one episode in `runs` shows, so a failure never rounds to 100%.
function percent(share, runs) {
  const decimals = Math.max(1, Math.ceil(Math.log10(runs)) - 2);
  return `${Number((100 * share).toFixed(decimals))}%`;
}
