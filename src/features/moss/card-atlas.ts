/** Draws the hanging cards' atlas strand by strand: branching growth suits a pen better than a pixel shader. */
import { randomAt, type Random } from './random.ts';
import type { Work } from '../../core/slices.ts';
import { vec3 } from '../../shading/gpu.ts';
import type { Image, Rgb } from '../../core/part.ts';

/** Left, top, width and height in UV. Every card hangs from its top. */
export type Region = readonly [number, number, number, number];
export const SLEEVE_REGION: Region = [0, 0, 1, 0.46];
export const BEARD_REGIONS: readonly Region[] = [0, 0.25, 0.5].map((left) => [left, 0.47, 0.25, 0.53]);
export const FERN_REGION: Region = [0.75, 0.47, 0.25, 0.53];

const OLD: Rgb = [0.035, 0.036, 0.009];
const GREEN: Rgb = [0.085, 0.125, 0.016];
const GOLD: Rgb = [0.2, 0.22, 0.035];
const STRAW: Rgb = [0.24, 0.22, 0.08];
const FERN: Rgb = [0.1, 0.23, 0.035];
/** Straight down the atlas. */
const DOWN = Math.PI / 2;
/** Lengths are in thousandths of the atlas: about a millimetre on a card. */
const UNITS = 1000;

const blend = (a: Rgb, b: Rgb, share: number, gain = 1): Rgb =>
  [0, 1, 2].map((i) => (a[i] + (b[i] - a[i]) * share) * gain) as unknown as Rgb;
const encode = (linear: number): number => 255 * linear ** (1 / 2.2);

class Pen {
  readonly image: Image;
  readonly random: Random;
  readonly #scale: number;

  constructor(size: number, seed: number) {
    this.image = { width: size, height: size, data: new Uint8Array(size * size * 4) };
    this.random = randomAt(vec3(0), seed);
    this.#scale = size / UNITS;
    // Clear texels keep the moss's colour, so that filtering leaves no fringe.
    const clear = Uint8Array.of(...blend(GREEN, STRAW, 0.35).map(encode), 0);
    new Uint32Array(this.image.data.buffer).fill(new Uint32Array(clear.buffer)[0]);
  }

  /** A straight stroke that narrows to `taper` of its radius. */
  stroke(x: number, y: number, angle: number, length: number, radius: number, color: Rgb, taper = 0.6): void {
    const { data, width } = this.image;
    const scale = this.#scale;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [red, green, blue] = [encode(color[0]), encode(color[1]), encode(color[2])];
    const span = (from: number, by: number): [number, number] => [
      Math.max(0, Math.floor((from + Math.min(by, 0) - radius) * scale)),
      Math.min(width - 1, Math.ceil((from + Math.max(by, 0) + radius) * scale)),
    ];
    const [left, right] = span(x, cos * length);
    const [top, bottom] = span(y, sin * length);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const dx = column / scale - x;
        const dy = row / scale - y;
        const along = Math.min(Math.max(dx * cos + dy * sin, 0), length);
        const away = Math.sqrt((dx - along * cos) ** 2 + (dy - along * sin) ** 2);
        const cover = Math.min((radius * (1 - ((1 - taper) * along) / length) - away) * scale + 0.5, 1);
        if (cover <= 0) continue;
        const at = 4 * (row * width + column);
        data[at] += (red - data[at]) * cover + 0.5;
        data[at + 1] += (green - data[at + 1]) * cover + 0.5;
        data[at + 2] += (blue - data[at + 2]) * cover + 0.5;
        data[at + 3] += (255 - data[at + 3]) * cover;
      }
    }
  }

  /** A wandering stem with side shoots, which gravity turns downwards at the rate `droop`. */
  strand(x: number, y: number, angle: number, length: number, droop: number, base: Rgb, tip: Rgb): void {
    const { random } = this;
    const step = 5;
    for (let grown = 0, side = 1; grown < length; grown += step, side = -side) {
      const share = grown / length;
      const color = blend(base, tip, share, random(0.8, 1.2));
      this.stroke(x, y, angle, step, 1.15, color, 1);
      this.stroke(x, y, angle + side * random(0.4, 1.1), random(4, 13) * (1.1 - 0.7 * share), 1.2, color);
      x += step * Math.cos(angle);
      y += step * Math.sin(angle);
      angle += droop * Math.sin(DOWN - angle) + random(-0.25, 0.25);
    }
  }

  /** A hank of strands that close to a point, as wet moss dries. The inner ones are older and darker. */
  *tassel(x: number, y: number, width: number, length: number, tip: Rgb): Work {
    const { random } = this;
    const count = Math.ceil(width * 0.55);
    for (let i = 0; i < count; i++) {
      const side = random(-1, 1);
      const reach = length * (1 - Math.abs(side)) ** 0.8 * random(0.65, 1) + 15;
      const gain = (0.3 + (0.85 * i) / count) * random(0.8, 1.2);
      const start = random(0, 0.3) * reach;
      const base = blend(OLD, GREEN, random(0.5, 1), gain);
      this.strand(
        x + (side * width) / 2,
        y + start,
        DOWN + side * 0.4,
        reach - start,
        0.3,
        base,
        blend(GREEN, tip, random(0.4, 1), gain),
      );
      yield;
    }
  }
}

/** A mat with a tufted crest, torn ends, and a hem of tassels. */
function* drawSleeve(pen: Pen): Work {
  const { random } = pen;
  const fullness = (x: number): number => Math.sin((Math.PI * x) / UNITS) ** 0.6;
  for (let i = 0; i < 15; i++) {
    const x = 70 + (860 * (i + random())) / 15;
    yield* pen.tassel(
      x,
      135,
      random(25, 65),
      fullness(x) * (50 + 255 * ((i * 0.618) % 1) ** 1.5),
      blend(GOLD, STRAW, random()),
    );
  }
  const tufts = 360;
  for (let i = 0; i < tufts; i++) {
    const x = random(50, 950);
    const swell = Math.sin(x / 29) * Math.sin(x / 71);
    const y = 105 + (random(-48, 60) + 30 * random(-0.8, 1.4) * swell) * fullness(x);
    const gain = (0.25 + (0.95 * i) / tufts) * random(0.75, 1.2);
    const tip = blend(GREEN, GOLD, random(0.2, 1), gain);
    for (let shoot = 0; shoot < 8; shoot++) {
      const angle = y < 85 ? random(0, 2 * Math.PI) : DOWN + random(-1.5, 1.5);
      pen.strand(x + random(-9, 9), y + random(-6, 6), angle, random(18, 40), 0.1, blend(OLD, GREEN, 0.6, gain), tip);
    }
    yield;
  }
}

function* drawBeard(pen: Pen, [left, top, width, height]: Region): Work {
  const { random } = pen;
  const middle = (left + width / 2) * UNITS;
  for (const [side, reach] of [
    [-1.2, 0.45],
    [1.2, 0.3],
    [-0.65, 0.22],
    [0.7, 0.72],
    [-0.15, 1],
  ]) {
    const drop = 18 + 30 * Math.abs(side);
    const length = height * UNITS * reach * random(0.8, 1) - drop - 10;
    yield* pen.tassel(
      middle + side * random(55, 75),
      top * UNITS + drop,
      random(26, 40),
      length,
      blend(GOLD, STRAW, random(0.3, 1)),
    );
  }
  // Shoulders, so that a card that stands clear of its limb shows no straight top.
  for (let i = 0; i < 36; i++) {
    const tip = blend(GREEN, GOLD, random(), random(0.5, 1.1));
    pen.strand(
      middle + random(-45, 45),
      top * UNITS + random(12, 30),
      DOWN + random(-0.9, 0.9),
      random(30, 100),
      0.09,
      blend(OLD, GREEN, 0.7),
      tip,
    );
    yield;
  }
}

/** One frond of licorice fern, which roots in moss: a bare stalk, then alternate lobes that shorten to a point. */
function* drawFern(pen: Pen): Work {
  const [left, top, width, height] = FERN_REGION.map((share) => share * UNITS);
  const middle = left + width / 2;
  const lobes = 38;
  for (let i = 0; i < lobes; i++) {
    const share = i / lobes;
    const y = top + height * (0.18 + 0.76 * (1 - (1 - share) ** 1.2));
    const length = 108 * Math.min(0.75 + 2 * share, 1) * (1 - share ** 1.7) * pen.random(0.9, 1.02) + 5;
    const angle = DOWN + (i % 2 ? 1 : -1) * (1.38 - 0.45 * share + pen.random(-0.05, 0.05));
    const color = blend(FERN, GOLD, 0.25 * share, pen.random(0.8, 1.1));
    const radius = 11 - 6 * share;
    pen.stroke(middle, y, angle, length * 0.6, radius, color, 0.8);
    pen.stroke(
      middle + 0.6 * length * Math.cos(angle),
      y + 0.6 * length * Math.sin(angle),
      angle,
      length * 0.4,
      radius * 0.8,
      color,
      0.2,
    );
    pen.stroke(middle, y, angle, length * 0.9, 0.8, blend(FERN, OLD, 0.4));
    yield;
  }
  pen.stroke(middle, top + 6, DOWN, height - 16, 2.8, blend(FERN, STRAW, 0.6), 0.5);
}

export function* drawingMossCards(size: number, seed: number): Work<Image> {
  const pen = new Pen(size, seed);
  yield* drawSleeve(pen);
  for (const region of BEARD_REGIONS) yield* drawBeard(pen, region);
  yield* drawFern(pen);
  return pen.image;
}
