/** Collects the programs that three's WebGLRenderer makes of a small scene under each feature. Loads in the page. */
import type { Material, Mesh } from 'three';
import { stockTrunk } from '../../bench/benchmarks/bark-stock.ts';
import { forestMaterials } from '../../demo/forest/materials.ts';
import { broadleaf } from '../../demo/forest/trees.ts';
import type { ThreeStage } from '../../demo/stage/index.ts';

export interface Program {
  /** The material's name, and what has been done to it. */
  material: string;
  step: string;
  vertex: string;
  fragment: string;
}

type Handle = { settled(): Promise<void>; dispose(): void; weather: { set(values: object): void } };

const Gl = WebGL2RenderingContext.prototype;

/** Returns a function that gives the texts of each program that a frame draws to the canvas with. */
function watchPrograms(stage: ThreeStage): () => Promise<string[][]> {
  const gl = stage.renderer.getContext() as WebGL2RenderingContext;
  const texts = new Map<WebGLProgram, string[]>();
  const drawn = new Set<WebGLProgram>();
  gl.attachShader = (program, shader) => {
    texts.set(program, [...(texts.get(program) ?? []), gl.getShaderSource(shader)!]);
    Gl.attachShader.call(gl, program, shader);
  };
  // Nobody looks at the canvas, and software takes seconds to draw with a new program.
  for (const name of ['drawElements', 'drawElementsInstanced'] as const)
    gl[name] = (...args: number[]) =>
      gl.getParameter(gl.FRAMEBUFFER_BINDING)
        ? Reflect.apply(Gl[name], gl, args)
        : drawn.add(gl.getParameter(gl.CURRENT_PROGRAM));
  return async () => {
    await stage.draw();
    drawn.clear();
    await stage.draw();
    return [...drawn].map((program) => texts.get(program)!);
  };
}

/** `steps` picks some of the steps by name. Those that come before them are taken all the same. */
export async function collectPrograms(stage: ThreeStage, steps: readonly string[]): Promise<Program[]> {
  const drawnPrograms = watchPrograms(stage);
  const { oakLeaves } = await forestMaterials();
  const { wood, leaves } = broadleaf(5, 21, 0.4, 0.45, 2.3);
  const threeMaps = stockTrunk('douglas-fir', 1, 1).material;
  const trunk = stage.add({ geometry: wood, material: { ...threeMaps, name: 'trunk' } });
  const crown = stage.add({ geometry: leaves, material: { ...oakLeaves, name: 'leaf' } });
  const small = broadleaf(3, 1.7, 0.02, 0.1, 0.15).leaves;
  stage.add({ geometry: small, material: { ...oakLeaves, name: 'small leaf' }, position: [3, 0, 0] });
  const board = stage.add({
    geometry: { shape: 'box', size: [2.4, 0.04, 0.6] },
    material: { ...threeMaps, name: 'board' },
    position: [-3, 1, 0],
  });
  stage.add({ geometry: { shape: 'ground', size: 40 }, material: { name: 'ground', colour: 0.2 } });
  stage.setSky({ radiance: 1 });
  stage.setSun({ direction: [1, 2, 1], irradiance: 3, shadow: { size: 64, frozen: true } });
  stage.setFog({ colour: [0.5, 0.5, 0.5], density: 0.01 });
  stage.setCamera({ eye: [0, 6, 16], target: [0, 6, 0], fov: 1.5 });

  // Materials that are alike would share one program, under the name of the first.
  for (const { material } of stage.scene.getObjectsByProperty('isMesh', true) as Mesh<never, Material>[])
    material.customProgramCacheKey = () => material.name;

  const library = await stage.oldgrowth;
  const medium = { quality: 'medium' } as const;
  const handles: Handle[] = [];
  const call = async (name: string, options?: object): Promise<unknown> =>
    handles.push(await stage.call<Handle>(name, { ...medium, ...options }));
  const dress = (mesh: typeof trunk, material: Material): void => {
    mesh.material = Object.assign(material, { name: (mesh.material as Material).name });
  };
  const ladder: Record<string, () => unknown> = {
    stock: () => {},
    lightForest: () => call('lightForest'),
    weather: () => handles[0].weather.set({ overcast: 0.5, wetness: 0.5 }),
    softSun: () => call('softSun', { mapSize: 256 }),
    barkMaterial: async () => dress(trunk, await library.barkMaterial({ ...medium, species: 'douglas-fir' })),
    growMoss: () => call('growMoss', { on: trunk }),
    hangMoss: () => call('hangMoss', { age: 1, climate: 1 }),
    woodMaterial: () => dress(board, library.woodMaterial({})),
    plantForest: () => {
      const positions = [0, -300].map((z) => ({ x: 0, y: 0, z, yaw: 0, scale: 1 }));
      return call('plantForest', { camera: stage.camera, trees: [{ model: [trunk, crown], positions }] });
    },
  };
  const names = Object.keys(ladder);
  const unknown = steps.find((step) => !names.includes(step));
  if (unknown) throw new Error(`There is no step "${unknown}". Choose from ${names.join(', ')}.`);

  const programs: Program[] = [];
  const seen = new Set<string>();
  for (const step of steps.length ? names.slice(0, names.findLastIndex((name) => steps.includes(name)) + 1) : names) {
    await ladder[step]();
    await stage.draw();
    for (const handle of handles) await handle.settled();
    for (const [vertex, fragment] of await drawnPrograms()) {
      const isShown = step === 'stock' || !steps.length || steps.includes(step);
      const material = /#define SHADER_NAME (.*)/.exec(fragment)![1];
      if (isShown && !seen.has(vertex + fragment)) programs.push({ material, step, vertex, fragment });
      seen.add(vertex + fragment);
    }
  }
  for (const handle of handles) handle.dispose();
  return programs;
}
