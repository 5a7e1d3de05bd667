import { MeshStandardMaterial, NoBlending, type Texture } from 'three';
import { panoramaRay, panoramaTexel } from '../../generated/texture/panorama.ts';
import { shaderText } from '../../patch/code.ts';
import type { SkyReader } from '../../scene/sky/reader.ts';
import { PANORAMA_HEIGHT, PANORAMA_WIDTH } from '../../shading/texture/panorama.ts';
import { PANORAMA_ROUGHNESS, threeSky } from '../three-common/sky.ts';
import type { WebGLHost } from './patcher.ts';
import { drawAndRead } from './probe.ts';

/** A stock material with another `main`, so that three prefilters and looks up the map as it does for any other. */
function panoramaMaterial(): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ blending: NoBlending });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = 'void main(){gl_Position=vec4(position,1.);}';
    shader.fragmentShader = `${shader.fragmentShader.split('void main')[0].replace(/^varying .*/gm, '')}
${shaderText([panoramaRay, panoramaTexel], 'glsl')}
void main(){vec3 along=${panoramaRay.name}(gl_FragCoord.xy);
gl_FragColor=${panoramaTexel.name}(getIBLRadiance(along,along,${PANORAMA_ROUGHNESS}));}`;
  };
  return material;
}

export function skyReader(host: WebGLHost): SkyReader {
  const material = panoramaMaterial();
  return {
    ...threeSky(host),
    async drawPanoramas(map: Texture) {
      Object.assign(material, { envMap: map, needsUpdate: true });
      return [await drawAndRead(host.renderer, material, PANORAMA_WIDTH, PANORAMA_HEIGHT)];
    },
    rest: () => material.dispose(),
  };
}
