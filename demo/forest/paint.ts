import type { Bitmap } from '../stage/index.ts';
import { normalise } from '../stage/maths.ts';
import { at, blade, cutOut, hsl, paint, type Pen } from './brush.ts';

/** The sprigs were photographed in hard light, and are far more vivid than a leaf's own colour. */
function mute(pen: Pen, share: number): void {
  pen.globalCompositeOperation = 'source-atop';
  pen.globalAlpha = share;
  pen.fillStyle = hsl(75, 14, 36);
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
}

/** A photograph as it is, at a given size. */
export function photograph(image: ImageBitmap, size: number): Bitmap {
  return paint(size, size, (pen) => pen.drawImage(image, 0, 0, size, size));
}

/** A whole bough from the photograph of one sprig, so that few cards fill a crown with leaves of the right size. */
export function bough(sprig: ImageBitmap, pairs: number, sprigShare: number): Bitmap {
  const size = 512;
  return cutOut(
    paint(size, size, (pen, random) => {
      const stamp = (y: number, angle: number, length: number) =>
        at(pen, size / 2, y, angle, () => pen.drawImage(sprig, -0.48 * length, -length, length, length));
      at(pen, size / 2, size, 0, () => blade(pen, 0.8 * size, 6, hsl(35, 30, 20)));
      for (let i = 0; i < 2 * pairs; i++) {
        const along = i / (2 * pairs);
        const angle = (i % 2 ? 1 : -1) * (1.05 - 0.6 * along + random(-0.12, 0.12));
        stamp(size * (0.96 - 0.68 * along), angle, size * sprigShare * (1.05 - 0.4 * along) * random(0.85, 1));
      }
      stamp(size * 0.38, 0, size * 0.37);
      mute(pen, 0.3);
    }),
  );
}

/** One twice-divided frond, tip up. */
export function frond(): Bitmap {
  const [width, height, pinnae] = [256, 512, 22];
  return cutOut(
    paint(width, height, (pen, random) => {
      for (let i = 0; i < 2 * pinnae; i++) {
        const along = i / (2 * pinnae);
        const length = 0.48 * width * Math.min(0.62 + 2 * along, 1) * (1.02 - along ** 1.7) * random(0.92, 1);
        const y = height * (0.02 + 0.84 * (1 - along) ** 1.25);
        const colour = () => hsl(random(82, 96) - 10 * along, 42, random(27, 33) + 5 * along);
        at(pen, width / 2, y, (i % 2 ? 1 : -1) * (1.42 - 0.4 * along), () => {
          blade(pen, length, 6, colour());
          for (let out = 3; out < length; out += 7) {
            const lobe = (4 + 0.1 * length) * (1.1 - out / length) ** 0.7;
            for (const side of [-1.1, 1.1]) at(pen, 0, -out, side, () => blade(pen, lobe, 6, colour()));
          }
        });
      }
      at(pen, width / 2, height, 0, () => blade(pen, height * 0.99, 5, hsl(70, 40, 30)));
    }),
  );
}

export function grassTuft(): Bitmap {
  const size = 256;
  return cutOut(
    paint(size, size, (pen, random) => {
      for (let i = 0; i < 46; i++) {
        const lean = random(-1, 1);
        const [root, top] = [size * (0.5 + 0.2 * lean + random(-0.08, 0.08)), size * random(0.02, 0.55)];
        pen.fillStyle = hsl(random(62, 90), random(34, 46), random(25, 37));
        pen.beginPath();
        pen.moveTo(root - 2.5, size);
        pen.quadraticCurveTo(root - 2, top + 30, size * (0.5 + 0.48 * lean), top);
        pen.quadraticCurveTo(root + 3, top + 36, root + 2.5, size);
        pen.fill();
      }
    }),
  );
}

/** A patch of wood sorrel, from above. */
export function sorrel(): Bitmap {
  const size = 512;
  return cutOut(
    paint(size, size, (pen, random) => {
      for (let i = 0; i < 110; i++) {
        const [out, bearing, turn, length] = [
          0.44 * size * random() ** 0.65,
          random(0, 7),
          random(0, 7),
          random(14, 25),
        ];
        const [x, y] = [size / 2 + out * Math.cos(bearing), size / 2 + out * Math.sin(bearing)];
        const [hue, lightness] = [random(76, 92), 20 + 0.11 * i];
        for (const angle of [0, 0.5, 2.1, 2.6, 4.2, 4.7]) {
          const colour = hsl(hue, 38, lightness + random(0, 4));
          at(pen, x, y, turn + angle, () =>
            at(pen, 0, -length, Math.PI, () => blade(pen, length, 0.6 * length, colour)),
          );
        }
      }
    }),
  );
}

/** Needles, dead leaves and twigs on soil. It tiles. */
export function litter(): Bitmap {
  const size = 1024;
  return paint(size, size, (pen, random) => {
    const strew = (count: number, length: number, width: number, colour: () => string) => {
      for (let i = 0; i < count; i++) {
        const [x, y, angle, own, fill] = [random(0, size), random(0, size), random(0, 7), random(0.6, 1), colour()];
        const copies = (value: number) =>
          [value, value - size, value + size].filter((it) => it > -length && it < size + length);
        for (const left of copies(x)) {
          for (const top of copies(y)) at(pen, left, top, angle, () => blade(pen, own * length, own * width, fill));
        }
      }
    };
    pen.fillStyle = hsl(30, 26, 21);
    pen.fillRect(0, 0, size, size);
    strew(2500, 40, 34, () => hsl(random(24, 42), random(20, 32), random(19, 30)));
    strew(9000, 26, 2.5, () => hsl(random(24, 42), random(28, 44), random(26, 46)));
    strew(700, 32, 20, () => hsl(random(24, 44), random(30, 46), random(25, 46)));
    strew(70, 130, 5, () => hsl(random(24, 36), random(12, 24), random(20, 44)));
    strew(3000, 24, 2.5, () => hsl(random(28, 46), random(28, 44), random(32, 50)));
  });
}

/** Takes what is lighter to be higher. */
export function relief({ data, width, height }: Bitmap, steepness: number): Bitmap {
  const level = (x: number, y: number) => data[4 * (((y + height) % height) * width + ((x + width) % width)) + 1] / 255;
  const normals = new Uint8ClampedArray(data.length).fill(255);
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    const normal = normalise([level(x - 1, y) - level(x + 1, y), level(x, y + 1) - level(x, y - 1), 1 / steepness]);
    for (let axis = 0; axis < 3; axis++) normals[4 * i + axis] = 127.5 * (1 + normal[axis]);
  }
  return { data: normals, width, height };
}
