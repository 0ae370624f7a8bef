// The GPU's per-thread code, with its real indexing and layout, run on the host.

#include <gmock/gmock.h>

#include <cstring>

#include "engine/scenarios.hpp"
#include "laserchorus/engine/gpu/card.hpp"
#include "laserchorus/engine/gpu/thread.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

/// Its fresh memory is all NaN, so that a thread which reads what it never wrote shows up.
class HostCard : public Card {
 public:
  explicit HostCard(std::size_t bytes) : bytes_(bytes) {}
  std::size_t total_bytes() const override { return bytes_; }
  void* allocate(std::size_t bytes) override {
    return std::memset(::operator new(bytes), 0xFF, bytes);
  }
  void release(void* memory) noexcept override { ::operator delete(memory); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void run(const Launch<float>& launch) override { run_threads(launch); }
  void run(const Launch<double>& launch) override { run_threads(launch); }
  void wait() override {}

 private:
  /// Backwards, and with a warp too many, as a real grid has no order and is rounded up.
  template <class T>
  static void run_threads(const Launch<T>& launch) {
    for (std::size_t thread = (launch.bundles + 1) * kWarpShape.runs; thread-- > 0;) {
      std::vector<T> scratch(kWarpShape.scratch_size(), NAN);
      gpu::run_thread(launch, thread, scratch.data());
    }
  }

  std::size_t bytes_;
};

class GpuOnHost : public testing::Test {
 protected:
  static void use_card_of(std::size_t bytes) {
    open_card = [bytes] { return std::make_unique<HostCard>(bytes); };
  }
  void SetUp() override { use_card_of(std::size_t{1} << 30); }
  void TearDown() override { open_card = open_cuda_card; }
};

TEST_F(GpuOnHost, MatchesEveryReference) {
  for (const char* name : kReferenceCases) {
    const std::vector<double> expected = reference_traces(name);
    EXPECT_LT(relative_error(traces_of(reference_case(name, {"run.device=cuda"})), expected), 1e-3)
        << name;
    EXPECT_LT(
        relative_error(traces_of(reference_case(name, {"run.device=cuda", "run.tolerance=1e-8"})),
                       expected),
        1e-6)
        << name;
  }
}

TEST_F(GpuOnHost, AgreesWithTheCpuNoiseAndAllInBatchesCutToFit) {
  const ThreadLimit one_thread(1);
  use_card_of(12'000'000);
  constexpr std::size_t kRuns = 150;
  for (const char* name : {"paper-source", "unequal-triangle"}) {
    DrivenScenario given = reference_case(
        name, {"run.noise=independent", "run.duration_ns=1.2", "detector.kind=integrating"});
    given.scenario.detector.quantities = {Quantity::amplitude, Quantity::phase};
    std::vector<double> drives(kRuns * given.drive.size());
    for (std::size_t i = 0; i < drives.size(); ++i) {
      drives[i] = given.drive[i % given.drive.size()] + 1e-7 * static_cast<double>(i);
    }
    const std::vector<double> on_cpu = simulate(given.scenario, drives, kRuns);
    given.scenario.solver.device = Device::cuda;
    EXPECT_LT(relative_error(simulate(given.scenario, drives, kRuns), on_cpu), 1e-5) << name;
  }
}

TEST_F(GpuOnHost, RefusesANetworkThatDoesNotFit) {
  use_card_of(100'000);
  EXPECT_THAT(refusal([] { traces_of(reference_case("paper-source", {"run.device=cuda"})); }),
              testing::HasSubstr("--device cpu"));
}

TEST(Gpu, MatchesAReferenceOrSaysWhyItCannotRun) {
  const std::string absence = refusal(open_cuda_card);
  const DrivenScenario given = reference_case("paper-source", {"run.device=cuda"});
  if (absence == "(accepted)") {
    EXPECT_LT(relative_error(traces_of(given), reference_traces("paper-source")), 1e-3);
  } else {
    EXPECT_THAT(refusal([&] { traces_of(given); }), testing::HasSubstr("use --device cpu"));
  }
}

}  // namespace
}  // namespace laserchorus
