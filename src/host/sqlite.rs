//! Finds the blobs in a database of Chromium's, by the published file format, without opening or locking it.

const TABLE_LEAF: u8 = 0x0d;
const LOG_HEADER: usize = 32;
const LOG_FRAME_HEADER: usize = 24;

/// Of each row that fits in one page. `log` is the write-ahead log, or empty.
pub fn blobs<'a>(database: &'a [u8], log: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let page_size = two_bytes(database, 16).filter(|&size| size >= 512).unwrap_or(1 << 16);
    let frames = log.get(LOG_HEADER..).unwrap_or_default().chunks_exact(LOG_FRAME_HEADER + page_size);
    let pages = database.chunks_exact(page_size).chain(frames.map(|frame| &frame[LOG_FRAME_HEADER..]));
    pages.filter(|page| page[0] == TABLE_LEAF).flat_map(|page| {
        let cells = (0..two_bytes(page, 3).unwrap_or(0))
            .filter_map(move |cell| page.get(two_bytes(page, 8 + 2 * cell)?..));
        cells.filter_map(blobs_of_row).flatten()
    })
}

fn blobs_of_row(mut cell: &[u8]) -> Option<Vec<&[u8]>> {
    let size = varint(&mut cell)?;
    let _row_id = varint(&mut cell)?;
    let record = cell.get(..size)?;
    let mut header = record;
    let header_size = varint(&mut header)?;
    let (mut types, mut values) =
        (record.get(record.len() - header.len()..header_size)?, record.get(header_size..)?);
    let mut blobs = Vec::new();
    while let Some(kind) = varint(&mut types) {
        let length =
            [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0].get(kind).copied().unwrap_or_else(|| (kind - 12) / 2);
        let value = values.split_off(..length)?;
        blobs.extend((kind >= 12 && kind % 2 == 0).then_some(value));
    }
    Some(blobs)
}

fn two_bytes(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | usize::from(*bytes.split_off_first()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_damaged_page_gives_only_its_own_bytes(mut page in prop::collection::vec(prop_oneof![0u8..3, any::<u8>()], 512)) {
            page[0] = super::TABLE_LEAF;
            page[16..18].copy_from_slice(&512u16.to_be_bytes());
            prop_assert!(super::blobs(&page, &[]).all(|blob| blob.is_empty() || page.as_ptr_range().contains(&blob.as_ptr())));
        }
    }
}
