/** Gives a copy with twice the room. An ordinary array changes its form with the size of its numbers, which is slow. */
export function doubled(numbers: Float64Array): Float64Array {
  const larger = new Float64Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}
