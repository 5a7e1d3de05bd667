/** Paints textures on a canvas. */
import type { Bitmap } from '../stage/index.ts';
import { seeded, type Random } from './random.ts';

export type Pen = OffscreenCanvasRenderingContext2D;

export function paint(width: number, height: number, draw: (pen: Pen, random: Random) => void): ImageData {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  pen.lineCap = 'round';
  draw(pen, seeded(width + height));
  return pen.getImageData(0, 0, width, height);
}

/** A canvas leaves clear texels black, which filtering would bleed into every outline. */
export function cutOut(image: ImageData): Bitmap {
  const { data } = image;
  const sum = [0, 0, 0, 0];
  for (let i = 0; i < data.length; i++) if (data[i | 3] === 255) sum[i & 3] += data[i];
  const mean = sum.slice(0, 3).map((total) => (255 * total) / sum[3]);
  for (let i = 0; i < data.length; i += 4) if (data[i + 3] < 32) data.set(mean, i);
  return image;
}

/** Draws with the origin at x, y and up turned clockwise by an angle. */
export function at(pen: Pen, x: number, y: number, angle: number, draw: () => void): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}

/** A pointed leaf that grows upwards from the origin. */
export function blade(pen: Pen, length: number, width: number, colour: string): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.quadraticCurveTo(width, -0.3 * length, 0, -length);
  pen.quadraticCurveTo(-width, -0.3 * length, 0, 0);
  pen.fill();
}

export const hsl = (hue: number, saturation: number, lightness: number) => `hsl(${hue} ${saturation}% ${lightness}%)`;
