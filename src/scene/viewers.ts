/**
 * Tells the cameras that are somebody's eyes from those that are not. Each viewer has its own light and shadows, which
 * mirrors, overlays, minimaps and a player who stands close by all share.
 */
import { remember } from '../core/remember.ts';
import type { Shot, View } from './host.ts';

/** Light is finest, and shadows sharpest, well past this distance from a viewer. Parting takes more than meeting. */
const [MEET_METRES, PART_METRES] = [3, 6];
/** A quarter of the canvas, less its borders, is the least that a player of a split screen gets. */
const LEAST_PLAYER_SHARE = 0.2;
/** A camera is out of use after this many rounds of the others. Post-processing may draw one several times a frame. */
const PATIENCE_ROUNDS = 4;
/** Each has a worker and shadow maps of its own. Further players share the nearest. */
const MOST_VIEWERS = 4;

export const createView = (): View => ({
  camera: undefined,
  eye: [0, 0, 0],
  forward: [0, 0, 0],
  toClip: new Float64Array(16),
  zoom: 0,
});

export function copyView(from: View, to: View): void {
  to.camera = from.camera;
  to.zoom = from.zoom;
  to.toClip.set(from.toClip);
  for (let axis = 0; axis < 3; axis++) {
    to.eye[axis] = from.eye[axis];
    to.forward[axis] = from.forward[axis];
  }
}

export const distanceBetween = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);

/** Only the cameras of the highest rank in use are players. */
function rankOf({ shareOfCanvas, onCanvas }: Shot, { zoom }: View, seesWorld: boolean): number {
  return 8 * +seesWorld + 4 * +(shareOfCanvas >= LEAST_PLAYER_SHARE) + (onCanvas ? 2 : +(zoom > 0));
}

interface Use {
  rank: number;
  /** The rounds in which the camera came into use, and last drew. */
  since: number;
  round: number;
}

export class Viewers {
  /** The first is the main one, which lasts as long as the scene does, whichever camera it has. */
  readonly all: View[] = [createView()];
  readonly #uses = new Map<object, Use>();
  /** A round ends when a camera draws again. */
  #round = 0;
  #arrivals = 0;
  /** The main viewer's camera has drawn in this very task, and so in this frame. */
  #mainHasDrawn = false;

  /** The viewer whose light a shot takes. If that viewer's camera is the shot's, the viewer has been moved to it. */
  assign(shot: Shot, view: View, seesWorld: boolean, metresPerUnit: number): View {
    if (shot.derived) return this.#nearest(view, undefined);
    const isNew = !this.#uses.has(shot.camera);
    const use = remember(this.#uses, shot.camera, this.#arrive);
    if (use.round === this.#round) this.#endRound();
    use.round = this.#round;
    use.rank = rankOf(shot, view, seesWorld);

    const [main] = this.all;
    const leader = main.camera && this.#uses.get(main.camera);
    const own = this.#ownedBy(shot.camera);
    // A new camera that draws first is taken for a cut. If the old one draws again, it has its place back.
    const isCut = isNew && !this.#mainHasDrawn;
    const leads =
      !leader || use.rank > leader.rank || (use.rank === leader.rank && (isCut || use.since <= leader.since));
    if (leads) {
      if (!this.#mainHasDrawn) queueMicrotask(this.#endTask);
      this.#mainHasDrawn = true;
      if (own !== main) this.#drop(own);
      return (copyView(view, main), main);
    }
    const nearest = this.#nearest(view, own);
    const apart = distanceBetween(nearest.eye, view.eye) * metresPerUnit > (own ? MEET_METRES : PART_METRES);
    if (use.rank < leader.rank || !apart || (!own && this.all.length === MOST_VIEWERS))
      return (this.#drop(own), use.rank < leader.rank ? main : nearest);
    const viewer = own ?? this.all[this.all.push(createView()) - 1];
    return (copyView(view, viewer), viewer);
  }

  readonly #arrive = (): Use => ({ rank: 0, since: this.#arrivals++, round: -1 });

  readonly #endTask = (): void => void (this.#mainHasDrawn = false);

  #endRound(): void {
    this.#round++;
    this.#uses.forEach(this.#retire);
  }

  readonly #retire = ({ round }: Use, camera: object): void => {
    if (round >= this.#round - PATIENCE_ROUNDS) return;
    this.#uses.delete(camera);
    this.#drop(this.#ownedBy(camera));
  };

  #ownedBy(camera: object): View | undefined {
    for (let i = 0; i < this.all.length; i++) if (this.all[i].camera === camera) return this.all[i];
    return undefined;
  }

  #drop(viewer: View | undefined): void {
    if (viewer && viewer !== this.all[0]) this.all.splice(this.all.indexOf(viewer), 1);
  }

  #nearest({ eye }: View, except: View | undefined): View {
    let nearest = this.all[0];
    for (let i = 1; i < this.all.length; i++) {
      const viewer = this.all[i];
      if (viewer !== except && distanceBetween(viewer.eye, eye) < distanceBetween(nearest.eye, eye)) nearest = viewer;
    }
    return nearest;
  }
}

/** What a feature keeps for each viewer, made on first use and disposed once the viewer has gone. */
export class PerViewer<Kept extends { dispose(): void }> {
  readonly kept: Map<View, Kept> = new Map();
  readonly #viewers: Viewers;
  readonly #create: (viewer: View) => Kept;

  constructor(viewers: Viewers, create: (viewer: View) => Kept) {
    this.#viewers = viewers;
    this.#create = create;
  }

  get main(): Kept {
    return this.of(this.#viewers.all[0]);
  }

  of(viewer: View): Kept {
    return remember(this.kept, viewer, this.#create);
  }

  /** Adds getters to an effect's inputs, which read these members of the viewer that is being drawn. */
  shown(context: { viewer: View }, inputs: object, names: readonly (keyof Kept)[]): object {
    const current = (): Kept => this.kept.get(context.viewer) ?? this.main;
    for (const name of names) Object.defineProperty(inputs, name, { get: () => current()[name] });
    return inputs;
  }

  /** Once a frame. */
  prune(): void {
    if (this.kept.size > 1) this.kept.forEach(this.#pruneOne);
  }

  dispose(): void {
    for (const kept of this.kept.values()) kept.dispose();
  }

  readonly #pruneOne = (kept: Kept, viewer: View): void => {
    if (this.#viewers.all.includes(viewer)) return;
    kept.dispose();
    this.kept.delete(viewer);
  };
}
