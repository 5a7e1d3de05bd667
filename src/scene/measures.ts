/** What a survey says of a scene as a whole: its units and its landmarks. */
import { radiusOf, spanOf } from '../core/bounds.ts';
import type { Work } from '../core/slices.ts';
import { eachItem } from '../core/steps.ts';
import { TALLEST_PLANT_METRES } from '../core/units.ts';
import type { Ground } from './ground.ts';
import type { SurveyedMaterial } from './materials.ts';
import { isUsable, largestMeshes, type Placement } from './placements.ts';
import { isPlant } from './roles/classify.ts';

const SAMPLED_VERTICES = 64;
const LANDMARK_COUNT = 8;

function heightOver(ground: Ground, { geometry: { positions }, transforms: m }: Placement): number {
  let highest = 0;
  for (let i = 0; i < positions.length; i += 3 * Math.ceil(positions.length / 3 / SAMPLED_VERTICES)) {
    const [x, y, z] = [0, 1, 2].map(
      (a) => m[a] * positions[i] + m[4 + a] * positions[i + 1] + m[8 + a] * positions[i + 2] + m[12 + a],
    );
    highest = Math.max(highest, y - ground.heightAt(x, z));
  }
  return highest;
}

/** In the scene's units. Hidden plants count only where none is shown, since a template is often left unscaled. */
export function* tallestPlant(materials: readonly SurveyedMaterial[], ground: Ground): Work<number> {
  const plants = materials.flatMap(({ role, placements }) => (isPlant(role) ? placements : [])).filter(isUsable);
  const shown = plants.filter(({ visible }) => visible);
  const tall: [Placement, number][] = [];
  let tallest = 0;
  yield* eachItem(shown.length ? shown : plants, (placement) => {
    const height = spanOf(placement.geometry, placement.transforms, 0, 1);
    if (height > TALLEST_PLANT_METRES) tall.push([placement, height]);
    else tallest = Math.max(tallest, height);
  });
  // A wood that is merged into one mesh is as tall as the hill that it covers.
  if (tall.length) yield* ground.read(materials);
  yield* eachItem(tall, ([it, height]) => (tallest = Math.max(tallest, Math.min(height, heightOver(ground, it)))), 16);
  return tallest;
}

/** The user's largest meshes, of plants and ground if there are any. */
export function findLandmarks(materials: readonly SurveyedMaterial[]): Work<object[]> {
  const natural = materials.filter(({ role }) => isPlant(role) || role === 'ground');
  return largestMeshes(
    natural.length ? natural : materials.filter(({ role }) => role !== 'sky'),
    LANDMARK_COUNT,
    ({ declared, visible, geometry, transforms }) =>
      declared || !visible ? 0 : radiusOf(geometry, transforms, 0) ** 2 * transforms.length,
  );
}
