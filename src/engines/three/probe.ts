import {
  Mesh,
  NoBlending,
  OrthographicCamera,
  PlaneGeometry,
  ShaderMaterial,
  WebGLRenderTarget,
  type Material,
  type Texture,
  type WebGLRenderer,
} from 'three';
import { probeColor, probePoint } from '../../generated/texture/probe.ts';
import { shaderText } from '../../patch/code.ts';
import { untilCompiled } from '../../patch/waiting.ts';
import type { Image } from '../../core/part.ts';

/** Draws a material over a whole target and reads that back, waiting for neither the compiler nor the GPU. */
export async function drawAndRead(
  renderer: WebGLRenderer,
  material: Material,
  width: number,
  height: number,
): Promise<Uint8Array> {
  const quad = new Mesh(new PlaneGeometry(2, 2), material);
  quad.frustumCulled = false;
  const target = new WebGLRenderTarget(width, height, { depthBuffer: false });
  const onTarget = (method: 'compile' | 'render'): void => {
    const previous = renderer.getRenderTarget();
    const { enabled } = renderer.xr;
    renderer.xr.enabled = false;
    renderer.setRenderTarget(target);
    renderer[method](quad, new OrthographicCamera());
    renderer.setRenderTarget(previous);
    renderer.xr.enabled = enabled;
  };
  try {
    onTarget('compile');
    const { currentProgram } = renderer.properties.get(material) as { currentProgram?: { isReady(): boolean } };
    await untilCompiled(() => renderer.getContext().isContextLost() || (currentProgram?.isReady() ?? true));
    onTarget('render');
    const data = new Uint8Array(width * height * 4);
    await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, data);
    return data;
  } finally {
    for (const resource of [quad.geometry, target]) resource.dispose();
  }
}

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
  try {
    return { width, height, data: await drawAndRead(renderer, material, width, height) };
  } finally {
    material.dispose();
  }
}
