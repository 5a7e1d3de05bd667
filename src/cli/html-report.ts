import escape from 'escape-html';
import type { Finding } from '../assets/audit/examine.ts';
import { formatBytes } from '../assets/files/input.ts';
import type { FileReport, MaterialSummary } from '../assets/audit/report.ts';
import type { ImageUse } from '../assets/scan/scan.ts';
import { describeTotals } from './text-report.ts';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
section { display: grid; grid-template-columns: 192px 1fr; gap: 1.5rem; padding: 1.5rem 0; border-top: 1px solid #8884 }
figure { display: grid; place-items: center; height: 192px; margin: 0; border-radius: 8px; background: #8882; overflow: hidden }
h2 { margin: 0; font-size: 1.05rem }
p { margin: .6rem 0 }
small, th { opacity: .7; font-weight: normal }
table { margin: .6rem 0; border-collapse: collapse; font-size: .87rem }
td, th { padding: 0 1.4rem 0 0; text-align: left }
b { padding: .05rem .45rem; border-radius: 4px; color: #fff; font-size: .8rem }
.error { background: #b3261e } .warning { background: #9a6700 } .info { background: #3a6ea5 } .clean { background: #2e7d32 }
@media (max-width: 40rem) { section { grid-template-columns: 1fr } }`;

const finding = ({ severity, rule, material, message, fixable }: Finding): string =>
  `<p><b class="${severity}">${severity}</b> <code>${rule}</code> ${escape(material ?? '')}` +
  `${fixable ? ' <small>fixable</small>' : ''}<br>${escape(message)}</p>`;

const row = ({ name, role, albedo, metalness, roughness, normals }: MaterialSummary): string =>
  `<tr>${[name, role, albedo, metalness, roughness, normals].map((cell) => `<td>${escape(String(cell ?? '–'))}`).join('')}`;

const imageRow = ({ file, use, reason }: ImageUse): string =>
  `<tr><td>${escape(file)}<td>${escape(use ?? `unused. ${reason}`)}`;

function section({ file, thumbnail, error, findings, materials, images, size, gpuBytes }: FileReport): string {
  const facts = [
    size && `${size.map((side) => Number(side.toPrecision(3))).join(' × ')} m`,
    gpuBytes && `${formatBytes(gpuBytes)} on the GPU`,
  ];
  const head = '<tr><th>Material<th>Role<th>Albedo<th>Metallic<th>Roughness<th>Normals';
  return `<section><figure>${thumbnail ? `<img alt="" src="${thumbnail}">` : ''}</figure><div>
<h2>${escape(file)}</h2><small>${facts.filter(Boolean).join(', ')}</small>
${materials?.length ? `<table>${head}${materials.map(row).join('')}</table>` : ''}
${error ? `<p><b class="error">unreadable</b> ${escape(error)}</p>` : findings.map(finding).join('\n') || '<p><b class="clean">clean</b></p>'}
${images ? `<table><tr><th>Image<th>Use${images.map(imageRow).join('')}</table>` : ''}
</div></section>`;
}

/** One page that needs no other file, and runs no script. */
export const htmlReport = (files: readonly FileReport[]): string => `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>oldgrowth audit</title><style>${STYLE}</style>
<h1>oldgrowth audit</h1><p>${escape(describeTotals(files))}</p>
${files.map(section).join('\n')}
</html>`;
