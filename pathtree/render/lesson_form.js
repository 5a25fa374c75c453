// Try a row: follow it down the finished tree as PathTable.match does, and answer with the rule.
const MOST_RULES = 3;

function toNumber(text) {
  const infinite = /^([+-]?)inf(inity)?$/i.exec(text);
  if (infinite) return Number(`${infinite[1]}Infinity`);
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
}

// A number, a category's code, null if missing, or NaN if it cannot be read.
function readField(field) {
  const text = field.value.trim(), time = field.nextElementSibling;
  if (field.validity.badInput || time?.validity.badInput) return NaN;
  if (text === "" || text === "?") return null;
  if (field.type === "date") return (field.valueAsNumber + (time?.valueAsNumber || 0)) / 1000;
  return toNumber(text);
}

// JSON has no infinity, so such a cut arrives as text.
const isAbove = (value, cut) => value > toNumber(String(cut));

function childrenOf(node) {
  return Array.from({ length: model.childStart[node + 1] - model.childStart[node] }, (_, i) => model.childStart[node] + i);
}

function takes(child, value) {
  const node = model.parent[child];
  if (model.columns[model.column[node]].kind === "categorical") return model.branch[child].includes(value);
  return model.branch[child][0] === Number(isAbove(value, model.cut[node]));
}

// Where the row comes to rest, and the share of it at each such node, heaviest first.
function restingPlaces(values) {
  const places = [], pending = [[0, 1]];
  while (pending.length) {
    const [node, share] = pending.pop(), children = childrenOf(node), value = values[model.column[node]];
    let next = [];
    if (value !== null) next = children.filter((child) => takes(child, value)).map((child) => [child, share]);
    else if (model.fallback) {
      const shareOf = (child) => (model.weight[node] ? model.weight[child] / model.weight[node] : 1 / children.length);
      next = children.map((child) => [child, share * shareOf(child)]).filter(([, part]) => part > 0);
    }
    if (next.length) for (const entry of next) pending.push(entry);
    else places.push([node, share]);
  }
  return places.sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

function lineageOf(node) {
  const lineage = [];
  for (let above = node; above >= 0; above = model.parent[above]) lineage.push(above);
  return lineage.reverse();
}

// A value between a threshold and its short form would seem to break the rule, so then the rule has every digit.
function conditionText(child, values) {
  const node = model.parent[child], value = values[model.column[node]], [shortCut, inFull] = model.shortened[child] ?? [];
  const isBetween = inFull && value !== null && isAbove(value, shortCut) !== isAbove(value, model.cut[node]);
  return `${model.columns[model.column[node]].name} ${isBetween ? inFull : model.test[child]}`;
}

function ruleText(node, values) {
  const conditions = lineageOf(node).slice(1).map((child) => conditionText(child, values)).join(" and ");
  const outcome = `${model.target} = ${model.classes[model.label[node]]}`;
  if (model.path[node] >= 0)
    return `${conditions ? `If ${conditions}, then` : "Always"} ${outcome} (path ${model.path[node] + 1}).`;
  const column = model.columns[model.column[node]];
  if (!column) return "The tree has no paths.";
  const cause = values[model.column[node]] === null ? `${column.name} is missing` : `no branch takes this ${column.name}`;
  const effect = model.label[node] < 0 ? "no path matches" : `it gets the commonest class there, ${outcome}`;
  return `${conditions ? `After ${conditions}` : "At the root"}, ${cause}, so ${effect}.`;
}

function answerFor(places, values) {
  const [[first]] = places;
  if (places.length === 1)
    return [`Prediction: ${model.classes[model.label[first]] ?? "-1 (no answer)"}`, ruleText(first, values)];
  const proba = model.classes.map(() => 0);
  for (const [node, share] of places) for (const [code, part] of model.proba[node]) proba[code] += share * part;
  const highest = Math.max(...proba), best = proba.findIndex((part) => highest - part < model.epsilon);
  const wanted = model.columns[lineageOf(first).map((node) => model.column[node]).find((column) => values[column] === null)].name;
  const rules = places.slice(0, MOST_RULES).map(([node, share]) => `${share.toFixed(3)} of it: ${ruleText(node, values)}`);
  return [
    `Prediction: ${model.classes[best]}, with probability ${proba[best].toFixed(3)}`,
    `With no ${wanted}, the row is shared among ${places.length} paths${places.length > MOST_RULES ? ". The heaviest:" : ":"}`,
    ...rules,
  ];
}

function say(headline, ...lines) {
  byId("answer").replaceChildren(make("strong", {}, headline), ...lines.map((line) => make("p", {}, line)));
}

function light(places) {
  const lit = new Set(places.flatMap(([node]) => lineageOf(node))), rows = all("#paths tbody tr"), final = byId("final");
  for (const [node] of places) rows[model.path[node]]?.classList.add("lit");
  for (const element of all("[data-node]", final)) element.classList.toggle("lit", lit.has(nodeOf(element)));
  for (const edge of all(".edge.lit", final)) edge.parentNode.append(edge);  // on top of the edges that it overlaps
  const row = rows[model.path[places[0][0]]], tables = byId("tables");
  if (row) tables.scrollTop += row.getBoundingClientRect().top - tables.getBoundingClientRect().top - tables.clientHeight / 2;
  // As much as can be read of the way to the leaf, or to the first test whose value is missing.
  const lineages = places.map(([node]) => lineageOf(node));
  const way = lineages[0].filter((node, depth) => lineages.every((other) => other[depth] === node));
  const drawn = way.map((node) => all(`:is(.node, .branch)[data-node="${node}"]`, final)).filter((parts) => parts.length);
  camera.show(drawn.map((_, start) => [final, drawn.slice(start).flat()]));
}

function tryRow() {
  for (const element of all("#final .lit, #paths .lit")) element.classList.remove("lit");
  const values = {}, problems = [];
  for (const field of all("#row [data-column]")) {
    const column = model.columns[field.dataset.column], value = (values[field.dataset.column] = readField(field));
    field.setAttribute("aria-invalid", Number.isNaN(value));
    if (Number.isNaN(value)) problems.push(`${column.name} needs ${column.kind === "date" ? "a date that exists" : "a number, such as 2.5"}.`);
  }
  if (problems.length) return say("No prediction", ...problems);
  const places = restingPlaces(values);
  say(...answerFor(places, values));
  light(places);
}

if (model) {
  const form = byId("row");
  form.addEventListener("input", tryRow);
  form.addEventListener("submit", (event) => { event.preventDefault(); tryRow(); });
  // A date field says nothing when it goes from empty to a day that does not exist.
  form.addEventListener("keyup", (event) => { if (event.target.matches("[type=date], [type=time]") && event.key !== "Tab") tryRow(); });
  if (!form.querySelector("[data-column]")) say(...answerFor([[0, 1]], {}));
}
