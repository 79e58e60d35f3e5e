/** A seeded Lehmer generator, so that a failing test can be reproduced. */
export function createRandom(seed) {
  let state = (seed * 2654435761) % 2147483647;
  const nextFloat = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const nextInteger = (limit) => Math.floor(nextFloat() * limit);
  return { nextFloat, nextInteger, pickElement: (elements) => elements[nextInteger(elements.length)] };
}
