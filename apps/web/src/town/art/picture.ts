import { glyphsOf, widthOf } from './font';

export const INK = '#2b2540';
export const CREAM = '#fff6e0';
export const GOLD = '#ffc857';

export type Palette = Readonly<Record<string, string>>;

function mix(from: string, to: string, share: number): string {
  const channel = (color: string, at: number) => parseInt(color.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

/** Shadows lean to violet and highlights to cream, which keeps one light over the whole town. */
export const darker = (color: string, share = 0.2) => mix(color, INK, share);
export const lighter = (color: string, share = 0.3) => mix(color, CREAM, share);

/** The same scatter of numbers from 0 to 1 on every visit. */
export function scatter(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A canvas that is painted in whole pixels. */
export class Picture {
  readonly canvas = document.createElement('canvas');
  private readonly context: CanvasRenderingContext2D;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    Object.assign(this.canvas, { width, height });
    this.context = this.canvas.getContext('2d', { willReadFrequently: true })!;
  }

  /** A text sprite, with an outline. */
  static of(rows: readonly string[], palette: Palette): Picture {
    return new Picture(rows[0]!.length + 2, rows.length + 2).stamp(1, 1, rows, palette).outline();
  }

  box(x: number, y: number, width: number, height: number, color: string): this {
    this.context.fillStyle = color;
    this.context.fillRect(Math.round(x), Math.round(y), Math.round(width), Math.round(height));
    return this;
  }

  dot(x: number, y: number, color: string): this {
    return this.box(x, y, 1, 1, color);
  }

  oval(x: number, y: number, radiusX: number, radiusY: number, color: string): this {
    for (let row = -radiusY; row < radiusY; row++) {
      const reach = Math.round(radiusX * Math.sqrt(1 - ((row + 0.5) / radiusY) ** 2));
      this.box(x - reach, y + row, reach * 2, 1, color);
    }
    return this;
  }

  /** Characters that the palette lacks stay clear. */
  stamp(x: number, y: number, rows: readonly string[], palette: Palette): this {
    rows.forEach((row, down) =>
      [...row].forEach((character, across) => palette[character] && this.dot(x + across, y + down, palette[character])),
    );
    return this;
  }

  write(middle: number, y: number, text: string, color: string): this {
    let x = Math.round(middle - widthOf(text) / 2);
    for (const rows of glyphsOf(text)) {
      this.stamp(x, y, rows, { '#': color });
      x += rows[0]!.length + 1;
    }
    return this;
  }

  /** Puts another picture's bottom middle at the point. */
  stand(x: number, y: number, { canvas, width, height }: Picture): this {
    this.context.drawImage(canvas, Math.round(x - width / 2), y - height);
    return this;
  }

  /** Washes what is painted with a color, which should be partly clear. */
  wash(color: string): this {
    this.context.globalCompositeOperation = 'source-atop';
    this.box(0, 0, this.width, this.height, color);
    this.context.globalCompositeOperation = 'source-over';
    return this;
  }

  /** Inks each clear pixel that touches a painted one. */
  outline(color = INK): this {
    const { width, height } = this;
    const { data } = this.context.getImageData(0, 0, width, height);
    const isPainted = (x: number, y: number) => x >= 0 && x < width && (data[(y * width + x) * 4 + 3] ?? 0) > 0;
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) {
        const isEdge = isPainted(x - 1, y) || isPainted(x + 1, y) || isPainted(x, y - 1) || isPainted(x, y + 1);
        if (isEdge && !isPainted(x, y)) this.dot(x, y, color);
      }
    return this;
  }
}
