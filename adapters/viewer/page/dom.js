// Building the page. Children are nodes or text, never markup, so a name cannot become a tag.

const ANNOUNCEMENTS_KEPT = 8;

export const byId = (id) => document.getElementById(id);

export const constants = JSON.parse(byId("constants").textContent);

const given = (value) => value !== undefined && value !== null && value !== false;

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(given));
  return node;
}

function dressed(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (given(value)) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export const html = (tag, attributes = {}, ...children) =>
  dressed(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const toggle = (label, pressed, onclick) =>
  button(label, onclick, { "aria-pressed": String(pressed) });

/** Controls with a label beside them, or nothing if there are none. */
export const row = (label, ...controls) =>
  controls.flat(Infinity).some(Boolean) &&
  html(
    "div",
    { class: "field", role: "group", "aria-label": label },
    html("span", {}, label),
    html("div", { class: "row" }, controls),
  );

const keyOf = (control) => control.dataset.key ?? control.getAttribute("aria-label") ?? control.textContent;

/** The control in a node that has taken the place of one that is gone. */
export const successor = (node, control) =>
  [...node.querySelectorAll("button, select")].find((each) => keyOf(each) === keyOf(control));

/** As `fill`. The focus passes to the new control that is like the one that had it. */
export function redraw(node, ...children) {
  const focused = document.activeElement;
  const hadFocus = node !== focused && node.contains(focused);
  fill(node, children);
  if (hadFocus) successor(node, focused)?.focus({ preventScroll: true });
}

/** Children from pairs of a key and a maker. One that is already there is left alone, with all that is typed in it. */
export function keep(node, entries) {
  const makers = new Map(entries);
  for (const child of [...node.children]) if (!makers.delete(child.dataset.kept)) child.remove();
  for (const [key, make] of makers) node.appendChild(make()).dataset.kept = key;
}

/** Say something to a screen reader. */
export function announce(text) {
  const log = byId("announcements");
  if (text) log.append(html("p", {}, text));
  if (log.children.length > ANNOUNCEMENTS_KEPT) log.firstChild.remove();
}

export function showDialog(title, ...children) {
  const dialog = byId("dialog");
  const close = button("Close", () => dialog.close());
  fill(dialog, html("div", { class: "heading" }, html("h2", { id: "dialog-title" }, title), close), children);
  dialog.showModal();
}

/** Text to be passed on. A page that is served over plain HTTP has no `clipboard`. */
export function copyable(label, value) {
  const input = html("input", { readonly: true, value, "aria-label": label });
  async function copy({ target }) {
    input.select();
    await (navigator.clipboard?.writeText(value) ?? document.execCommand("copy"));
    fill(target, "Copied");
  }
  return row(label, input, button("Copy", copy));
}

/** Show the children in a box, or hide it if there are none. */
export function reveal(node, ...children) {
  node.hidden = !fill(node, children).hasChildNodes();
}

/** A canvas's context, emptied, in CSS pixels and sharp on any screen. */
export function sharpContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Runs `task` one call at a time. Of the calls that come meanwhile, only the newest is made. */
export function newestOnly(task) {
  let running = null;
  let waiting = null;
  async function drain() {
    try {
      while (waiting) {
        const args = waiting;
        waiting = null;
        await task(...args);
      }
    } finally {
      running = null;
    }
  }
  return (...args) => {
    waiting = args;
    running ??= Promise.resolve().then(drain);
    return running;
  };
}

export const refusalWords = ({ message, rule }) => [html("b", {}, message), rule && html("small", {}, rule)];
