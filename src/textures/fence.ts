import { pause } from '../core/slices.ts';

const POLL_MILLISECONDS = 4;

/** Resolves when all that was submitted is drawn, or the context is lost. Reading pixels then holds nobody up. */
export async function gpuFinished(gl: WebGL2RenderingContext, whileWaiting?: () => void): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
    whileWaiting?.();
    await pause(POLL_MILLISECONDS);
  }
  gl.deleteSync(fence);
}
