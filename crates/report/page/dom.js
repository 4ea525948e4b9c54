// Building elements, and handing things to the user. Strings become text nodes, never markup.

const byId = (id) => document.getElementById(id);

/** Attributes named `on…` are listeners. Children may nest in arrays, and null or false ones are skipped. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const show = (parent, ...children) => parent.replaceChildren(fill(new DocumentFragment(), {}, children));

const joined = (parts, separator) => parts.flatMap((part, place) => (place ? [separator, part] : [part]));

const grouped = new Intl.NumberFormat("en-US").format;

const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** A table whose columns of numbers align to the right. */
function table(columns, rows) {
  const isNumber = (cell) => typeof cell === "string" && /^([\d.,]+(e-\d+|%| of [\d,]+)?|–)$/.test(cell);
  const classes = columns.map((_, place) => (rows.every((row) => isNumber(row[place])) ? "number" : null));
  const line = (tag, cells) => html("tr", {}, cells.map((cell, place) => html(tag, { class: classes[place] }, cell)));
  const body = html("tbody", {}, rows.map((row) => line("td", row)));
  return html("div", { class: "scrolls" }, html("table", {}, html("thead", {}, line("th", columns)), body));
}

/** Hides all but the `most` first of the elements `items`, until the button that is returned is pressed or the page printed. */
function foldAfter(most, items) {
  const rest = [...items].slice(most);
  rest.forEach((item) => item.classList.add("folded"));
  const toggle = (isExpanded) => {
    rest.forEach((item) => item.classList.toggle("folded", !isExpanded));
    if (isExpanded) (rest[0].querySelector("a, button") ?? rest[0]).focus({ preventScroll: true });
  };
  return rest.length > 0 && createFoldButton(rest.length, toggle);
}

function saveSvg(name, text) {
  saveBlob(`${name}.svg`, new Blob([text], { type: "image/svg+xml" }));
}

/** Makes `button` copy what `text` returns. Pages served over plain HTTP have no clipboard. */
function copiesOnClick(button, text) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      prompt("Copy this:", text());
    }
  });
}
