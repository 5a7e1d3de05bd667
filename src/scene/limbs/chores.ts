/** Limbs in a form that crosses from a worker at no cost: a merged wood has too many segments to send as objects. */
import type { Geometry, Point } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem } from '../../core/steps.ts';
import { analyseLimbs, type Limbs, type LimbSegment } from './limbs.ts';

const SEGMENT_FLOATS = 9;

type PackedLimbs = Omit<Limbs, 'segments'> & { segments: Float64Array };

export function* packedLimbs(geometry: Geometry, scale: Point): Work<PackedLimbs> {
  const limbs = yield* analyseLimbs(geometry, scale);
  const segments = new Float64Array(SEGMENT_FLOATS * limbs.segments.length);
  yield* eachItem(limbs.segments, ({ limb, start, end, startRadius, endRadius }, index) =>
    segments.set([limb, ...start, ...end, startRadius, endRadius], SEGMENT_FLOATS * index),
  );
  return { ...limbs, segments };
}

export function* unpackedLimbs({ segments: s, ...rest }: PackedLimbs): Work<Limbs> {
  const segments: LimbSegment[] = [];
  yield* eachIndex(s.length / SEGMENT_FLOATS, (index) => {
    const at = SEGMENT_FLOATS * index;
    const before = segments.at(-1);
    segments.push({
      limb: s[at],
      start: before?.limb === s[at] ? before.end : [s[at + 1], s[at + 2], s[at + 3]],
      end: [s[at + 4], s[at + 5], s[at + 6]],
      startRadius: s[at + 7],
      endRadius: s[at + 8],
    });
  });
  return { ...rest, segments };
}
