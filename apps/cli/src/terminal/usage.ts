export const USAGE = `  19.99 TOKEN [gift=CODE]... [ref=ORDER]   sell; the amount is in major units
  status                                   show the queue
  sync                                     refresh the list and play the queue back now
  retry KEY, dismiss KEY                   deal with a sale that Holdfast rejected`;
