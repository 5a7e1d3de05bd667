export type Rgba = [number, number, number, number];

/** RGBA pixels, top row first. */
export class Picture {
  readonly data: Float32Array;
  readonly width: number;
  readonly height: number;

  constructor(data: Float32Array, width: number, height: number) {
    this.data = data;
    this.width = width;
    this.height = height;
  }

  /** From rows as WebGL reads them. */
  static fromBottomUp(data: Float32Array, width: number, height: number): Picture {
    const flipped = new Float32Array(data.length);
    const row = 4 * width;
    for (let y = 0; y < height; y++) flipped.set(data.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
    return new Picture(flipped, width, height);
  }

  /** One pixel; by default the middle one. */
  at(x = this.width >> 1, y = this.height >> 1): Rgba {
    return this.mean(x, y, 1, 1);
  }

  /** The mean of a rectangle of pixels; by default of all. */
  mean(left = 0, top = 0, width = this.width - left, height = this.height - top): Rgba {
    const sum: Rgba = [0, 0, 0, 0];
    for (let y = top; y < top + height; y++) {
      for (let i = 4 * left; i < 4 * (left + width); i++) sum[i & 3] += this.data[4 * y * this.width + i];
    }
    return sum.map((value) => value / (width * height)) as Rgba;
  }

  /** The largest difference from another picture in any channel of any pixel. */
  maxDifference(other: Picture): number {
    return this.data.reduce((most, value, i) => Math.max(most, Math.abs(value - other.data[i])), 0);
  }
}
