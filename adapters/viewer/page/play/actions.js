// A creature's legal actions as buttons. Those that come in variants share one, which opens lists to pick by.

import { button, html, toggle } from "../dom.js";
import { distinct, title } from "../words.js";

const isAlike = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The reach that an action would give is shaded while its button is under the pointer. */
function actButton(table, label, command, attributes = {}) {
  const [suppose, forget] = [() => table.aim.suppose(command), () => table.aim.suppose(null)];
  const area = table.setting.searches[command.action];
  const act = () =>
    area
      ? table.ask("act", {
          values: { ...command, area: table.scene.creatures.get(command.who).at.slice(0, 2) },
          spans: { area },
        })
      : table.submit(command);
  return button(label, act, {
    onpointerenter: suppose,
    onpointerleave: forget,
    onfocus: ({ target }) => target.matches(":focus-visible") && suppose(),
    onblur: forget,
    ...attributes,
  });
}

/** A list for each field in which the variants of an action differ. */
function variantForm(table, variants) {
  const chosen = variants.find((variant) => isAlike(variant, table.picks.variant)) ?? variants[0];
  const agreement = (variant) =>
    Object.keys(chosen).filter((field) => variant[field] === chosen[field]).length;
  const lists = distinct(variants.flatMap(Object.keys)).map((field) => {
    const values = distinct(variants.map((variant) => variant[field]));
    const onchange = ({ target }) => {
      const fitting = variants.filter((variant) => variant[field] === values[target.selectedIndex]);
      table.pick({ variant: fitting.sort((a, b) => agreement(b) - agreement(a))[0] });
    };
    const options = values.map((value) =>
      html("option", { selected: value === chosen[field] }, String(value ?? "none")),
    );
    return (
      values.length > 1 &&
      html("label", {}, title(field), html("select", { onchange, "data-key": field }, options))
    );
  });
  return html("div", { class: "row form" }, lists, actButton(table, "Go", chosen, { class: "primary" }));
}

export function actions(table, acts) {
  const groups = distinct(acts.map(({ action }) => action)).map((action) =>
    acts.filter((act) => act.action === action),
  );
  const isOpen = (variants) =>
    variants[0].action === table.picks.action && Boolean(variants[0].hold) === table.picks.hold;
  const opener = (variants) =>
    toggle(`${title(variants[0].action)}…`, isOpen(variants), () =>
      table.pick({ action: isOpen(variants) ? null : variants[0].action, hold: Boolean(variants[0].hold) }),
    );
  return [
    groups.map((variants) =>
      variants.length > 1 ? opener(variants) : actButton(table, title(variants[0].action), variants[0]),
    ),
    groups.filter(isOpen).map((variants) => variantForm(table, variants)),
  ];
}
