import type { ConvClasses } from "./classes.js";

/**
 * The convolution in float64, for each combination of classes. From the slowest axis to the fastest,
 * `input` is [image, row, column, group, channel], `weights` is [group, filter, tap, channel], and
 * the result is [image, row, column, group, filter]. `channels` are those of one group.
 */
export function convolveClasses(
  input: Float64Array,
  weights: Float64Array,
  channels: number,
  classes: ConvClasses,
): Float64Array {
  const { images, rows, columns, groups, filters } = classes;
  const outputs = groups.count * filters.count;
  const sums = new Float64Array(images.count * rows.output.count * columns.output.count * outputs);
  const k = weights.length / outputs;

  function addTap(target: number, pixel: number, tap: number): void {
    for (let filter = 0; filter < outputs; filter++) {
      const from = (pixel * groups.count + Math.floor(filter / filters.count)) * channels;
      const start = filter * k + tap * channels;
      let sum = sums[target + filter] as number;
      for (let channel = 0; channel < channels; channel++) {
        sum += (input[from + channel] as number) * (weights[start + channel] as number);
      }
      sums[target + filter] = sum;
    }
  }

  let target = 0;
  for (let image = 0; image < images.count; image++) {
    for (const seenRows of rows.taps) {
      for (const seenColumns of columns.taps) {
        for (const [y, row] of seenRows.entries()) {
          for (const [x, column] of seenColumns.entries()) {
            const pixel = (image * rows.input.count + row) * columns.input.count + column;
            if (row >= 0 && column >= 0) addTap(target, pixel, y * seenColumns.length + x);
          }
        }
        target += outputs;
      }
    }
  }
  return sums;
}
