//! Events as the text of a JSON array, which V8 parses in one call.

use super::skip;

/// An array of about this size stays in the processor's cache.
const BATCH_BYTES: usize = 96 << 10;

#[derive(Default)]
pub struct Batch(Vec<u8>);

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A larger event gets a batch of its own.
    pub fn has_room_for(&self, message: &[u8]) -> bool {
        self.is_empty() || self.0.len() + message.len() + 2 <= BATCH_BYTES
    }

    pub fn push(&mut self, message: &[u8]) {
        if self.is_empty() {
            self.0.reserve(BATCH_BYTES.max(message.len() + 2));
        }
        self.0.push(if self.is_empty() { b'[' } else { b',' });
        self.0.extend_from_slice(message);
    }

    /// Hands the array to `convert`, and starts anew.
    pub fn close<T>(&mut self, convert: impl FnOnce(&[u8]) -> T) -> T {
        self.0.push(b']');
        let converted = convert(&self.0);
        self.0.clear();
        converted
    }
}

/// The events of a drained array one by one, for when one of them keeps it from parsing.
pub fn split_batch(batch: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + memchr::memchr(b'{', &batch[at..])?;
        (at, _) = skip::container(batch, start)?;
        Some(&batch[start..at])
    })
}
