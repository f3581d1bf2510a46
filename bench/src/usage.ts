import { readFileSync } from 'node:fs';

/** These figures come from Linux's /proc. They are zero elsewhere, and for a process that has just ended. */
function proc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** Of a process and all its descendants, living or ended. */
export function cpuMsOf(pid: number): number {
  const ticks = proc(`${pid}/stat`).split(') ')[1]?.split(' ').slice(11, 15) ?? [];
  const children = proc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  return [...ticks.map((count) => 10 * Number(count)), ...children.map(Number).map(cpuMsOf)].reduce((a, b) => a + b, 0);
}

export function residentMbOf(pid: number): number {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(proc(`${pid}/status`))?.[1] ?? 0) / 1024);
}
