// Thin walls, doors and traps, on the canvas.

export const [INK, LOW, WOOD, GLASS, SECRET] = ["#343944", "#8a8270", "#a8621f", "#3f9bc9", "#8b46c4"];

function stroke(context, lines, colour, width, dashes = []) {
  const path = new Path2D();
  for (const [start, ...rest] of lines) {
    path.moveTo(...start);
    for (const point of rest) path.lineTo(...point);
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  context.setLineDash(dashes);
  context.stroke(path);
  context.setLineDash([]);
}

function stamp(context, [x, y], colour, shape) {
  context.fillStyle = colour;
  context.fill(new Path2D(`M${x} ${y}${shape}`));
}

/** A wall that ends below the `ceiling` is drawn thinner. */
export function drawWalls(context, walls, ceiling, scale) {
  const lines = (test) => walls.filter(test).map(({ line }) => line);
  const isLow = ({ top }) => top < ceiling;
  const least = (width) => Math.max(width, 1 / scale);
  stroke(
    context,
    lines((wall) => isLow(wall)),
    LOW,
    least(0.08),
  );
  stroke(
    context,
    lines((wall) => !isLow(wall) && wall.see_through),
    INK,
    least(0.11),
    [0.02, 0.2],
  );
  stroke(
    context,
    lines((wall) => !isLow(wall) && !wall.see_through),
    INK,
    least(0.13),
  );
}

export function drawDoor(context, { line, open, window, hidden, locked }) {
  stroke(
    context,
    [line],
    hidden ? SECRET : window ? GLASS : WOOD,
    open ? 0.09 : 0.19,
    open ? [0.02, 0.18] : [],
  );
  if (!locked) return;
  const middle = [0, 1].map((axis) => (line[0][axis] + line.at(-1)[axis]) / 2);
  stamp(context, middle, "#f2b632", "m-.17 0a.17 .17 0 1 0 0-.001z");
  stamp(context, middle, INK, "m-.025 -.005a.052 .052 0 1 1 .05 0l.025 .11h-.1z");
}

export function drawTrap(context, { at, hidden }) {
  stamp(context, at, hidden ? "#b3261e55" : "#b3261e", "m.5 .22l.3 .52h-.6z");
  stamp(context, at, "#fff", "m.475 .4h.05v.17h-.05zm0 .21h.05v.06h-.05z");
}
