const LONGEST_STEP_SECONDS = 1 / 30;

/** Calls `frame` for each display frame while the page is visible. Time spent hidden is not counted. */
export function runFrames(frame: (seconds: number) => void): void {
  let last: number | undefined;
  let request = 0;
  const tick = (now: number) => {
    frame(Math.min((now - (last ?? now)) / 1000, LONGEST_STEP_SECONDS));
    last = now;
    request = requestAnimationFrame(tick);
  };
  const restart = () => {
    cancelAnimationFrame(request);
    last = undefined;
    if (!document.hidden) request = requestAnimationFrame(tick);
  };
  document.addEventListener('visibilitychange', restart);
  restart();
}
