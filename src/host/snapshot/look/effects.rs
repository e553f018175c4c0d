//! Words for what an action has done that changes no line of the page.

use super::super::document::{Effect, EffectKind};
use super::super::quoting::{escape, quote};

pub fn describe(Effect { kind, subject, detail }: &Effect) -> Option<String> {
    let named = if subject.is_empty() { String::new() } else { format!(" {}", quote(subject)) };
    Some(match kind {
        EffectKind::Refused if detail.is_empty() => format!("the browser refused the form, at{named}"),
        EffectKind::Refused => format!("the browser refused the form, at{named}: {}", quote(detail)),
        EffectKind::Formatted => format!("the text{named} is now {}", escape(detail)),
        EffectKind::Unformatted => format!("the text{named} is no longer {}", escape(detail)),
        EffectKind::Redrawn if detail.is_empty() => "a canvas was redrawn: screenshot shows it".into(),
        EffectKind::Redrawn => "a canvas was pressed, and may have been redrawn: screenshot shows it".into(),
        EffectKind::Dragged => format!("dragged{named} by {} px", escape(detail)),
        EffectKind::Prompted => format!("the page asked the browser {}", prompt_of(subject)?),
        EffectKind::Recolored => "the page has changed its colours".into(),
        EffectKind::Wide => {
            format!("[the page is wider than the screen, {}: audit layout says why]", escape(detail))
        }
        EffectKind::Blocked => {
            format!("the page was blocked for {} ms: audit speed says where", escape(detail))
        }
        EffectKind::Overlay => format!("the dev server shows an error: {}", quote(detail)),
    })
}

/// By the name of the function that the page has called.
fn prompt_of(function: &str) -> Option<&'static str> {
    Some(match function {
        "print" => "to print: page.pdf() saves what it would",
        "showOpenFilePicker" => "for a file: upload serves that",
        "showSaveFilePicker" | "showDirectoryPicker" => {
            "for a place on the disk, which only a person can choose"
        }
        "get" | "create" => "for a passkey, which only a person can give",
        "getCurrentPosition" | "watchPosition" => "for permission to know the location",
        "getUserMedia" | "getDisplayMedia" => {
            "for permission to use the camera, the microphone or the screen"
        }
        "requestPermission" => "for permission to show notifications",
        _ => return None,
    })
}
