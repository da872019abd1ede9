// A double click does one thing. Its second half would land on whatever the first has put under the pointer.

const [DOUBLE_TAP, FINGER] = [350, 24];

let [last, spent] = [null, false];

/** Not every browser counts taps as it counts clicks. */
const continues = (click) =>
  click.detail > 1 ||
  (click.pointerType === "touch" &&
    click.timeStamp - last?.timeStamp < DOUBLE_TAP &&
    Math.hypot(click.x - last.x, click.y - last.y) < FINGER);

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** The click in hand has done its work: the rest of its double or triple click is ignored. */
export function spendClick() {
  spent = true;
}

addEventListener(
  "click",
  (click) => {
    spent &&= continues(click);
    last = click;
    if (spent) swallow(click);
  },
  { capture: true },
);

addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), {
  capture: true,
});
