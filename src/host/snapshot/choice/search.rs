//! Which parts of a page have what `find` asks for.

use std::time::{Duration, Instant};

use super::super::outline::Line;
use crate::error::Result;
use crate::pattern::Pattern;

/// For all the parts together.
const SEARCH_TIME: Duration = Duration::from_secs(3);

/// The words may go across the lines of a part.
pub fn search<'a>(parts: impl Iterator<Item = &'a [Line]>, pattern: &Pattern) -> Result<Vec<bool>> {
    let began = Instant::now();
    let is_hit = |lines: &[Line]| {
        if began.elapsed() > SEARCH_TIME {
            return Err(pattern.too_slow());
        }
        let joined = (lines.len() > 1).then(|| joined_names(lines));
        let has_values = lines.len() > 1 && lines.iter().any(|line| line.node.value.is_some());
        let with_values = has_values.then(|| {
            let texts =
                lines.iter().flat_map(|Line { node, .. }| [&node.name].into_iter().chain(&node.value));
            texts.map(String::as_str).collect::<Vec<_>>().join(" ")
        });
        let own = lines.iter().flat_map(|Line { node, .. }| {
            [&node.name].into_iter().chain(&node.value).chain(&node.url).chain(&node.options)
        });
        joined
            .iter()
            .chain(&with_values)
            .chain(own)
            .try_fold(false, |found, text| Ok(found || pattern.matches(text)?))
    };
    parts.map(is_hit).collect()
}

pub fn joined_names(lines: &[Line]) -> String {
    let names = lines.iter().map(|line| line.node.name.as_str());
    names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" ")
}
