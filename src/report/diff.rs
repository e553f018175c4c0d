//! A capped line diff that ends in bounded time.

use std::time::Duration;

use similar::{ChangeTag, DiffTag, TextDiff};

use super::message::SUMMARY_COLUMNS;
use super::terminal::{BOLD, CYAN, DIM, GREEN, Look, RED};

/// Past this the diff is still true, but no longer the shortest.
const SEARCH_TIME: Duration = Duration::from_millis(500);
const CONTEXT_LINES: usize = 3;

pub fn render(name: &str, before: &str, after: &str, most_changes: usize, look: Look) -> String {
    let name = look.paint(BOLD, &look.clip(name, SUMMARY_COLUMNS));
    if before == after {
        return format!("{name} (no changes)\n");
    }
    let diff = TextDiff::configure().timeout(SEARCH_TIME).diff_lines(before, after);
    let edits = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    let (removed, added) =
        edits.fold((0, 0), |(old, new), op| (old + op.old_range().len(), new + op.new_range().len()));
    let shows_returns = !(is_all_crlf(before) && is_all_crlf(after));

    let (mut lines, mut shown) = (vec![format!("{name} (+{added} -{removed})")], 0);
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let Some(first) = group.first().filter(|_| shown < most_changes) else { break };
        lines.push(look.paint(
            CYAN,
            &format!("@@ -{} +{} @@", first.old_range().start + 1, first.new_range().start + 1),
        ));
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            if shown == most_changes && shown < added + removed {
                break;
            }
            let (sign, style) = match change.tag() {
                ChangeTag::Equal => (' ', DIM),
                ChangeTag::Delete => ('-', RED),
                ChangeTag::Insert => ('+', GREEN),
            };
            let (line, is_edit) = (change.value(), sign != ' ');
            let ending = if is_edit && shows_returns && line.trim_end_matches('\n').ends_with('\r') {
                "\\r"
            } else {
                ""
            };
            let text = look.clip(line.trim_end_matches(['\n', '\r']), SUMMARY_COLUMNS);
            lines.push(look.paint(style, &format!("{sign}{text}{ending}")));
            if is_edit && change.missing_newline() && before.ends_with('\n') != after.ends_with('\n') {
                lines.push("\\ No newline at end of file".into());
            }
            shown += usize::from(is_edit);
        }
    }
    if shown < added + removed {
        lines.push(format!("{} {} more changes", look.pick("…", "..."), added + removed - shown));
    }
    lines.join("\n") + "\n"
}

fn is_all_crlf(text: &str) -> bool {
    text.matches("\r\n").count() == text.matches('\n').count()
}
