//! A queue of text that keeps its newest part in memory and the rest in an unlinked file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::descriptor::warn;

pub const DEFAULT_MEMORY_LIMIT: usize = 32 << 20;
const PIECE: usize = 1 << 20;

pub struct Held {
    pub memory_limit: usize,
    spill: Option<File>,
    /// The queue is the file's first `spilled` bytes, then `memory`, less the `taken` at its front.
    spilled: usize,
    memory: Vec<u8>,
    taken: usize,
    /// After a failed spill, the size at which another is worth trying.
    retry_at: usize,
}

impl Held {
    pub fn new(memory_limit: usize) -> Self {
        Self { memory_limit, spill: None, spilled: 0, memory: Vec::new(), taken: 0, retry_at: 0 }
    }

    pub fn len(&self) -> usize {
        self.spilled + self.memory.len() - self.taken
    }

    pub fn spilled(&self) -> usize {
        self.spilled.saturating_sub(self.taken)
    }

    pub fn push(&mut self, text: &[u8]) {
        // Once text goes to disk anyway, a small buffer serves as well as a large one.
        let limit = if self.spilled > 0 { self.memory_limit.min(PIECE) } else { self.memory_limit };
        if (PIECE..limit).contains(&self.memory.capacity())
            && self.memory.spare_capacity_mut().len() < text.len()
        {
            reserve_huge_pages(&mut self.memory, limit.min(DEFAULT_MEMORY_LIMIT));
        }
        self.memory.extend_from_slice(text);
        if self.memory.len() > limit.max(self.retry_at)
            && let Err(cause) = self.spill()
        {
            if self.retry_at == 0 {
                let folder = std::env::temp_dir();
                warn(&format!("output stays in memory: cannot spill to {}: {cause}", folder.display()));
            }
            self.retry_at = self.memory.len() * 2;
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.spill {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(self.spilled as u64))?;
        file.write_all(&self.memory)?;
        self.spilled += self.memory.len();
        self.memory.clear();
        self.memory.shrink_to(2 * PIECE);
        Ok(())
    }

    /// The next piece after `skip` bytes, of at most `most` bytes.
    pub fn peek<'a>(&'a self, skip: usize, most: usize, scratch: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let (start, most) = (self.taken + skip, most.min(PIECE));
        match self.spill.as_ref() {
            Some(mut file) if start < self.spilled => {
                scratch.resize(most.min(self.spilled - start), 0);
                file.seek(SeekFrom::Start(start as u64))?;
                file.read_exact(scratch)?;
                Ok(scratch)
            }
            _ => {
                let rest = &self.memory[start - self.spilled..];
                Ok(&rest[..rest.len().min(most)])
            }
        }
    }

    pub fn for_each_piece(&self, skip: usize, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        let (mut seen, mut scratch) = (skip, Vec::new());
        while seen < self.len() {
            let piece = self.peek(seen, PIECE, &mut scratch)?;
            seen += piece.len();
            visit(piece);
        }
        Ok(())
    }

    pub fn consume(&mut self, count: usize) {
        self.taken += count.min(self.len());
        if self.len() == 0 {
            self.clear();
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.memory_limit);
    }
}

/// Faulting a long output in by small pages costs more than copying it. Room that is not used costs nothing.
fn reserve_huge_pages(memory: &mut Vec<u8>, room: usize) {
    // Without the room, the vector grows as usual.
    _ = memory.try_reserve(room);
    #[cfg(target_os = "linux")]
    {
        let before = memory.as_ptr().addr() % rustix::param::page_size();
        // SAFETY: the range is the vector's own, widened to whole pages, and this advice changes no content.
        unsafe {
            let start = memory.as_mut_ptr().wrapping_sub(before).cast();
            libc::madvise(start, before + memory.capacity(), libc::MADV_HUGEPAGE);
        }
    }
}
