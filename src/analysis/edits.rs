//! `check --fix`: repairs as edits to the text of files, so that comments and layout stay.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::{Entry, Located, Scope};
use crate::engine::languages::yaml::write::{self, Quotes};
use crate::engine::languages::yaml::{self, Position};
use crate::engine::model::finding::{Finding, Repair};
use crate::manifest::Syntax;
use crate::workspace::{BuiltObject, File};

#[derive(Clone)]
pub struct TextEdit {
    pub file: Arc<File>,
    /// Within one line.
    pub bytes: Range<usize>,
    pub position: Position,
    pub text: String,
}

impl TextEdit {
    /// `None` if the finding has no repair, or its value is not written out in one place. `value`
    /// is the object's own.
    pub(super) fn of(
        finding: &Finding,
        object: &BuiltObject,
        value: &Value,
        scope: &Scope,
    ) -> Option<Self> {
        match finding.repair.as_deref()? {
            Repair::Replace(new) => {
                let path = &finding.path;
                let site = object.site_of(path, value);
                let location = site.location().filter(|_| !site.is_rendered())?;
                let bytes = location.start..location.end;
                let written = site.file().text().get(bytes.clone())?;
                // An alias, a variable or a template may stand there instead.
                let old = yaml::parse(written).ok().filter(|old| {
                    path.resolve(value)
                        .is_some_and(|own| spelling(own) == spelling(old))
                })?;
                let text = match Quotes::of(written) {
                    _ if !old.is_string() => spelling(new),
                    quotes => write::string(&spelling(new), quotes),
                };
                Some(Self {
                    file: site.file().clone(),
                    bytes,
                    position: location.position,
                    text,
                })
            }
            Repair::Add { object, beside } => {
                let site = scope.definitions(beside).last()?.object.as_ref()?.site();
                let document = site.file().document_at(site.document_offset()?)?;
                (document.syntax == Syntax::Yaml).then(|| Self::at_end(site.file(), object))
            }
        }
    }

    fn at_end(file: &Arc<File>, object: &Value) -> Self {
        let old = file.text();
        let last_line = old.rsplit('\n').next().unwrap_or_default();
        let start = if last_line.is_empty() { "" } else { "\n" };
        let text = format!("{start}---\n{}", write::document(object));
        Self {
            file: file.clone(),
            bytes: old.len()..old.len(),
            position: Position {
                line: old.split('\n').count(),
                column: last_line.chars().count() + 1,
            },
            text: if old.contains("\r\n") {
                text.replace('\n', "\r\n")
            } else {
                text
            },
        }
    }

    /// What it takes out.
    pub fn old_text(&self) -> &str {
        self.file.text().get(self.bytes.clone()).unwrap_or_default()
    }
}

fn spelling(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// A file with its edits made.
pub struct EditedFile {
    pub file: Arc<File>,
    pub edits: Vec<TextEdit>,
    pub text: String,
}

/// Each file that the findings' edits change, and that `may_rewrite` allows.
pub fn edited_files(entries: &[Entry], may_rewrite: impl Fn(&File) -> bool) -> Vec<EditedFile> {
    let mut by_file = BTreeMap::<&Path, Vec<TextEdit>>::new();
    for edit in findings(entries).filter_map(|(_, located)| located.edit.as_ref()) {
        if may_rewrite(&edit.file) {
            by_file
                .entry(&edit.file.location)
                .or_default()
                .push(edit.clone());
        }
    }
    by_file.into_values().filter_map(apply).collect()
}

fn apply(mut edits: Vec<TextEdit>) -> Option<EditedFile> {
    edits.sort_by(|a, b| (a.bytes.start, &a.text).cmp(&(b.bytes.start, &b.text)));
    edits.dedup_by(|a, b| a.bytes == b.bytes && a.text == b.text);
    // Two overlays can want different values in one place of their base.
    let is_contested = |edit: &TextEdit| {
        edits.iter().any(|other| {
            !edit.bytes.is_empty() && other.bytes == edit.bytes && other.text != edit.text
        })
    };
    let edits: Vec<_> = edits
        .iter()
        .filter(|edit| !is_contested(edit))
        .cloned()
        .collect();
    let file = edits.first()?.file.clone();
    let mut text = String::new();
    let mut copied = 0;
    for edit in &edits {
        text += file.text().get(copied..edit.bytes.start)?;
        text += &edit.text;
        copied = edit.bytes.end;
    }
    text += file.text().get(copied..)?;
    Some(EditedFile { file, edits, text })
}

fn findings(entries: &[Entry]) -> impl Iterator<Item = (&Entry, &Located)> {
    entries
        .iter()
        .flat_map(|entry| entry.findings.iter().map(move |located| (entry, located)))
}

/// The first finding that the edits would bring in.
pub fn first_new<'a>(before: &[Entry], after: &'a [Entry]) -> Option<&'a Located> {
    let identity = |entry: &Entry, located: &Located| {
        (
            entry.identity.label(),
            located.finding.rule,
            located.finding.path.clone(),
            located.finding.severity.as_str(),
        )
    };
    let mut allowance = HashMap::<_, usize>::new();
    for (entry, located) in findings(before) {
        *allowance.entry(identity(entry, located)).or_default() += 1;
    }
    let mut is_new = |(entry, located): &(&Entry, &Located)| match allowance
        .get_mut(&identity(entry, located))
    {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    };
    findings(after)
        .find(&mut is_new)
        .map(|(_, located)| located)
}
