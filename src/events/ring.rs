//! Message bytes, oldest first, packed into large blocks that are reused.

use std::collections::VecDeque;

use super::interests::Address;

const BLOCK: usize = 256 << 10;

#[derive(Clone, Copy)]
struct Entry {
    /// Counts blocks since the ring was made.
    block: usize,
    start: usize,
    length: usize,
    address: Address,
}

#[derive(Default)]
pub struct Ring {
    entries: VecDeque<Entry>,
    blocks: VecDeque<Vec<u8>>,
    first_block: usize,
    spare: Vec<u8>,
    bytes: usize,
}

impl Ring {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The block to append the next message to, with room for `size` more bytes.
    pub fn tail(&mut self, size: usize) -> &mut Vec<u8> {
        if self.blocks.back().is_none_or(|block| block.capacity() - block.len() < size) {
            if self.blocks.back().is_some_and(Vec::is_empty) {
                self.blocks.pop_back();
            }
            let mut block = std::mem::take(&mut self.spare);
            block.clear();
            block.reserve_exact(size.max(BLOCK));
            self.blocks.push_back(block);
        }
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }

    /// Keeps the last `length` bytes of the tail as a message.
    pub fn commit(&mut self, length: usize, address: Address) {
        let last = self.blocks.len() - 1;
        let start = self.blocks[last].len() - length;
        self.entries.push_back(Entry { block: self.first_block + last, start, length, address });
        self.bytes += length;
    }

    pub fn push(&mut self, message: &[u8], address: Address) {
        self.tail(message.len()).extend_from_slice(message);
        self.commit(message.len(), address);
    }

    pub fn oldest(&self) -> Option<&[u8]> {
        self.entries.front().map(|entry| entry.text(&self.blocks, self.first_block))
    }

    pub fn drop_oldest(&mut self) {
        self.bytes -= self.entries.pop_front().map_or(0, |entry| entry.length);
        self.free_unused_blocks();
    }

    fn free_unused_blocks(&mut self) {
        let needed = self.entries.front().map_or(self.first_block + self.blocks.len(), |entry| entry.block);
        while self.first_block < needed {
            self.first_block += 1;
            if let Some(block) = self.blocks.pop_front().filter(|block| block.capacity() <= 4 * BLOCK) {
                self.spare = block;
            }
        }
    }

    /// Removes the messages for which `take` returns true.
    pub fn extract(&mut self, mut take: impl FnMut(&[u8], Address) -> bool) {
        let Self { entries, blocks, first_block, bytes, .. } = self;
        entries.retain(|entry| {
            let taken = take(entry.text(blocks, *first_block), entry.address);
            *bytes -= if taken { entry.length } else { 0 };
            !taken
        });
        self.free_unused_blocks();
        // A few small survivors must not pin many blocks.
        if self.blocks.iter().map(Vec::len).sum::<usize>() > 2 * (self.bytes + BLOCK) {
            let old = std::mem::take(self);
            for entry in &old.entries {
                self.push(entry.text(&old.blocks, old.first_block), entry.address);
            }
        }
    }
}

impl Entry {
    fn text<'a>(&self, blocks: &'a VecDeque<Vec<u8>>, first_block: usize) -> &'a [u8] {
        &blocks[self.block - first_block][self.start..self.start + self.length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn survivors_of_a_filter_do_not_pin_their_blocks() {
        let mut ring = Ring::default();
        for _ in 0..100 {
            ring.push(b"small", Address::default());
            ring.push(&vec![0; BLOCK - 5], Address::default());
        }
        ring.extract(|message, _| message != b"small");
        assert_eq!((ring.len(), ring.bytes(), ring.blocks.len()), (100, 500, 1));
    }
}
