// Random numbers. `snake-arena update` replaces this file, so keep your own code out of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace snake {

/// Seeded random numbers: xoshiro256++, seeded by SplitMix64. A solver in any language gets the same ones.
class Rng {
  public:
    explicit Rng(std::uint64_t seed) {
        for (std::uint64_t& word : state) {
            seed += 0x9e3779b97f4a7c15;
            word = (seed ^ (seed >> 30)) * 0xbf58476d1ce4e5b9;
            word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
            word ^= word >> 31;
        }
    }

    /// 64 random bits; also the way to seed another generator.
    std::uint64_t next_u64() {
        const auto [a, b, c, d] = state;
        state = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), rotate(b ^ d, 45)};
        return rotate(a + d, 23) + a;
    }

    /// A uniform number from 0 to `bound - 1`.
    std::uint32_t below(std::uint32_t bound) {
        // This is the high word of the 128-bit product.
        const std::uint64_t word = next_u64();
        return static_cast<std::uint32_t>(((word >> 32) * bound + (((word & 0xffffffff) * bound) >> 32)) >> 32);
    }

    /// One of `items`, uniformly, unless there is none.
    template <class T> std::optional<T> choose(const std::vector<T>& items) {
        const std::size_t index = below(items.size());
        return items.empty() ? std::nullopt : std::optional<T>(items[index]);
    }

    template <class T> void shuffle(std::vector<T>& items) {
        for (std::size_t count = items.size(); count > 1; --count) std::swap(items[count - 1], items[below(count)]);
    }

  private:
    std::array<std::uint64_t, 4> state{};

    static std::uint64_t rotate(std::uint64_t word, int bits) { return (word << bits) | (word >> (64 - bits)); }
};

} // namespace snake
