//! Keeps the start and the end of a text that outgrows `maxBytes`.

use std::collections::VecDeque;

pub struct Cap {
    limit: usize,
    head: Vec<u8>,
    /// One byte longer than its share, to tell whether the share starts on a new line.
    tail: VecDeque<u8>,
    total: usize,
}

impl Cap {
    pub fn new(limit: usize) -> Self {
        Self { limit, head: Vec::new(), tail: VecDeque::new(), total: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub fn push(&mut self, text: &[u8]) {
        self.total += text.len();
        let (head, tail) = text.split_at(text.len().min(self.limit / 2 - self.head.len()));
        self.head.extend_from_slice(head);
        let room = self.limit - self.limit / 2 + 1;
        let tail = &tail[tail.len().saturating_sub(room)..];
        self.tail.drain(..(self.tail.len() + tail.len()).saturating_sub(room));
        self.tail.extend(tail);
    }

    /// How many bytes of the head and of the tail are shown.
    fn shown(&self) -> (usize, usize) {
        if self.total <= self.limit {
            return (self.head.len(), self.tail.len());
        }
        let head = memchr::memrchr(b'\n', &self.head)
            .map_or_else(|| super::whole_characters(&self.head).len(), |end| end + 1);
        let last = self.tail.len() - 1;
        let line_start = self.tail.iter().take(last).position(|&byte| byte == b'\n');
        let character_start = || self.tail.iter().skip(1).position(|&byte| byte & 0xC0 != 0x80);
        (head, last - line_start.or_else(character_start).unwrap_or(last))
    }

    pub fn kept(&self) -> usize {
        let (head, tail) = self.shown();
        head + tail
    }

    pub fn omitted(&self) -> usize {
        self.total - self.kept()
    }

    pub fn render(&self) -> Vec<u8> {
        let (head, tail) = self.shown();
        let mut text = self.head[..head].to_vec();
        let omitted = self.total - head - tail;
        if omitted > 0 {
            if text.last().is_some_and(|&byte| byte != b'\n') {
                text.push(b'\n');
            }
            text.extend(format!("[ego-native: {omitted} bytes of output left out]\n").bytes());
        }
        text.extend(self.tail.range(self.tail.len() - tail..));
        text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn shows_a_true_start_and_end(chunks in prop::collection::vec("[aé😀\n]{0,12}", 0..12), limit in 1usize..60) {
            let mut cap = Cap::new(limit);
            for chunk in &chunks {
                cap.push(chunk.as_bytes());
            }
            let (whole, shown) = (chunks.concat(), String::from_utf8(cap.render()).unwrap());
            if whole.len() <= limit {
                prop_assert_eq!(shown, whole);
            } else {
                let marker = format!("[ego-native: {} bytes of output left out]\n", cap.omitted());
                let (head, tail) = shown.split_once(&marker).unwrap();
                let head = &head[..whole.len() - cap.omitted() - tail.len()];
                prop_assert!(whole.starts_with(head) && whole.ends_with(tail));
                prop_assert!(head.len() + tail.len() <= limit);
            }
        }
    }
}
