// A collection at a glance: the drawn objects side by side, before it and after.

/** @import { View } from "page/model.js" */
/** @import { Holder } from "page/holders.js" */
import { present, svg } from "page/dom.js";

const LEFT = 38;
const WIDTH = 240;
const HEIGHT = 12;
const AFTER = 32;

/**
 * @param {View} view
 * @param {Holder[]} holders in address order
 */
export function drawCompaction(view, holders) {
  const objects = present(
    holders.map(({ key }) => {
      const old = view.before.state.objects[key];
      return (
        old && !old.large && { weight: Math.sqrt(old.size), survived: key in view.state.objects }
      );
    }),
  );
  if (!objects.length) return undefined;
  const scale = (WIDTH - LEFT - 1) / objects.reduce((sum, { weight }) => sum + weight, 0);
  const label = "The drawn objects before the collection and after it";
  const figure = svg(
    "svg.compaction",
    { viewBox: `0 0 ${WIDTH} ${AFTER + HEIGHT + 1}`, role: "img", "aria-label": label },
    svg("text", { y: 11 }, "before"),
    svg("text", { y: AFTER + 10 }, "after"),
  );
  let from = LEFT;
  let to = LEFT;
  for (const { weight, survived } of objects) {
    const width = weight * scale;
    const bottom = 1 + HEIGHT;
    figure.append(svg(survived ? "rect" : "rect.freed", { x: from, y: 1, width, height: HEIGHT }));
    if (survived) {
      const points = `${from},${bottom} ${from + width},${bottom} ${to + width},${AFTER} ${to},${AFTER}`;
      figure.append(
        svg("polygon", { points }),
        svg("rect", { x: to, y: AFTER, width, height: HEIGHT }),
      );
      to += width;
    } else {
      figure.append(
        svg("path.freed", {
          d: `M${from},1 l${width},${HEIGHT} M${from},${bottom} l${width},-${HEIGHT}`,
        }),
      );
    }
    from += width;
  }
  return figure;
}
