export function percentile(samples: readonly number[], rank: number): number {
  const place = Math.floor((samples.length * rank) / 100);
  return samples.toSorted((a, b) => a - b)[place] ?? NaN;
}

export const median = (samples: readonly number[]) => percentile(samples, 50);

export const rounded = (value: number) => Number(value.toPrecision(3));
