/** Fits an impostor's strip of four rungs closely around what its views draw. */

/** For each row of texels, the half width that is drawn, and the mean depth and the count of what is drawn. */
export interface Profile {
  halfWidths: Float32Array;
  depths: Float32Array;
  counts: Float32Array;
}

/** Rungs from bottom to top. Heights are in rows; the rest is in the profile's units. */
export interface Strip {
  rows: number[];
  halfWidths: number[];
  depths: number[];
}

const PLACES = 16;

/** Narrows one rung after another, as far as the profile allows. */
function narrowest(rows: number[], profile: Float32Array): number[] {
  const widths = rows.map(() => Math.max(...profile));
  for (const rung of [0, 1, 3, 2]) {
    let least = 0;
    for (const other of [rung - 1, rung + 1].filter((index) => index in rows)) {
      for (let row = Math.min(rows[rung], rows[other]); row < Math.max(rows[rung], rows[other]); row++) {
        const share = (row + 0.5 - rows[other]) / (rows[rung] - rows[other]);
        least = Math.max(least, widths[other] + (profile[row] - widths[other]) / share);
      }
    }
    widths[rung] = least;
  }
  return widths;
}

export function fitStrip({ halfWidths, depths, counts }: Profile): Strip {
  const count = halfWidths.length;
  let best = { rows: [0, 0, count, count], halfWidths: [0, 0, 0, 0], area: Infinity };
  for (let low = 1; low < PLACES; low++) {
    for (let high = low + 1; high < PLACES; high++) {
      const rows = [0, low, high, PLACES].map((place) => Math.round((count * place) / PLACES));
      const widths = narrowest(rows, halfWidths);
      const area = [0, 1, 2].reduce((sum, i) => sum + (widths[i] + widths[i + 1]) * (rows[i + 1] - rows[i]), 0);
      if (area < best.area) best = { rows, halfWidths: widths, area };
    }
  }
  const depthNear = (rung: number): number => {
    let [sum, weights] = [0, 0];
    for (let row = 0; row < count; row++) {
      const weight = Math.min(counts[row], 1) / (1 + ((PLACES * (row - rung)) / count) ** 4);
      sum += weight * depths[row];
      weights += weight;
    }
    return sum / weights || 0;
  };
  return { rows: best.rows, halfWidths: best.halfWidths, depths: best.rows.map(depthNear) };
}
