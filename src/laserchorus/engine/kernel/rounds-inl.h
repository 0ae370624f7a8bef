// Carries out a Program: in each round, every laser that is due takes one step.

#if defined(LASERCHORUS_ROUNDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_ROUNDS_INL
#undef LASERCHORUS_ROUNDS_INL
#else
#define LASERCHORUS_ROUNDS_INL
#endif

#include "laserchorus/engine/kernel/injection-inl.h"

namespace laserchorus::LASERCHORUS_TARGET {

template <class L>
class Rounds {
  using T = typename L::T;
  using PerRun = typename L::PerRun;
  using RunRows = typename L::RunRows;
  using V = Lanes<T, L::kWidth>;
  static constexpr int kGroupSize = L::kLasersPerGroup;

 public:
  static LASERCHORUS_OUTLINE void run(const Program& program, const Memory<T>& memory) {
    if (program.lattice) {
      run_rounds<true>({program, memory});
    } else {
      run_rounds<false>({program, memory});
    }
  }

 private:
  /// On the lattice all lasers share one step, which then stays in registers.
  template <bool Lattice>
  struct Round {
    const Step* steps;
    Step first;
    std::int64_t number;
    LASERCHORUS_INLINE const Step& of(int laser) const { return Lattice ? first : steps[laser]; }
  };

  template <bool Lattice>
  static LASERCHORUS_OUTLINE void run_rounds(const L layout) {
    const Program& program = layout.program;
    const Step* steps = program.steps;
    for (std::int64_t round = program.first_round; round < program.first_round + program.rounds;
         ++round, steps += Lattice ? 1 : program.lasers) {
      const Round<Lattice> due{steps, *steps, round};
      if (program.noisy && round % kRoundsPerDraw == 0) draw_noise(layout, due);
      for (int first = 0; first < program.lasers; first += kGroupSize) {
        if constexpr (kGroupSize == 1) {
          step_laser(layout, due, first);
        } else {
          step_lasers(layout, due, first);
        }
      }
    }
  }

  static LASERCHORUS_INLINE int group_end(const Program& program, int first) {
    return first + kGroupSize < program.lasers ? first + kGroupSize : program.lasers;
  }

  static LASERCHORUS_INLINE bool moves(const Program& program, const Step& step, int laser) {
    return step.start < program.stop[laser] && step.length_ns > 0;
  }

  static LASERCHORUS_INLINE bool is_read(const Program& program, const Step& step, int laser) {
    return program.tap[laser] >= 0 && step.first_reading < step.end_reading;
  }

  template <bool Lattice>
  static LASERCHORUS_INLINE void draw_noise(const L& layout, const Round<Lattice>& due) {
    const Program& program = layout.program;
    for (int first = 0; first < program.lasers; first += kGroupSize) {
      bool running = false;
      bool recorded = false;
      for (int laser = first; laser < group_end(program, first); ++laser) {
        running |= due.of(laser).start < program.stop[laser];
        recorded |= program.tap[laser] >= 0 && due.of(laser).start >= program.bridges_from;
      }
      const std::int64_t draw = due.number / kRoundsPerDraw;
      if (running) draw_words<L::kWidth>(layout.random(first), kKicks, draw);
      if (running && recorded) draw_words<L::kWidth>(layout.random(first), kBridges, draw);
    }
  }

  /// A large history outgrows the nearer caches. Its oldest block is the next round's to read.
  static LASERCHORUS_INLINE void prefetch_oldest(const L& layout, int laser, const Step& step) {
    constexpr std::int64_t kBlocksInCache = (2 << 20) / (L::kBlockSize * sizeof(T));
    const Program& program = layout.program;
    if (program.history_blocks < kBlocksInCache || step.start < program.longest_lag) return;
    const std::int64_t index = step.first_block + std::int64_t{2} * program.lasers + laser;
    if (index >= program.history_blocks) return;
    LASERCHORUS_UNROLL
    for (std::ptrdiff_t i = 0; i < L::kBlockSize; i += 64 / sizeof(T)) {
      if (i / L::kRuns % kTerms < kLinkTerms) LASERCHORUS_PREFETCH(layout.block(index) + i);
    }
  }

  template <bool Lattice>
  static LASERCHORUS_INLINE void inject(const L& layout, int laser, const Step& step, T* into) {
    if constexpr (Lattice) {
      Injection<L>::sum_series(layout, laser, step, into);
      prefetch_oldest(layout, laser, step);
    } else {
      Injection<L>::sum_at_nodes(layout, step, into);
    }
  }

  template <bool Lattice>
  static LASERCHORUS_INLINE void advance(const Program& program, const StepTask<T>& task) {
    if constexpr (!Lattice) Injection<L>::fit({task.injection});
    if (program.detuned) {
      Stepper<T, L::kWidth, true>::step(program, task);
    } else {
      Stepper<T, L::kWidth, false>::step(program, task);
    }
  }

  /// Light that no link carries stays out of the history, and so out of the cache.
  static LASERCHORUS_INLINE T* block_for(const L& layout, int laser, const Step& step, T* unkept) {
    return layout.program.emits[laser] != 0 ? layout.block(step.first_block + laser) : unkept;
  }

  /// The lanes are runs.
  template <bool Lattice>
  static LASERCHORUS_INLINE void step_laser(const L& layout, const Round<Lattice>& due, int laser) {
    const Program& program = layout.program;
    const Step& step = due.of(laser);
    if (!moves(program, step, laser)) return;
    T* block = block_for(layout, laser, step, layout.scratch(1));
    inject<Lattice>(layout, laser, step, layout.scratch(0));
    V(step.length_ns).store(layout.scratch(2));
    const bool recorded = is_read(program, step, laser);
    advance<Lattice>(program, {layout.in_group(laser), layout.random(laser), layout.scratch(0),
                               block, layout.drive(step, laser), layout.scratch(2), due.number,
                               recorded, recorded || !Lattice});
    emit<Lattice>(layout, laser, step, block);
  }

  /// The lanes are lasers. One that does not move takes a step of no length.
  template <bool Lattice>
  static LASERCHORUS_INLINE void step_lasers(const L& layout, const Round<Lattice>& due,
                                             int first) {
    const Program& program = layout.program;
    T* const by_laser = layout.scratch(2);
    T* blocks[kGroupSize];
    T lengths_ns[kGroupSize];
    T drive[kGroupSize];
    bool moving = false;
    bool recorded = false;
    for (int lane = 0; lane < kGroupSize; ++lane) {
      const int laser = first + lane;
      blocks[lane] = by_laser + lane * L::kBlockSize;
      lengths_ns[lane] = 0;
      drive[lane] = 1;
      if (laser >= program.lasers || !moves(program, due.of(laser), laser)) continue;
      const Step& step = due.of(laser);
      inject<Lattice>(layout, laser, step, blocks[lane]);
      blocks[lane] = block_for(layout, laser, step, blocks[lane]);
      lengths_ns[lane] = static_cast<T>(step.length_ns);
      drive[lane] = *layout.drive(step, laser);
      moving = true;
      recorded |= is_read(program, step, laser);
    }
    if (!moving) return;

    T* const injection = layout.scratch(0);
    T* const series = layout.scratch(1);
    for (std::ptrdiff_t lane = 0; lane < kGroupSize; lane += kTerms) {
      for (std::ptrdiff_t row = 0; row < kBlockRows; row += kTerms) {
        transpose<T>([&](int i) { return by_laser + (lane + i) * kBlockRows + row; },
                     [&](int i) { return injection + (row + i) * kGroupSize + lane; });
      }
    }
    advance<Lattice>(program, {layout.in_group(first), layout.random(first), injection, series,
                               drive, lengths_ns, due.number, recorded, true});
    for (std::ptrdiff_t lane = 0; lane < kGroupSize; lane += kTerms) {
      for (std::ptrdiff_t row = 0; row < kBlockRows; row += kTerms) {
        transpose<T>([&](int i) { return series + (row + i) * kGroupSize + lane; },
                     [&](int i) { return blocks[lane + i] + row; });
      }
    }
    if (!recorded && program.modulation != Modulation::source) return;
    for (int lane = 0; lane < kGroupSize; ++lane) {
      if (lengths_ns[lane] > 0)
        emit<Lattice>(layout, first + lane, due.of(first + lane), blocks[lane]);
    }
  }

  /// The light passes the detector, then the modulator.
  template <bool Lattice>
  static LASERCHORUS_INLINE void emit(const L& layout, int laser, const Step& step, T* block) {
    const Program& program = layout.program;
    if (program.tap[laser] >= 0) {
      for (std::uint32_t i = step.first_reading; i < step.end_reading; ++i) {
        detect(layout, laser, program.readings[i], {block});
      }
    }
    if (program.modulation == Modulation::source && program.emits[laser] != 0) {
      const typename L::SpanRows rows{block};
      const auto weight = L::spread(layout.drive(step, laser));
      LASERCHORUS_UNROLL
      for (int span = 0; span < 2 * L::kSpans; ++span) {
        if (!Lattice || span % L::kSpans < L::kLinkSpans) rows.set(span, weight * rows(span));
      }
    }
  }

  struct CarrierTerms {
    const T* first;
    LASERCHORUS_INLINE PerRun operator()(std::ptrdiff_t k) const {
      return PerRun::load(first + k * L::kWidth);
    }
  };

  static LASERCHORUS_INLINE void detect(const L& layout, int laser, const Reading& reading,
                                        RunRows block) {
    const Program& program = layout.program;
    const PerRun at(reading.at);
    const PerRun weight(reading.weight);
    PerRun x = reading.at == 0 ? block(0) : series_at<kTerms>(at, block, 0);
    PerRun y = reading.at == 0 ? block(kTerms) : series_at<kTerms>(at, block, kTerms);
    // The series is smooth, where the noisy field wanders between the ends of the step.
    if (program.noisy) {
      x = fma(PerRun(reading.bridge), PerRun::load(layout.in_group(laser, kBridgeX)), x);
      y = fma(PerRun(reading.bridge), PerRun::load(layout.in_group(laser, kBridgeY)), y);
    }
    const std::int64_t place = std::int64_t{reading.sample} * program.taps + program.tap[laser];
    const RunRows sample{layout.memory.samples + place * program.sample_fields * L::kRuns};
    sample.set(kIntensity, fma(weight, fma(x, x, y * y), sample(kIntensity)));
    if (program.sample_fields == 1) return;
    const PerRun n =
        series_at<kOrder + 1>(at, CarrierTerms{layout.in_group(laser, kCarrierTerms)}, 0);
    sample.set(kFieldX, fma(weight, x, sample(kFieldX)));
    sample.set(kFieldY, fma(weight, y, sample(kFieldY)));
    sample.set(kCarriers, fma(weight, n, sample(kCarriers)));
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
