"use strict";
const { stages, parents, behind, model } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const nodeOf = (element) => Number(element.dataset.node);
const lastStage = stages.length - 1;
let stage = 0;

function reveal(element) {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showPanel(name, current) {
  for (const section of all("#arithmetic section")) section.hidden = section.id !== name;
  for (const node of all(".node.current")) node.classList.remove("current");
  current?.classList.add("current");
  byId("arithmetic").scrollTop = 0;
  reveal(current);
}

// The nodes that pruning has removed by this stage. A raised branch survives, and its parent goes.
function prunedNodes() {
  const cutBelow = new Set(), raisedAway = new Set(), spared = new Set();
  for (const { node, action, raised } of stages.slice(0, stage + 1)) {
    if (action && action !== "keep") cutBelow.add(node);
    if (action === "raise") { raisedAway.add(node); spared.add(raised); }
  }
  return (node) => {
    let climbedFromSpared = false;
    for (let below = node; parents[below]; below = parents[below]) {
      climbedFromSpared = spared.has(below) || (climbedFromSpared && raisedAway.has(below));
      if (cutBelow.has(parents[below]) && !(climbedFromSpared && raisedAway.has(parents[below]))) return true;
    }
    return raisedAway.has(node);
  };
}

function goTo(wanted) {
  stage = Math.max(0, Math.min(lastStage, wanted));
  const { view, panel, node, action } = stages[stage];
  for (const svg of all("svg")) svg.classList.toggle("unseen", svg.id !== view);
  const reached = node && !action ? node : Infinity, isPruned = prunedNodes();
  for (const element of all("#growth [data-node]")) {
    const number = nodeOf(element);
    element.classList.toggle("unseen", number > reached && parents[number] > reached);
    element.classList.toggle("waiting", number > reached);
    element.classList.toggle("pruned", isPruned(number));
  }
  byId("stage").value = stage;
  byId("progress").textContent = `Step ${stage + 1} of ${stages.length}`;
  showPanel(panel, document.querySelector(`#growth .node[data-node="${node}"]`));
}

function choose(element) {
  if (!parents) return;
  const isFinal = element.closest("svg").id === "final";
  const node = isFinal ? behind[nodeOf(element)] : nodeOf(element);
  if (element.classList.contains("waiting")) goTo(stages.findIndex((entry) => entry.node === node));
  else showPanel(byId(`node-${node}`) ? `node-${node}` : "unexplained", element);
}

function toNumber(text) {
  const infinite = /^([+-]?)inf(inity)?$/i.exec(text);
  if (infinite) return Number(`${infinite[1]}Infinity`);
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
}

// A number, a category's code (-1 if unseen), null if missing, or NaN if the text cannot be read.
function readValue(column, typed) {
  const text = typed.trim();
  const exact = column.categories.findIndex((category) => category.text === typed);
  if (exact >= 0) return exact;
  if (text === "" || text === "?") return null;
  if (column.kind === "numeric") return toNumber(text);
  if (column.kind === "date") {
    const parts = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(?::(\d\d(?:\.\d+)?))?)?$/.exec(text);
    return parts ? Date.parse(`${parts[1]}T${parts[2] ?? "00:00"}Z`) / 1000 + Number(parts[3] ?? 0) : NaN;
  }
  return column.categories.findIndex((category) => category.text === text
    || (category.kind === "truth" && category.text === text.toUpperCase())
    || (category.kind === "number" && toNumber(category.text) === toNumber(text)));
}

// Where the row comes to rest, and the share of it at each such node: the rules of PathTable.match.
function restingPlaces(values) {
  const places = [], pending = [[0, 1]];
  while (pending.length) {
    const [node, share] = pending.pop(), column = model.column[node], value = values[column];
    const children = [];
    for (let child = model.childStart[node]; child < model.childStart[node + 1]; child++) children.push(child);
    let next = [];
    if (column !== model.leaf && value !== null) {
      const isCategorical = model.columns[column].kind === "categorical";
      const branch = isCategorical ? value : Number(value > toNumber(String(model.threshold[node])));
      next = children.filter((child) => model.branch[child] === branch).map((child) => [child, share]);
    } else if (model.fallback) {
      const shareOf = (child) => (model.weight[node] ? model.weight[child] / model.weight[node] : 1 / children.length);
      next = children.map((child) => [child, share * shareOf(child)]).filter(([, part]) => part > 0);
    }
    if (next.length) for (const entry of next) pending.push(entry);
    else places.push([node, share]);
  }
  return places.sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

function describe(places) {
  const [first] = places[0];
  if (places.length === 1) {
    const label = model.label[first] < 0 ? "-1 (no answer)" : model.classes[model.label[first]];
    if (model.path[first] >= 0) return `Prediction: ${label}, by path ${model.path[first] + 1}.`;
    const column = model.columns[model.column[first]];
    return `Prediction: ${label}, as a fallback: ${column ? `no branch takes this ${column.name}` : "there are no paths"}.`;
  }
  const proba = model.classes.map((_, code) => places.reduce((sum, [node, share]) => sum + share * model.proba[node][code], 0));
  const best = proba.findIndex((p) => Math.max(...proba) - p < model.epsilon);
  return `Prediction: ${model.classes[best]}, with probability ${proba[best].toFixed(3)}. Empty fields share it ${places.length} ways.`;
}

function tryRow() {
  for (const element of all(".lit")) element.classList.remove("lit");
  const values = {}, unreadable = [];
  for (const input of all("#row input")) {
    const column = model.columns[input.dataset.column];
    values[input.dataset.column] = readValue(column, input.value);
    const isInvalid = Number.isNaN(values[input.dataset.column]);
    input.setAttribute("aria-invalid", isInvalid);
    if (isInvalid) unreadable.push(`${column.name} needs a ${column.kind === "date" ? "date, such as 2024-01-31" : "number, such as 2.5"}.`);
  }
  goTo(lastStage);
  if (unreadable.length) { byId("answer").textContent = unreadable.join(" "); return; }
  const places = restingPlaces(values), lit = new Set(), rows = all("#paths tbody tr");
  for (const [node] of places) {
    for (let above = node; above >= 0 && !lit.has(above); above = model.parent[above]) lit.add(above);
    rows[model.path[node]]?.classList.add("lit");
  }
  for (const element of all("#final [data-node]")) element.classList.toggle("lit", lit.has(nodeOf(element)));
  for (const link of all("polyline.lit")) link.parentNode.append(link);  // on top of the links that it overlaps
  byId("answer").textContent = describe(places);
  reveal(rows[model.path[places[0][0]]]);
  reveal(document.querySelector(`#final .node[data-node="${places[0][0]}"]`));
}

byId("stage").max = lastStage;
byId("stage").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("back").addEventListener("click", () => goTo(stage - 1));
byId("next").addEventListener("click", () => goTo(stage + 1));
byId("finish").addEventListener("click", () => goTo(lastStage));
byId("row")?.addEventListener("input", tryRow);
byId("row")?.addEventListener("submit", (event) => { event.preventDefault(); tryRow(); });
for (const node of all(".node")) {
  node.addEventListener("click", () => choose(node));
  node.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") { event.preventDefault(); choose(node); }
  });
}
// Page Up and Page Down are what a presenter's remote sends.
document.addEventListener("keydown", (event) => {
  const moves = { ArrowRight: stage + 1, ArrowLeft: stage - 1, PageDown: stage + 1, PageUp: stage - 1, Home: 0, End: lastStage };
  const isBusy = event.target.matches("input, #arithmetic, #paths") || event.altKey || event.ctrlKey || event.metaKey;
  if (event.key in moves && !isBusy) { event.preventDefault(); goTo(moves[event.key]); }
});
goTo(0);
