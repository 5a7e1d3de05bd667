/** Draws a stage with stock materials and with `lightForest` as it comes, and compares the two. It runs in a page. */
import type { Forest } from 'oldgrowth/babylon';
import type { Picture, Stage, Sun, View } from '../../demo/stage/index.ts';
import { luminanceOf } from '../../src/scene/roles/colour.ts';

export interface Setting {
  /** The ground's own mesh. */
  floor: object;
  sun: Sun;
  inside: View;
  /** Its lowest quarter is open ground. */
  outside: View;
  toneMappings: boolean[];
  options?: object;
  /** Takes any fog away, or brings it back. */
  showFog?(shown: boolean): void;
}

export interface Figures {
  toneMapped: boolean;
  /** Each pair is stock's and ours. Of 255. */
  median: number[];
  /** The share of pixels under 20. */
  nearBlack: number[];
  /** From the floor's median shade to its median sun fleck. */
  fleckStops: number[];
  /** Of pairs of places on the floor whose true light differs by a tenth or more, the share that are drawn in that order. */
  orderKept: number;
  /** Ours ÷ stock's. */
  openGround: number;
  pictures: Picture[];
}

const NEAR_BLACK = 20 / 255;
const PAIRS = 20_000;

const greys = ({ data }: Picture): number[] =>
  Array.from({ length: data.length / 4 }, (_, i) => luminanceOf(data[4 * i], data[4 * i + 1], data[4 * i + 2]));
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

function orderKept(truth: number[], drawn: number[]): number {
  let [kept, pairs] = [0, 0];
  for (let i = 0; i < PAIRS; i++) {
    const [a, b] = [0.7548777, 0.5698403].map((step) => Math.floor(((i * step) % 1) * truth.length));
    if (truth[a] < 1.1 * truth[b]) continue;
    pairs++;
    kept += +(drawn[a] > drawn[b]);
  }
  return kept / pairs;
}

export async function compareShade(stage: Stage, setting: Setting): Promise<Figures[]> {
  const { floor, sun, inside, outside, toneMappings, options, showFog } = setting;
  const linear = async (): Promise<number[]> => greys(await stage.read());
  const shown = async (): Promise<Picture[]> => {
    const pictures = [];
    showFog?.(true);
    for (const toneMapped of toneMappings) {
      stage.setToneMapping(toneMapped);
      pictures.push(await stage.readDisplay());
    }
    stage.setToneMapping(false);
    showFog?.(false);
    return pictures;
  };
  const openGround = async (forest?: Forest): Promise<number> => {
    stage.setCamera(outside);
    await forest?.settled();
    return (await stage.read()).mean(0, Math.ceil(0.75 * stage.canvas.height))[1];
  };
  const showFloor = (visible: boolean): object =>
    Object.assign(floor, { [stage.family === 'three' ? 'visible' : 'isVisible']: visible });

  // With next to no sun, a stock floor shows its albedo alone.
  showFog?.(false);
  stage.setCamera(inside);
  stage.setSun({ ...sun, irradiance: 1e-6 });
  const sunless = await linear();
  showFloor(false);
  const floorless = await linear();
  showFloor(true);
  stage.setSun(sun);
  const onFloor = [...sunless.keys()].filter((i) => sunless[i] !== floorless[i]);
  const lightOf = (picture: number[]): number[] => onFloor.map((i) => picture[i] / sunless[i]);
  const stockOpen = await openGround();
  stage.setCamera(inside);
  const stockLight = lightOf(await linear());
  const stock = await shown();

  const forest = await stage.call<Forest>('lightForest', options);
  // On three the camera is known from the first frame on.
  await stage.draw();
  await forest.settled();
  const ours = await shown();
  const drawn = lightOf(await linear());
  forest.shade = -8;
  const truth = lightOf(await linear());
  forest.shade = 0;
  const open = (await openGround(forest)) / stockOpen;
  forest.dispose();

  const brightest = stockLight.toSorted((a, b) => b - a)[Math.floor(stockLight.length / 500)];
  const flecks = onFloor.filter((_, i) => stockLight[i] > 1 + 0.7 * (brightest - 1));
  const shade = onFloor.filter((_, i) => stockLight[i] < 1.02);
  return toneMappings.map((toneMapped, i) => {
    const pictures = [stock[i], ours[i]];
    const pair = pictures.map(greys);
    const stops = (grey: number[], places: number[]): number => 2.2 * Math.log2(median(places.map((at) => grey[at])));
    return {
      toneMapped,
      median: pair.map((grey) => 255 * median(grey)),
      nearBlack: pair.map((grey) => grey.filter((value) => value < NEAR_BLACK).length / grey.length),
      fleckStops: pair.map((grey) => stops(grey, flecks) - stops(grey, shade)),
      orderKept: orderKept(truth, drawn),
      openGround: open,
      pictures,
    };
  });
}
