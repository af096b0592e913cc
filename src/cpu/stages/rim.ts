import type { RowsStep } from '../arrays.js';

/** Gives each pixel of a mask's rim its region. No pixel that is read is written. */
export const rim: RowsStep<'labels' | 'rim'> = ({ labels, rim: pairs }, _pass, first, end) => {
  for (let at = 2 * first; at < 2 * end; at += 2)
    labels[pairs[at]] = pairs[at + 1] < 0 ? ~pairs[at + 1] : labels[pairs[at + 1]];
};
