/** A board of any dimension on a 2-D canvas, as slices side by side. */
import type { Picture } from "../game/picture";
import type { BoardInfo, Insight } from "../protocol";
import { type Colours, mix } from "./colours";
import { type Slices, slicesOf } from "./slices";

const SHADES = 24;

export class Flat {
  /** The side of a cell, in pixels. */
  readonly unit: number;
  readonly slices: Slices;
  private readonly origin: number[];
  private readonly floor: OffscreenCanvas;

  constructor(
    board: BoardInfo,
    private readonly colours: Colours,
    readonly width: number,
    readonly height: number,
    margin: number,
  ) {
    const { shape } = board;
    const size = shape.reduce((product, side) => product * side);
    const room = [width, height].map((side) => Math.max(side - 2 * margin, side / 2));
    this.slices = slicesOf(shape, room[0] / room[1]);
    const [columns, rows] = this.slices.size;
    this.unit = Math.min(room[0] / columns, room[1] / rows);
    this.origin = [(width - columns * this.unit) / 2, (height - rows * this.unit) / 2];

    this.floor = new OffscreenCanvas(Math.ceil(width * devicePixelRatio), Math.ceil(height * devicePixelRatio));
    const pen = this.floor.getContext("2d")!;
    const [high, wide] = shape.slice(-2);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = colours.floor;
    for (let first = 0; first < size; first += high * wide) {
      const [x, y] = this.centre(first).map((value) => value - this.unit / 2);
      pen.beginPath();
      pen.roundRect(x, y, wide * this.unit, high * this.unit, Math.min(this.unit / 3, 12));
      pen.fill();
    }
    pen.fillStyle = colours.dot;
    for (let cell = 0; cell < size && this.unit >= 12; cell++) this.disc(pen, cell, Math.min(this.unit / 16, 2));
    pen.fillStyle = colours.stone;
    for (const cell of board.obstacles) this.square(pen, cell, 1);
  }

  toScreen = ([column, row]: number[]) => [
    this.origin[0] + (column + 0.5) * this.unit,
    this.origin[1] + (row + 0.5) * this.unit,
  ];

  private centre(cell: number) {
    return this.toScreen(this.slices.place(cell));
  }

  private disc(pen: CanvasPath & CanvasDrawPath, cell: number, radius: number) {
    const [x, y] = this.centre(cell);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  private square(pen: CanvasRect, cell: number, share: number) {
    const [x, y] = this.centre(cell);
    pen.fillRect(x - (share * this.unit) / 2, y - (share * this.unit) / 2, share * this.unit, share * this.unit);
  }

  /** A line through cells, broken where two aren't side by side on screen. */
  private trace(pen: CanvasPath, cells: number[]) {
    let last = [Infinity, Infinity];
    for (const cell of cells) {
      const [x, y] = this.centre(cell);
      if (Math.hypot(x - last[0], y - last[1]) > 1.5 * this.unit) pen.moveTo(x - 0.01, y);
      pen.lineTo(x, y);
      last = [x, y];
    }
  }

  draw(pen: CanvasRenderingContext2D, picture: Picture, insight?: Insight) {
    const { colours, unit } = this;
    pen.drawImage(this.floor, 0, 0, this.floor.width / devicePixelRatio, this.floor.height / devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    pen.fillStyle = `${colours.sensed}26`;
    for (const cell of new Set(insight?.patch)) this.square(pen, cell, 0.94);

    if (insight) this.drawLine(pen, insight.cycle, `${colours.sensed}59`, Math.max(unit / 16, 1));

    const body = picture.body();
    const stretch = Math.ceil(body.length / SHADES);
    pen.lineWidth = Math.max(0.72 * unit, 2.5);
    for (let start = 0; start < body.length; start += stretch) {
      pen.strokeStyle = mix(colours.neck, colours.tail, (body.length - 1 - start) / Math.max(body.length, 6));
      pen.beginPath();
      this.trace(pen, body.slice(start, start + stretch + 1));
      pen.stroke();
    }
    if (insight?.route.length)
      this.drawLine(pen, [picture.head, ...insight.route], colours.sensed, Math.max(unit / 6, 2));
    insight?.lines.forEach((line, action) => {
      const [colour, share] = action === insight.action ? [colours.sensed, 6] : [`${colours.sensed}99`, 16];
      if (line.length > 0) this.drawLine(pen, [picture.head, ...line], colour, Math.max(unit / share, 1));
    });
    pen.fillStyle = colours.food;
    if (picture.food !== null) this.disc(pen, picture.food, Math.max(0.3 * unit, 2.5));
    for (const ray of insight?.rays ?? []) this.drawRay(pen, picture, ray);
    this.drawHead(pen, picture.head, picture.frame.heading);
  }

  private drawLine(pen: CanvasRenderingContext2D, cells: number[], colour: string, width: number) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.beginPath();
    this.trace(pen, cells);
    pen.stroke();
  }

  /** A ring marks the food and the nearest body on the ray. */
  private drawRay(pen: CanvasRenderingContext2D, picture: Picture, ray: number[]) {
    pen.strokeStyle = this.colours.sensed;
    pen.lineWidth = 1.5;
    pen.beginPath();
    this.trace(pen, [picture.head, ...ray]);
    const radius = Math.max(0.45 * this.unit, 4);
    for (const cell of [ray.find((each) => each === picture.food), ray.find((each) => picture.cells.get(each)! > 0)]) {
      if (cell === undefined) continue;
      const [x, y] = this.centre(cell);
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    pen.stroke();
  }

  private drawHead(pen: CanvasRenderingContext2D, head: number, heading: number) {
    pen.fillStyle = this.colours.head;
    this.disc(pen, head, Math.max(0.42 * this.unit, 2.5));
    if (this.unit < 12) return;
    const [[x, y], { steps }] = [this.centre(head), this.slices];
    const [across, down] = steps[heading % steps.length];
    const facing = Math.atan2(down, across) + (heading < steps.length ? 0 : Math.PI);
    pen.fillStyle = this.colours.eye;
    for (const angle of [facing - 0.8, facing + 0.8]) {
      pen.beginPath();
      pen.arc(x + 0.22 * this.unit * Math.cos(angle), y + 0.22 * this.unit * Math.sin(angle), 0.08 * this.unit, 0, 7);
      pen.fill();
    }
  }
}
