import { createHash } from "node:crypto";

export type Random = ReturnType<typeof createRandom>;

/** Returns a generator whose values depend only on `seed`. */
export function createRandom(seed: string) {
  let callCount = 0;
  const nextInteger = (limit: number) =>
    createHash("sha256").update(`${seed} ${callCount++}`).digest().readUInt32BE() % limit;
  const pickElement = <Element>(elements: readonly Element[]) => elements[nextInteger(elements.length || 1)];
  return { nextInteger, pickElement };
}
