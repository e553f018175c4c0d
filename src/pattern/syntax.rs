//! Respells a JavaScript pattern, which V8 has already accepted, for `fancy-regex`.

use std::fmt::Write;

const WORD: &str = "[0-9A-Za-z_]";
const ANYTHING: &str = r"[\s\S]";
const NOTHING: &str = r"[^\s\S]";

pub fn translate(source: &str, flags: &str) -> String {
    let modes: String = flags.chars().filter(|flag| "im".contains(*flag)).collect();
    let mut translation = Translation { rest: source, flags, output: String::new(), class_depth: 0 };
    while let Some(character) = translation.next() {
        translation.add(character);
    }
    let anchor = if flags.contains('y') { r"\A" } else { "" };
    format!("{anchor}(?{modes}:{})", translation.output)
}

struct Translation<'a> {
    rest: &'a str,
    flags: &'a str,
    output: String,
    class_depth: usize,
}

impl Translation<'_> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn copy_through(&mut self, first: &str, last: char) {
        let (copied, rest) = self.rest.split_at(self.rest.find(last).map_or(0, |at| at + 1));
        self.output.extend([first, copied]);
        self.rest = rest;
    }

    fn add(&mut self, character: char) {
        let in_class = self.class_depth > 0;
        let has_set_operations = self.flags.contains('v');
        match character {
            '\\' => self.add_escape(),
            '[' if !in_class || has_set_operations => self.open_class(),
            ']' if in_class => {
                self.class_depth -= 1;
                self.output.push(']');
            }
            '-' if in_class && !has_set_operations && !self.is_range() => self.add_literal('-'),
            '[' | '&' | '~' if in_class && !has_set_operations => self.add_literal(character),
            '.' if !in_class && self.flags.contains('s') => self.output.push_str(ANYTHING),
            '.' if !in_class => self.output.push_str(r"[^\n\r\x{2028}\x{2029}]"),
            '{' if !in_class && self.is_quantifier() => self.copy_through("{", '}'),
            '{' | '}' | ']' => self.add_literal(character),
            _ => self.output.push(character),
        }
    }

    fn open_class(&mut self) {
        if self.take("^]") {
            self.output.push_str(ANYTHING);
        } else if self.take("]") {
            self.output.push_str(NOTHING);
        } else {
            self.class_depth += 1;
            self.output.push('[');
        }
    }

    /// A dash beside a class such as `\w` is only a dash.
    fn is_range(&self) -> bool {
        let is_before_class =
            [r"\d", r"\D", r"\s", r"\S", r"\w", r"\W"].iter().any(|class| self.rest.starts_with(class));
        !is_before_class && !self.output.ends_with([']', '[', '-'])
    }

    fn is_quantifier(&self) -> bool {
        self.rest.split_once('}').is_some_and(|(bounds, _)| {
            bounds.starts_with(|first: char| first.is_ascii_digit())
                && bounds.splitn(2, ',').all(|bound| bound.bytes().all(|byte| byte.is_ascii_digit()))
        })
    }

    fn add_escape(&mut self) {
        let Some(letter) = self.next() else { return };
        let is_unicode = self.flags.contains(['u', 'v']);
        let in_class = self.class_depth > 0;
        match letter {
            'd' => self.output.push_str("[0-9]"),
            'D' => self.output.push_str("[^0-9]"),
            'w' => self.output.push_str(WORD),
            'W' => self.output.push_str("[^0-9A-Za-z_]"),
            's' | 'S' => _ = write!(self.output, r"[\{letter}]"),
            'b' if in_class => self.add_literal('\u{8}'),
            'b' => _ = write!(self.output, "(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))"),
            'B' if !in_class => _ = write!(self.output, "(?:(?<={WORD})(?={WORD})|(?<!{WORD})(?!{WORD}))"),
            'f' | 'n' | 'r' | 't' | 'v' => self.output.extend(['\\', letter]),
            '1'..='9' if !in_class => self.output.extend(['\\', letter]),
            '0' => self.add_literal('\0'),
            'k' if self.rest.starts_with('<') => self.copy_through(r"\k", '>'),
            'p' | 'P' if is_unicode => self.copy_through(&format!(r"\{letter}"), '}'),
            'u' if is_unicode && self.rest.starts_with('{') => self.copy_through(r"\x", '}'),
            'c' => {
                let control = self.next().and_then(|letter| char::from_u32(u32::from(letter) % 32));
                self.add_literal(control.unwrap_or('c'));
            }
            'x' => {
                let coded = self.hexadecimal(2).and_then(|unit| char::from_u32(unit.into()));
                self.add_literal(coded.unwrap_or('x'));
            }
            'u' => {
                let coded = self.utf16();
                self.add_literal(coded.unwrap_or('u'));
            }
            _ => self.add_literal(letter),
        }
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u16> {
        let unit = u16::from_str_radix(self.rest.get(..digits)?, 16).ok()?;
        self.rest = &self.rest[digits..];
        Some(unit)
    }

    fn utf16(&mut self) -> Option<char> {
        let first = self.hexadecimal(4)?;
        let is_paired = (0xD800..0xDC00).contains(&first) && self.take(r"\u");
        let second = is_paired.then(|| self.hexadecimal(4)).flatten();
        let decoded = char::decode_utf16([first].into_iter().chain(second)).next()?;
        Some(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn add_literal(&mut self, character: char) {
        _ = write!(self.output, r"\x{{{:x}}}", u32::from(character));
    }
}
