import { useState, type KeyboardEvent } from 'react';

export interface Point {
  readonly when: string;
  /** Null where there was nothing to measure. */
  readonly value: number | null;
}

interface ChartProps {
  name: string;
  /** The whole period's value, shown until a bar is picked. */
  total: number | null;
  note: string;
  points: readonly Point[];
  format(value: number): string;
  top?: number;
}

/** The least of 1, 2 or 5 times a power of ten that is not below the value. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [1, 2, 5, 10].map((step) => step * power).find((top) => top >= value)!;
}

/** Bars over time. The pointer or the arrow keys pick one, and its value is read out above. */
export function Chart({
  name,
  total,
  note,
  points,
  format,
  top = roundUp(Math.max(...points.map(({ value }) => value ?? 0))),
}: ChartProps) {
  const [picked, pick] = useState<number>();
  const point = picked === undefined ? undefined : points[picked];
  const shown = point ? point.value : total;
  const text = shown === null ? '–' : format(shown);
  const last = points.length - 1;

  function step(event: KeyboardEvent): void {
    const next = { ArrowLeft: (picked ?? last + 1) - 1, ArrowRight: (picked ?? last) + 1, Home: 0, End: last }[
      event.key
    ];
    if (next === undefined) return;
    event.preventDefault();
    pick(Math.max(0, Math.min(last, next)));
  }

  return (
    <figure className="panel chart" aria-label={name}>
      <figcaption>
        <span className="muted">{name}</span>
        <strong className="amount">{text}</strong>
        <small>{point?.when ?? note}</small>
      </figcaption>
      <small className="scale">{total ? format(top) : '\u00a0'}</small>
      <div
        className="bars"
        role="slider"
        tabIndex={0}
        aria-label={`${name} over time`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={picked ?? last}
        aria-valuetext={`${point?.when ?? 'Whole period'}: ${text}`}
        onKeyDown={step}
        onBlur={() => pick(undefined)}
        onPointerLeave={() => pick(undefined)}
      >
        {points.map(({ value }, index) => (
          <div key={index} className={index === picked ? 'picked' : undefined} onPointerEnter={() => pick(index)}>
            {value !== null && <div style={{ height: `${(100 * value) / top}%` }} />}
          </div>
        ))}
      </div>
      <div className="axis">
        <small>{points[0]?.when}</small>
        <small>{points[last]?.when}</small>
      </div>
    </figure>
  );
}
