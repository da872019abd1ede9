// Building the page. Children are nodes or text, never markup, so a name cannot become a tag.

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

export const button = (label, onclick, attributes = {}) => html("button", { onclick, ...attributes }, label);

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
    return (running ??= Promise.resolve().then(drain));
  };
}
