// Counter-based noise, drawn in the lanes.

#if defined(LASERCHORUS_NOISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_NOISE_INL
#undef LASERCHORUS_NOISE_INL
#else
#define LASERCHORUS_NOISE_INL
#endif

namespace laserchorus::LASERCHORUS_TARGET {

template <int BitsA, int BitsB, class Words>
LASERCHORUS_INLINE void mix(Words& a, Words& into_a, Words& b, Words& into_b) {
  a = a + into_a;
  into_a = rotate_left<BitsA>(into_a) ^ a;
  b = b + into_b;
  into_b = rotate_left<BitsB>(into_b) ^ b;
}

/// Threefry-4x32 with 12 rounds (Salmon et al. 2011), the fewest that pass BigCrush. `x` is the
/// counter on entry and the random words on return.
template <class Words>
LASERCHORUS_INLINE void threefry(Words (&x)[4], const Words (&key)[4]) {
  const Words schedule[5] = {key[0], key[1], key[2], key[3],
                             key[0] ^ key[1] ^ key[2] ^ key[3] ^ Words(0x1BD11BDAU)};
  LASERCHORUS_UNROLL
  for (int injection = 0; injection <= 3; ++injection) {
    if (injection == 2) {
      mix<6, 20>(x[0], x[1], x[2], x[3]);
      mix<17, 11>(x[0], x[3], x[2], x[1]);
      mix<25, 10>(x[0], x[1], x[2], x[3]);
      mix<18, 20>(x[0], x[3], x[2], x[1]);
    } else if (injection > 0) {
      mix<10, 26>(x[0], x[1], x[2], x[3]);
      mix<11, 21>(x[0], x[3], x[2], x[1]);
      mix<13, 27>(x[0], x[1], x[2], x[3]);
      mix<23, 5>(x[0], x[3], x[2], x[1]);
    }
    LASERCHORUS_UNROLL
    for (int i = 0; i < 4; ++i) x[i] = x[i] + schedule[(injection + i) % 5];
    x[3] = x[3] + Words(injection);
  }
}

/// Fills a group's rows from `row` on with the words of one draw.
template <int Width>
LASERCHORUS_OUTLINE void draw_words(std::uint32_t* random, RandomRow row, std::int64_t draw) {
  using Words = Lanes<std::uint32_t, Width>;
  constexpr std::ptrdiff_t kRow = Width;
  Words key[4];
  LASERCHORUS_UNROLL
  for (int i = 0; i < 4; ++i) key[i] = Words::load(random + (kKey + i) * kRow);
  Words words[4] = {Words(draw), Words(draw >> 32), Words::load(random + kLaser * kRow),
                    Words(row)};
  threefry(words, key);
  LASERCHORUS_UNROLL
  for (int i = 0; i < 4; ++i) words[i].store(random + (row + i) * kRow);
}

/// One quadrature's increment for a round. The cubic gives the 256 values of a byte the first
/// five moments of a unit Gaussian, which is all that the statistics of a run can feel.
template <class V, int Width>
LASERCHORUS_INLINE V increment(const std::uint32_t* random, RandomRow row, std::int64_t round,
                               int quadrature) {
  const int byte = static_cast<int>(round & (kRoundsPerDraw - 1)) * 2 + quadrature;
  const V level =
      V::load_byte(random + std::ptrdiff_t{row + byte / 4} * Width, byte % 4 * 8) - V(127.5);
  return level * fma(level * level, V(8.435637704875613e-07), V(0.004746607843611147));
}

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
