/** Gives every member its own place in one square map. */
import { InputError } from '../files/input.ts';
import { readUvs } from '../model/sampling.ts';
import { length } from '../../shading/gpu.ts';
import { areaAt } from '../../features/wood/box.ts';
import { reorderVertices, type Member } from './members.ts';
import { mapTriangle } from './raster.ts';

const CHECK_SIZE = 512;
/** Texels between charts, each of which paints half of them. */
export const GUTTER = 6;

export function surfaceArea(members: readonly Member[]): number {
  let area = 0;
  for (const { corners, vertices } of members) {
    const points = Array.from(corners, (at) => vertices[at].position);
    for (let i = 0; i < points.length; i += 3) area += length(areaAt(points, i)) / 2;
  }
  return area;
}

/** Keeps the model's own UVs if they are an atlas already: inside the square, filling a fair part, and not stacked. */
export function keepUvs(members: readonly Member[]): boolean {
  const taken = new Uint8Array(CHECK_SIZE ** 2);
  let [covered, stacked] = [0, 0];
  const sets = members.map(({ primitive }) => readUvs(primitive));
  for (const [index, { corners, vertices }] of members.entries()) {
    const uvs = sets[index];
    if (!uvs?.every((value) => value > -1e-3 && value < 1.001)) return false;
    for (let i = 0; i < corners.length && stacked < 50; i += 3) {
      const three = corners.subarray(i, i + 3);
      const triangle = mapTriangle(uvs, three, CHECK_SIZE);
      if (
        !triangle &&
        length(
          areaAt(
            Array.from(three, (at) => vertices[at].position),
            0,
          ),
        ) > 1e-6
      )
        return false;
      triangle?.forEachTexel(-0.01, (texel) => (taken[texel]++ ? stacked++ : covered++));
    }
  }
  if (stacked >= 50 || covered < 0.25 * taken.length) return false;
  members.forEach((member, i) => (member.uvs = sets[i]));
  return true;
}

/** Unwraps with xatlas, at one density for all, and splits vertices along the seams. */
export async function unwrap(members: readonly Member[], size: number): Promise<void> {
  const watlas = await import('watlas');
  await watlas.Initialize();
  const atlas = new watlas.Atlas();
  try {
    // xatlas drops triangles below a fixed area, so the model goes in at about a unit a texel.
    const scale = size / Math.sqrt(surfaceArea(members));
    for (const { vertices, corners } of members) {
      const points = vertices.flatMap(({ position: { x, y, z } }) => [x * scale, y * scale, z * scale]);
      const positions = { vertexPositionData: Float32Array.from(points), vertexPositionStride: 12 };
      atlas.addMesh({ ...positions, vertexCount: vertices.length, indexData: corners, indexCount: corners.length });
    }
    atlas.generate({}, { resolution: size, padding: GUTTER / 2 });
    if (atlas.atlasCount !== 1) throw new InputError('The model could not be unwrapped into one map.');
    for (const [index, member] of members.entries()) {
      const mesh = atlas.getMesh(index);
      const unwrapped = Array.from({ length: mesh.vertexCount }, (_, i) => mesh.getVertex(i));
      const sources = unwrapped.map(({ xref }) => xref);
      member.uvs = Float32Array.from(unwrapped.flatMap(({ uv }) => [uv[0] / atlas.width, uv[1] / atlas.height]));
      member.vertices = sources.map((source) => member.vertices[source]);
      mesh.getIndexArray((member.corners = new Uint32Array(mesh.indexCount)));
      reorderVertices(member.primitive, sources);
    }
  } finally {
    atlas.delete();
  }
}
