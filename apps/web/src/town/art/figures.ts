import { widthOf } from './font';
import { CREAM, darker, GOLD, INK, lighter, Picture, type Palette } from './picture';

export const TONES = { plain: CREAM, good: '#9be3a5', bad: '#ff9d94', wait: GOLD };
export type Tone = keyof typeof TONES;

const HAIR = ['#5a3825', '#3a3350', '#e0a640', '#b5502f', '#d8d4dc'];
const SKIN = ['#f6cfa8', '#d9a070', '#9a6340'];
const COATS = ['#d9534f', '#4a72b8', '#e8963a', '#8e63c4', '#2f9f92', '#f08fb5', '#f2e8d0'];

const FRONT = ['..hhhh..', '.hhhhhh.', '.hssssh.', '.skssks.', '..ssss..', '.cccccc.', 'dccccccd', 'sccccccs'];
const SIDE = ['..hhhh..', '.hhhhhh.', '.hhhsss.', '.hhssks.', '..ssss..', '..cccc..', '..cdcc..', '..cscc..'];
const STANDING = ['..pppp..', '..p..p..', '.kk..kk.'];
const STRIDING = ['..pppp..', '.pp..pp.', '.k....kk'];
const PASSING = ['..pppp..', '...pp...', '...kkk..'];
const TOP_HAT = ['..tttt..', '..tttt..', '..yyyy..', 'tttttttt'];
const WITH_LEDGER = ['..cccc..', '..cdcrrr', '..ccsrww'];

const ENVELOPE = [
  'dcccccccccd',
  'cddcccccddc',
  'cccddcddccc',
  'cccccrccccc',
  'ccccccccccc',
  'ccccccccccc',
  'ddddddddddd',
];

export interface Poses {
  readonly standing: Picture;
  readonly walking: readonly Picture[];
}

function posesOf(front: readonly string[], side: readonly string[], colors: Palette & { c: string }): Poses {
  const palette = { ...colors, d: darker(colors.c), p: '#4a4666', k: INK };
  return {
    standing: Picture.of([...front, ...STANDING], palette),
    walking: [STRIDING, PASSING].map((legs) => Picture.of([...side, ...legs], palette)),
  };
}

export function paintShopper(look: number): Poses {
  const pick = (colors: readonly string[]) => colors[look % colors.length]!;
  return posesOf(FRONT, SIDE, { h: pick(HAIR), s: pick(SKIN), c: pick(COATS) });
}

export function paintReconciler(): Poses {
  const colors = { h: '#d8d4dc', s: SKIN[1]!, c: '#35583f', t: '#4a4666', y: GOLD, r: '#d9534f', w: CREAM };
  return posesOf([...TOP_HAT, ...FRONT.slice(2)], [...TOP_HAT, ...SIDE.slice(2, 5), ...WITH_LEDGER], colors);
}

export function paintEnvelope(tone: Tone): Picture {
  return Picture.of(ENVELOPE, { c: TONES[tone], d: darker(TONES[tone], 0.3), r: '#c23b3b' });
}

export function paintBubble(text: string, tone: Tone): Picture {
  const width = widthOf(text) + 8;
  const middle = Math.floor(width / 2);
  return new Picture(width, 13)
    .box(2, 1, width - 4, 9, TONES[tone])
    .box(1, 2, width - 2, 7, TONES[tone])
    .stamp(middle - 1, 10, ['###', '.#.'], { '#': TONES[tone] })
    .write(width / 2, 3, text, INK)
    .outline();
}

/** It swells with the first few letters; the number on it tells the rest. */
export function paintMailbag(letters: number): Picture {
  const canvas = '#c9a56b';
  const bag = new Picture(26, 30);
  if (letters === 0)
    return bag.oval(13, 26, 7, 3, canvas).box(9, 26, 7, 1, darker(canvas)).box(17, 22, 3, 3, canvas).outline();
  const radius = Math.min(11, 6 + Math.ceil(letters / 2));
  const top = 29 - radius * 2;
  return bag
    .box(9, top - 5, 5, 5, CREAM)
    .box(13, top - 4, 5, 4, TONES.wait)
    .box(8, top - 2, 10, 3, lighter(canvas))
    .oval(13, 29 - radius, radius, radius, darker(canvas))
    .oval(12, 28 - radius, radius - 1, radius - 1, canvas)
    .box(9, top + 1, 8, 1, '#c23b3b')
    .write(13, 27 - radius, letters > 99 ? '99+' : String(letters), INK)
    .outline();
}

export function paintSmoke(): Picture {
  return new Picture(6, 6).oval(3, 3, 3, 3, '#e9e6ea').oval(2, 2, 2, 2, '#ffffff');
}
