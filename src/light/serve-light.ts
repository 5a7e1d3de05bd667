/** The worker that knows the light. */
import { Atlas } from './atlas.ts';
import { Lighting } from './lighting.ts';
import type { Handover, LightJob, Reply } from './messages.ts';
import { openSkyOf } from './sky-weights.ts';
import { qualityOf } from './tiers.ts';

/** The share of the finest window's width that the focus may move before the workers hear of it. */
const SLACK = 1 / 28;

export class LightServer {
  readonly #atlas = new Atlas(true);
  #lighting: Lighting | undefined;

  async run(job: LightJob, next: () => Promise<Handover>, reply: (message: Reply) => void): Promise<void> {
    const send = (progress: number, lighting: Lighting): void => {
      const { cells, tallestWall, metresPerUnit } = lighting.plan;
      const update = this.#atlas.update(lighting.take(), tallestWall, openSkyOf(job.weights));
      const slack = cells.length > 1 ? cells.at(-1)! * qualityOf(job.tier).columns * SLACK : Infinity;
      reply({ progress, metresPerUnit, slack, update });
    };
    let { early } = job;
    this.#lighting?.setDaylight(job);
    for (let message = await next(); ; message = await next()) {
      if ('end' in message) {
        if (message.error) return reply({ progress: 1, error: message.error });
        this.#lighting?.relight();
        return this.#lighting ? send(1, this.#lighting) : reply({ progress: 1 });
      }
      if ('baked' in message) {
        const { levels, metresPerUnit } = message.baked;
        reply({ progress: 0.1, metresPerUnit, slack: Infinity, update: this.#atlas.whole(levels) });
        early = false;
      } else if ('plan' in message) {
        this.#lighting = new Lighting(message.plan, qualityOf(job.tier));
        this.#lighting.setDaylight(job);
      } else {
        this.#lighting!.receive(message);
        const progress = (message.index + 1) / this.#lighting!.plan.cells.length;
        if (progress < 1 && early) send(progress, this.#lighting!);
        else if (progress < 1) reply({ progress });
        early = false;
      }
    }
  }
}
