// The part of a drawing that is in view: fitting, zooming and dragging. The page's other scripts follow this one.
"use strict";
const { lesson, model } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const nodeOf = (element) => Number(element.dataset.node);

// Users' text only ever enters the page through here, as text.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const camera = (() => {
  const canvas = byId("canvas"), MARGIN = 10;
  // Scales are pixels to a unit of the drawing, whose type is 16 units high. They follow the page's own type.
  const textScale = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const legible = () => 0.8 * textScale(), largest = () => 1.4 * textScale();
  let svg, scale = 1, middle = { x: 0, y: 0 }, repeat = () => {};

  function extentOf(elements) {
    const boxes = elements.map((element) => element.getBBox()).filter((box) => box.width);
    const least = (side) => boxes.reduce((found, box) => Math.min(found, side(box)), Infinity);
    return {
      left: least((box) => box.x) - MARGIN, right: MARGIN - least((box) => -box.x - box.width),
      top: least((box) => box.y) - MARGIN, bottom: MARGIN - least((box) => -box.y - box.height),
    };
  }
  const wholeExtent = () => extentOf(all(".node:not(.unseen), .branch:not(.unseen)", svg));
  const scaleFor = ({ left, right, top, bottom }) =>
    Math.min(largest(), canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));

  function apply() {
    const width = canvas.clientWidth / scale, height = canvas.clientHeight / scale;
    svg.setAttribute("viewBox", `${middle.x - width / 2} ${middle.y - height / 2} ${width} ${height}`);
  }

  function use(drawing) {
    svg = drawing;
    for (const other of all("svg", canvas)) other.classList.toggle("unseen", other !== svg);
    byId("close-up").hidden = !svg.dataset.closeUp;
  }

  // As near the middle of `wanted` as leaves no empty room on one side while some of `whole` is cut off on the other.
  function aim(wanted, whole) {
    const along = (low, high, room) => {
      const half = room / scale / 2, centre = (wanted[low] + wanted[high]) / 2;
      if (whole[high] - whole[low] <= 2 * half) return (whole[low] + whole[high]) / 2;
      return Math.max(whole[low] + half, Math.min(whole[high] - half, centre));
    };
    middle = { x: along("left", "right", canvas.clientWidth), y: along("top", "bottom", canvas.clientHeight) };
    apply();
  }

  const wholeDrawing = () => byId(svg.dataset.closeUp ? "growth" : svg.id);

  function fit(drawing = wholeDrawing()) {
    repeat = () => fit(drawing);
    use(drawing);
    const whole = wholeExtent();
    scale = scaleFor(whole);
    aim(whole, whole);
  }

  // Each choice is a drawing and the elements of it to show. The first that can be read wins, or else the largest.
  function show(choices) {
    repeat = () => show(choices);
    const scales = choices.map(([drawing, elements]) => { use(drawing); return scaleFor(extentOf(elements)); });
    const readable = scales.findIndex((found) => found >= legible());
    const best = readable >= 0 ? readable : scales.indexOf(Math.max(...scales));
    use(choices[best][0]);
    const whole = wholeExtent();
    scale = scaleFor(whole) >= 0.9 * legible() ? scaleFor(whole) : Math.min(scales[best], textScale());
    aim(extentOf(choices[best][1]), whole);
  }

  function bringIntoView(element) {
    const box = element.getBoundingClientRect(), pane = canvas.getBoundingClientRect();
    if (box.left < pane.left || box.right > pane.right || box.top < pane.top || box.bottom > pane.bottom)
      aim(extentOf([element]), wholeExtent());
  }

  // The point of the drawing under `at`, a place on the screen, stays there.
  function zoom(factor, at) {
    const pane = canvas.getBoundingClientRect(), before = scale;
    scale = Math.max(Math.min(scale, scaleFor(wholeExtent()) / 1.5), Math.min(3 * largest(), scale * factor));
    if (at) {
      middle.x += (at.x - pane.left - pane.width / 2) * (1 / before - 1 / scale);
      middle.y += (at.y - pane.top - pane.height / 2) * (1 / before - 1 / scale);
    }
    repeat = apply;
    apply();
  }

  // The buttons and keys keep the node in hand in view.
  function zoomIn(factor) {
    zoom(factor);
    const current = svg.querySelector(".node.current");
    if (current) bringIntoView(current);
  }

  const pointers = new Map();
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    dragged = 0;
  });
  addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId), to = { x: event.clientX, y: event.clientY };
    if (!from) return;
    const other = [...pointers.values()].find((pointer) => pointer !== from);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    pointers.set(event.pointerId, to);
    dragged += distance(from, to);
    if (other) return zoom(distance(to, other) / (distance(from, other) || 1), other);
    middle = { x: middle.x - (to.x - from.x) / scale, y: middle.y - (to.y - from.y) / scale };
    apply();
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("click", (event) => {
    if (dragged > 6) event.stopPropagation();
    else if (scale < legible() / 2) zoom(legible() / scale, { x: event.clientX, y: event.clientY });  // too small to read
  }, true);
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), { x: event.clientX, y: event.clientY });
  }, { passive: false });
  canvas.addEventListener("focusin", (event) => { if (event.target.matches(".node:focus-visible")) bringIntoView(event.target); });
  new ResizeObserver(() => repeat()).observe(canvas);

  const actions = { "zoom-in": () => zoomIn(1.4), "zoom-out": () => zoomIn(1 / 1.4), fit: () => fit() };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  onKeys({ "+": actions["zoom-in"], "=": actions["zoom-in"], "-": actions["zoom-out"], 0: actions.fit });
  return { fit, show, bringIntoView, drawing: () => svg };
})();

// Keys act wherever the focus is, except in a field, which needs them itself.
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const isInField = event.target.matches("select, input:not([type=range], [type=checkbox])");
    if (!Object.hasOwn(actions, event.key) || isInField || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

// A legend that would crowd out the drawing starts folded, and one of a single line needs no folding.
{
  const legend = byId("legend"), height = legend.querySelector("ul").offsetHeight;
  legend.open = height < 0.2 * byId("drawing").offsetHeight;
  legend.classList.toggle("short", legend.open);
}
if (!lesson) camera.fit(byId("final"));
