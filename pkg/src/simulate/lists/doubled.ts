/** Gives a copy with twice the room. An ordinary array would be slower, because V8 converts it when its numbers grow large. */
export function doubled(numbers: Float64Array): Float64Array {
  const larger = new Float64Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}
