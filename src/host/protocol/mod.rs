//! What a client and the hub say to each other, in one process or across the keeper's socket.
//!
//! `js/host/protocol.ts` is generated from these types.

mod calls;
mod notes;
mod records;
#[cfg(test)]
mod typescript;

pub use self::calls::*;
pub use self::notes::*;
pub use self::records::*;
use super::ids::SpaceId;

/// The first byte of a frame on the keeper's socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Cdp = b'c',
    /// A [`Request`] on the way in, a [`Note`] on the way out.
    Control = b'n',
}

impl Kind {
    pub fn frame(self, body: &[u8]) -> Vec<u8> {
        let mut frame = Vec::with_capacity(body.len() + 2);
        frame.push(self as u8);
        frame.extend_from_slice(body);
        frame
    }

    pub fn unframe(frame: &[u8]) -> Option<(Self, &[u8])> {
        let (tag, body) = frame.split_first()?;
        [Self::Cdp, Self::Control].into_iter().find(|kind| *kind as u8 == *tag).map(|kind| (kind, body))
    }
}

/// Where the hub puts a client's messages. It must never block.
pub trait Peer: Send + Sync {
    fn deliver(&self, kind: Kind, body: &[u8]);

    /// For what has been masked already, or must not be.
    fn deliver_as_is(&self, kind: Kind, body: &[u8]) {
        self.deliver(kind, body);
    }

    fn note(&self, note: &Note<'_>) {
        self.deliver(Kind::Control, &serde_json::to_vec(note).unwrap_or_default());
    }
}

/// Before each DevTools command a client puts the id of its selected space, or none for `default`, and a blank.
pub fn split_space(body: &[u8]) -> (Option<SpaceId>, &[u8]) {
    let (digits, command) = body.split_at(body.iter().take_while(|byte| byte.is_ascii_digit()).count());
    (serde_json::from_slice(digits).ok(), command.strip_prefix(b" ").unwrap_or(command))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_frame_gives_back_its_body(body in prop::collection::vec(1u8.., 0..40), is_cdp: bool) {
            let kind = if is_cdp { Kind::Cdp } else { Kind::Control };
            let frame = kind.frame(&body);
            prop_assert_eq!(Kind::unframe(&frame), Some((kind, &body[..])));
        }

        #[test]
        fn a_request_that_parses_says_what_its_json_says(place: prop::sample::Index, byte: u8) {
            let mut text = br#"{"id":7,"call":"claimTaskSpace","space":12,"name":"a\u00e9"}"#.to_vec();
            *place.get_mut(&mut text) = byte;
            if let Ok(Request { id, call }) = crate::json::parse(&text) {
                let reference: Value = crate::json::parse(&text).unwrap();
                let Call::ClaimTaskSpace { space, name } = call else { panic!("another call: {call:?}") };
                prop_assert_eq!((Some(id), Some(space)), (reference["id"].as_u64(), reference["space"].as_i64()));
                prop_assert_eq!(name.as_deref(), reference["name"].as_str());
            }
        }
    }
}
