// Stepping through a lesson. A stage decides how much of the tree is drawn; a panel is the text beside it.
const { stages, nodes, behind, data } = lesson;
// Laying out a thousand rows would delay every step, so they come as the reader scrolls.
const ROWS_AT_A_TIME = 50;
const LEAF_CHOICE = -1, lastStage = stages.length - 1, answers = new Map();
let stage = 0, panel = stages[0], sortedBy = null, showMoreRows = () => {};

const stageOf = (name) => stages.find((entry) => entry.panel === name);
const isAsking = () => byId("ask").checked && stages[stage].kind === "grow" && !answers.has(stages[stage].node);

// Nodes are numbered in the order of growing, so those decided so far are the ones up to a number.
function lastDecided() {
  const { kind, node } = stages[stage];
  if (kind === "start") return stages[1].node - 1;
  return kind === "grow" ? node - Number(isAsking()) : Infinity;
}

function markDrawings() {
  const decided = lastDecided(), taken = new Set();
  for (let node = panel.node; nodes[node]; node = nodes[node].parent) taken.add(node);
  for (const element of all(`:is(#growth, [data-close-up="${panel.panel}"]) [data-node]`, byId("canvas"))) {
    const number = nodeOf(element), { parent, removedAt, prunedAt } = nodes[number];
    element.classList.toggle("unseen", number !== stages[1].node && parent > decided);
    element.classList.toggle("waiting", number > decided);
    element.classList.toggle("whole", prunedAt > stage);
    element.classList.toggle("removed", removedAt !== null && removedAt <= stage);
    element.classList.toggle("current", number === panel.node);
    element.classList.toggle("taken", taken.has(number));
  }
  for (const element of all("#final .node")) element.classList.toggle("current", behind[nodeOf(element)] === panel.node);
}

// The node and its children, with its parent if there is room, or in a close-up if they cannot be read otherwise.
function showFamily({ node, panel: name }) {
  const family = (svg, top) => all(".node:not(.unseen), .branch:not(.unseen)", svg).filter((element) => {
    const number = nodeOf(element);
    return number === top ? element.matches(".node") : number === node || nodes[number].parent === node;
  });
  const growth = byId("growth"), closeUps = all(`svg[data-close-up="${name}"]`);
  camera.show([[growth, family(growth, nodes[node].parent)], ...[growth, ...closeUps].map((svg) => [svg, family(svg, node)])]);
}

function showRows() {
  const node = nodes[panel.node], shares = new Map(node?.rows.map((row, i) => [row, node.shares?.[i] ?? 1]));
  const order = data.rows.map((_, index) => index), isLit = (index) => Number(shares.has(index));
  if (sortedBy !== null) order.sort((a, b) => data.ranks[a][sortedBy] - data.ranks[b][sortedBy]);
  if (sortedBy !== null || order.length > data.mostInPlace) order.sort((a, b) => isLit(b) - isLit(a));
  const tested = node && panel.node <= lastDecided() ? data.header.indexOf(node.winner, 1) : -1;
  const heads = data.header.map((name, index) => {
    const sort = () => { sortedBy = index || null; showRows(); all("#rows th button")[index].focus({ preventScroll: true }); };
    const head = make("th", { className: index === tested ? "tested" : "" }, make("button", { onclick: sort, title: "Sort by this" }, name));
    if (index === sortedBy) head.setAttribute("aria-sort", "ascending");
    return head;
  });
  const line = (index) => {
    const cells = data.rows[index].map((text, column) => make("td", column === tested && isLit(index) ? { className: "tested" } : {}, text));
    if (isLit(index) && shares.get(index) !== 1) cells[0].append(` (× ${shares.get(index)})`);
    cells.at(-1).prepend(byId("legend").querySelectorAll(".swatch")[data.labels[index]]?.cloneNode(true) ?? "");
    return make("tr", { className: isLit(index) ? "lit" : "" }, ...cells);
  };
  const body = make("tbody", {}), table = make("table", {}, make("thead", {}, make("tr", {}, ...heads)), body);
  showMoreRows = () => body.append(...order.splice(0, ROWS_AT_A_TIME).map(line));
  showMoreRows();
  byId("rows").replaceChildren(make("p", {}, node?.caption ?? data.caption), table);
}

function question(node) {
  const choice = (text, value) => make("button", { onclick: () => answer(value) }, text);
  const buttons = [...lesson.columns.map(choice), choice("No split: a leaf", LEAF_CHOICE)];
  const text = `Node ${node}: which column splits these rows best, by ${lesson.criterion}?`;
  return make("div", { className: "question" }, make("h2", {}, text), make("div", { className: "choices" }, ...buttons));
}

function answer(choice) {
  answers.set(stages[stage].node, choice);
  goTo(stage);
  byId("next").focus();
}

function verdict(node, choice) {
  const { winner, tied, scores } = nodes[node], name = lesson.columns[choice] ?? null;
  if (name === winner) return [true, "Right."];
  if (tied.includes(name)) return [true, `As good: ${name} ties with ${winner}.`];
  if (name === null) return [false, "Not yet a leaf."];
  return [false, `Not ${name}${winner && scores[choice] ? `, whose ${lesson.criterion} is ${scores[choice]}` : ""}.`];
}

function showPanel(entry) {
  panel = entry;
  const section = byId(panel.panel), isQuestion = isAsking() && panel === stages[stage];
  for (const other of all("#panel section")) other.hidden = other !== section;
  for (const old of all(".question, .verdict")) old.remove();
  byId("panel").classList.toggle("asking", isQuestion);
  const choice = panel.kind === "grow" ? answers.get(panel.node) ?? null : null;
  if (isQuestion) section.prepend(question(panel.node));
  else if (choice !== null) {
    const [isRight, text] = verdict(panel.node, choice);
    section.prepend(make("p", { className: isRight ? "verdict right" : "verdict", role: "status" }, text));
  }
  const showsPaths = Boolean(model) && panel.kind === "result";
  byId("rows").hidden = showsPaths;
  if (model) byId("paths").hidden = !showsPaths;
  if (!showsPaths) showRows();
  for (const id of ["panel", "below", "tables"]) byId(id).scrollTop = 0;
  const tested = document.querySelector("#rows th.tested"), tables = byId("tables");
  tables.scrollLeft = tested && !showsPaths ? tested.offsetLeft + (tested.offsetWidth - tables.clientWidth) / 2 : 0;
  markDrawings();
}

function showScore() {
  const given = [...answers].filter(([, choice]) => choice !== null);
  const right = given.filter(([node, choice]) => verdict(node, choice)[0]);
  byId("score").textContent = given.length ? `You chose well at ${right.length} of ${given.length} nodes.` : "";
}

function goTo(wanted) {
  stage = Math.max(0, Math.min(lastStage, wanted));
  const { kind, node } = stages[stage];
  document.body.classList.toggle("finished", kind === "result");
  showPanel(stages[stage]);
  showScore();
  if (node) showFamily(stages[stage]);
  else camera.fit(byId(kind === "result" && model ? "final" : "growth"));
  byId("stage").value = stage;
  byId("progress").textContent = `${stage + 1}/${stages.length}`;
  byId("back").setAttribute("aria-disabled", stage === 0);
  byId("next").setAttribute("aria-disabled", stage === lastStage);
  history.replaceState(null, "", `#step=${stage + 1}${byId("ask").checked ? "&ask" : ""}`);
}

// A question that is skipped shows its answer first, so that a lecturer can put it to the room.
const next = () => (isAsking() ? answer(null) : goTo(stage + 1));
const back = () => goTo(stage - 1);

function goToAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  byId("ask").checked = address.has("ask");
  goTo((parseInt(address.get("step"), 10) || 1) - 1);
}

// A node that is decided shows its arithmetic and leaves the tree as it is. One still to come is stepped to.
function choose(element) {
  const isFinal = element.closest("svg").id === "final", number = isFinal ? behind[nodeOf(element)] : nodeOf(element);
  if (element.matches(".waiting")) return goTo(stages.indexOf(stageOf(`node-${number}`)));
  if (!nodes[number]) return showPanel({ panel: "unexplained" });
  const { prunedAt, removedAt } = nodes[number], cutAt = prunedAt ?? removedAt;
  showPanel(cutAt !== null && cutAt <= stage ? { ...stages[cutAt], node: number } : stageOf(`node-${number}`));
}

function follow(name) {
  if (name === "rows") return byId("tables").scrollIntoView();
  const entry = stageOf(name);
  if (stages.indexOf(entry) > stage) return goTo(stages.indexOf(entry));
  showPanel(entry);
  // The finished tree lacks what was pruned, so such a node is shown where it grew.
  const drawn = all(".node.current", camera.drawing())[0];
  if (drawn) camera.bringIntoView(drawn);
  else if (entry.node) showFamily(entry);
}

document.body.classList.toggle("many-rows", data.rows.length > data.mostInPlace);
byId("tables").addEventListener("scroll", ({ target }) => {
  if (target.scrollHeight - target.scrollTop < 2 * target.clientHeight) showMoreRows();
});
byId("stage").max = lastStage;
byId("stage").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("ask").addEventListener("change", () => { answers.clear(); goTo(stage); });
const buttons = { back, next, finish: () => goTo(lastStage) };
for (const [id, isAsked] of [["begin", false], ["begin-asking", true]])
  buttons[id] = () => { byId("ask").checked = isAsked; answers.clear(); goTo(1); byId("next").focus(); };
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
byId("panel").addEventListener("click", ({ target }) => { if (target.dataset.to) follow(target.dataset.to); });
for (const node of all("#canvas .node")) {
  node.tabIndex = 0;
  node.setAttribute("role", "button");
  node.addEventListener("click", () => choose(node));
  node.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") { event.preventDefault(); choose(node); }
  });
}
// Page Up and Page Down are what a presenter's remote sends.
onKeys({
  ArrowRight: next, PageDown: next, ArrowLeft: back, PageUp: back,
  Home: () => goTo(0), End: buttons.finish, Escape: () => goTo(stage),
});
addEventListener("hashchange", goToAddress);
goToAddress();
