//! Moves an editor's `# yaml-language-server: $schema=` comment along with its object.

use super::Migrated;
use crate::engine::model::kind::Gvk;
use crate::manifest::Document;

/// `parts` are the migrated `documents`.
pub fn move_along(documents: &[Document<'_>], parts: &mut [Migrated]) {
    for (index, document) in documents.iter().enumerate() {
        let Some(part) = parts.get(index).filter(|part| part.text != document.text) else {
            continue;
        };
        let edited = Document {
            text: &part.text,
            ..*document
        };
        let old = document.parse().unwrap_or_default();
        let new = edited.parse().unwrap_or_default();
        let Some((old, new)) = Gvk::of(&old).zip(Gvk::of(&new)).filter(|(a, b)| a != b) else {
            continue;
        };
        // The comment may stand above the `---`, in a document of its own.
        let is_empty = |above: &usize| documents[*above].parse().is_ok_and(|one| one.is_null());
        for at in index
            .checked_sub(1)
            .filter(is_empty)
            .into_iter()
            .chain([index])
        {
            let lines = parts[at].text.split_inclusive('\n');
            parts[at].text = lines.map(|line| moved(line, old, new)).collect();
        }
    }
}

/// Catalogues name a schema `GROUP/kind_version.json` or `kind-group-version.json`.
fn moved(line: &str, old: Gvk<'_>, new: Gvk<'_>) -> String {
    let old_kind = old.kind.to_lowercase();
    let address = line.split_once("$schema").filter(|_| line.starts_with('#'));
    let Some((before, address)) = address.filter(|(_, address)| address.contains(&old_kind)) else {
        return line.to_owned();
    };
    let mut address = address.replace(&old_kind, &new.kind.to_lowercase());
    if !old.group.is_empty() {
        address = address.replace(&format!("/{}/", old.group), &format!("/{}/", new.group));
    }
    for separator in ['_', '-'] {
        let ending = |gvk: Gvk<'_>| format!("{separator}{}.json", gvk.version);
        address = address.replace(&ending(old), &ending(new));
    }
    format!("{before}$schema{address}")
}
