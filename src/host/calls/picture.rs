//! The record's picture of a tab. What is sensitive is covered in the picture, and never in the page.

use std::time::Duration;

use data_encoding::BASE64;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::timeout;

use crate::host::cdp::Command;
use crate::host::guard::mask::{About, Audience};
use crate::host::hub::Hub;
use crate::host::ids::TargetId;
use crate::host::snapshot::FrameReader;

const ONE_ANSWER: Duration = Duration::from_secs(1);
const QUALITY: u8 = 55;
const DEEPEST_FRAME: u32 = 4;
/// Scaling spreads a pixel over its neighbours.
const MARGIN: f64 = 3.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// What a document has in its viewport.
#[derive(Deserialize)]
struct Survey {
    width: f64,
    fields: Vec<Area>,
    texts: Vec<(String, Area)>,
    frames: Vec<(i64, Area)>,
}

/// A JPEG. There is none of a page that cannot say what is to be covered.
pub async fn take(hub: &Hub, target: &TargetId) -> Option<Vec<u8>> {
    let reader = timeout(ONE_ANSWER, FrameReader::open(hub, target, target, None)).await.ok()?.ok()?;
    let (_, mut covers) = find_covers(hub, target, &reader, 0).await?;
    if covers.is_empty() {
        return BASE64.decode(next_frame(hub, target, "jpeg").await?.as_bytes()).ok();
    }
    // A JPEG would keep traces of the text around a cover.
    let png = next_frame(hub, target, "png").await?;
    let (width, moved) = find_covers(hub, target, &reader, 0).await?;
    covers.extend(moved);
    let header = BASE64.decode(png.as_bytes().get(..32)?).ok()?;
    let scale = f64::from(u32::from_be_bytes(header.get(16..20)?.try_into().ok()?)) / width;
    let in_picture = |area: &Area| Area {
        x: (area.x * scale - MARGIN).floor(),
        y: (area.y * scale - MARGIN).floor(),
        width: area.width * scale + 2.0 * MARGIN + 1.0,
        height: area.height * scale + 2.0 * MARGIN + 1.0,
    };
    let covers: Vec<_> = covers.iter().map(in_picture).collect();
    let drawing = json!({ "marks": [], "covers": covers, "coverColor": "#8a8f98", "format": "jpeg", "quality": QUALITY });
    BASE64.decode(timeout(2 * ONE_ANSWER, reader.draw_on(&png, &drawing)).await.ok()?.ok()?.as_bytes()).ok()
}

/// With the width of the viewport. A frame that holds something sensitive, or does not answer, is covered whole.
async fn find_covers<'hub>(
    hub: &'hub Hub,
    tab: &TargetId,
    reader: &FrameReader<'hub>,
    depth: u32,
) -> Option<(f64, Vec<Area>)> {
    let mask = hub.mask();
    // A cover too many costs a picture little, so a card's short code is covered wherever it stands.
    let about = About { audience: Audience::Archive, ..About::tab(tab) };
    let with_texts = json!(mask.read().applies_to(about));
    let survey = timeout(ONE_ANSWER, reader.call("survey", &with_texts)).await.ok()?.ok()?;
    let Survey { width, fields: mut covers, texts, frames } = crate::json::parse(survey.as_bytes()).ok()?;
    covers.extend(texts.iter().filter(|(text, _)| mask.read().hides(text, about)).map(|(_, area)| area));
    let is_clear = async |element: i64| {
        let frame =
            reader.frame_in(*reader.node_ids("nodesOf", json!([element])).await.ok()?.first()?).await?;
        let inner = FrameReader::open(hub, tab, &frame, Some(reader)).await.ok()?;
        Some(depth < DEEPEST_FRAME && covers_in_frame(hub, tab, &inner, depth + 1).await?.1.is_empty())
    };
    let verdicts = join_all(frames.iter().map(|&(element, _)| timeout(ONE_ANSWER, is_clear(element)))).await;
    let unclear = frames.iter().zip(verdicts).filter(|(_, verdict)| *verdict != Ok(Some(true)));
    covers.extend(unclear.map(|((_, area), _)| area));
    Some((width, covers))
}

fn covers_in_frame<'a, 'hub: 'a>(
    hub: &'hub Hub,
    tab: &'a TargetId,
    reader: &'a FrameReader<'hub>,
    depth: u32,
) -> futures_util::future::BoxFuture<'a, Option<(f64, Vec<Area>)>> {
    Box::pin(find_covers(hub, tab, reader, depth))
}

/// Of a screencast, since a scaled screenshot would change the page's metrics under the next click.
async fn next_frame(hub: &Hub, target: &TargetId, format: &str) -> Option<String> {
    let cast = json!({ "format": format, "quality": QUALITY, "maxWidth": 640, "maxHeight": 640 });
    let (session, frame) = hub.start_screencast(target, cast)?;
    let frame = timeout(ONE_ANSWER, frame).await;
    hub.tell(Some(&session), Command::bare("Page.stopScreencast"));
    frame.ok()?.ok()
}
