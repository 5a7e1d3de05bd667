import type { GLTF } from '@gltf-transform/core';
import type { Bounds } from '../model/bounds.ts';
import type { ModelFacts } from '../model/facts.ts';
import { figure, isFoliage, isGrown, type Problem, type Rule } from './rule.ts';

/** Above the tallest redwood. */
const TALLEST_TREE = 130;
const SMALL_PLANT =
  /bush|shrub|bonsai|sapling|seedling|sprout|stem|flower|fern|grass|herb|potted|stump|branch|twig|log\b/i;
const FURNITURE = /barrel|table|chair|bench|door|fence|cabin|bridge|cart\b|boat|wagon/i;

const sizeOf = ({ low, high }: Bounds): number[] => high.map((value, a) => value - low[a]);

const wrongScale = (value: number, found: string): Problem => ({
  severity: 'warning',
  value,
  found,
  why: 'glTF is in metres, and shade, moss and grain are sized by them.',
  cure: 'Scale it to its real size, here or where you place it.',
});

function namesIn({ name, parts, materials }: ModelFacts): string {
  return [name, ...parts.slice(0, 50).map((part) => part.name), ...materials.map((material) => material.name)].join(
    ' ',
  );
}

export const scaleImplausible: Rule = {
  name: 'scale-implausible',
  model(facts) {
    const { materials, parts } = facts;
    if (!materials.length) return undefined;
    const has = (role: string): boolean => materials.some((material) => material.role === role);
    const size = sizeOf(facts.bounds);
    const whole = `The model is ${size.map(figure).join(' × ')} m`;
    const names = namesIn(facts);

    if (has('plant') || (has('bark') && has('leaf'))) {
      if (size[1] < 1 && !SMALL_PLANT.test(names))
        return wrongScale(size[1], `${whole}: a tree only ${figure(size[1])} m tall.`);
    } else if (has('wood') && Math.max(...size) < 0.3 && FURNITURE.test(names)) {
      return wrongScale(size[1], `${whole}, small for a ${FURNITURE.exec(names)![0].toLowerCase()}.`);
    }

    // Trees that were merged over a hillside are wider than they are tall, and their height proves nothing.
    const plants = materials.filter(({ role }) => isGrown(role)).flatMap(({ measures }) => measures);
    const heights = plants.map(({ low, high, width }) =>
      parts.length < 8 || width < 2 * (high[1] - low[1]) ? high[1] - low[1] : 0,
    );
    const tallest = heights.reduce((most, height) => Math.max(most, height), 0);
    if (tallest > TALLEST_TREE)
      return wrongScale(tallest, `${whole}, with a plant ${figure(tallest)} m tall: centimetres, perhaps.`);

    // Terrain may be any size, but one cut-out patch or card is not hundreds of metres wide.
    const patch = materials.length === 1 && parts.length === 1 && parts[0].transforms.length === 16;
    const cutOut = materials[0].alpha.share((value) => value < 0.5) > 0.1 || isFoliage(materials[0].role);
    const widest = Math.max(...size);
    return patch && cutOut && widest > 200
      ? wrongScale(widest, `${whole}, for one cut-out: centimetres, perhaps.`)
      : undefined;
  },
};

export const originOffset: Rule = {
  name: 'origin-offset',
  model({ materials, bounds }) {
    // A scene with its own ground lies wherever its author put it.
    if (!materials.some(({ role }) => isGrown(role)) || materials.some(({ role }) => role === 'ground'))
      return undefined;
    const [width, height, depth] = sizeOf(bounds);
    const [x, z] = [bounds.low[0] + width / 2, bounds.low[2] + depth / 2];
    const cure = 'Move it so that it stands on the origin.';
    if (Math.hypot(x, z) > Math.max(Math.hypot(width, depth), height / 2))
      return {
        severity: 'warning',
        value: Math.hypot(x, z),
        found: `The centre is ${figure(Math.hypot(x, z))} m from the origin (X ${figure(x)}, Z ${figure(z)}).`,
        why: 'Each copy lands away from where it is placed, and swings around that point when it is turned.',
        cure,
      };
    if (-bounds.low[1] < 0.35 * height || height < 0.2 * Math.max(width, depth)) return undefined;
    return {
      severity: 'warning',
      value: -bounds.low[1],
      found: `The base is ${figure(-bounds.low[1])} m below the origin, of a height of ${figure(height)} m.`,
      why: 'Placed on the ground, it is half buried.',
      cure,
    };
  },
};

export const oneMaterial: Rule = {
  name: 'one-material',
  material: ({ role }) =>
    role === 'plant'
      ? {
          severity: 'info',
          found: 'One material covers the whole tree.',
          why: 'Trunk and leaves cannot differ in sidedness, or in the light that they let through.',
          cure: 'Give the leaves a material of their own.',
        }
      : undefined,
};

export const sceneInvalid: Rule = {
  name: 'scene-invalid',
  file({ json }) {
    const parents = new Map(json?.nodes?.flatMap((node, i) => (node.children ?? []).map((child) => [child, i])));
    const wrong = (json?.scenes ?? []).flatMap((scene) => (scene.nodes ?? []).filter((node) => parents.has(node)));
    if (!wrong.length) return undefined;
    return {
      severity: 'info',
      found: `A scene lists node ${wrong[0]}, which is another node's child.`,
      why: 'Engines draw it, but the validator and strict tools refuse the file.',
      cure: 'List only root nodes.',
      repair: () => liftToRoots(json!, parents),
    };
  },
};

/** Keeps what is drawn: a listed child leaves the list if its ancestor is there too, and otherwise leaves its parent. */
function liftToRoots({ scenes, nodes }: GLTF.IGLTF, parents: Map<number, number>): string {
  for (const scene of scenes!) {
    const listed = new Set(scene.nodes);
    scene.nodes = scene.nodes?.filter((node) => {
      if (!parents.has(node)) return true;
      for (
        let up = parents.get(node), steps = 0;
        up !== undefined && steps < nodes!.length;
        up = parents.get(up), steps++
      )
        if (up !== node && listed.has(up)) return false;
      const parent = nodes![parents.get(node)!];
      parent.children = parent.children?.filter((child) => child !== node);
      if (!parent.children?.length) delete parent.children;
      return true;
    });
  }
  return "Made the scene's nodes roots.";
}
