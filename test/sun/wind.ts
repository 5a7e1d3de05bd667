/** Moves a mesh's vertices 1 m along X in its material's shader, as a user's wind would. Loads in the page. */
export async function blowOneMetre(stage, { material }) {
  if (stage.target === 'three-webgl') {
    material.onBeforeCompile = (shader) => {
      shader.uniforms.gust = { value: 1 };
      shader.vertexShader = `uniform float gust;\n${shader.vertexShader}`.replace(
        '#include <begin_vertex>',
        '$&\ntransformed.x += gust;',
      );
    };
  } else if (stage.family === 'three') {
    const { positionLocal, vec3 } = await import('three/tsl');
    material.positionNode = positionLocal.add(vec3(1, 0, 0));
  } else {
    const { MaterialPluginBase } = await import('@babylonjs/core/Materials/materialPluginBase.js');
    class Wind extends MaterialPluginBase {
      isCompatible() {
        return true;
      }
      getCustomCode(shader) {
        return shader === 'vertex' ? { CUSTOM_VERTEX_UPDATE_POSITION: 'positionUpdated.x -= 1.0;' } : null;
      }
    }
    new Wind(material, 'Wind', 200, { WIND: true }, true, true);
  }
}
