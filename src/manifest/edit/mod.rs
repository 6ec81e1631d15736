//! Makes edits in a document's text, and leaves every other byte as it is.

mod splice;
mod tree;

use std::collections::HashMap;

use serde_json::Value;

use self::splice::Splicer;
use self::tree::Tree;
use super::Document;
use crate::engine::alias::edit::Edit;
use crate::engine::model::path::Segment;

/// The new text, once it is known to hold the intended value and every comment. `None` where it
/// would not, as when an edit falls on something that an anchor shares.
pub fn apply(document: &Document<'_>, value: &Value, edits: &[Edit]) -> Option<String> {
    let mut intended = value.clone();
    edits
        .iter()
        .try_for_each(|edit| edit.apply(&mut intended))?;
    let line_end = ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|end| document.text.contains(end))
        .unwrap_or("\n");

    let mut text = document.text.to_owned();
    let mut tree = Tree::parse(&text, document.syntax.dialect())?;
    let comments = sorted_comments(&text, &tree);
    for round in rounds(edits) {
        let splicer = Splicer {
            text: &text,
            tree: &tree,
            syntax: document.syntax,
            line_end,
        };
        // An edit behind an alias is passed over, since the same edit at the anchor may do its
        // work.
        let mut splices: Vec<_> = round
            .into_iter()
            .filter_map(|edit| splicer.splice(edit))
            .collect();
        splices.sort_by_key(|splice| splice.bytes.start);
        let mut edited = String::with_capacity(text.len());
        let mut done = 0;
        for splice in splices {
            edited.extend([text.get(done..splice.bytes.start)?, &splice.text]);
            done = splice.bytes.end;
        }
        text = edited + text.get(done..)?;
        tree = Tree::parse(&text, document.syntax.dialect())?;
    }
    let result = Document {
        text: &text,
        ..*document
    }
    .parse()
    .ok()?;
    (result == intended && sorted_comments(&text, &tree) == comments).then_some(text)
}

fn sorted_comments(text: &str, tree: &Tree) -> Vec<String> {
    let mut comments: Vec<_> = tree
        .comments
        .iter()
        .filter_map(|bytes| Some(text.get(bytes.clone())?.to_owned()))
        .collect();
    comments.sort();
    comments
}

/// Groups the edits so that no two in a round are in one map, or in a map and another inside it.
/// The text is parsed once for each round, so a List of any length takes a few.
fn rounds(edits: &[Edit]) -> Vec<Vec<&Edit>> {
    let mut rounds: Vec<Vec<&Edit>> = Vec::new();
    // The first round that is free after the edits in a map, and after those in or below it.
    let mut free_at = HashMap::<&[Segment], usize>::new();
    let mut free_below = HashMap::<&[Segment], usize>::new();
    for edit in edits {
        let path = edit.parent.0.as_slice();
        let prefixes = || (0..=path.len()).filter_map(|length| path.get(..length));
        let waits = prefixes()
            .filter_map(|prefix| free_at.get(prefix))
            .chain(free_below.get(path));
        let round = waits.max().copied().unwrap_or_default();
        free_at.insert(path, round + 1);
        for prefix in prefixes() {
            let free = free_below.entry(prefix).or_default();
            *free = (*free).max(round + 1);
        }
        match rounds.get_mut(round) {
            Some(round) => round.push(edit),
            None => rounds.push(vec![edit]),
        }
    }
    rounds
}
