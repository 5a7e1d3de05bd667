import { panoramaDirection, vec2, vec3, type Panorama } from 'oldgrowth/pbr';
import { mix, smoothstep } from '../../src/shading/gpu.ts';
import type { Page } from '../shell/page.ts';
import { element } from '../shell/panel.ts';
import { Picture } from '../stage/picture.ts';
import { plotLobes } from './material-lab/plot.ts';
import { MODES, type Mode } from './material-lab/shader.ts';
import { Spheres, type LabSettings } from './material-lab/spheres.ts';

const COLOURS = {
  copper: vec3(0.95, 0.64, 0.54),
  gold: vec3(1, 0.77, 0.34),
  bark: vec3(0.15, 0.1, 0.06),
  white: vec3(1),
};
const NOTES: Record<Mode, string> = {
  sky: 'Roughness grows to the right, and metalness upwards.',
  furnace: 'White spheres under a uniform sky vanish if no energy is lost. Switch off multiple scattering to see them.',
  D: 'How many facets face the half vector.',
  F: 'How much a facet reflects, by its angle to the eye.',
  G: 'How many facets are both lit and seen.',
};

/** A clearing: a blue sky, a low sun and a ring of trees. */
function clearing(width: number): Panorama {
  const data = new Float32Array(2 * width * width);
  for (let i = 0; i < data.length / 4; i++) {
    const uv = vec2(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / (width / 2));
    const direction = panoramaDirection(uv);
    const wave = (turns: number) => Math.abs(Math.sin(Math.PI * turns * uv.x));
    const treetops = 0.2 - 0.06 * wave(97) - 0.05 * wave(31) - 0.05 * wave(7);
    const sky = mix(vec3(1.1, 1.15, 1.2), vec3(0.2, 0.4, 1), Math.sqrt(Math.abs(direction.y)));
    const sun = vec3(520, 450, 340).mul(smoothstep(0.9982, 0.999, direction.dot(vec3(-0.6, 0.64, 0.48))));
    const land = mix(vec3(0.14, 0.15, 0.05), vec3(0.02, 0.045, 0.025), smoothstep(-0.2, 0, direction.y));
    const { x, y, z } = mix(land, sky.add(sun), smoothstep(-0.01, 0.01, direction.y - treetops));
    data.set([x, y, z, 1], 4 * i);
  }
  return { width, height: width / 2, data };
}

async function readSky(file: File): Promise<Panorama> {
  const [{ FloatType }, { EXRLoader }, { HDRLoader }] = await Promise.all([
    import('three'),
    import('three/addons/loaders/EXRLoader.js'),
    import('three/addons/loaders/HDRLoader.js'),
  ]);
  const bytes = await file.arrayBuffer();
  try {
    if (!/\.exr$/i.test(file.name)) return new HDRLoader().setDataType(FloatType).parse(bytes) as Panorama;
    const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(bytes);
    return Picture.fromBottomUp(data as Float32Array, width!, height!);
  } catch (error) {
    throw new Error(`${file.name} is not a readable .hdr or .exr: ${(error as Error).message}`, { cause: error });
  }
}

export default {
  views: Object.fromEntries(MODES.map((mode) => [mode, { eye: [0, 0, 5], target: [0, 0, 0], settings: { mode } }])),
  build({ stage, panel }) {
    const spheres = new Spheres();
    stage.canvas.after(spheres.canvas);
    spheres.setSky(clearing(2048));
    const settings: LabSettings = {
      mode: 'sky',
      baseColor: COLOURS.copper,
      compensate: true,
      lightAngle: 0,
      roughness: 0,
    };
    const plot = element('canvas', { width: 500, height: 240, ariaLabel: 'The lobes, on a logarithmic scale' });
    plot.style.cssText = 'position: static; height: auto';
    let drawn = '';

    const note = panel.note();
    panel.select('mode', 'Show', MODES, (mode) => (note.textContent = NOTES[(settings.mode = mode)]));
    panel.select(
      'colour',
      'Base colour',
      Object.keys(COLOURS) as (keyof typeof COLOURS)[],
      (name) => (settings.baseColor = COLOURS[name]),
    );
    panel.toggle('compensate', 'Multiple scattering', true, (on) => (settings.compensate = on));
    panel.files('Drop an .hdr or .exr', '.hdr,.exr', async ([file]) => {
      spheres.setSky(await readSky(file));
      drawn = '';
    });
    const degrees = { min: 0, max: 89, step: 1, value: 50, format: (angle: number) => `${angle}°` };
    panel.slider('angle', 'Light angle', degrees, (angle) => (settings.lightAngle = (angle * Math.PI) / 180));
    panel.slider(
      'roughness',
      'Roughness in the plot',
      { min: 0, max: 1, value: 0.4 },
      (value) => (settings.roughness = value),
    );
    panel.note().append(plot);

    return {
      update(_seconds, view) {
        const { width, height } = stage.canvas;
        const wanted = JSON.stringify([width, height, view, settings]);
        if (wanted === drawn) return;
        drawn = wanted;
        spheres.draw(width, height, view, settings);
        plotLobes(plot, settings);
      },
    };
  },
} satisfies Page;
