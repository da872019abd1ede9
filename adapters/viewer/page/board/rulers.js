// The numbers of the columns and rows. They keep to the map's edges, or to the screen's once those are off it.

const [THICK, APART] = [18, 22];
const STRIDES = [1, 2, 5, 10, 20, 50, 100, 200];

export function drawRulers(context, { x, y, scale }, { left, top, right, bottom }) {
  const digits = String(Math.max(right, bottom) - 1).length;
  const stride = STRIDES.find((n) => n * scale >= Math.max(APART, 9 * digits)) ?? STRIDES.at(-1);
  const wide = Math.max(THICK, 7 * digits + 6);
  const [across, down] = [Math.max(0, x - wide), Math.max(0, y - THICK)];
  context.fillStyle = "#12151bd9";
  if (y < THICK) context.fillRect(x + left * scale, 0, (right - left) * scale, THICK);
  if (x < wide) context.fillRect(0, y + top * scale, wide, (bottom - top) * scale);
  Object.assign(context, {
    fillStyle: "#aab2c2",
    font: "11px system-ui, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
  });
  for (let n = Math.ceil(left / stride) * stride; n < right; n += stride)
    context.fillText(n, x + (n + 0.5) * scale, down + THICK / 2);
  for (let n = Math.ceil(top / stride) * stride; n < bottom; n += stride)
    context.fillText(n, across + wide / 2, y + (n + 0.5) * scale);
}
