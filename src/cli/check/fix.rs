//! `check --fix`

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::analysis::edits::EditedFile;
use crate::cli::complain;
use crate::engine::model::finding::printable;
use crate::manifest::{self, Source};

pub fn show(edited: &[EditedFile]) -> Result<()> {
    Ok(crate::cli::print(|out| {
        edited
            .iter()
            .try_for_each(|one| write!(out, "{}", diff(one)))
    })?)
}

/// Where the lines around an edit may hold a credential, only the edit itself is shown.
fn diff(edited: &EditedFile) -> String {
    let name = printable(&edited.file.path.to_string_lossy());
    let edits = edited.edits.iter();
    let each = edits.map(|edit| {
        format!(
            "{name}:{}: {}\n",
            edit.position.line,
            printable(&format!("{} -> {}", edit.old_text(), edit.text))
        )
    });
    manifest::diff::unified(&name, edited.file.text(), &edited.text)
        .unwrap_or_else(|| each.collect())
}

/// Each file is replaced in one step, so an interrupted run leaves it old or new.
pub fn write(edited: &[EditedFile]) -> Result<()> {
    for EditedFile { file, .. } in edited {
        let is_unchanged = Source::read(&file.location).is_ok_and(|now| now.text == file.text());
        ensure!(
            is_unchanged,
            "{} changed during the run, so nothing was fixed",
            file.path.display()
        );
    }
    for EditedFile { file, edits, text } in edited {
        let bytes = file
            .source
            .as_ref()
            .map_or(text.clone().into(), |source| source.encode(text));
        manifest::write::atomically(&file.location, &bytes)
            .with_context(|| format!("cannot write {}", file.path.display()))?;
        let places: Vec<_> = edits
            .iter()
            .map(|edit| edit.position.line.to_string())
            .collect();
        complain(format_args!(
            "fixed {}, line {}",
            file.path.display(),
            places.join(" and ")
        ));
    }
    Ok(())
}

pub fn is_on_disk(file: &crate::workspace::File) -> bool {
    *file.path != *Path::new("-")
}
