//! Splits a byte stream into NUL-terminated frames, in time linear in its size.

use std::io;

#[derive(Default)]
pub struct Frames {
    partial: Vec<u8>,
}

impl Frames {
    /// Calls `deliver` with each frame that `bytes` completes. Fails on one over `largest` bytes.
    pub fn feed(
        &mut self,
        mut bytes: &[u8],
        largest: usize,
        mut deliver: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let end = memchr::memchr(0, bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            if self.partial.len() + piece.len() > largest {
                return Err(io::Error::other(format!("a message is over the limit of {largest} bytes")));
            }
            let Some(end) = end else {
                self.partial.extend_from_slice(piece);
                return Ok(());
            };
            if self.partial.is_empty() {
                deliver(piece);
            } else {
                self.partial.extend_from_slice(piece);
                deliver(&std::mem::take(&mut self.partial));
            }
            bytes = &bytes[end + 1..];
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_split_wherever_reads_end(text in "[a😀é\0]{0,60}", read_size in 1usize..20) {
            let (mut frames, mut found) = (Frames::default(), Vec::new());
            for read in text.as_bytes().chunks(read_size) {
                frames.feed(read, 1000, |frame| found.push(String::from_utf8(frame.to_vec()).unwrap())).unwrap();
            }
            let mut expected: Vec<_> = text.split('\0').collect();
            expected.pop();
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn refuses_an_endless_frame() {
        let mut frames = Frames::default();
        frames.feed(b"123456", 10, |_| unreachable!()).unwrap();
        assert!(frames.feed(b"123456", 10, |_| unreachable!()).is_err());
    }
}
