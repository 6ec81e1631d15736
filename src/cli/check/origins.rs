//! Points findings in the output of kustomize or helm at the files that people edit.

use crate::manifest::locate::Locations;
use crate::manifest::{Document, Parsed, documents};
use crate::report::Entry;
use crate::workspace::{FileId, Origin, Rendered, Workspace};

/// `document` is the part of `file` that the entry is about.
pub fn trace_back<'a>(
    entry: &mut Entry<'a>,
    workspace: &'a Workspace,
    file: FileId,
    document: &Document<'_>,
) {
    let Some(rendered) = &workspace.files[file].rendered else {
        return;
    };
    entry.line = None;
    for located in &mut entry.findings {
        located.position = None;
        located.excerpt = None;
    }
    match rendered {
        Rendered::Helm(templates) => {
            let template = templates
                .iter()
                .find(|(offset, _)| *offset == document.offset);
            entry.file = template.map(|(_, path)| path.as_path()).or(entry.file);
        }
        Rendered::Kustomize(origins) => {
            if let Some(origin) = best_fit(entry, origins) {
                move_to(entry, workspace, origin);
            }
        }
    }
}

/// kustomize may have added to the name. `None` if two objects fit equally well.
fn best_fit<'a>(entry: &Entry<'_>, origins: &'a [Origin]) -> Option<&'a Origin> {
    let kind = entry.identity.kind.as_ref()?;
    let name = entry.identity.name.as_ref()?;
    let fit = |one: &&Origin| (one.name.len(), one.namespace == entry.identity.namespace);
    let candidates = origins
        .iter()
        .filter(|one| one.kind == *kind && name.contains(&one.name));
    let best = candidates.clone().max_by_key(fit)?;
    let mut equals = candidates.filter(|other| fit(other) == fit(&best));
    equals
        .all(|other| other.file == best.file && other.offset == best.offset)
        .then_some(best)
}

fn move_to<'a>(entry: &mut Entry<'a>, workspace: &'a Workspace, origin: &Origin) {
    let Ok(source) = &workspace.files[origin.file].source else {
        return;
    };
    let mut documents = documents(&source.text).into_iter();
    let Some(document) = documents.find(|document| document.offset == origin.offset) else {
        return;
    };
    let findings = entry.findings.iter();
    let paths: Vec<_> = findings
        .map(|one| origin.path.clone().join(&one.finding.path))
        .collect();
    let locations = Locations::find(&document, paths.iter().chain([&origin.path]));
    let showable = Parsed::new(source, document).showable();
    entry.file = Some(&source.path);
    entry.line = Some(locations.of(&origin.path).position.line);
    for (located, path) in entry.findings.iter_mut().zip(&paths) {
        let location = locations.of(path);
        located.position = Some(location.position);
        located.excerpt = showable.as_ref().and_then(|text| text.excerpt(location));
    }
}
