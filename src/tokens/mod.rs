//! Estimates how many tokens `o200k_base` makes of a text.
//!
//! Latin text is cut where that tokenizer cuts it, with fitted costs. For other scripts no such rule comes close
//! enough, so they are counted.

mod vocabulary;

use std::fmt::Write;

const LAST_LATIN: char = '\u{24f}';

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Space,
    Newline,
    Punctuation,
    Symbol,
}

fn class_of(character: char) -> Class {
    match character {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        '\n' => Class::Newline,
        ' ' | '\t' => Class::Space,
        '\0'..='\u{7f}' => Class::Punctuation,
        _ if character.is_alphabetic() => Class::Lower,
        _ => Class::Symbol,
    }
}

/// Each run of one class, with its length. A capital belongs to the word that it begins.
fn runs(text: &str) -> Vec<(Class, u32)> {
    let mut runs: Vec<(Class, u32)> = Vec::new();
    for class in text.chars().map(class_of) {
        match runs.last_mut() {
            Some((last, length)) if *last == class => *length += 1,
            Some(last @ (Class::Upper, 1)) if class == Class::Lower => *last = (class, 2),
            _ => runs.push((class, 1)),
        }
    }
    runs
}

pub fn estimate(text: &str) -> f64 {
    let mut rest = text;
    let mut tokens = 0.0;
    while let Some(start) = rest.find(|character| character > LAST_LATIN) {
        let end = rest[start..].find(|character| character <= LAST_LATIN).map_or(rest.len(), |at| start + at);
        // A word takes the space before it along.
        let latin = rest[..start].strip_suffix(' ').unwrap_or(&rest[..start]);
        tokens += estimate_latin(latin) + f64::from(vocabulary::count(&rest[latin.len()..end]));
        rest = &rest[end..];
    }
    tokens + estimate_latin(rest)
}

fn estimate_latin(text: &str) -> f64 {
    let runs = runs(text);
    let class_at = |index: usize| runs.get(index).map(|(class, _)| *class);
    let cost = |(index, &(class, count)): (usize, &(Class, u32))| {
        let (before, after, length) =
            (class_at(index.wrapping_sub(1)), class_at(index + 1), f64::from(count));
        match class {
            Class::Lower if before == Some(Class::Space) => 1.0 + (length - 8.0).max(0.0) * 0.12,
            Class::Lower => 1.0 + (length - 5.0).max(0.0) * 0.17,
            Class::Upper => (length * 0.4).max(1.0),
            Class::Digit => (length / 3.0).ceil(),
            // A word takes one space before it along, and a number takes none.
            Class::Space => f64::from(u8::from(count > 1) + u8::from(after == Some(Class::Digit))),
            Class::Newline => f64::from(u8::from(before != Some(Class::Punctuation))),
            Class::Punctuation
                if count == 1 && after == Some(Class::Lower) && before != Some(Class::Space) =>
            {
                0.35
            }
            Class::Punctuation => (length * 0.45).max(1.0),
            Class::Symbol => length * 0.9,
        }
    };
    runs.iter().enumerate().map(cost).sum()
}

/// Cuts `text` into pieces of about `most` tokens, between words where it has any.
pub fn pieces(text: &str, most: f64) -> impl Iterator<Item = &str> {
    #[allow(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        clippy::cast_precision_loss,
        reason = "a rough length"
    )]
    let size = ((text.len() as f64 * most / estimate(text).max(1.0)) as usize).max(8);
    let mut rest = text;
    std::iter::from_fn(move || {
        let limit = rest.floor_char_boundary(size);
        let gap = rest[..limit].rfind([' ', '\n']).filter(|&gap| gap > limit / 2 && limit < rest.len());
        let piece;
        (piece, rest) = rest.split_at(gap.map_or(limit, |gap| gap + 1));
        (!piece.is_empty()).then_some(piece)
    })
}

/// The largest count up to `most` that `fits`, given that the smaller ones do.
pub fn largest_fitting(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = (low + high).div_ceil(2);
        if fits(middle) { low = middle } else { high = middle - 1 }
    }
    low
}

/// Joins blocks of Markdown within a budget: the headings, and then the opening of each section.
pub fn fit_markdown(blocks: &[String], budget: f64) -> String {
    if blocks.iter().map(|block| estimate(block) + 1.0).sum::<f64>() <= budget {
        return blocks.join("\n\n");
    }
    // Each part is a piece of a block, with its rank and the block's index.
    let (mut parts, mut distance) = (Vec::new(), 0);
    for (index, block) in blocks.iter().enumerate() {
        let level = block.bytes().take_while(|&byte| byte == b'#').count();
        distance = if level > 0 { 0 } else { distance };
        for piece in pieces(block, (budget / 16.0).max(20.0)) {
            parts.push((if level > 0 { level } else { 7 + distance }, index, piece));
            distance += 1;
        }
    }
    let mut order: Vec<_> = (0..parts.len()).collect();
    order.sort_by_key(|&part| parts[part].0);
    let costs: Vec<_> = parts.iter().map(|(.., piece)| estimate(piece)).collect();
    let render = |count: usize| {
        let mut kept = vec![false; parts.len()];
        order[..count].iter().for_each(|&part| kept[part] = true);
        let (mut text, mut left_out, mut last_block) = (String::new(), 0.0, None);
        for (part, &(_, block, piece)) in parts.iter().enumerate() {
            let ends_gap = kept[part] || part + 1 == parts.len();
            left_out += if kept[part] { 0.0 } else { costs[part] };
            if ends_gap && left_out > 0.0 {
                let is_in_code = last_block
                    .is_some_and(|last: usize| blocks[last].starts_with("```") && !text.ends_with("```"));
                _ = write!(
                    text,
                    "{}\n\n[… {:.0} tokens left out]",
                    if is_in_code { "\n```" } else { "" },
                    std::mem::take(&mut left_out)
                );
            }
            if kept[part] {
                text.extend([if last_block.replace(block) == Some(block) { "" } else { "\n\n" }, piece]);
            }
        }
        text.trim_start().to_owned()
    };
    render(largest_fitting(parts.len(), |count| estimate(&render(count)) <= budget))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn pieces_make_up_the_text(text in "[a語 \n.]{0,300}", most in 1.0f64..40.0) {
            prop_assert_eq!(pieces(&text, most).collect::<String>(), text);
        }
    }

    #[test]
    fn markdown_keeps_each_heading_and_closes_cut_code() {
        let code = format!("```\n{}```", "let a = 1;\n".repeat(200));
        let blocks = ["# One".into(), code, "# Two".into(), "Words here. ".repeat(200)];
        let fitted = fit_markdown(&blocks, 200.0);
        assert!(estimate(&fitted) <= 200.0 && fitted.contains("# Two\n\nWords here."), "{fitted}");
        assert_eq!(fitted.matches("```").count(), 2);
    }
}
