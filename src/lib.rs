//! The core of ego-native. Only `binding` knows about Node.

#[cfg(feature = "binding")]
mod binding;
pub mod error;
pub mod events;
pub mod host;
pub mod json;
mod pattern;
pub mod report;
#[cfg(target_os = "linux")]
pub mod seal;
pub mod sink;
mod system;
pub mod tokens;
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

/// Compares `text` with a file of the project, which `UPDATE=1` rewrites first.
#[cfg(test)]
fn expect_file(path: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text, "{} differs", path.display());
}
