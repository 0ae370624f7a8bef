// The kernel's lane type on the CPU: a fixed number of lanes in one or more Highway vectors.

#if defined(LASERCHORUS_HIGHWAY_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_HIGHWAY_LANES_INL
#undef LASERCHORUS_HIGHWAY_LANES_INL
#else
#define LASERCHORUS_HIGHWAY_LANES_INL
#endif

namespace laserchorus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Applies `expression` to each part, and returns the results as Lanes.
#define LASERCHORUS_EACH_PART(expression)                        \
  Lanes<T, Width> result;                                        \
  LASERCHORUS_UNROLL                                             \
  for (std::ptrdiff_t i = 0; i < Lanes<T, Width>::kParts; ++i) { \
    result.part[i] = (expression);                               \
  }                                                              \
  return result

/// Several parts give the processor independent work while it waits for a result.
template <class T, int Width>
struct Lanes {
  using Tag = hn::CappedTag<T, Width>;
  static constexpr int kPerPart = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int kParts = Width / kPerPart;
  static constexpr int kOwned = Width;  ///< The lanes that one thread of execution holds.
  hn::Vec<Tag> part[kParts];

  Lanes() = default;
  template <class Number>
  LASERCHORUS_INLINE explicit Lanes(Number value) {
    LASERCHORUS_UNROLL
    for (auto& each : part) each = hn::Set(Tag(), static_cast<T>(value));
  }

  static LASERCHORUS_INLINE Lanes load(const T* from) {
    LASERCHORUS_EACH_PART(hn::LoadU(Tag(), from + i * kPerPart));
  }

  /// The byte at bit `shift` of each word, as a number from 0 to 255.
  static LASERCHORUS_INLINE Lanes load_byte(const std::uint32_t* words, int shift) {
    LASERCHORUS_EACH_PART(byte_in(words + i * kPerPart, shift));
  }

  LASERCHORUS_INLINE void store(T* to) const {
    LASERCHORUS_UNROLL
    for (std::ptrdiff_t i = 0; i < kParts; ++i) hn::StoreU(part[i], Tag(), to + i * kPerPart);
  }

 private:
  static LASERCHORUS_INLINE hn::Vec<Tag> byte_in(const std::uint32_t* words, int shift) {
    const hn::Rebind<std::uint32_t, Tag> tag;
    const auto byte =
        hn::BitCast(hn::Rebind<std::int32_t, Tag>(),
                    hn::And(hn::ShiftRightSame(hn::LoadU(tag, words), shift), hn::Set(tag, 255)));
    if constexpr (sizeof(T) == 4) {
      return hn::ConvertTo(Tag(), byte);
    } else {
      return hn::PromoteTo(Tag(), byte);
    }
  }
};

#define LASERCHORUS_BINARY(name, operation)                                                     \
  template <class T, int Width>                                                                 \
  LASERCHORUS_INLINE Lanes<T, Width> name(const Lanes<T, Width>& a, const Lanes<T, Width>& b) { \
    LASERCHORUS_EACH_PART(hn::operation(a.part[i], b.part[i]));                                 \
  }
LASERCHORUS_BINARY(operator+, Add)
LASERCHORUS_BINARY(operator-, Sub)
LASERCHORUS_BINARY(operator*, Mul)
LASERCHORUS_BINARY(operator/, Div)
LASERCHORUS_BINARY(operator^, Xor)
LASERCHORUS_BINARY(max, Max)
#undef LASERCHORUS_BINARY

#define LASERCHORUS_FUSED(name, operation)                                                    \
  template <class T, int Width>                                                               \
  LASERCHORUS_INLINE Lanes<T, Width> name(const Lanes<T, Width>& a, const Lanes<T, Width>& b, \
                                          const Lanes<T, Width>& c) {                         \
    LASERCHORUS_EACH_PART(hn::operation(a.part[i], b.part[i], c.part[i]));                    \
  }
LASERCHORUS_FUSED(fma, MulAdd)      // a·b + c
LASERCHORUS_FUSED(fnma, NegMulAdd)  // c − a·b
LASERCHORUS_FUSED(fnms, NegMulSub)  // −a·b − c
#undef LASERCHORUS_FUSED

template <class T, int Width>
LASERCHORUS_INLINE Lanes<T, Width> sqrt(const Lanes<T, Width>& a) {
  LASERCHORUS_EACH_PART(hn::Sqrt(a.part[i]));
}

template <int Bits, class T, int Width>
LASERCHORUS_INLINE Lanes<T, Width> rotate_left(const Lanes<T, Width>& a) {
  LASERCHORUS_EACH_PART(hn::RotateRight<32 - Bits>(a.part[i]));
}

#undef LASERCHORUS_EACH_PART

/// Transposes a square of kTerms rows. `from(i)` and `to(i)` give the address of row i.
template <class T, class From, class To>
LASERCHORUS_INLINE void transpose(const From& from, const To& to) {
  using Tag = typename Lanes<T, kTerms>::Tag;
  constexpr int kSide = Lanes<T, kTerms>::kPerPart;
  LASERCHORUS_UNROLL
  for (int tile = 0; tile < kTerms * kTerms / (kSide * kSide); ++tile) {
    const int row = tile * kSide / kTerms * kSide;
    const int column = tile * kSide % kTerms;
    hn::Vec<Tag> rows[kSide];
    LASERCHORUS_UNROLL
    for (int i = 0; i < kSide; ++i) rows[i] = hn::LoadU(Tag(), from(row + i) + column);
#if HWY_TARGET != HWY_SCALAR
    // Dealing the lanes out into evens and odds, log2(side) times over, transposes a square.
    LASERCHORUS_UNROLL
    for (int dealt = 1; dealt < kSide; dealt *= 2) {
      hn::Vec<Tag> next[kSide];
      LASERCHORUS_UNROLL
      for (std::ptrdiff_t i = 0; i < kSide / 2; ++i) {
        next[i] = hn::ConcatEven(Tag(), rows[2 * i + 1], rows[2 * i]);
        next[i + kSide / 2] = hn::ConcatOdd(Tag(), rows[2 * i + 1], rows[2 * i]);
      }
      LASERCHORUS_UNROLL
      for (int i = 0; i < kSide; ++i) rows[i] = next[i];
    }
#endif
    LASERCHORUS_UNROLL
    for (int i = 0; i < kSide; ++i) hn::StoreU(rows[i], Tag(), to(column + i) + row);
  }
}

}  // namespace laserchorus::HWY_NAMESPACE

#endif
