import { widthOf } from './font';
import { CREAM, darker, GOLD, INK, lighter, Picture } from './picture';

const WOOD = '#8a5a3c';

/** The parts that buildings are made of. */
export class Facade extends Picture {
  constructor(
    width: number,
    height: number,
    private readonly isLit: boolean,
  ) {
    super(width, height);
  }

  wall(x: number, y: number, width: number, height: number, color: string, finish?: 'brick' | 'plank'): this {
    const joint = darker(color, 0.12);
    this.box(x, y, width, height, color);
    for (let row = 3; finish && row < height; row += 3) {
      this.box(x, y + row, width, 1, joint);
      for (let at = row % 2 ? 2 : 5; finish === 'brick' && at < width; at += 6)
        this.box(x + at, y + row - 2, 1, 2, joint);
    }
    return this.box(x + width - 2, y, 2, height, darker(color, 0.18))
      .box(x, y, width, 2, darker(color, 0.35))
      .box(x, y + height - 3, width, 3, '#9a93a0')
      .box(x, y + height - 3, width, 1, '#c3bcc0');
  }

  /** `slope` is how far each row reaches past the one above it. */
  roof(x: number, y: number, width: number, height: number, color: string, slope = 0.5): this {
    for (let row = 0; row < height; row++) {
      const inset = Math.floor((height - 1 - row) * slope);
      const [from, to] = [x + inset, x + width - inset];
      const isCourse = (height - row) % 4 === 1;
      this.box(from, y + row, to - from, 1, row === 0 ? lighter(color) : isCourse ? darker(color, 0.25) : color);
      for (let at = from + 1; !isCourse && row > 0 && at < to - 1; at++)
        if ((at + 3 * Math.floor((height - row - 1) / 4)) % 6 === 0) this.dot(at, y + row, darker(color, 0.13));
      this.dot(from, y + row, lighter(color)).box(to - 2, y + row, 2, 1, darker(color, 0.3));
    }
    return this;
  }

  gable(middle: number, y: number, height: number, slope: number, color: string, trim: string): this {
    for (let row = 0; row < height; row++) {
      const reach = Math.round((row + 1) * slope);
      const inner = reach - Math.ceil(slope * 2) - 1;
      this.box(middle - reach, y + row, reach * 2, 1, trim);
      if (inner > 0) this.box(middle - inner, y + row, inner * 2, 1, color);
    }
    return this;
  }

  chimney(x: number, y: number): this {
    return this.box(x - 2, y + 2, 5, 9, '#b5654f')
      .box(x + 2, y + 2, 1, 9, '#8d4c44')
      .box(x - 3, y, 7, 2, '#d9cfc4');
  }

  pane(x: number, y: number, width: number, height: number): this {
    return this.box(x - 1, y - 1, width + 2, height + 2, darker(WOOD, 0.4))
      .box(x, y, width, height, this.isLit ? '#ffdf8a' : '#232844')
      .box(x, y, width, 2, this.isLit ? '#fff3c4' : '#2e3558');
  }

  window(x: number, y: number, width = 7, height = 9): this {
    return this.pane(x, y, width, height)
      .box(x + Math.floor(width / 2), y, 1, height, WOOD)
      .box(x, y + Math.floor(height / 2), width, 1, WOOD)
      .box(x - 2, y + height + 1, width + 4, 1, CREAM);
  }

  door(middle: number, color: string, width = 10, height = 15): this {
    const [x, y] = [middle - width / 2, this.height - 1 - height];
    return this.box(x - 1, y, width + 2, height, INK)
      .box(x, y - 1, width, 1, INK)
      .box(x, y, width, height, color)
      .box(x + width - 1, y, 1, height, darker(color))
      .box(x + 2, y + 2, width - 4, 4, this.isLit ? '#ffdf8a' : '#232844')
      .dot(x + width - 3, y + 9, GOLD)
      .box(x - 2, y + height - 1, width + 4, 1, '#d9cfc4');
  }

  sign(middle: number, y: number, text: string, color: string): this {
    const width = widthOf(text) + 6;
    const x = Math.round(middle - width / 2);
    return this.box(x - 1, y - 1, width + 2, 11, INK)
      .box(x, y, width, 9, color)
      .write(middle, y + 2, text, CREAM);
  }

  awning(x: number, y: number, width: number, color: string): this {
    for (let at = 0; at < width; at += 4) {
      const stripe = at % 8 ? CREAM : color;
      this.box(x + at, y, 4, 5, stripe)
        .box(x + at, y, 4, 1, darker(stripe))
        .box(x + at, y + 5, 4, 1, darker(stripe, 0.12))
        .box(x + at + 1, y + 6, 2, 1, darker(stripe, 0.12));
    }
    return this;
  }
}
