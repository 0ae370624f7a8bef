#include "laserchorus/settings/declarations.hpp"

namespace laserchorus {
namespace {

using enum SettingKind;

constexpr double kLargestExactInteger = 9007199254740991.0;

constexpr Declaration one_of(std::string_view key, std::string_view default_toml,
                             std::string_view choices, std::string_view help) {
  return {
      .key = key, .kind = choice, .default_toml = default_toml, .help = help, .choices = choices};
}

// The ranges reach well past real devices, and stop short of the same value typed in SI units.
constexpr Declaration kDeclarations[] = {
    {"laser.current_factor", per_laser, "1.503409090909091", "Current over threshold current, μ", 0,
     100},
    {"laser.current_ma", per_laser, "-1.0", "Current in mA; -1 takes it from current_factor", -1,
     1e5},
    {"laser.threshold_ma", per_laser, "-1.0",
     "Threshold current in mA, which sets N0; -1 takes it from transparency_carriers", -1, 1e5},
    {"laser.photon_lifetime_ps", per_laser, "2.0", "Photon lifetime, τp", 0.01, 1e5},
    {"laser.carrier_lifetime_ns", per_laser, "2.0", "Carrier lifetime, τe", 1e-4, 1e6},
    {"laser.linewidth_enhancement", per_laser, "5.0", "Linewidth-enhancement factor, α", -50, 50},
    {"laser.transparency_carriers", per_laser, "1.5e8", "Carrier number at transparency, N0", 0,
     1e13},
    {"laser.differential_gain_per_ns", per_laser, "1.5e-5", "Gain for each carrier, g", 1e-11, 1},
    {"laser.gain_saturation", per_laser, "5e-7", "Gain saturation for each photon, s", 0, 0.1},
    {"laser.spontaneous_rate_per_ns", per_laser, "1.5e-6",
     "Spontaneous emission into the mode for each carrier, β", 0, 1},
    {"laser.detuning_ghz", per_laser, "0.0", "Optical frequency less that of the frame, Δf", -1e4,
     1e4},
    {"laser.start_phase_rad", per_laser, "0.0", "Optical phase at t = 0, θ", -1e9, 1e9},
    {"laser.start_photons", per_laser, "-1.0",
     "Photon number up to t = 0; -1 takes the solitary laser's", -1, 1e12},
    {"laser.start_carriers", per_laser, "-1.0",
     "Carrier number at t = 0; -1 takes the solitary laser's", -1, 1e15},

    {"network.lasers", integer, "0", "Number of lasers; 0 takes it from the other settings", 0,
     kMostLasers},
    {"network.adjacency", matrix, "[]", "Row m, column j weighs the link from laser m to laser j",
     -1e4, 1e4},
    {"network.links", matrix, "[]",
     "More links, for sparse networks: rows of [from, to, weight], then optionally delay_ns and "
     "phase_rad",
     -1e9, 1e9},
    {"network.injection_per_ns", number, "6.7", "Injection strength, k", 0, 1e4},
    {"network.delay_ns", per_link, "0.9", "Delay of a link, τ", 0, 1e6},
    {"network.phase_rad", per_link, "1.0663807668", "Phase that light loses along a link, φ", -1e9,
     1e9},

    one_of(
        "drive.modulation", "'source'", "source, receiver, current",
        "What a laser's drive scales: the light it sends, the light it receives, or its current"),
    one_of("drive.response", "'field'", "field, intensity",
           "Whether 1 + σ scales the light's field or its intensity"),
    {"drive.hold_ns", number, "0.1", "How long each row of the drive lasts", 1e-5, 1e9},
    {"drive.start_ns", number, "0.0", "When the first row begins", 0, 1e9},

    {"detector.lasers", list, "[]", "The lasers whose traces are recorded; none listed means all",
     1, kMostLasers},
    one_of("detector.kind", "'sampling'", "sampling, integrating",
           "Read at each sample time, or average the intensity over the interval before it"),
    one_of("detector.quantity", "'amplitude'", "amplitude, intensity, phase, carriers, all",
           "What `simulate` writes"),
    {"detector.bandwidth_ghz", number, "0.0",
     "The -3 dB frequency of the detector's first-order response; 0 is unlimited", 0, 1e4},
    {"detector.noise_photons", number, "0.0",
     "Root mean square of the Gaussian noise on each reading of the intensity", 0, 1e12},

    {"run.duration_ns", number, "10.0", "Time of the last sample", 1e-5, 1e9},
    {"run.transient_ns", number, "0.0", "Time of the first sample; what comes before is discarded",
     0, 1e9},
    {"run.sample_ns", number, "0.01", "Time between samples", 1e-6, 1e9},
    one_of("run.noise", "'independent'", "independent, shared, off",
           "Spontaneous emission: new in each run, the same in every run, or none"),
    {"run.seed", integer, "1", "Seed of all noise", 0, kLargestExactInteger},
    one_of("run.precision", "'single'", "single, double",
           "Least precision; a tolerance under 1e-4 always runs in double"),
    {"run.tolerance", number, "1e-3", "Relative L2 error of the amplitudes over the first 3 ns",
     1e-11, 1},
    one_of("run.device", "'cpu'", "cpu, cuda", "Where the runs are simulated"),
    {"run.step_ps", number, "0.0", "Longest step; 0 chooses it from the tolerance", 0, 1e6},

    {"analysis.exponents", integer, "0",
     "How many Lyapunov exponents to find; 0 means three for one laser, and one for a network", 0,
     256},
    {"analysis.resolution_ghz", number, "0.1", "Spectra have bins at most this far apart", 1e-6,
     100},
    {"analysis.max_lag_ns", number, "0.0",
     "Longest lag of a correlation; 0 means 2.5 times the longest delay, and at least 2 ns", 0,
     1e7},
    {"analysis.repeats", integer, "16", "Responses that `consistency` compares", 2, 1024},
    {"analysis.window_ns", number, "0.5", "Span over which `consistency` correlates them", 1e-5,
     1e7},
    {"analysis.peaks", integer, "200", "How many of a laser's last peaks `extrema` keeps", 1, 1e7},
    {"analysis.references", integer, "40", "References of each class in a sweep of recognition", 1,
     1e6},
    {"analysis.image_noise", number, "0.6", "Noise on that sweep's test images, ε", 0, 100},
    {"analysis.draws", integer, "2", "Noisy copies of each reference in its closed set", 1, 1e4},
    {"images.full_scale", number, "0.0",
     "The value of white in an array, a CSV or a 16-bit PNG; 0 goes by the pixels' type", 0, 1e30},
    {"images.transposed", flag, "false",
     "Whether an array or a CSV holds its images column by column, as EMNIST does"},
    {"images.height", integer, "0", "Height of images, in pixels; 0 takes it from the references",
     0, 1e6},
    {"images.width", integer, "0", "Width of images, in pixels; 0 takes it from the references", 0,
     1e6},
    one_of("images.preparation", "'auto'", "auto, ink, resize, off",
           "Redraw photographs of symbols, only scale images of another size, or refuse those; "
           "auto judges by the references"),
    one_of("images.ink", "'light'", "light, dark", "The shade in which symbols are redrawn"),
    {"images.ink_box", number, "0.714", "A redrawn symbol's longer side over the image's shorter",
     0.01, 1},
    {"images.ink_stroke", number, "0.135", "Breadth of a redrawn stroke over the symbol's size", 0,
     1},

    one_of("encoder.kind", "'columns'", "columns, patches",
           "How an image becomes drives: pixel by pixel, or as edges and lines in small patches"),
    {"encoder.gain", number, "1.0", "The drive for a full-scale pixel, edge or line", -100, 100},
    {"encoder.offset", number, "0.0", "The drive where the image is blank", -100, 100},
    {"encoder.multiplexed", flag, "false",
     "Show each row of the columns encoder under every sign pattern of a Hadamard matrix"},
    {"encoder.frame", integer, "28", "Side of the square to which the patches encoder resizes", 8,
     128},
    one_of("encoder.straighten", "'auto'", "auto, always, never",
           "Whether the patches encoder evens out position, size and slant; auto does if that "
           "sets the references' classes further apart"),
    {"encoder.lasers", list, "[]",
     "The driven lasers; none listed means all but the last, or all for patches", 1, kMostLasers},
    one_of("encoder.presentation", "'per-row'", "per-row, streamed",
           "One run from the prepared state for each row of drives, or one run for them all"),

    {"signature.lasers", list, "[]",
     "The lasers that are read; none listed means the last, or the driven ones for patches", 1,
     kMostLasers},
    {"signature.window_start_ns", number, "0.9",
     "When reading begins, counted from the start of the drive", 0, 1e6},
    {"signature.sample_ns", number, "0.02",
     "Time between readings; streamed rows share out their hold instead", 1e-6, 1e6},
    {"signature.samples", integer, "5", "Readings for each row of drives", 1, 1e4},
    {"signature.shots", integer, "1", "Repeats of each run, whose intensities are averaged", 1,
     1e4},

    {"signature.cells", integer, "6", "Patches' readings are pooled in this many cells each way", 1,
     16},
    {"signature.mixtures", integer, "0",
     "Random mixtures of the pooled readings that pass through the lasers in turn", 0, 12000},
    {"signature.mixture_gain", number, "2.0", "The drive for a mixture of typical size", -100, 100},
    {"signature.mixture_seed", integer, "1", "Seed of the mixtures' weights", 0,
     kLargestExactInteger},

    one_of("decision.rule", "'pearson'", "pearson, spearman, ridge",
           "How a signature gets its class: by the best correlated reference, or by a fitted "
           "linear readout"),
    {"decision.examples", integer, "0",
     "Ridge: copy each reference, up to 64 times, until there are this many examples", 0, 1e7},
    {"decision.warp", number, "1.0",
     "Ridge: how far copies are turned, slanted, stretched and shifted; 1 suits handwriting", 0, 3},
    {"decision.image_noise", number, "0.0",
     "Ridge: the Gaussian image noise ε to expect, which is added to every example", 0, 10},
    {"decision.redraws", integer, "0",
     "Ridge, with image_noise: refine the readout on this many more noisy draws of each example", 0,
     100},
    {"decision.regularisation", number, "0.0",
     "Ridge: the penalty, relative to the signatures' variance; 0 picks it on references held back",
     0, 1e6},
};

}  // namespace

std::span<const Declaration> declarations() {
  return kDeclarations;
}

}  // namespace laserchorus
