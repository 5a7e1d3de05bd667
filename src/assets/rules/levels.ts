import { getBounds, type Node } from '@gltf-transform/core';
import { remember } from '../../core/remember.ts';
import type { ModelFacts } from '../model/facts.ts';
import { visibleNodes } from '../model/parts.ts';
import type { Rule } from './rule.ts';

/** As Unity, Unreal, SpeedTree and Megascans write it. */
const LEVEL = /(?<![a-z])(?:lod|LOD|Lod)[ _-]?(\d+)|LOD(\d+)/;

interface Level {
  node: Node;
  name: string;
  level: number;
}

const BILLBOARD = /billboard|impost[eo]r/i;

const thingIn = (name: string, tag?: RegExp): string =>
  (tag ? name.slice(0, name.search(tag)) : name).replace(/[\s_.-]+$/, '').toLowerCase();

/** Beside "Oak_LOD1", a plain "Oak" is the finest level and "Oak_Billboard" the coarsest. */
function addUnnumbered(things: Map<string, Level[]>, nodes: Node[]): void {
  for (const node of nodes) {
    const name = node.getName();
    const isBillboard = BILLBOARD.test(name);
    const levels = things.get(thingIn(name, isBillboard ? BILLBOARD : undefined));
    // Under the plain name there may be a group of all the levels, which is none of them.
    if (!name || !levels || holdsOtherLevels(node, NaN) || !drawsAnything(node)) continue;
    if (isBillboard || !levels.some(({ level }) => level === 0))
      levels.push({ node, name, level: isBillboard ? Infinity : 0 });
  }
}

/** Each thing's levels. A level is the outermost node that is named as one, with all that is below it. */
function levelsByThing({ document }: ModelFacts): Level[][] {
  const things = new Map<string, Level[]>();
  const inLevel = new Set<Node | null>();
  const unnumbered: Node[] = [];
  for (const node of visibleNodes(document)) {
    const name = [node.getName(), node.getMesh()?.getName() ?? ''].find((text) => LEVEL.test(text));
    const isInside = inLevel.has(node.getParentNode());
    // A file's root often has the name of its first level, and holds the others too.
    const holdsOthers = name && holdsOtherLevels(node, levelOf(name));
    if (isInside || (name && !holdsOthers)) inLevel.add(node);
    if (!isInside && !name) unnumbered.push(node);
    if (isInside || !name || holdsOthers) continue;
    remember(things, thingIn(name, LEVEL), () => []).push({
      node,
      name,
      level: levelOf(name),
    });
  }
  addUnnumbered(things, unnumbered);
  return [...things.values()];
}

const levelOf = (name: string): number => Number(LEVEL.exec(name)!.slice(1).join(''));

const holdsOtherLevels = (node: Node, level: number): boolean =>
  node
    .listChildren()
    .some(
      (child) => (LEVEL.test(child.getName()) && levelOf(child.getName()) !== level) || holdsOtherLevels(child, level),
    );

const drawsAnything = (node: Node): boolean => !!node.getMesh() || node.listChildren().some(drawsAnything);

type Box = ReturnType<typeof getBounds>;

/** Whether the centre of each lies in the middle of the other. Levels that are laid out in a row are for show. */
const coincide = (a: Box, b: Box): boolean =>
  [0, 1, 2].every((axis) => {
    const size = Math.max(a.max[axis] - a.min[axis], b.max[axis] - b.min[axis]);
    return size >= 0 && Math.abs(a.min[axis] + a.max[axis] - b.min[axis] - b.max[axis]) <= 0.5 * size;
  });

export const levelsStacked: Rule = {
  name: 'lods-stacked',
  model(facts) {
    const stacked = levelsByThing(facts).flatMap((levels) => {
      if (levels.every(({ level }) => level === levels[0].level)) return [];
      const boxes = levels.map(({ node }) => getBounds(node));
      return levels.filter(({ level }, i) =>
        levels.some((finer, j) => finer.level < level && coincide(boxes[i], boxes[j])),
      );
    });
    if (!stacked.length) return undefined;
    const names = [...new Set(stacked.map(({ name }) => `"${name}"`))].join(', ');
    // A skin needs all its joints in the scene.
    const joints = new Set(
      facts.document
        .getRoot()
        .listSkins()
        .flatMap((skin) => skin.listJoints()),
    );
    const holdsJoint = (node: Node): boolean => joints.has(node) || node.listChildren().some(holdsJoint);
    const scenes = facts.document.getRoot().listScenes();
    const repair = (): string => {
      for (const { node } of stacked) {
        node.getParentNode()?.removeChild(node);
        for (const scene of scenes) scene.removeChild(node);
      }
      return `Took ${names} out of the scene. Their nodes and meshes stay in the file.`;
    };
    return {
      severity: 'error',
      value: stacked.length,
      found: `Coarser levels of detail stand in the same place as the finest: ${names}.`,
      why: 'Engines draw them all at once, so surfaces flicker, the crown is too dense and the cost is doubled.',
      cure: 'Keep only the finest in the scene; "plantForest" makes levels of its own.',
      repair: scenes.length > 0 && !stacked.some(({ node }) => holdsJoint(node)) && repair,
    };
  },
};
