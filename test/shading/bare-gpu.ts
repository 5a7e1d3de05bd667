/** Runs a batch of shading functions with no engine. This module loads in the page. */

/** Row `r` of `inputs` goes to case `r / rowsPerCase` of a switch, which reads `arg(i)` and fills `result`. */
export interface Batch {
  glsl: { declarations: string; cases: string };
  wgsl: { declarations: string; cases: string };
  inputs: Float32Array;
  rows: number;
  rowsPerCase: number;
  /** A multiple of 4. */
  resultsPerRow: number;
}

export function runWebGl({ glsl, inputs, rows, rowsPerCase, resultsPerRow }: Batch): Float32Array {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2')!;
  gl.getExtension('EXT_color_buffer_float');
  const program = gl.createProgram();
  const sources = {
    [gl.VERTEX_SHADER]:
      'void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }',
    [gl.FRAGMENT_SHADER]: `precision highp float; precision highp int;
      uniform highp sampler2D inputs; out vec4 color;
      float arg(int i) { return texelFetch(inputs, ivec2(i, gl_FragCoord.y), 0).x; }
      ${glsl.declarations}
      void main() {
        float result[${resultsPerRow}];
        switch (int(gl_FragCoord.y) / ${rowsPerCase}) { ${glsl.cases} }
        int first = 4 * int(gl_FragCoord.x);
        color = vec4(result[first], result[first + 1], result[first + 2], result[first + 3]);
      }`,
  };
  for (const [type, source] of Object.entries(sources)) {
    const shader = gl.createShader(Number(type))!;
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader)!);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);

  const target = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, resultsPerRow / 4, rows);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, inputs.length / rows, rows, 0, gl.RED, gl.FLOAT, inputs);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  gl.viewport(0, 0, resultsPerRow / 4, rows);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const results = new Float32Array(rows * resultsPerRow);
  gl.readPixels(0, 0, resultsPerRow / 4, rows, gl.RGBA, gl.FLOAT, results);
  gl.getExtension('WEBGL_lose_context')!.loseContext();
  return results;
}

let sharedDevice: Promise<GPUDevice> | undefined;

export async function runWebGpu({ wgsl, inputs, rows, rowsPerCase, resultsPerRow }: Batch): Promise<Float32Array> {
  const device = await (sharedDevice ??= navigator.gpu.requestAdapter().then((adapter) => adapter!.requestDevice()));
  const code = `@group(0) @binding(0) var<storage> inputs: array<array<f32, ${inputs.length / rows}>>;
    @group(0) @binding(1) var<storage, read_write> results: array<array<f32, ${resultsPerRow}>>;
    var<private> row: u32;
    fn arg(i: i32) -> f32 { return inputs[row][i]; }
    ${wgsl.declarations}
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      row = id.x;
      var result: array<f32, ${resultsPerRow}>;
      _ = arg(0);
      switch (row / ${rowsPerCase}) { ${wgsl.cases} default: {} }
      results[row] = result;
    }`;
  const pipeline = await device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = 4 * rows * resultsPerRow;
  const input = device.createBuffer({ size: inputs.byteLength, usage: STORAGE | COPY_DST });
  const output = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
  const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(input, 0, inputs);

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = [input, output].map((buffer, binding) => ({ binding, resource: { buffer } }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(rows);
  pass.end();
  encoder.copyBufferToBuffer(output, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  return new Float32Array(readable.getMappedRange().slice(0));
}
