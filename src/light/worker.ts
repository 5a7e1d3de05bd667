/** Both of a live field's workers. Each takes the part that its jobs ask for. */
import type { Handover, Reply, Request } from './messages.ts';
import { GridServer } from './serve-grids.ts';
import { LightServer } from './serve-light.ts';

const [grids, light] = [new GridServer(), new LightServer()];
let link: MessagePort;
const handed: Handover[] = [];
let wake = (): void => {};

async function next(): Promise<Handover> {
  if (!handed.length) await new Promise<void>((resolve) => (wake = resolve));
  return handed.shift()!;
}

function reply(message: Reply): void {
  const { texture, boxes = [], before = [] } = message.update ?? {};
  postMessage(message, {
    transfer: [...(texture ? [texture] : []), ...boxes, ...before].map(({ data }) => data.buffer),
  });
}

onmessage = ({ data: request }: MessageEvent<Request>) => {
  const hand = (message: Handover): void => link.postMessage(message);
  if ('link' in request) (link = request.link).onmessage = ({ data }) => (handed.push(data), wake());
  else if ('id' in request) grids.known.set(request.id, request.value);
  // The two would be out of step after a failure here, so it is left to stop the field.
  else if ('towardsSun' in request) light.run(request, next, reply).catch(reportError);
  else {
    grids.run(request, hand).then(
      () => hand({ end: true }),
      (error: Error) => hand({ end: true, error: error.message }),
    );
  }
};
