// Building elements. Strings always become text nodes, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function table(header, rows) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("table", {}, html("thead", {}, row("th", header)), html("tbody", {}, rows.map((cells) => row("td", cells))));
}

function section(attributes, title, note, ...children) {
  return html("section", attributes, html("h2", {}, title), note && html("p", {}, note), children);
}

const count = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const fixed = (number) => (number === undefined || number === null ? "" : number.toFixed(2));
const interval = (estimate, format = fixed) =>
  estimate ? `${format(estimate.value)} (${format(estimate.low)} to ${format(estimate.high)})` : "not known";
