import { element } from '../../shell/panel.ts';
import { timeFrames } from '../../shell/timing.ts';
import type { Stage } from '../../stage/index.ts';

/** Finished frames side by side, each the middle of one view, over the live picture. */
export class Comparison {
  readonly #stage: Stage;
  readonly #pen = element('canvas', { hidden: true }).getContext('2d')!;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#pen.canvas.style.pointerEvents = 'none';
    stage.canvas.after(this.#pen.canvas);
  }

  set shown(shown: boolean) {
    this.#pen.canvas.hidden = !shown;
  }

  /** Times the stage as it is, and keeps its picture in strip `index` of `count`. */
  async capture(name: string, index: number, count: number): Promise<void> {
    const [stage, pen] = [this.#stage, this.#pen];
    const { width, height } = stage.canvas;
    if (!index) Object.assign(pen.canvas, { width, height });
    const label = `${name} · ${(await timeFrames(stage)).toFixed(1)} ms`;

    const [left, strip, line] = [(index * width) / count, width / count, Math.min(height / 28, width / 45)];
    const picture = (await stage.snapshot()).canvas;
    pen.fillStyle = '#10150f';
    pen.fillRect(left, 0, strip, height);
    pen.drawImage(picture, (width - strip) / 2, 0, strip - 2, height, left + 1, 0, strip - 2, height);
    pen.fillRect(left, height - 5 * line, strip, 1.8 * line);
    Object.assign(pen, { fillStyle: '#eef2e6', font: `${line}px system-ui`, textAlign: 'center' });
    pen.fillText(label, left + strip / 2, height - 3.75 * line);
    this.shown = true;
  }
}
