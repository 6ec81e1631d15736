//! From sites to lines and columns. Each document is read once, however many sites it has.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::site::{Site, Writing};
use crate::engine::languages::yaml::Position;
use crate::engine::model::path::FieldPath;
use crate::manifest::locate::{Location, Locations};
use crate::manifest::{Document, Excerpt, Parsed, Showable, documents};
use crate::workspace::files::{File, Guess};

/// A place as a report shows it.
#[derive(Clone)]
pub struct Pinpoint {
    pub file: std::sync::Arc<Path>,
    /// `None` in a chart's template, whose lines helm does not give.
    pub position: Option<Position>,
    /// `None` where the text must not be shown, or was not asked for.
    pub excerpt: Option<Excerpt>,
}

impl Pinpoint {
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }
}

/// As `apps/route.yaml:7`, safe to print.
impl std::fmt::Display for Pinpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file = self.file.strip_prefix(".").unwrap_or(&self.file);
        f.write_str(&crate::engine::model::finding::printable(
            &file.to_string_lossy(),
        ))?;
        self.line().map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// One for each site, in their order. The flag beside a site asks for its excerpt.
pub fn pinpoint(sites: &[(Site, bool)]) -> Vec<Pinpoint> {
    let mut by_document = BTreeMap::<_, (&File, Vec<usize>)>::new();
    for (index, (site, _)) in sites.iter().enumerate() {
        if let Writing::Document { file, offset } = &site.writing {
            let document = (std::sync::Arc::as_ptr(file).addr(), *offset);
            by_document
                .entry(document)
                .or_insert((file, Vec::new()))
                .1
                .push(index);
        }
    }
    let found: Vec<_> = by_document
        .into_par_iter()
        .flat_map_iter(|((_, offset), (file, indexes))| in_document(file, offset, sites, indexes))
        .collect();
    let mut pinpoints = vec![None; sites.len()];
    for (index, pinpoint) in found {
        pinpoints[index] = Some(pinpoint);
    }
    let all = pinpoints.into_iter().zip(sites);
    all.map(|(found, (site, _))| found.unwrap_or_else(|| by_itself(site)))
        .collect()
}

fn in_document(
    file: &File,
    offset: usize,
    sites: &[(Site, bool)],
    indexes: Vec<usize>,
) -> Vec<(usize, Pinpoint)> {
    let Some(document) = file.document_at(offset) else {
        return Vec::new();
    };
    let locations = Locations::find(&document, indexes.iter().map(|index| &sites[*index].0.path));
    let wants_excerpt = indexes.iter().any(|index| sites[*index].1);
    let showable = wants_excerpt.then(|| showable(file, document)).flatten();
    let mut found = Vec::with_capacity(indexes.len());
    for index in indexes {
        let (site, wants_excerpt) = &sites[index];
        let location = locations.of(&site.path);
        let showable = showable.as_ref().filter(|_| *wants_excerpt);
        let pinpoint = Pinpoint {
            file: file.path.clone(),
            position: Some(location.position),
            excerpt: showable.and_then(|text| text.excerpt(location)),
        };
        found.push((index, pinpoint));
    }
    found
}

fn showable<'a>(file: &File, document: Document<'a>) -> Option<Showable<'a>> {
    let parsed = Parsed::new(document);
    // In a manifest, a document with no kind may be the rest of a Secret.
    let is_input_of_build = file.guess != Guess::Manifest;
    parsed
        .showable()
        .or_else(|| is_input_of_build.then(|| Showable::of_fragment(document))?)
}

fn by_itself(site: &Site) -> Pinpoint {
    if let Writing::Rendered(output) = &site.writing {
        return match &output.template {
            Some(template) => Pinpoint {
                file: template.clone(),
                position: None,
                excerpt: None,
            },
            None => by_itself(output.values.site()),
        };
    }
    let location = site.location();
    Pinpoint {
        file: site.file().path.clone(),
        position: Some(location.map_or(Position::START, |location| location.position)),
        excerpt: None,
    }
}

impl Site {
    /// Where it is in [its file](Self::file).
    pub fn location(&self) -> Option<Location> {
        match &self.writing {
            Writing::Document { file, offset } => {
                Some(find(&file.document_at(*offset)?, &self.path))
            }
            Writing::Embedded { outer, offset } => {
                let string = outer.location()?;
                let inside = in_block_scalar(self.file().text(), string, *offset, &self.path);
                Some(inside.filter(|_| !outer.is_rendered()).unwrap_or(string))
            }
            Writing::Rendered(output) => output.values.site().location(),
            Writing::FileText(_) => None,
        }
    }
}

fn find(document: &Document<'_>, path: &FieldPath) -> Location {
    Locations::find(document, [path].into_iter()).of(path)
}

/// Only after `|` do the lines of a string stand in the file as they are. `string` is the string's
/// key, or its one line.
fn in_block_scalar(
    text: &str,
    string: Location,
    offset: usize,
    path: &FieldPath,
) -> Option<Location> {
    let (header, below) = text.get(string.start..)?.split_once('\n')?;
    let header = header.split(" #").next()?.trim_end();
    if !header.trim_end_matches(['-', '+']).ends_with('|') {
        return None;
    }
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let indent = indent_of(below.lines().find(|line| !line.trim().is_empty())?);
    let is_inside = |line: &&str| line.trim().is_empty() || indent_of(line) >= indent;
    let lines: Vec<_> = below.split_inclusive('\n').take_while(is_inside).collect();
    let mut content = String::new();
    for line in &lines {
        content += line
            .get(indent..)
            .unwrap_or_default()
            .trim_end_matches(['\r', '\n']);
        content.push('\n');
    }

    let document = documents(&content)
        .into_iter()
        .find(|one| one.offset == offset)?;
    let inner = find(&document, path);
    let line_start = content
        .get(..inner.start)?
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let lines_before: usize = lines
        .iter()
        .take(inner.position.line - 1)
        .map(|line| line.len())
        .sum();
    let start = text.len() - below.len() + lines_before + indent + inner.start - line_start;
    Some(Location {
        position: Position {
            line: string.position.line + inner.position.line,
            column: inner.position.column + indent,
        },
        start,
        end: start + inner.end - inner.start,
    })
}
