// Building elements and formatting numbers. Strings only ever become text nodes, never markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (...text) => html("p", { class: "note" }, text);

const section = (title, about, ...children) =>
  html("section", { "aria-label": title }, html("h2", {}, title), about && note(about), children);

const grid = (kind, ...cards) => html("div", { class: `grid ${kind}` }, cards);

const tag = (kind, text = kind) => html("span", { class: `tag ${kind}` }, text);

const fact = (name, value, help = "") =>
  html("div", { title: help }, html("dt", {}, name), html("dd", {}, value));

const header = (title, ...lines) => html("header", {},
  html("p", { class: "brand" }, `aerodock ${data.version}`), html("h1", {}, title),
  lines.map((line) => line && note(line)));

// `choose` gets the index of the option.
function menu(name, options, chosen, choose) {
  const select = html("select", { "aria-label": name, change: () => choose(select.selectedIndex) },
    options.map((text) => html("option", {}, text)));
  select.selectedIndex = chosen;
  return html("label", {}, name, select);
}

// Buttons of which one is pressed, at first the first.
function tabs(labels, choose) {
  const press = (chosen) => buttons.forEach((each, i) => each.setAttribute("aria-pressed", i === chosen));
  const buttons = labels.map((text, i) => html("button", { click: () => (press(i), choose(i)) }, text));
  press(0);
  return html("div", { class: "tabs" }, buttons);
}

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
  const code = html("code", {}, text);
  const copy = ({ target }) => {
    getSelection().selectAllChildren(code); // the clipboard is closed to pages served over http
    navigator.clipboard?.writeText(text).then(() => (target.textContent = "Copied"), () => {});
  };
  return html("div", { class: "command" }, html("button", { click: copy }, "Copy"), code);
}

function download(blob, title, extension) {
  const name = title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  const link = html("a", { href: URL.createObjectURL(blob), download: `${name}.${extension}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

const count = (value) => value.toLocaleString("en-US");
const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const sequence = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function figure(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const isSmall = value !== 0 && Math.abs(value) < 0.001;
  const rounded = Number(value.toPrecision(digits));
  return isSmall ? Number(value.toPrecision(3)).toExponential() : String(rounded);
}

// Enough decimals that one episode in `runs` shows, so a failure never rounds to 100%.
function percent(share, runs) {
  const decimals = Math.max(1, Math.ceil(Math.log10(runs)) - 2);
  return `${Number((100 * share).toFixed(decimals))}%`;
}

const UNITS = { m: "m", s: "s", mps: "m/s", mps2: "m/s²", rad: "rad", radps: "rad/s", n: "N", per_s: "1/s" };

// A column's name in words: "sink_mps" is "Sink (m/s)".
function label(name) {
  const [, stem, unit] = name.match(/^(.+?)(?:_(per_s|mps2?|radps|rad|m|s|n))?$/);
  const words = stem.replaceAll("_", " ").replace(/\b(gnss|rms)\b/, (word) => word.toUpperCase());
  return words[0].toUpperCase() + words.slice(1) + (unit ? ` (${UNITS[unit]})` : "");
}
