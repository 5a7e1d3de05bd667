import type { Panel } from '../shell/panel.ts';
import type { Stage } from '../stage/index.ts';
import type { Planting } from './planting.ts';

interface Handle {
  settled?(): Promise<void>;
  dispose(): void;
}

const SWITCHES = { growMoss: 'Moss', hangMoss: 'Hanging moss', softSun: 'Soft sun' };
/** The species that replaces each of the generated forest's materials. */
const BARKS = { 'fir bark': 'douglas-fir', 'oak bark': 'oak' } as const;

/** Adds a switch for each further capability, and returns the handles of those that are on. */
export function addExtras(stage: Stage, panel: Panel, planting: Planting): ReadonlyMap<string, Handle> {
  const handles = new Map<string, Handle>();
  panel.note('These show on both sides. The split compares the light alone.');
  for (const [name, label] of Object.entries(SWITCHES)) {
    panel.toggle(name, label, false, async (on) => {
      handles.get(name)?.dispose();
      handles.delete(name);
      if (on) handles.set(name, await stage.call<Handle>(name));
    });
  }

  const barks = new Map<string, object>();
  panel.toggle('bark', 'Generated bark', false, async (on) => {
    const { barkMaterial } = await stage.oldgrowth;
    for (const [name, species] of Object.entries(BARKS)) {
      if (on && !barks.has(name)) barks.set(name, await barkMaterial(species));
    }
    planting.swapMaterials(on ? barks : new Map());
  });
  return handles;
}
