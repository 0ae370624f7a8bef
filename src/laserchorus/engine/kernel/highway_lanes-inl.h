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

#if HWY_TARGET != HWY_SCALAR
/// Joins 16 bytes each of as many rows as fit, evenly spaced from `row` on, into one vector.
template <class Tag, class From>
LASERCHORUS_INLINE hn::Vec<Tag> join_rows(Tag tag, const From& from, int row, int column) {
  constexpr int kInTag = static_cast<int>(hn::MaxLanes(Tag()));
  if constexpr (kInTag * sizeof(hn::TFromD<Tag>) == 16) {
    return hn::LoadU(tag, from(row) + column);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, join_rows(half, from, row + kInTag / 2, column),
                       join_rows(half, from, row, column));
  }
}
#endif

/// Transposes a square of kTerms rows. `from(i)` and `to(i)` give the address of row i. The loads
/// cross the vector's 16-byte blocks, which leaves only the cheap shuffles within them.
template <class T, class From, class To>
LASERCHORUS_INLINE void transpose([[maybe_unused]] const From& from,
                                  [[maybe_unused]] const To& to) {
#if HWY_TARGET != HWY_SCALAR
  using Tag = typename Lanes<T, kTerms>::Tag;
  constexpr int kSide = 16 / sizeof(T);
  LASERCHORUS_UNROLL
  for (int tile = 0; tile < Lanes<T, kTerms>::kParts * kTerms / kSide; ++tile) {
    const int row = tile / (kTerms / kSide) * Lanes<T, kTerms>::kPerPart;
    const int column = tile % (kTerms / kSide) * kSide;
    hn::Vec<Tag> rows[kSide];
    LASERCHORUS_UNROLL
    for (int i = 0; i < kSide; ++i) rows[i] = join_rows(Tag(), from, row + i, column);
    LASERCHORUS_UNROLL
    for (int shuffled = 1; shuffled < kSide; shuffled *= 2) {
      hn::Vec<Tag> next[kSide];
      LASERCHORUS_UNROLL
      for (std::ptrdiff_t i = 0; i < kSide / 2; ++i) {
        next[2 * i] = hn::InterleaveLower(Tag(), rows[i], rows[i + kSide / 2]);
        next[2 * i + 1] = hn::InterleaveUpper(Tag(), rows[i], rows[i + kSide / 2]);
      }
      LASERCHORUS_UNROLL
      for (int i = 0; i < kSide; ++i) rows[i] = next[i];
    }
    LASERCHORUS_UNROLL
    for (int i = 0; i < kSide; ++i) hn::StoreU(rows[i], Tag(), to(column + i) + row);
  }
#endif
}

}  // namespace laserchorus::HWY_NAMESPACE

#endif
