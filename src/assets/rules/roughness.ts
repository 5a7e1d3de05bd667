import type { Specular } from '@gltf-transform/extensions';
import { repairsFor, type Role } from '../../scene/roles/classify.ts';
import { copyChannel } from '../image/alpha.ts';
import { roundingOf, type Texels, whiteOf } from '../image/file.ts';
import { editedTexture, editScanMap, isEditable, ownMaterial } from '../fix/edit.ts';
import type { MaterialFacts } from '../model/facts.ts';
import { specGlossOf } from '../model/parts.ts';
import { kindFor } from '../scan/scan.ts';
import { figure, isGrown, type Problem, type Rule } from './rule.ts';

const CHANNEL_NAMES = ['red', 'green', 'blue', 'alpha'];

/** Whether the core roughness has any effect on the picture. */
const usesRoughness = ({ look, material }: MaterialFacts): boolean =>
  !look.unlit &&
  !specGlossOf(material) &&
  material?.getExtension<Specular>('KHR_materials_specular')?.getSpecularFactor() !== 0;

export const roughnessMissing: Rule = {
  name: 'roughness-missing',
  material(facts) {
    const { role, color, finish, roughness, metalness } = facts;
    if (!(role === 'bark' || role === 'wood') || !color || finish || roughness.mean < 0.999 || !usesRoughness(facts))
      return undefined;
    return {
      // With metallic left at its default too, the exporter wrote neither.
      severity: metalness.mean > 0.999 ? 'warning' : 'info',
      value: 1,
      found: 'There is a colour map but no roughness map, and the factor is the default, 1.',
      why: 'Ridges and cracks then catch the light alike, and the surface looks like chalk.',
      cure: 'Export the roughness in the green channel of the metallic-roughness texture.',
    };
  },
  scan: ({ roughness, scan }) =>
    roughness || !scan.maps.color || kindFor(scan, 'roughness')
      ? undefined
      : {
          severity: 'warning',
          found: 'There is no roughness map.',
          why: "The surface takes the engine's default, which is often a mirror or chalk.",
          cure: 'Download it too. Without one, "pack" writes a constant.',
        },
};

const tooSmooth = (role: Role, value: number, typical: number): Problem => ({
  severity: 'warning',
  value,
  found: `Roughness is ${figure(value)} on ${role === 'plant' ? 'a plant' : role}.`,
  why: 'It mirrors the sky, and looks varnished or plastic.',
  cure: `Raise it to about ${typical}; if the map is a gloss map, invert it.`,
});

export const roughnessLow: Rule = {
  name: 'roughness-low',
  material(facts) {
    const { role, finish, roughness, look } = facts;
    const typical = repairsFor(role, { metalness: 0, roughness: roughness.mean }).roughness;
    if (typical === undefined || look.unlit || misplacedChannel(facts)) return undefined;
    const mapMean = finish?.channels[1].mean ?? 1;
    // A factor cannot pass 1, so a dark map is lifted towards white, which keeps its pattern.
    const lift = (image: Texels): Texels => {
      const [{ data }, white, rounding] = [image, whiteOf(image), roundingOf(image)];
      const squeeze = (1 - typical) / (1 - mapMean);
      for (let i = 1; i < data.length; i += 4) data[i] = white + rounding - (white - data[i]) * squeeze;
      return image;
    };
    const needsLift = finish && repairsFor(role, { metalness: 0, roughness: mapMean }).roughness !== undefined;
    const repair = async (): Promise<string> => {
      const material = ownMaterial(facts).setRoughnessFactor(Math.min(1, typical / mapMean));
      if (needsLift) material.setMetallicRoughnessTexture(await editedTexture(finish, lift));
      const now = needsLift ? typical : Math.min(typical, mapMean);
      return `Raised roughness from ${figure(roughness.mean)} to ${figure(now)}.`;
    };
    const certain = !specGlossOf(facts.material) && (!needsLift || isEditable(finish));
    return { ...tooSmooth(role, roughness.mean, typical), repair: certain && repair };
  },
  scan({ role, roughness }) {
    // A scan is a measurement, perhaps of something wet, so it gets the benefit of the doubt.
    const typical = roughness && repairsFor(role, { metalness: 0, roughness: roughness.mean / 0.7 }).roughness;
    return typical === undefined ? undefined : tooSmooth(role, roughness!.mean, typical);
  },
};

/** The channel that holds a picture while green is empty. */
function misplacedChannel({ finish, occlusion, material, role }: MaterialFacts): number[] | undefined {
  const green = finish?.channels[1];
  if (!finish || !green || green.varies || specGlossOf(material) || role === 'glass' || role === 'water')
    return undefined;
  const others = [0, 2, 3].filter(
    (c) => finish.channels[c].varies && !(c === 0 && occlusion?.texture === finish.texture),
  );
  // Beside a white green, red is likelier to be occlusion; and only a plant has no use for a blue of middling greys.
  const greyBlue = isGrown(role) && finish.channels[2].share((value) => value > 0.1 && value < 0.95) > 0.7;
  const found = green.mean < 0.02 ? others : green.mean > 0.98 && greyBlue ? others.filter((c) => c === 2) : [];
  return found.length ? found : undefined;
}

export const roughnessWrongChannel: Rule = {
  name: 'roughness-wrong-channel',
  material(facts) {
    const { finish, metalness, material } = facts;
    if (!finish || facts.look.unlit || specGlossOf(material)) return undefined;
    const [red, green, blue] = finish.channels;
    if (green.varies && green.equals(blue) && green.equals(red) && metalness.mean > 0.05) {
      const repair = (): string => {
        ownMaterial(facts).setMetallicFactor(0);
        return 'Set the metallic factor to 0, so that the grey map gives only roughness.';
      };
      return {
        severity: 'error',
        value: metalness.mean,
        found: `The metallic-roughness map is greyscale, which gives metallic ${figure(metalness.mean)}.`,
        why: 'glTF reads metallic from blue, so the surface is metal wherever it is rough.',
        cure: 'Put roughness in green alone, and metalness in blue.',
        repair: isGrown(facts.role) && repair,
      };
    }
    const found = misplacedChannel(facts);
    if (!found) return undefined;
    const where = found.map((c) => CHANNEL_NAMES[c]).join(' and ');
    const repair = async (): Promise<string> => {
      const moved = await editedTexture(finish, (image) => copyChannel(image, found[0], image, 1));
      ownMaterial(facts).setMetallicRoughnessTexture(moved);
      return `Copied roughness from ${where} to green.`;
    };
    return {
      severity: 'error',
      value: green.mean,
      found: `The metallic-roughness map's green is a constant ${figure(green.mean)}, and its picture is in ${where}.`,
      why: 'glTF reads roughness from green, so the whole surface has one finish.',
      cure: 'Put roughness in green. If alpha holds smoothness, as in Unity, invert it.',
      repair: isGrown(facts.role) && found.length === 1 && found[0] !== 3 && isEditable(finish) && repair,
    };
  },
  scan({ scan, maps, roughness, sources }) {
    const [red, green, blue] = maps.roughness?.channels ?? [];
    if (!red || (red.equals(green) && green.equals(blue))) return undefined;
    const channel = sources.roughness!.index;
    const toGrey = (image: Texels): Texels => [0, 1, 2].reduce((to, c) => copyChannel(to, channel, to, c), image);
    return {
      severity: 'warning',
      value: roughness!.mean,
      found: `"${maps.roughness!.file.name}" is packed, not greyscale: roughness is in ${CHANNEL_NAMES[channel]} (${figure(roughness!.mean)}).`,
      why: 'Read as grey, or from another channel, it gives the wrong finish.',
      cure: `Read only ${CHANNEL_NAMES[channel]}, as "pack" does.`,
      async repair() {
        await editScanMap(scan, 'roughness', toGrey);
        return `Made the roughness map greyscale, from its ${CHANNEL_NAMES[channel]}.`;
      },
    };
  },
};
