// Sets of squares shaded on the canvas: where a move can end, and where enemies threaten.

import { edgesOf } from "./shapes.js";

export const REACH = { fill: "#ffffff47", edge: "#2f7de1", width: 0.06, outside: "#241a3a38" };
export const THREAT = { fill: "#e0452f2b", edge: "#c8372d99", width: 0.035, dashes: [0.14, 0.1] };

/** Columns as one shape, with a line round its outside. */
export function shade(columns, style) {
  const distinct = [...new Map(columns.map(([x, y]) => [`${x},${y}`, [x, y]])).values()];
  const [area, edge] = [new Path2D(), new Path2D(edgesOf(distinct))];
  for (const [x, y] of distinct) area.rect(x, y, 1, 1);
  return (context, { left, top, right, bottom }) => {
    if (style.outside && columns.length) {
      const rest = new Path2D(area);
      rest.rect(left, top, right - left, bottom - top);
      context.fillStyle = style.outside;
      context.fill(rest, "evenodd");
    }
    Object.assign(context, { fillStyle: style.fill, strokeStyle: style.edge, lineWidth: style.width });
    context.setLineDash(style.dashes ?? []);
    context.fill(area);
    context.stroke(edge);
    context.setLineDash([]);
  };
}

/** The columns that the scene's threats cover, at the altitude that `levelAt` gives for each. */
export function threatenedColumns({ threats, creatures }, levelAt) {
  return Object.entries(threats).flatMap(([foe, zone]) => {
    const [x, y, z] = creatures.get(foe).at;
    return zone
      .filter(
        ([dx, dy, low, high]) => z + low <= levelAt(x + dx, y + dy) && levelAt(x + dx, y + dy) <= z + high,
      )
      .map(([dx, dy]) => [x + dx, y + dy]);
  });
}
