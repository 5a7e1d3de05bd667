/** What each kind of map holds, and what the sites and tools call it. */

export type Quantity = 'roughness' | 'occlusion' | 'height' | 'metalness' | 'opacity' | 'translucency';

export interface Channel {
  /** Red is 0. A grey map has none, and is read from whichever channel holds its picture. */
  index?: number;
  /** It holds 1 minus the quantity, as gloss does of roughness. */
  inverted?: boolean;
}

export interface KindOfMap {
  title: string;
  /** The colour, normal and translucent colour maps have none. */
  channels?: Partial<Record<Quantity, Channel>>;
}

const GREY: Channel = {};
const [RED, GREEN, BLUE] = [0, 1, 2].map((index): Channel => ({ index }));
const SMOOTH_ALPHA: Channel = { index: 3, inverted: true };

const packed = (channels: KindOfMap['channels']): KindOfMap => ({
  title: Object.entries(channels!)
    .map(([quantity, { inverted }]) => (inverted ? 'smoothness' : quantity))
    .join(', '),
  channels,
});

const KINDS = {
  color: { title: 'colour' },
  normal: { title: 'normals' },
  translucentColor: { title: 'translucent colour' },
  roughness: { title: 'roughness', channels: { roughness: GREY } },
  occlusion: { title: 'occlusion', channels: { occlusion: GREY } },
  height: { title: 'height', channels: { height: GREY } },
  metalness: { title: 'metalness', channels: { metalness: GREY } },
  opacity: { title: 'opacity', channels: { opacity: GREY } },
  /** Some sites paint it white where the leaf is, and some where it is not. */
  transparency: { title: 'opacity', channels: { opacity: GREY } },
  translucency: { title: 'translucency', channels: { translucency: GREY } },
  orm: packed({ occlusion: RED, roughness: GREEN, metalness: BLUE }),
  ormh: packed({ occlusion: RED, roughness: GREEN, metalness: BLUE, height: { index: 3 } }),
  rma: packed({ roughness: RED, metalness: GREEN, occlusion: BLUE }),
  mra: packed({ metalness: RED, roughness: GREEN, occlusion: BLUE }),
  ord: packed({ occlusion: RED, roughness: GREEN, height: BLUE }),
  ort: packed({ occlusion: RED, roughness: GREEN, translucency: BLUE }),
  dpr: packed({ height: RED, roughness: GREEN }),
  metallicRoughness: packed({ roughness: GREEN, metalness: BLUE }),
  /** A packed scan's surface, when it has no height. */
  occlusionRoughness: packed({ occlusion: RED, roughness: GREEN }),
  gloss: { title: 'gloss', channels: { roughness: { inverted: true } } },
  /** Unity's. Its blue masks a detail map, which a scan does not have. */
  maskMap: packed({ metalness: RED, occlusion: GREEN, roughness: SMOOTH_ALPHA }),
  metallicSmoothness: packed({ metalness: RED, roughness: SMOOTH_ALPHA }),
  specularSmoothness: packed({ roughness: SMOOTH_ALPHA }),
  /** SpeedTree's, for Unity. */
  extra: packed({ roughness: { index: 0, inverted: true }, metalness: GREEN, occlusion: BLUE }),
} satisfies Record<string, KindOfMap>;

export type MapKind = keyof typeof KINDS;

/** A quantity is read from the first of these that holds it. */
export const MAP_KINDS: Readonly<Record<MapKind, KindOfMap>> = KINDS;

export const isGreyKind = (kind: MapKind): boolean =>
  Object.values(MAP_KINDS[kind].channels ?? {}).some(({ index }) => index === undefined);

/** As the names of packed maps spell their parts. */
const [OCCLUSION, ROUGHNESS, METALNESS] = ['(ambient )?occlusion|ao|a|o', 'rough(ness)?|r', 'metal(lic|ness)?|m'];

/**
 * The ends of names, as patterns over lower-case words in which each space is optional. Where one stands for several
 * kinds, the texels decide: the first kind that they look like, or else the last.
 */
export const ENDINGS: readonly (readonly [pattern: string, ...kinds: MapKind[]])[] = [
  [
    '(base colou?r|albedo|diffuse)( (opacity|transparency|alpha))?|base map|main tex|colou?r|col|bc|b o|diff|alb|alpha masked',
    'color',
  ],
  ['(normal|norm|nor|nrm|nml)s?( 16)?( (gl|ogl|open gl|dx|direct x))?|normal bump', 'normal'],
  ['roughness|rough|rgh', 'roughness'],
  ['gloss|glossiness|smoothness', 'gloss'],
  ['(displacement|disp|dp|height|hgt|parallax)( 16)?', 'height'],
  ['bump( 16)?', 'normal', 'height'],
  ['(mixed )?ao|ambient occlusion|occlusion|occ', 'occlusion'],
  ['metalness|metallic|metal|mtl?', 'metallicSmoothness', 'metalness'],
  ['opacity( mask)?|alpha', 'opacity'],
  ['transparency', 'transparency'],
  ['mask map', 'maskMap'],
  ['masks?', 'opacity', 'maskMap'],
  ['(subsurface|scattering|sss|translucency|translucent|transmission) colou?r', 'translucentColor'],
  ['subsurface (amount|percent)', 'translucency'],
  ['translucency|translucent|transmission|subsurface|scattering|sss', 'translucency', 'translucentColor'],
  [`(${OCCLUSION}) (${ROUGHNESS}) (${METALNESS})`, 'orm'],
  ['ormh', 'ormh'],
  [`(${ROUGHNESS}) (${METALNESS}) (${OCCLUSION})`, 'rma'],
  [`(${METALNESS}) (${ROUGHNESS}) (${OCCLUSION})`, 'mra'],
  ['ordp?|orh', 'ord'],
  ['ort', 'ort'],
  ['dp r', 'dpr'],
  ['metal(lic|ness)? rough(ness)?|mr', 'metallicRoughness'],
  ['metallic (smoothness|gloss)', 'metallicSmoothness'],
  ['spec(ular)? (smoothness|gloss)', 'specularSmoothness'],
  ['extra', 'extra'],
];

/** Unreal projects and Fab's downloads end a name in one letter, and do not agree on them all. */
export const LETTERS: Readonly<Record<string, MapKind[]>> = {
  a: ['opacity', 'color'],
  b: ['height', 'color'],
  c: ['color'],
  d: ['height', 'color'],
  h: ['height'],
  m: ['metalness'],
  n: ['normal'],
  o: ['occlusion'],
  r: ['roughness'],
  t: ['translucency', 'translucentColor'],
};

/** Images that are known, and that a scan has no use for. */
export const UNUSED_ENDINGS: readonly (readonly [pattern: string, reason: string])[] = [
  ['preview( \\d+)?|thumb(nail)?|sphere|cube|flat|render|popup|retina( sp)?', 'It is a preview.'],
  ['spec(ular)?( (level|colou?r))?|refl(ection)?', 'Bark, leaves and ground all reflect about 4% head on.'],
  ['cavity|curvature|thickness|position|(id|material id)|rough ao', 'It is made from the other maps, for painting.'],
  [
    '(bent|world space|object space|detail) normal|normal object|detail( (mask|albedo))?',
    'A scan has no place for it.',
  ],
  ['fuzz|sheen( (colou?r|gloss|roughness))?|coat mask|emissive|emission|brush|overlay', 'A scan has no place for it.'],
];
