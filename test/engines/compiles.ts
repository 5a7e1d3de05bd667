/** A game whose loop is running, on a driver that takes its time to compile. Loads in the page. */
import { createStage } from '../../demo/stage/index.ts';

const COMPILE_MS = 150;
const COMPLETION_STATUS = 0x91b1;

/** Replaces methods until the function that it returns is called. */
function wrap(target, wrappers) {
  const own = Object.fromEntries(Object.keys(wrappers).map((name) => [name, target[name]]));
  for (const [name, wrapper] of Object.entries(wrappers))
    target[name] = function (...given) {
      return wrapper.call(this, () => own[name].apply(this, given), ...given);
    };
  return () => Object.assign(target, own);
}

/** Lists each lit and patched program as it is made, with whether anything had to wait for the compiler. */
function watchCompiles(programs) {
  const linked = new WeakMap();
  const texts = new WeakMap();
  const note = (text, blocked) => {
    const program = { blocked, at: performance.now() };
    if (/ogAmbient=/.test(text)) programs.push(program);
    return program;
  };
  const isDone = (program) => performance.now() > linked.get(program).at + COMPILE_MS;
  const undo = [
    wrap(WebGL2RenderingContext.prototype, {
      getExtension: (inner, name) =>
        name === 'KHR_parallel_shader_compile' ? { COMPLETION_STATUS_KHR: COMPLETION_STATUS } : inner(),
      linkProgram(inner, program) {
        const sources = this.getAttachedShaders(program).map((shader) => this.getShaderSource(shader));
        linked.set(program, note(sources.join(), false));
        inner();
      },
      getProgramParameter(inner, program, name) {
        if (name === COMPLETION_STATUS) return isDone(program);
        linked.get(program).blocked ||= !isDone(program);
        return inner();
      },
    }),
    wrap(GPUDevice.prototype, {
      createShaderModule(inner, { code }) {
        const module = inner();
        texts.set(module, code);
        return module;
      },
      createRenderPipeline: (inner, { fragment }) => (note(texts.get(fragment?.module) ?? '', true), inner()),
      async createRenderPipelineAsync(inner, { fragment }) {
        note(texts.get(fragment?.module) ?? '', false);
        return (await Promise.all([inner(), new Promise((resolve) => setTimeout(resolve, COMPILE_MS))]))[0];
      },
    }),
  ];
  return () => undo.forEach((each) => each());
}

/** Gives `play` a stage and its programs so far. `loop` draws while its task runs, and gives the frames. */
export async function withSlowCompiler(target, play) {
  const programs = [];
  const unwatch = watchCompiles(programs);
  try {
    const stage = await createStage(target, { width: 32, height: 32 });
    const copy = new OffscreenCanvas(32, 32).getContext('2d', { willReadFrequently: true });
    const drawFrame = () => {
      stage.render();
      copy.clearRect(0, 0, 32, 32);
      copy.drawImage(stage.canvas, 0, 0);
      return copy.getImageData(0, 0, 32, 32).data;
    };
    const loop = async (task) => {
      const frames = [];
      let running = true;
      const done = task().finally(() => (running = false));
      for (let last = false; !last; frames.push(drawFrame())) {
        await new Promise(requestAnimationFrame);
        last = !running;
      }
      await done;
      return frames;
    };
    const result = await play({ stage, programs, loop });
    await stage.finish();
    stage.dispose();
    return result;
  } finally {
    unwatch();
  }
}
