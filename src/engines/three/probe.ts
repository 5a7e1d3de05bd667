import {
  Mesh,
  NoBlending,
  OrthographicCamera,
  PlaneGeometry,
  ShaderMaterial,
  WebGLRenderTarget,
  type Texture,
  type WebGLRenderer,
} from 'three';
import { probeColor, probePoint } from '../../generated/texture/probe.ts';
import { shaderText } from '../../patch/code.ts';
import type { Image } from '../../core/part.ts';

export async function probeTexture(
  renderer: WebGLRenderer,
  texture: Texture,
  width: number,
  height: number,
  isColor: boolean,
): Promise<Image> {
  const material = new ShaderMaterial({
    uniforms: { map: { value: texture }, width: { value: width }, encode: { value: isColor } },
    vertexShader: 'void main(){gl_Position=vec4(position,1.);}',
    fragmentShader: `uniform sampler2D map;uniform float width;uniform bool encode;${shaderText([probePoint, probeColor], 'glsl')}
      void main(){vec3 at=${probePoint.name}(gl_FragCoord.xy,width);gl_FragColor=${probeColor.name}(textureLod(map,at.xy,at.z),encode);}`,
    blending: NoBlending,
  });
  const quad = new Mesh(new PlaneGeometry(2, 2), material);
  quad.frustumCulled = false;
  const target = new WebGLRenderTarget(width, height, { depthBuffer: false });
  const previous = renderer.getRenderTarget();
  const { enabled } = renderer.xr;
  renderer.xr.enabled = false;
  renderer.setRenderTarget(target);
  renderer.render(quad, new OrthographicCamera());
  renderer.setRenderTarget(previous);
  renderer.xr.enabled = enabled;
  try {
    const data = new Uint8Array(width * height * 4);
    await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, data);
    return { width, height, data };
  } finally {
    for (const resource of [material, quad.geometry, target]) resource.dispose();
  }
}
