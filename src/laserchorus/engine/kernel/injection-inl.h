// The delayed light that reaches a laser during one step.

#if defined(LASERCHORUS_INJECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_INJECTION_INL
#undef LASERCHORUS_INJECTION_INL
#else
#define LASERCHORUS_INJECTION_INL
#endif

#include "laserchorus/engine/kernel/layout-inl.h"

namespace laserchorus::LASERCHORUS_TARGET {

template <class L>
class Injection {
  using T = typename L::T;
  using PerRun = typename L::PerRun;
  using RunRows = typename L::RunRows;
  using Span = typename L::Span;
  using SpanRows = typename L::SpanRows;

 public:
  /// On the lattice a delay is a whole number of steps, so the series simply add.
  static LASERCHORUS_INLINE void sum_series(const L& layout, int laser, const Step& step, T* into) {
    const Program& program = layout.program;
    const int first = program.first_wire[laser];
    const int end = program.first_wire[laser + 1];
    const bool opening = step.start < program.longest_lag;  // Some light is still the prepared.
    if (opening && !program.detuned && (first == end || program.wires[first].lag > step.start)) {
      LASERCHORUS_UNROLL
      for (int span = 0; span < L::kLinkSpans; ++span) write({into}, span, {Span(0), Span(0)});
      RunRows{into}.set(0, PerRun::load(layout.in_group(laser, kOpeningX)));
      RunRows{into}.set(kTerms, PerRun::load(layout.in_group(laser, kOpeningY)));
      return;
    }
    int arrived = end;
    while (opening && arrived > first && program.wires[arrived - 1].lag > step.start) --arrived;

    if (program.alike[laser] != 0) {
      sum_arrived<false>(layout, first, arrived, step, {into});
    } else {
      sum_arrived<true>(layout, first, arrived, step, {into});
    }
    if (arrived < end) add_prepared(layout, arrived, end, step, into);
  }

  /// Off the lattice, the block gets the injection's values at the nodes. `fit` makes them a
  /// series.
  static LASERCHORUS_OUTLINE void sum_at_nodes(const L& layout, const Step& step, T* into) {
    const Program& program = layout.program;
    const SpanRows total{into};
    for (int span = 0; span < L::kLinkSpans; ++span) write(total, span, {Span(0), Span(0)});
    for (std::uint32_t index = step.first_piece; index < step.end_piece; ++index) {
      const Piece piece = program.pieces[index];
      const SpreadRows source{piece.block == Piece::kPrepared
                                  ? prepared_block(layout, program.wires[piece.wire], step)
                                  : layout.block(piece.block)};
      const Complex<Span> weight = weight_of(layout, piece.wire);
      for (int span = piece.first_node / L::kTermsPerSpan; span * L::kTermsPerSpan < piece.end_node;
           ++span) {
        const Span inside = inside_of(piece);
        const Span at = masked(fma(nodes_of(span), Span(piece.scale), Span(piece.offset)), inside);
        Complex<Span> sum = read(total, span);
        sum.add_product(weight, {masked(series_at<kTerms>(at, source, 0), inside),
                                 masked(series_at<kTerms>(at, source, kTerms), inside)});
        write(total, span, sum);
      }
    }
  }

  /// Goes through Newton's form, as a direct fit of powers would lose three digits.
  static LASERCHORUS_OUTLINE void fit(Rows<T, L::kWidth> block) {
    using V = Lanes<T, L::kWidth>;
    for (int first = 0; first < kBlockRows; first += kTerms) {
      V terms[kNodes];
      LASERCHORUS_UNROLL
      for (int i = 0; i < kNodes; ++i) terms[i] = block(first + i);
      divide_differences<1>(terms);
      expand_products<kNodes - 2>(terms);
      LASERCHORUS_UNROLL
      for (int i = 0; i < kNodes; ++i) block.set(first + i, terms[i]);
    }
  }

 private:
  struct SpreadRows {
    const T* first;
    LASERCHORUS_INLINE Span operator()(int row) const { return L::spread(first, row); }
  };

  static LASERCHORUS_INLINE Complex<Span> weight_of(const L& layout, int wire) {
    return {L::spread(layout.weight(wire), 0), L::spread(layout.weight(wire), 1)};
  }
  static LASERCHORUS_INLINE Complex<Span> read(SpanRows block, int span) {
    return {block(span), block(L::kSpans + span)};
  }
  static LASERCHORUS_INLINE void write(SpanRows block, int span, const Complex<Span>& value) {
    block.set(span, value.x);
    block.set(L::kSpans + span, value.y);
  }

  template <bool Weighted>
  static LASERCHORUS_INLINE void sum_arrived(const L& layout, int first, int end, const Step& step,
                                             SpanRows total) {
    const Wire* const wires = layout.program.wires;
    const std::int64_t now = step.first_block;
    const std::int64_t ring = layout.program.history_blocks;
    T* const history = layout.memory.history;
    Complex<Span> sums[L::kLinkSpans];
    LASERCHORUS_UNROLL
    for (auto& sum : sums) sum = {Span(0), Span(0)};
    for (int wire = first; wire < end; ++wire) {
      const std::int64_t block = now + wires[wire].block_offset;
      const SpanRows source{history + (block < 0 ? block + ring : block) * L::kBlockSize};
      LASERCHORUS_UNROLL
      for (int span = 0; span < L::kLinkSpans; ++span) {
        const Complex<Span> light = read(source, span);
        if constexpr (Weighted) {
          sums[span].add_product(weight_of(layout, wire), light);
        } else {
          sums[span] = {sums[span].x + light.x, sums[span].y + light.y};
        }
      }
    }
    LASERCHORUS_UNROLL
    for (int span = 0; span < L::kLinkSpans; ++span) write(total, span, sums[span]);
  }

  static LASERCHORUS_INLINE Span nodes_of(int span) {
    static constexpr T kAt[kTerms] = {T(node_at(0)), T(node_at(1)), T(node_at(2)), T(node_at(3)),
                                      T(node_at(4))};
    return L::kSpans == 1 ? Span::load(kAt) : Span(kAt[span]);
  }

  /// Where one span holds all of the nodes: 1 for those of the piece, and 0 for the rest.
  static LASERCHORUS_INLINE Span inside_of(const Piece& piece) {
    if constexpr (L::kSpans == 1) {
      static constexpr T kEdge[2 * kTerms] = {1, 1, 1, 1, 1, 1, 1, 1};
      return Span::load(kEdge + kTerms - piece.end_node) -
             Span::load(kEdge + kTerms - piece.first_node);
    } else {
      return Span(1);
    }
  }
  static LASERCHORUS_INLINE Span masked(const Span& value, const Span& inside) {
    return L::kSpans == 1 ? value * inside : value;
  }

  template <int Level, class V>
  static LASERCHORUS_INLINE void divide_differences(V (&terms)[kNodes]) {
    LASERCHORUS_UNROLL
    for (int i = kNodes - 1; i >= Level; --i) {
      terms[i] = (terms[i] - terms[i - 1]) * V(1 / (node_at(i) - node_at(i - Level)));
    }
    if constexpr (Level + 1 < kNodes) divide_differences<Level + 1>(terms);
  }

  template <int Level, class V>
  static LASERCHORUS_INLINE void expand_products(V (&terms)[kNodes]) {
    LASERCHORUS_UNROLL
    for (int i = Level; i < kNodes - 1; ++i) {
      terms[i] = fnma(V(node_at(Level)), terms[i + 1], terms[i]);
    }
    if constexpr (Level > 0) expand_products<Level - 1>(terms);
  }

  static LASERCHORUS_INLINE Complex<PerRun> prepared_field(const L& layout, int laser) {
    return {PerRun::load(layout.in_group(laser, kPreparedX)),
            PerRun::load(layout.in_group(laser, kPreparedY))};
  }

  /// The series of light that left its source before t = 0.
  static LASERCHORUS_OUTLINE T* prepared_block(const L& layout, const Wire& wire,
                                               const Step& step) {
    const RunRows block{layout.spare_block()};
    const T* detuning = layout.in_group(wire.source, kDetuning);
    Complex<PerRun> term = prepared_field(layout, wire.source);
    if (layout.program.detuned) {
      const double time_ns = static_cast<double>(step.start - wire.lag) * layout.program.unit_ns;
      T* cosine = block.first;
      T* sine = block.first + L::kRuns;
      for (int run = 0; run < PerRun::kOwned; ++run) {
        const bool repeats = run > 0 && detuning[run] == detuning[run - 1];
        cosine[run] = repeats ? cosine[run - 1] : T(std::cos(detuning[run] * time_ns));
        sine[run] = repeats ? sine[run - 1] : T(std::sin(detuning[run] * time_ns));
      }
      Complex<PerRun> turned{PerRun(0), PerRun(0)};
      turned.add_product({block(0), block(1)}, term);
      term = turned;
    }
    const PerRun turn = PerRun::load(detuning) * PerRun(step.length_ns);
    PerRun x[kTerms] = {term.x};
    PerRun y[kTerms] = {term.y};
    LASERCHORUS_UNROLL
    for (int k = 1; k < kTerms; ++k) {
      x[k] = y[k - 1] * (turn * PerRun(-1.0 / k));
      y[k] = x[k - 1] * (turn * PerRun(1.0 / k));
    }
    x[kLinkTerms - 1] = fold_tail<1>(x);
    y[kLinkTerms - 1] = fold_tail<1>(y);
    LASERCHORUS_UNROLL
    for (int k = 0; k < kTerms; ++k) {
      block.set(k, x[k]);
      block.set(kTerms + k, y[k]);
    }
    return block.first;
  }

  static LASERCHORUS_OUTLINE void add_prepared(const L& layout, int first, int end,
                                               const Step& step, T* into) {
    const Program& program = layout.program;
    if (!program.detuned) {  // The light is constant, so only the first term gains.
      const RunRows total{into};
      Complex<PerRun> sum{total(0), total(kTerms)};
      for (int wire = first; wire < end; ++wire) {
        const RunRows weight{layout.memory.weights + std::ptrdiff_t{wire} * 2 * L::kRuns};
        sum.add_product({weight(0), weight(1)}, prepared_field(layout, program.wires[wire].source));
      }
      total.set(0, sum.x);
      total.set(kTerms, sum.y);
      return;
    }
    for (int wire = first; wire < end; ++wire) {
      const SpanRows source{prepared_block(layout, program.wires[wire], step)};
      for (int span = 0; span < L::kLinkSpans; ++span) {
        Complex<Span> sum = read({into}, span);
        sum.add_product(weight_of(layout, wire), read(source, span));
        write({into}, span, sum);
      }
    }
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
