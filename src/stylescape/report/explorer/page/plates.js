// Names on small plates that keep clear of each other.

/** @typedef {{text: string, x: number, y: number, colour: string}} Plate */

const MOST_PLATES = 80;
const PLATE_STEP = 21;

/**
 * Places to try in turn, as half-widths to the right of a point and steps below it.
 * @param {number[] | null} outward for a plate beside its point, the direction to prefer
 */
function platePlaces(outward) {
  if (!outward) return [0, 1, -1].map((down) => [0, down]);
  const around = [-1, 0, 1].flatMap((down) =>
    (down ? [-0.9, 0, 0.9] : [-1.25, 1.25]).map((right) => [right, down]),
  );
  /** @param {number[]} place */
  const agreement = ([right, down]) =>
    (right * outward[0] + down * outward[1]) / Math.hypot(right, down);
  return [...around.sort((a, b) => agreement(b) - agreement(a)), [0, -2], [0, 2]];
}

/**
 * Draw each plate at the first place that is free, and leave it out where none is.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Plate[]} plates most important first
 * @param {{beside: boolean}} placing whether the points themselves must stay in sight
 */
function drawPlates(context, camera, plates, { beside }) {
  const [paper, ink] = [tone("paper"), tone("ink")];
  const seen = plates.filter(({ x, y }) => camera.sees(x, y, 0)).slice(0, MOST_PLATES);
  const taken = beside ? seen.map(({ x, y }) => ({ x: x - 6, y, width: 12, reach: 16 })) : [];
  const middle = seen.reduce(
    (sum, { x, y }) => [sum[0] + x / seen.length, sum[1] + y / seen.length],
    [0, 0],
  );
  context.textAlign = "left";
  for (const plate of seen) {
    const text = shortened(plate.text, camera.width < 600 && !beside ? 18 : 34);
    const width = context.measureText(text).width + 25;
    const free = platePlaces(beside ? [plate.x - middle[0], plate.y - middle[1]] : null)
      .map(([right, down]) => [
        clamp(
          plate.x + ((right - 1) * width) / 2,
          beside ? AXIS_ROOM.left : 2,
          camera.width - width - 2,
        ),
        plate.y + down * PLATE_STEP,
      ])
      .find(
        ([x, y]) =>
          !taken.some(
            (other) =>
              Math.abs(other.y - y) < other.reach &&
              x < other.x + other.width &&
              other.x < x + width,
          ),
      );
    if (!free) continue;
    const [x, y] = free;
    taken.push({ x, y, width, reach: 19 });
    context.beginPath();
    context.roundRect(x, y - 9, width, 18, 9);
    context.fillStyle = `${paper}eb`;
    context.fill();
    context.beginPath();
    context.arc(x + 9, y, 3.5, 0, 2 * Math.PI);
    context.fillStyle = plate.colour;
    context.fill();
    context.fillStyle = ink;
    context.fillText(text, x + 17, y + 0.5);
  }
}
