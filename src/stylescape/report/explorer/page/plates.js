// Names on small plates that keep clear of each other.

/** @typedef {{text: string, x: number, y: number, colour: string}} Plate */

// Places to try in turn: half-widths to the right of the point, and pixels below it.
const ON_POINT = [
  [0, 0],
  [0, 22],
  [0, -22],
];
const BESIDE = [
  [0, -21],
  [0, 21],
  [1.2, 0],
  [-1.2, 0],
  [1, -21],
  [-1, -21],
  [1, 21],
  [-1, 21],
  [0, -43],
  [0, 43],
];
const MOST_PLATES = 80;

/**
 * Draw each plate at the first place that is free, and leave it out where none is.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Plate[]} plates most important first
 * @param {number[][]} places
 */
function drawPlates(context, camera, plates, places) {
  const [paper, ink] = [tone("paper"), tone("ink")];
  const seen = plates.filter(({ x, y }) => camera.sees(x, y, 0)).slice(0, MOST_PLATES);
  const taken =
    places === BESIDE ? seen.map(({ x, y }) => ({ x: x - 6, y, width: 12, reach: 17 })) : [];
  context.textAlign = "left";
  context.lineWidth = 1;
  for (const plate of seen) {
    const text = shortened(plate.text, camera.width < 600 ? 20 : 40);
    const width = context.measureText(text).width + 29;
    const free = places
      .map(([right, down]) => [
        clamp(plate.x + ((right - 1) * width) / 2, 2, camera.width - width - 2),
        plate.y + down,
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
    taken.push({ x, y, width, reach: 21 });
    context.beginPath();
    context.roundRect(x, y - 10, width, 20, 10);
    context.fillStyle = paper;
    context.strokeStyle = plate.colour;
    context.fill();
    context.stroke();
    context.beginPath();
    context.arc(x + 11, y, 4, 0, 2 * Math.PI);
    context.fillStyle = plate.colour;
    context.fill();
    context.fillStyle = ink;
    context.fillText(text, x + 20, y + 0.5);
  }
}
