"use strict";

const filter = document.querySelector("#filter");
const predictor = document.querySelector("#predictor details");
const relation = document.querySelector("#relation");
const only = document.querySelector("#only");

function matches(text, field) {
  return text.toLowerCase().includes(field.value.trim().toLowerCase());
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A Pager stands after a list. It lets only the first few matches be shown, until it is asked for all.
class Pager {
  constructor(list, first, show) {
    this.first = first;
    this.status = element("output");
    this.button = element("button", { type: "button" });
    this.button.addEventListener("click", () => {
      this.expanded = !this.expanded;
      show();
      if (!this.expanded) {
        this.button.scrollIntoView({ block: "nearest" });
      }
    });
    this.bar = element("p", { className: "pager" }, this.status, this.button);
    list.after(this.bar);
  }

  choose(matching, total) {
    this.status.value = matching.length < total ? `${matching.length} of ${total} match.` : "";
    this.button.hidden = matching.length <= this.first;
    this.button.textContent = this.expanded ? `Show only ${this.first}` : `Show all ${matching.length}`;
    this.bar.hidden = this.button.hidden && !this.status.value;
    return this.expanded ? matching : matching.slice(0, this.first);
  }
}

// follow makes a list obey the filter, and returns the function that brings it up to date.
function follow(list) {
  const items = [...list.children].map(node => ({ node, name: node.dataset.name ?? node.querySelector("b").textContent }));
  const pager = new Pager(list, Number(list.dataset.first ?? Infinity), show);
  function show() {
    const shown = new Set(pager.choose(items.filter(item => matches(item.name, filter)), items.length));
    const few = shown.size <= 3 && filter.value.trim() !== "";
    for (const item of items) {
      item.node.hidden = !shown.has(item);
      // What the filter opened, it closes again.
      const opens = few && shown.has(item);
      if (opens ? item.node.open === false : item.opened) {
        item.node.open = item.opened = opens;
      }
    }
  }
  return show;
}

// Each has a sign too, for readers who cannot tell colours apart.
const cellKinds = {
  h: { className: "holds", sign: "✓", words: "holds" },
  v: { className: "violated", sign: "·", words: "violated" },
  u: { className: "violated", sign: "?", words: "undecided" },
  H: { className: "holds surprise", sign: "✓", words: "holds, but not predicted" },
  V: { className: "violated surprise", sign: "·", words: "predicted, but violated" },
  f: { className: "fault", sign: "✗", words: "a finding" },
  F: { className: "fault surprise", sign: "✗", words: "predicted, and a finding" },
};
const { columns, rows } = JSON.parse(document.querySelector("#grid").textContent);
const gridPager = new Pager(predictor.querySelector(".scroll"), 50, showGrid);

function gridCell(row, i) {
  const kind = cellKinds[row.cells[i]];
  if (!kind) {
    return element("td");
  }
  const prediction = row.percents[i] < 0 ? "" : `; the model gave it ${row.percents[i]}%`;
  return element("td", { className: kind.className, title: `${columns[i].name}: ${kind.words}${prediction}` }, kind.sign);
}

// showGrid makes the table only while it is open, since it may have tens of thousands of cells.
function showGrid() {
  if (!predictor.open) {
    return;
  }
  const kept = [...columns.keys()].filter(i => matches(`${columns[i].name} ${columns[i].family}`, relation));
  const shows = { all: () => true, faulty: row => row.faulty, surprise: row => kept.some(i => "HVF".includes(row.cells[i])) }[only.value];
  const wanted = row => matches(row.name, filter) && shows(row);
  const heading = i => element("th", { scope: "col", title: columns[i].doc, className: columns[i].family === "category" ? "category" : "" }, element("span", {}, columns[i].name));
  const line = row => element("tr", {}, element("th", { scope: "row" }, row.name), ...kept.map(i => gridCell(row, i)));
  predictor.querySelector("table").replaceChildren(
    element("thead", {}, element("tr", {}, element("th", {}, "Function"), ...kept.map(heading))),
    element("tbody", {}, ...gridPager.choose(rows.filter(wanted), rows.length).map(line)),
  );
}

predictor.querySelector(".legend").append(
  ...Object.values(cellKinds).map(kind => element("span", {}, element("i", { className: kind.className }, kind.sign), ` ${kind.words}`)),
  "A blank does not apply.",
);
predictor.addEventListener("toggle", showGrid);
predictor.addEventListener("input", showGrid);

const views = [...[...document.querySelectorAll(".list")].map(follow), showGrid];
const showAll = () => views.forEach(show => show());
filter.addEventListener("input", showAll);
filter.hidden = false;
showAll();

addEventListener("keydown", event => {
  if (event.key === "/" && !event.target.matches("input, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    filter.select();
  }
});

// A link opens what it leads to.
function openTarget() {
  const target = document.querySelector("details:target, #predictor:target > details");
  if (target) {
    target.open = true;
  }
}
addEventListener("hashchange", openTarget);
openTarget();
