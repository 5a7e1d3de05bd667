import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixSource } from '../../src/assets/jobs.ts';
import { measureScan } from '../../src/assets/scan/facts.ts';
import { groupScans } from '../../src/assets/scan/group.ts';
import { readScan } from '../../src/assets/scan/scan.ts';
import {
  auditPath,
  barkColor,
  grey,
  leafOn,
  normalsOf,
  png,
  relief,
  rulesOf,
  sourcesAt,
  workspace,
} from './fixtures.ts';
import { floats, floatTiff } from './writers.ts';

const folderWith = workspace();

// One bark, whose roughness is 0.62, occlusion 0.8 and metalness 0, stored in every way.
const rough = (u, v) => 158 + 30 * relief(v, u);
const shade = (u, v) => 204 + 40 * relief(1 - u, v);
const high = (u, v) => 128 + 120 * relief(u, v);
const onLeaf = (u, v) => leafOn([0, 0, 0])(u, v)[3];
const TEXELS = {
  color: barkColor,
  normal: normalsOf(relief),
  rough: (u, v) => grey(rough(u, v)),
  gloss: (u, v) => grey(255 - rough(u, v)),
  ao: (u, v) => grey(shade(u, v)),
  height: (u, v) => grey(high(u, v)),
  pale: (u, v) => barkColor(u, v).map((value) => 135 + 0.4 * value),
  black: () => grey(0),
  opacity: (u, v) => grey(onLeaf(u, v)),
  gaps: (u, v) => grey(255 - onLeaf(u, v)),
  glow: () => [124, 149, 39],
  orm: (u, v) => [shade(u, v), rough(u, v), 0],
  rma: (u, v) => [rough(u, v), 0, shade(u, v)],
  ord: (u, v) => [shade(u, v), rough(u, v), high(u, v)],
  mask: (u, v) => [0, shade(u, v), 0, 255 - rough(u, v)],
  smooth: (u, v) => [0, 0, 0, 255 - rough(u, v)],
  extra: (u, v) => [255 - rough(u, v), 0, shade(u, v)],
  colorWithGloss: (u, v) => [...barkColor(u, v), 255 - rough(u, v)],
};
const IMAGES = Object.fromEntries(
  await Promise.all(Object.entries(TEXELS).map(async ([key, texel]) => [key, await png(texel)])),
);
IMAGES.floatRough = floatTiff(floats(TEXELS.rough));

/** `maps` lists pairs of an ending and an image. The ending takes the place of the star in `pattern`. */
const filesOf = (pattern, maps) =>
  Object.fromEntries(
    maps
      .split(' ')
      .map((pair) => pair.split(':'))
      .map(([ending, image]) => [pattern.replace('*', ending), IMAGES[image]]),
  );

const factsOf = async (files) => {
  const sources = await sourcesAt(folderWith(files));
  expect(sources.map(({ kind, error }) => error ?? kind)).toEqual(['scan']);
  return measureScan(await readScan(sources[0].folder, sources[0].scan));
};

const SETS = [
  [
    'Poly Haven',
    'bark_brown_02',
    'bark_brown_02_*_4k.png',
    'diff:color nor_gl:normal rough:rough ao:ao arm:orm disp:height rough_ao:black',
  ],
  ['a name that holds a kind', 'rough_wood', 'rough_wood_*_1k.png', 'diff:color nor_gl:normal rough:rough ao:ao'],
  ['a name that ends in one', 'Red_Metal', 'Red_Metal_*.png', 'Color:color Normal:normal Roughness:rough AO:ao'],
  [
    'ambientCG',
    'Bark014',
    'Bark014*.png',
    ':ord _8K-PNG_Color:color _8K-PNG_NormalGL:normal _8K-PNG_Roughness:rough _8K-PNG_AmbientOcclusion:ao',
  ],
  ['cgbookcase', 'Bark_06', 'Bark_06_4K_*.png', 'Base_Color:color Normal:normal Roughness:rough AO:ao Height:height'],
  [
    'Megascans',
    'vb2kdfq',
    'vb2kdfq_4K_*.png',
    'Albedo:color Normal_LOD0:normal Normal_LOD1:black NormalBump:black Bump:ao Cavity:ao Specular:black Fuzz:black Gloss:gloss AO:ao Displacement:height',
  ],
  ['Megascans for Unreal', 'T_Bark_vb2kdfq', 'T_Bark_vb2kdfq_4K_*.png', 'D:color N:normal ORDp:ord'],
  ['Megascans for Unity', 'Bark', 'Bark_*.png', 'Albedo:color Normal:normal Masks:mask'],
  [
    'Poliigon',
    'BarkOak001',
    'BarkOak001_*_3K.png',
    'COL_VAR2:black COL_VAR1:color NRM16:normal GLOSS:gloss REFL:black AO:ao DISP16:height',
  ],
  [
    'Poliigon with its workflow',
    'BarkOak001',
    'BarkOak001_*_2K_METALNESS.png',
    'COL:color NRM:normal ROUGHNESS:rough METALNESS:black AO:ao',
  ],
  [
    'Substance',
    'Trunk',
    'Trunk_*.1001.png',
    'BaseColor_sRGB:color Normal_OpenGL_Raw:normal Roughness_Raw:rough Mixed_AO_Raw:ao',
  ],
  [
    'Substance for Unreal',
    'Trunk',
    'Trunk_*.png',
    'BaseColor:color Normal:normal OcclusionRoughnessMetallic:orm Emissive:black',
  ],
  [
    'SpeedTree',
    'Oak_Bark',
    'Oak_Bark*.png',
    ':color _Normal:normal _Gloss:gloss _AO:ao _SubsurfaceColor:glow _SubsurfaceAmount:black',
  ],
  ['SpeedTree for Unity', 'Oak_B', 'Oak_B*.png', ':color _Normal:normal _Extra:extra'],
  ['Unity HDRP', 'Bark', 'Bark_*.png', 'BaseMap:color Normal:normal MaskMap:mask'],
  ['Unity URP', 'Bark', 'Bark_*.png', 'AlbedoTransparency:color BumpMap:normal MetallicSmoothness:smooth Occlusion:ao'],
  ['Unity with smoothness in the metal map', 'Bark', 'Bark_*.png', 'Albedo:color Normal:normal Metallic:smooth AO:ao'],
  ['Unreal', 'T_Bark', 'T_Bark_*.png', 'B:color N:normal ORM:orm D:height'],
  ['Unreal with a bump map and a number', 'T_Bark', 'T_Bark_*_01.png', 'D:color B:height N:normal RMA:rma'],
  ['Unreal, spelt out', 'T_Bark', 'T_Bark_*.png', 'BC:color N:normal R:rough MT:black O:ao DP:height'],
  ['Unreal, with its parts spelt out', 'T_Bark', 'T_Bark_*.png', 'BC:color N:normal AO_R_M:orm'],
  ['Poliigon at its largest', 'Bark', 'Bark_*_HIRES.png', 'COL:color NRM:normal GLOSS:gloss AO:ao'],
  ['a size in texels', 'Bark', 'Bark_*_2048x2048.png', 'Color:color Normal:normal Roughness:rough AO:ao'],
  ['kinds that are joined on', 'bark', 'bark*.jfif', 'albedo:color normal:normal roughness:rough _ao:ao'],
  ['a float TIFF', 'Bark', 'Bark_*', 'Color.png:color Normal.png:normal Roughness.tif:floatRough AO.png:ao'],
  ['mixed sizes', 'Bark', 'Bark_*.png', '4K_Color:color 2K_Color:black 2K_Normal:normal 2K_Roughness:rough 2K_AO:ao'],
  ['another script and a copy', 'Кора дуба', 'Кора дуба *.png', 'albedo:color normal(1):normal roughness:rough ao:ao'],
];

test.each(SETS)('%s reads as the same bark, in any letter case', async (_, name, pattern, maps) => {
  for (const recase of [String, (text) => text.toUpperCase(), (text) => text.toLowerCase().normalize('NFD')]) {
    const files = Object.entries(filesOf(pattern, maps)).map(([file, bytes]) => [recase(file), bytes]);
    const facts = await factsOf(Object.fromEntries(files));
    expect(facts).toMatchObject({
      name: recase(name).normalize(),
      albedo: { mean: expect.closeTo(0.085, 2) },
      roughness: { mean: expect.closeTo(0.62, 2) },
      occlusion: { mean: expect.closeTo(0.8, 2) },
      normal: { convention: 'opengl' },
      cutOut: undefined,
      mismatches: [],
    });
    expect([facts.metalness?.mean ?? 0, !!facts.sources.height]).toEqual([0, /:height|[pP]:ord/.test(maps)]);
    expect(facts.scan.unused.filter(({ unknown }) => unknown)).toEqual([]);
  }
});

test.each(['Opacity:opacity', 'Mask:opacity', 'M:opacity', 'A:opacity', 'Transparency:opacity', 'Transparency:gaps'])(
  '%s cuts out the leaves',
  async (map) => {
    const { cutOut } = await factsOf(filesOf('Leaf_*.png', `Color:color Normal:normal ${map}`));
    expect([cutOut.data[3], cutOut.data[4 * (32 * 64 + 32) + 3]]).toEqual([0, 255]);
  },
);

test.each([
  ['Roughness:normal', 'roughness, but it looks like a normal map'],
  ['Roughness:color', 'roughness, but it looks like a colour map'],
  ['Albedo:normal', 'colour, but it looks like a normal map'],
  ['Normal:pale', 'normals, but it looks like a colour map'],
  ['Albedo:orm', 'colour, but it looks like occlusion, roughness and metalness'],
  ['Height:orm', 'height, but it is in colour'],
  ['Opacity:mask', 'opacity, but it is clear everywhere'],
  ['Opacity:black', 'opacity, but it is clear everywhere'],
  ['Mask:rough', 'opacity, but it is nearly all half-tones'],
  ['AO:black', 'occlusion, but it is dark everywhere'],
  ['ORM:rough', 'but it is one grey picture'],
  ['ORM:color', 'but it looks like a colour map'],
  ['MaskMap:orm', 'but it has no alpha'],
])('%s is an error that says so', async (map, words) => {
  const [{ findings }] = await auditPath(folderWith(filesOf('Bark_*.png', `Color:color ${map}`)));
  expect(findings[0]).toMatchObject({
    rule: 'map-mismatch',
    severity: 'error',
    message: expect.stringContaining(words),
  });
});

test("smoothness in the colour's alpha is reported, and does not make the bark clear", async () => {
  const files = filesOf('Bark_*.png', 'Color:colorWithGloss Roughness:rough');
  expect([(await factsOf(files)).cutOut, rulesOf((await auditPath(folderWith(files)))[0].findings)]).toEqual([
    undefined,
    ['map-unknown'],
  ]);
});

test('each image is used or listed, and each that might matter is a finding', async () => {
  const files = filesOf(
    '*',
    'Bark_Color.png:color Bark_Color.psd:color Bark_Roughness.png:rough Bark_Gloss.png:gloss Bark_Height.dds:height Bark_Wet.png:ao Other_AO.png:ao previews/a.png:color more/Bark_AO.png:ao',
  );
  const [{ images, findings }] = await auditPath(folderWith(files));
  expect(Object.fromEntries(images.map(({ file, use, reason }) => [file, use ?? reason]))).toEqual({
    'Bark_Color.png': 'colour',
    'Bark_Roughness.png': 'roughness',
    'Bark_Gloss.png': '"Bark_Roughness.png" is used in its place.',
    'Bark_Color.psd': '"Bark_Color.png" is used in its place.',
    'Bark_Height.dds': expect.stringContaining('unsupported'),
    'Bark_Wet.png': 'Its name gives no kind of map.',
    'Other_AO.png': expect.stringContaining('starts differently'),
    'previews/a.png': 'It is a preview.',
    'more/Bark_AO.png': expect.stringContaining('another folder'),
  });
  expect(rulesOf(findings)).toEqual(Array(4).fill('map-unknown'));
});

test('no mixture of names loses an image', () => {
  const names = SETS.flatMap(([, , pattern, maps]) => Object.keys(filesOf(pattern, maps)));
  fc.assert(
    fc.property(fc.subarray([...new Set(names)]), (some) => {
      const files = ['Kept_Color.png', ...some];
      const listed = groupScans(files, '').flatMap(({ candidates, unused }) => [...candidates, ...unused]);
      expect(new Set(listed.map(({ file }) => file))).toEqual(new Set(files));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  ['two whole sizes', 'Bark_2K_Color Bark_2K_Normal Bark_4K_Color Bark_4K_Normal', ['Bark_2k', 'Bark_4k']],
  ['two tiles', 'Bark_Color.1001 Bark_Normal.1001 Bark_Color.1002', ['Bark.1001', 'Bark.1002']],
  [
    'lettered variants',
    'Leaf_A Leaf_A_Normal Leaf_B Leaf_B_Normal Leaf_C Leaf_C_Normal',
    ['Leaf_A', 'Leaf_B', 'Leaf_C'],
  ],
  ['lettered pictures', 'Bark_A Bark_B Bark_C Bark_D', []],
  ['kinds that come first', 'albedo_oak normal_oak albedo_ash roughness_ash', ['ash', 'oak']],
  ['kinds before a version', 'Bark_Color_v2 Bark_Normal_v2', ['Bark_v2']],
  ['a bare colour and its gloss', 'Oak_Bark Oak_Bark_Gloss', ['Oak_Bark']],
  ["a game's pictures", 'icon icon_mask rough_sea normal_mode watercolor', []],
  ['bare kinds', 'color normal', ['folder']],
])('%s make the right scans', (_, stems, names) => {
  const files = stems.split(' ').map((stem) => `${stem}.png`);
  expect(groupScans(files.sort(), 'folder').map(({ name }) => name)).toEqual(names);
});

test('a scan in a format that cannot be read is called unsupported', async () => {
  expect((await auditPath(folderWith(filesOf('Bark_*.dds', 'Color:color'))))[0].error).toMatch(
    /"Bark_Color.dds".*unsupported/,
  );
});

test.each([
  ['a byte-order mark and Windows line ends', Buffer.from('\ufeff© Åsa\r\nCC0\r\n')],
  ['UTF-16', Buffer.from('\ufeff© Åsa\r\nCC0', 'utf16le')],
  ['Windows-1252', Buffer.from('© Åsa\nCC0', 'latin1')],
])('a licence saved with %s keeps its letters', async (_, bytes) => {
  const [source] = await sourcesAt(folderWith({ 'Bark_Color.png': IMAGES.color, 'Licence.TXT': bytes }));
  expect((await fixSource(source, 'out', {})).files.get(join('out', 'LICENSE.txt'))).toBe('© Åsa\nCC0\n');
});
