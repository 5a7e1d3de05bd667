/** Finds the thicker limb that each limb grows out of, whether or not their surfaces are joined. */
import { dot, length, mix, normalize, saturate, vec3, type Vec3 } from '../../shading/gpu.ts';
import { hashTriple } from '../../core/weld.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem } from '../../core/steps.ts';
import { append } from './mesh.ts';
import { stationAt, type Spine } from './spine.ts';
import type { Station } from './stations.ts';

export interface Joint {
  /** The parent's surface normal where the limb leaves it. */
  normal: Vec3;
  /** On the parent's axis. */
  centre: Vec3;
  parentRadius: number;
}

/** Few, since a trunk's stretch is offered to every twig near it. */
const STRETCHES_A_STEP = 8;

interface Stretch {
  spine: Spine;
  from: Station;
  to: Station;
}

function offer(joints: Map<Spine, Joint>, { spine, from, to }: Stretch, child: Spine, base: Station): void {
  if (child === spine) return;
  const run = to.centre.sub(from.centre);
  const share = saturate(dot(base.centre.sub(from.centre), run) / (dot(run, run) || 1));
  const centre = mix(from.centre, to.centre, share);
  const parentRadius = mix(from.radius, to.radius, share);
  if (parentRadius < Math.max(1.05 * base.radius, joints.get(child)?.parentRadius ?? 0)) return;
  if (length(base.centre.sub(centre)) > 1.2 * parentRadius + base.radius) return;
  const outward = base.axis.sub(from.axis.mul(dot(base.axis, from.axis)));
  // A limb that carries straight on has no collar.
  if (length(outward) > 0.25) joints.set(child, { normal: normalize(outward), centre, parentRadius });
}

export function* findJoints(spines: readonly Spine[]): Work<Map<Spine, Joint>> {
  function* eachStretch(visit: (stretch: Stretch) => void): Work {
    for (const spine of spines) {
      const { stations } = spine;
      yield* eachIndex(
        stations.length - 1,
        (at) => visit({ spine, from: stations.at(at), to: stations.at(at + 1) }),
        STRETCHES_A_STEP,
      );
    }
  }
  const reachOf = ({ from, to }: Stretch): number => length(to.centre.sub(from.centre)) / 2 + 2.2 * from.radius;
  // The cubic mean keeps the number of cells visited in proportion to the number of stretches.
  let [cubes, count] = [0, 0];
  yield* eachStretch((stretch) => {
    cubes += reachOf(stretch) ** 3;
    count++;
  });
  const cell = 2 * Math.cbrt(cubes / count);
  const cellOf = (point: Vec3): Vec3 => point.div(cell).map(Math.floor);

  const bases = new Map<number, [Spine, Station][]>();
  yield* eachItem(spines, (spine) => {
    const base = stationAt(spine, spine.start);
    const { x, y, z } = cellOf(base.centre);
    append(bases, hashTriple(x, y, z), [spine, base]);
  });
  const joints = new Map<Spine, Joint>();
  yield* eachStretch((stretch) => {
    const middle = mix(stretch.from.centre, stretch.to.centre, 0.5);
    const reach = vec3(reachOf(stretch));
    const [low, high] = [cellOf(middle.sub(reach)), cellOf(middle.add(reach))];
    for (let x = low.x; x <= high.x; x++)
      for (let y = low.y; y <= high.y; y++)
        for (let z = low.z; z <= high.z; z++)
          for (const [child, base] of bases.get(hashTriple(x, y, z)) ?? []) offer(joints, stretch, child, base);
  });
  return joints;
}
