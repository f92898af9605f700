// Random numbers. `snake-arena update` replaces this file, so keep your own code out of it.

/** @type {(number: bigint) => bigint} */
const wrap = (number) => BigInt.asUintN(64, number);

/** @type {(word: bigint, bits: bigint) => bigint} */
const rotate = (word, bits) => wrap((word << bits) | (word >> (64n - bits)));

/** Seeded random numbers: xoshiro256++, seeded by SplitMix64. A solver in any language gets the same ones. */
export class Rng {
  #state;

  /** @param {bigint} seed */
  constructor(seed) {
    this.#state = [1n, 2n, 3n, 4n].map((count) => {
      let word = wrap(seed + count * 0x9e3779b97f4a7c15n);
      word = wrap((word ^ (word >> 30n)) * 0xbf58476d1ce4e5b9n);
      word = wrap((word ^ (word >> 27n)) * 0x94d049bb133111ebn);
      return word ^ (word >> 31n);
    });
  }

  /** 64 random bits; also the way to seed another generator. */
  next_u64() {
    const [a, b, c, d] = this.#state;
    this.#state = [a ^ b ^ d, a ^ b ^ c, wrap(a ^ c ^ (b << 17n)), rotate(b ^ d, 45n)];
    return wrap(rotate(wrap(a + d), 23n) + a);
  }

  /**
   * A uniform whole number from 0 to `bound - 1`.
   * @param {number} bound
   */
  below(bound) {
    return Number((this.next_u64() * BigInt(bound)) >> 64n);
  }

  /**
   * One of `items`, uniformly, or null if there is none.
   * @template T
   * @param {readonly T[]} items
   */
  choose(items) {
    return items[this.below(items.length)] ?? null;
  }

  /** @param {unknown[]} items */
  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
  }
}
