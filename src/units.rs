//! Sizes and durations as people type them.

use std::time::Duration;

use crate::error::{Error, Result};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
const SIZE_UNITS: &[(&[&str], u64)] =
    &[(&["", "b"], 1), (&["k", "kb", "kib"], KIB), (&["m", "mb", "mib"], MIB), (&["g", "gb", "gib"], GIB)];
const TIME_UNITS: &[(&[&str], u64)] =
    &[(&["", "ms"], 1), (&["s"], 1000), (&["m", "min"], 60_000), (&["h"], 3_600_000)];
/// Past this, a JS number no longer holds the value exactly.
const LARGEST: u128 = (1 << 53) - 1;

pub fn parse_size(name: &str, text: &str) -> Result<usize> {
    scaled(text, SIZE_UNITS)
        .and_then(|bytes| usize::try_from(bytes).ok())
        .ok_or_else(|| refuse(name, "a size above zero such as 65536, 64k, 64KB or 1MiB", text))
}

pub fn parse_duration(name: &str, text: &str) -> Result<Duration> {
    scaled(text, TIME_UNITS)
        .map(Duration::from_millis)
        .ok_or_else(|| refuse(name, "a time above zero such as 1500 (ms), 30s, 5m or 1h", text))
}

fn refuse(name: &str, accepts: &'static str, text: &str) -> Error {
    Error::BadOption { name: name.into(), accepts, value: text.chars().take(80).collect() }
}

fn scaled(text: &str, units: &[(&[&str], u64)]) -> Option<u64> {
    let text = text.trim();
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(digits);
    let unit = unit.trim_start().to_ascii_lowercase();
    let (_, factor) = units.iter().find(|(names, _)| names.contains(&unit.as_str()))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mantissa: u128 = format!("{whole}{fraction}").parse().ok()?;
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    let value = mantissa.checked_mul(u128::from(*factor))? / divisor;
    (1..=LARGEST).contains(&value).then(|| value.try_into().ok())?
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_the_documented_forms() {
        for text in ["65536", "64k", "64KB", " 64 KiB\r", "0.0625m"] {
            assert_eq!(parse_size("size", text).unwrap(), 65536, "{text}");
        }
        assert_eq!(parse_duration("time", "1.5s").unwrap(), Duration::from_millis(1500));
    }

    #[test]
    fn names_the_option_in_a_refusal() {
        for text in ["", "0", "-1", "k", "1e3", "1.2.3", "12 parsecs", "99999999999g", "."] {
            let message = parse_size("maxBytes", text).unwrap_err().to_string();
            assert!(message.starts_with("maxBytes must be a size"), "{text}: {message}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_plain_arithmetic(quarters in 1u64..4_000_000, unit in 1usize..4) {
            let (names, factor) = SIZE_UNITS[unit];
            let text = format!("{}.{:02}{}", quarters / 4, quarters % 4 * 25, names[0]);
            prop_assert_eq!(parse_size("size", &text).unwrap() as u64, quarters * factor / 4);
        }

        #[test]
        fn accepts_nothing_but_a_number_and_a_unit(text in "[0-9.kKmsé +-]{0,50}") {
            if parse_duration("time", &text).is_ok() {
                let number = text.trim().trim_end_matches(['m', 's']).trim_end();
                prop_assert!(number.bytes().all(|b| b == b'.' || b.is_ascii_digit()));
                prop_assert!(number.parse::<f64>().is_ok_and(|value| value > 0.0));
            }
        }
    }
}
