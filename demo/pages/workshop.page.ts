import { WOOD_FINISHES, WOOD_SPECIES, type WoodFinishName, type WoodOptions, type WoodSpeciesName } from 'oldgrowth';
import type { Page } from '../shell/page.ts';
import type { MeshDescription, Vec3 } from '../stage/index.ts';
import { add as sum } from '../stage/maths.ts';
import { benchTop, board, CUBE, FLOOR, FRAME, LOG, LOG_FOOTPRINT, PIECES, WALL } from './workshop/pieces.ts';
import { joiner, roomLight, TO_WINDOW } from './workshop/room.ts';
import { sawGrip } from './workshop/saw.ts';
import { sawBlade, sawnLog } from './workshop/shapes.ts';

const CLIP = { near: 0.005, far: 30 };
const SAMPLE = board([0.4, 0.036, 0.18], [-0.1, 0, 0.24], 0, {});
const BLADE = sawBlade(0.36, 0.035);
const STEEL = { colour: 0.7, metalness: 1, roughness: 0.45, doubleSided: true };

export default {
  views: {
    bench: { eye: [0.62, 0.58, 1.02], target: [0.02, 0, -0.02], fov: 0.8, ...CLIP },
    board: { eye: [0.16, 0.36, 0.52], target: [-0.08, 0.03, 0.23], fov: 0.7, ...CLIP },
    pores: { eye: [-0.04, 0.076, 0.31], target: [-0.05, 0.036, 0.28], ...CLIP },
    'end-grain': { eye: [0.14, 0.048, 0.345], target: [0.1, 0.025, 0.315], ...CLIP },
    joinery: { eye: [-0.2, 0.2, 0.36], target: [-0.46, 0.04, 0.15], fov: 0.7, ...CLIP },
    log: { eye: [1.05, 0.45, 0.25], target: [0.45, 0.1, -0.18], fov: 0.7, ...CLIP },
    room: { eye: [1.5, 0.9, 2.4], target: [0, -0.25, 0], ...CLIP },
  },

  async build({ stage, panel }) {
    const { wood, add } = await joiner(stage);
    const shadow = { size: 4096, radius: 1.7, depth: 3, frozen: true };
    const bakeShadows = () => stage.setSun({ direction: TO_WINDOW, irradiance: [1.9, 1.8, 1.6], shadow });
    stage.setSky({ radiance: roomLight });
    stage.setToneMapping(true, 0.75);

    const footprints = [SAMPLE, ...PIECES].flatMap(({ footprint }) => footprint ?? []);
    const bench = Object.assign(wood({ species: 'ash', finish: 'stain', wear: 0.5 }), { vertexColors: true });
    add({ geometry: benchTop([...footprints, LOG_FOOTPRINT]) }, bench);
    add({ geometry: CUBE, instances: FRAME }, wood({ species: 'douglas-fir', cut: 'rift' }));
    add({ geometry: { ...CUBE }, instances: FLOOR }, wood({ species: 'pine', finish: 'stain', wear: 0.2 }));
    add({ geometry: { ...CUBE }, instances: WALL, castShadow: false }, wood({ species: 'cedar', finish: 'weathered' }));
    for (const piece of PIECES) add(piece, wood(piece.wood));

    const choice: WoodOptions = {};
    const cut = { reach: 0.46, lean: 0 };
    const logOf = () => wood({ ...choice, cut: 'log', axis: 'x', log: { centre: [0, 0, 0], radius: LOG.radius } });
    let [sampleWood, logWood] = [wood(), logOf()];
    const sample = add(SAMPLE, sampleWood);
    let sawn: { material: unknown; geometry?: { dispose(): void } }[] = [];

    function saw(change: Partial<typeof cut>): void {
      const { reach, lean } = Object.assign(cut, change);
      for (const mesh of sawn) {
        stage.remove(mesh as never);
      }
      sawn[0]?.geometry?.dispose();
      // The blade has just left the cut, and lies in its plane.
      const rise = LOG.radius + 0.02;
      const position: Vec3 = sum(LOG.start, [reach - rise * Math.tan(lean), rise, 0]);

      const blade: MeshDescription = { geometry: BLADE, material: STEEL, position, rotation: [0, 0, lean] };
      sawn = [
        add({ geometry: sawnLog(LOG.radius, reach, lean), position: LOG.start }, logWood),
        stage.add(blade),
      ] as never;
      bakeShadows();
    }

    function choose(change: WoodOptions): void {
      Object.assign(choice, change);
      const old = [sampleWood, logWood];
      sample.material = sampleWood = wood(choice);
      sawn[0].material = logWood = logOf();
      for (const material of old) material.dispose();
    }

    saw({});
    const finishes = [...new Set(['oil', ...Object.keys(WOOD_FINISHES)])] as WoodFinishName[];
    panel.select('species', 'Species', Object.keys(WOOD_SPECIES) as WoodSpeciesName[], (species) =>
      choose({ species }),
    );
    panel.select('finish', 'Finish', finishes, (finish) => choose({ finish }));
    panel.select('cut', 'Cut', ['flat', 'rift', 'quarter', 'end'], (kind) => choose({ cut: kind }));
    panel.slider('seed', 'Tree', { min: 0, max: 20, step: 1, value: 0 }, (seed) => choose({ seed }));
    const degrees = { min: 0, max: 60, step: 1, value: 20, format: (angle: number) => `${angle}°` };
    panel.slider('lean', 'Saw angle', degrees, (angle) => saw({ lean: (angle * Math.PI) / 180 }));
    panel.note('These change the front board and the log. Drag the grip above the log to saw it.');
    const grip = sawGrip(stage.canvas);
    panel.bindRange('saw', grip.input, cut.reach, (reach) => saw({ reach }));
    return { update: (_, view) => grip.follow(view) };
  },
} satisfies Page;
