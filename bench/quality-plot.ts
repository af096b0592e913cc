/** Undersegmentation error by count, for one method or peer. */
export interface Curve {
  name: string;
  ours: boolean;
  points: [count: number, error: number][];
}

const COLORS = ['#d62728', '#1f5fbf', '#e08a00', '#2a9d55', '#8e55c7', '#555555', '#8c564b', '#d45fb0', '#159aa8'];

function escapeXml(text: string): string {
  return text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Both axes are logarithmic. Peers are dashed. */
export function plot(curves: Curve[]): string {
  const x = (count: number): string => (70 + (440 * Math.log(count / 150)) / Math.log(10)).toFixed(1);
  const y = (error: number): string => (390 - (370 * Math.log(error / 0.04)) / Math.log(4.5)).toFixed(1);
  const parts = [
    ...[200, 400, 800, 1200].map(
      (count) =>
        `<path d="M${x(count)} 20V390" stroke="#ddd"/><text x="${x(count)}" y="408" text-anchor="middle">${count}</text>`,
    ),
    ...[0.04, 0.06, 0.08, 0.12, 0.16].map(
      (error) =>
        `<path d="M70 ${y(error)}H510" stroke="#ddd"/><text x="62" y="${y(error)}" dy="4" text-anchor="end">${error}</text>`,
    ),
    '<text x="290" y="432" text-anchor="middle">Superpixels delivered</text>',
    '<text transform="translate(18 205) rotate(-90)" text-anchor="middle">Undersegmentation error (lower is better)</text>',
    ...curves.map(({ name, ours, points }, index) => {
      const stroke = `fill="none" stroke="${COLORS[index % COLORS.length]}" ${ours ? 'stroke-width="2.5"' : 'stroke-width="1.5" stroke-dasharray="5 4"'}`;
      const line = points.map(([count, error]) => `${x(count)} ${y(error)}`).join('L');
      const row = 34 + 22 * index;
      return `<path d="M${line}M530 ${row}h30" ${stroke}/><text x="568" y="${row + 4}">${escapeXml(name)}</text>`;
    }),
  ];
  const frame = 'viewBox="0 0 680 444" width="680" font-family="sans-serif" font-size="13"';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>\n<rect width="680" height="444" fill="#fff"/>\n${parts.join('\n')}\n</svg>\n`;
}
