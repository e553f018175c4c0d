//! The core of ego-native. Only `binding` knows about Node.

#[cfg(feature = "binding")]
mod binding;
pub mod error;
pub mod events;
pub mod host;
pub mod json;
pub mod report;
pub mod sink;
pub mod transport;
pub mod units;

/// Property tests run the same cases every time, unless `PROPTEST_RNG_SEED` names others.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}
