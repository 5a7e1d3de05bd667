import type { Stage } from '../stage/index.ts';
import type { Panel } from './panel.ts';

/** Keeps a stock frame on a second canvas, laid over the left of the live one. */
export class Split {
  readonly #stage: Stage;
  readonly #show: (ours: boolean) => void;
  readonly #copy: CanvasRenderingContext2D;
  #share = 0;

  constructor(root: HTMLElement, stage: Stage, panel: Panel, show: (ours: boolean) => void) {
    this.#stage = stage;
    this.#show = show;
    this.#copy = root.querySelector('canvas')!.getContext('2d')!;
    panel.bindRange('split', root.querySelector('input')!, 0.5, (share) => {
      this.#share = share;
      root.hidden = false;
      root.style.setProperty('--split', `${100 * share}%`);
    });
  }

  renderStock(): void {
    if (!this.#share) return;
    this.#show(false);
    this.#stage.render();
    this.#keepFrame();
  }

  /** As `renderStock`, but first waits for any shaders that the stock side needs. */
  async drawStock(): Promise<void> {
    if (!this.#share) return;
    this.#show(false);
    await this.#stage.draw();
    this.#keepFrame();
  }

  #keepFrame(): void {
    const { canvas } = this.#stage;
    const { width, height } = canvas;
    if (this.#copy.canvas.width !== width || this.#copy.canvas.height !== height) {
      Object.assign(this.#copy.canvas, { width, height });
    }
    // The page's own colour, so that the live frame does not show through an empty background.
    this.#copy.fillStyle = getComputedStyle(document.body).backgroundColor;
    this.#copy.fillRect(0, 0, width, height);
    this.#copy.drawImage(canvas, 0, 0);
    this.#show(true);
  }
}
