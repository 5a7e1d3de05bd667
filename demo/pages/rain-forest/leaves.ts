/** The rain forest's foliage, painted so that nothing need be downloaded. Every stem runs up the picture. */
import { at, blade, cutOut, hsl, paint, type Pen } from '../../forest/brush.ts';
import type { Random } from '../../forest/random.ts';
import type { Bitmap } from '../../stage/index.ts';

const SIZE = 512;
const TWIG = hsl(32, 28, 19);

/** A shoot with two rows of needles, which forks `depth` more times. Its tips are this year's, and paler. */
function shoot(pen: Pen, random: Random, length: number, depth: number, hue: number): void {
  const forks = depth && Math.round(length / (depth > 1 ? 27 : 13));
  for (let i = 0; i < forks; i++) {
    const along = (i + random(0.6, 1)) / (forks + 1);
    const reach = length * 0.56 * Math.min(0.55 + 2.4 * along, 1) * (1.06 - along) * random(0.65, 1.1);
    const angle = (i % 2 ? 1 : -1) * random(0.75, 1.05);
    at(pen, 0, -along * length, angle, () => shoot(pen, random, reach, depth - 1, hue));
  }
  blade(pen, length, 1 + 1.6 * depth, TWIG);
  const tone = random(-3, 3);
  for (let out = depth > 1 ? 0.2 * length : 2; out < length; out += 2.6) {
    const young = Math.max(0, 1 - (length - out) / 14);
    const colour = hsl(hue - 14 * young + tone, 34 + 6 * young, 25 + tone + 8 * young + random(-2, 2));
    for (const side of [-1, 1]) at(pen, 0, -out, side * random(0.6, 1.1), () => blade(pen, 7.5, 2.6, colour));
  }
}

export const needleSpray = (hue: number): Bitmap =>
  cutOut(paint(SIZE, SIZE, (pen, random) => at(pen, SIZE / 2, SIZE, 0, () => shoot(pen, random, 0.97 * SIZE, 2, hue))));

function mapleLeaf(pen: Pen, random: Random, size: number, hue = random(72, 90)): void {
  const lightness = random(29, 38);
  for (const angle of [-1.75, 1.75, -0.85, 0.85, 0]) {
    const length = size * (1 - 0.2 * Math.abs(angle));
    const colour = hsl(hue, 44, lightness + random(-1.5, 1.5));
    at(pen, 0, 0, angle, () => {
      blade(pen, length, 0.5 * length, colour);
      for (const side of [-0.5, 0.5])
        at(pen, 0, -0.35 * length, side, () => blade(pen, 0.45 * length, 0.2 * length, colour));
      blade(pen, 0.9 * length, 1.2, hsl(hue - 8, 42, lightness + 6));
    });
  }
}

export const deadLeaf = (): Bitmap =>
  cutOut(paint(128, 128, (pen, random) => at(pen, 64, 92, 0, () => mapleLeaf(pen, random, 84, 36))));

export function mapleSpray(): Bitmap {
  const twig = (pen: Pen, random: Random, length: number): void => {
    blade(pen, length, 4, TWIG);
    for (let out = 0.35 * length; out <= length; out += 44) {
      for (const side of [-1, 1])
        at(pen, 0, -out, side * random(0.5, 1.3), () => {
          const stalk = random(14, 30);
          blade(pen, stalk + 6, 2, hsl(50, 35, 30));
          at(pen, 0, -stalk, random(-0.4, 0.4), () => mapleLeaf(pen, random, random(26, 40)));
        });
    }
  };
  return cutOut(
    paint(SIZE, SIZE, (pen, random) => {
      for (const [y, angle, length] of [
        [0.9, -0.85, 0.48],
        [0.84, 0.9, 0.46],
        [0.58, -0.65, 0.44],
        [0.52, 0.7, 0.42],
        [1, 0, 0.87],
      ])
        at(pen, SIZE / 2, y * SIZE, angle, () => twig(pen, random, length * SIZE));
    }),
  );
}

/** One frond of a sword fern: long, narrow and once divided. */
export function swordFrond(): Bitmap {
  const [width, height, pinnae] = [192, 1024, 46];
  return cutOut(
    paint(width, height, (pen, random) => {
      for (let i = 0; i < 2 * pinnae; i++) {
        const along = i / (2 * pinnae);
        const length = 0.5 * width * Math.min(0.45 + 2 * along, 1) * (1.03 - along ** 2.6) * random(0.9, 1);
        const y = height * (0.012 + 0.8 * (1 - along) ** 1.12);
        const [hue, lightness] = [random(84, 94) - 12 * along, random(26, 31) + 6 * along];
        at(pen, width / 2, y, (i % 2 ? 1 : -1) * (1.45 - 0.3 * along + random(-0.05, 0.05)), () => {
          blade(pen, length, 21 - 9 * along, hsl(hue, 46, lightness));
          blade(pen, 0.9 * length, 1.6, hsl(hue - 6, 38, lightness + 5));
        });
      }
      at(pen, width / 2, height, 0, () => blade(pen, height * 0.995, 7, hsl(52, 38, 28)));
    }),
  );
}
