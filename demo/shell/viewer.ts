import type { Stage, View } from '../stage/index.ts';
import { CameraRig, viewFromText, viewToText } from './camera.ts';
import { inputHint, steer } from './input.ts';
import { link, remember } from './link.ts';
import { runFrames } from './loop.ts';
import type { Hooks, NamedView, Page } from './page.ts';
import { Panel, type Setting } from './panel.ts';
import { Split } from './split.ts';
import { showError, showStatus } from './status.ts';

const MOST_PIXEL_RATIO = 2;
/** Frames go on for this long after a change, while the eye adapts and new light fades in. */
const AWAKE_MS = 3000;

const find = (id: string) => document.getElementById(id)!;

/** Runs one page on a stage. It draws only while something changes. */
export class Viewer {
  readonly page: Page;
  readonly #stage: Stage;
  readonly #rig: CameraRig;
  readonly #panel = new Panel(find('panel'), () => this.#redraw(), showError);
  #hooks: Hooks = {};
  #split: Split | undefined;
  #changed = true;
  #catchingUp = false;
  #awakeUntil = 0;

  constructor(page: Page, stage: Stage) {
    this.page = page;
    this.#stage = stage;
    const [first] = Object.values(page.views);
    this.#rig = new CameraRig(page, { ...first, ...viewFromText(link.get('camera')) });
  }

  async build(): Promise<void> {
    const [stage, panel] = [this.#stage, this.#panel];
    this.#fitWindow();
    stage.setToneMapping(true);
    stage.setCamera(this.#rig.view);
    const views = Object.entries(this.page.views);
    if (views.length > 1) for (const [name, view] of views) panel.button(name, () => this.#goTo(view));
    // Until the camera has moved, the link stands for the first view, with its settings.
    if (!link.has('camera')) {
      for (const [key, value] of Object.entries(views[0][1].settings ?? {})) link.set(key, link.get(key) ?? `${value}`);
    }
    const compare = (show: (ours: boolean) => void) =>
      void (this.#split = new Split(find('split'), stage, panel, show));
    const redraw = () => this.#redraw();
    this.#hooks = (await this.page.build({ stage, panel, compare, status: showStatus, redraw })) ?? {};
    await panel.idle();
  }

  async start(): Promise<void> {
    const applyKeys = steer(this.#rig, this.#stage.canvas);
    find('hint').textContent = inputHint(this.#rig);
    addEventListener('resize', () => this.#fitWindow());
    await this.#drawBothSides();
    runFrames((seconds) => {
      applyKeys(seconds);
      this.#frame(seconds);
    });
  }

  /** Draws one finished frame of a standard view. */
  async showStill(name: string, settings: Record<string, Setting> = {}, camera?: View): Promise<void> {
    const view = { ...this.page.views[name], ...camera };
    this.#goTo({ ...view, settings: { ...view.settings, ...settings } }, true);
    await this.#panel.idle();
    this.#stage.setCamera(view);
    this.#hooks.update?.(0, view);
    await this.#hooks.settled?.();
    this.#hooks.update?.(0, view);
    await this.#drawBothSides();
    await this.#stage.finish();
  }

  async #drawBothSides(): Promise<void> {
    await this.#split?.drawStock();
    await this.#stage.draw();
  }

  #goTo(view: NamedView, snap?: boolean): void {
    this.#rig.goTo(view, snap);
    this.#panel.apply(view.settings ?? {});
  }

  #fitWindow(): void {
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    this.#stage.resize(Math.max(1, Math.round(innerWidth * ratio)), Math.max(1, Math.round(innerHeight * ratio)));
    this.#redraw();
  }

  #redraw(): void {
    this.#changed = true;
  }

  #frame(seconds: number): void {
    const rig = this.#rig;
    rig.update(seconds);
    if (rig.moved) {
      this.#stage.setCamera(rig.view);
      remember('camera', viewToText(rig.view));
    }
    const animated = this.#hooks.update?.(seconds, rig.view);
    const changed = animated || rig.moved || this.#changed;
    rig.moved = this.#changed = false;
    if (changed) this.#split?.renderStock();
    if (changed && !animated) this.#stayAwake().catch(showError);
    if (changed || this.#catchingUp || performance.now() < this.#awakeUntil) this.#stage.render();
  }

  async #stayAwake(): Promise<void> {
    if (this.#catchingUp) return;
    this.#catchingUp = true;
    await this.#hooks.settled?.();
    this.#catchingUp = false;
    this.#awakeUntil = performance.now() + AWAKE_MS;
    // Babylon leaves out whatever is still compiling, and the stock side is drawn only after a change.
    if (this.#stage.family === 'babylon' && !this.#stage.scene.isReady()) this.#redraw();
  }
}
