import { float, pmremTexture } from 'three/tsl';
import type { Node, NodeMaterial, Texture } from 'three/webgpu';
import { panoramaRay, panoramaTexel } from '../../generated/texture/panorama.ts';
import type { SkyReader } from '../../scene/sky/reader.ts';
import { PANORAMA_HEIGHT, PANORAMA_WIDTH } from '../../shading/texture/panorama.ts';
import { PANORAMA_ROUGHNESS, threeSky } from '../three-common/sky.ts';
import type { NodeHost } from './patcher.ts';
import { drawAndRead, fromPixel, materialOf } from './probe.ts';
import { Snippet } from './snippet.ts';

export function skyReader(host: NodeHost): SkyReader {
  /** Kept for a map that is drawn again and again. */
  let last: { map: Texture; material: NodeMaterial } | undefined;
  const rest = (): void => void (last = last?.material.dispose() as undefined);
  return {
    ...threeSky(host),
    async drawPanoramas(map: Texture) {
      const { renderer } = host;
      await renderer.init();
      if (last?.map !== map) {
        rest();
        const along = fromPixel(renderer, [panoramaRay, panoramaTexel]);
        const texel = new Snippet('vec4');
        texel.text = `${panoramaTexel.name}(${texel.use(pmremTexture(map, along, float(PANORAMA_ROUGHNESS)) as Node, 'vec3')})`;
        last = { map, material: materialOf(texel) };
      }
      return [await drawAndRead(renderer, last.material, PANORAMA_WIDTH, PANORAMA_HEIGHT)];
    },
    rest,
  };
}
