//! `--output text`: each finding with its place and the line it is on.

use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstyle::Style;

use super::causes::{Cause, causes};
use super::{Entry, Footer, Located, Summary};
use crate::engine::languages::yaml::Position;
use crate::engine::model::finding::{printable, shortened};
use crate::engine::model::kind::{FAMILY_GROUPS, Gvk};
use crate::engine::schema::SchemaSource;
use crate::manifest::Excerpt;

const BOLD: Style = Style::new().bold();

/// Excerpts come cut to length, so the renderer is never to cut them again.
const RENDERER: Renderer = Renderer::styled().term_width(10_000);

const RELATED_EXCERPTS: usize = 3;

pub fn write(entries: &[Entry], footer: &Footer, out: &mut dyn Write) -> io::Result<()> {
    for cause in causes(entries) {
        writeln!(out, "{}\n", RENDERER.render(&[group(&cause)]))?;
    }
    for entry in entries {
        if entry.omitted > 0 {
            let label = entry.identity.label().unwrap_or_default();
            writeln!(
                out,
                "{} more findings in {label} are not shown\n",
                entry.omitted
            )?;
        }
    }
    for entry in entries {
        if let (Some(name), Some(versions)) = (&entry.identity.name, &entry.stored_versions) {
            let line = format!("{name}: storedVersions [{}]", versions.join(", "));
            writeln!(out, "{}", printable(&line))?;
        }
    }
    write_summary(entries, footer.passed_over, out)?;
    footer
        .not_seen
        .sentences()
        .try_for_each(|sentence| writeln!(out, "{sentence}"))
}

/// As in `3 objects: 1 error, 0 warnings`.
pub(super) fn counts(summary: &Summary, passed_over: usize) -> String {
    let objects = count(summary.objects, "object");
    let errors = count(summary.errors, "error");
    let warnings = count(summary.warnings, "warning");
    let mut line = format!("{objects}: {errors}, {warnings}");
    if summary.skipped > 0 {
        line += &format!(", {} skipped (unknown kind)", summary.skipped);
    }
    if passed_over > 0 {
        line += &format!(", {} passed over", count(passed_over, "file"));
    }
    line
}

fn write_summary(entries: &[Entry], passed_over: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}",
        counts(&Summary::of(entries), passed_over)
    )?;
    let built_in = entries
        .iter()
        .filter(|entry| entry.schema == Some(SchemaSource::BuiltIn) && has_crd(entry))
        .count();
    if built_in > 0 {
        let objects = count(built_in, "object");
        writeln!(
            out,
            "{objects} judged by a built-in schema; --crds or --cluster gives the full one"
        )?;
    }
    Ok(())
}

fn has_crd(entry: &Entry) -> bool {
    let api_version = entry.identity.api_version.as_deref().unwrap_or_default();
    FAMILY_GROUPS.contains(&Gvk::new(api_version, "").group)
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn group<'a>(cause: &Cause<'a>) -> Group<'a> {
    let Cause { entry, located, .. } = *cause;
    let finding = &located.finding;
    let level = if finding.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let subject = subject(entry, located);
    let mut elements: Vec<Element<'a>> = Vec::new();
    match (
        located.file.as_deref().zip(located.position),
        &located.excerpt,
    ) {
        (Some((file, at)), Some(excerpt)) => {
            elements.extend(snippet(file, at, excerpt, AnnotationKind::Primary, subject));
        }
        _ => {
            elements.extend(located.file.as_deref().map(|file| match located.position {
                Some(at) => origin(file, at),
                None => Origin::path(printable(&file.to_string_lossy())).into(),
            }));
            if !subject.is_empty() {
                elements.push(Level::NOTE.with_name("at").message(subject).into());
            }
        }
    }
    let shown = located
        .places
        .iter()
        .filter_map(|place| Some((place, place.excerpt.as_ref()?)));
    for (place, excerpt) in shown.take(RELATED_EXCERPTS) {
        let label = printable(&place.key.to_string());
        let kind = AnnotationKind::Context;
        elements.extend(snippet(&place.file, place.position, excerpt, kind, label));
    }
    elements.extend(
        located
            .scope_note()
            .map(|scopes| Level::NOTE.with_name("in").message(scopes).into()),
    );
    elements.extend(
        cause
            .other_places()
            .into_iter()
            .map(|place| Level::NOTE.with_name("also").message(place).into()),
    );
    elements.push(Level::HELP.message(located.help()).into());
    if located.edit.is_some() {
        elements.push(Level::NOTE.message("--fix repairs this").into());
    }
    Group::with_title(level.primary_title(&finding.message).id(finding.rule)).elements(elements)
}

/// As in `spec.ingress of CiliumNetworkPolicy shop/deny`.
fn subject(entry: &Entry, located: &Located) -> String {
    let path = printable(&shortened(&located.finding.path.to_string(), 300));
    match entry.identity.label() {
        Some(label) if path.is_empty() => label,
        Some(label) => format!("{path} of {label}"),
        None => path,
    }
}

fn origin(file: &Path, at: Position) -> Element<'static> {
    let path = printable(&file.to_string_lossy());
    Origin::path(path)
        .line(at.line)
        .char_column(at.column)
        .into()
}

fn snippet<'a>(
    file: &Path,
    at: Position,
    excerpt: &'a Excerpt,
    kind: AnnotationKind,
    label: String,
) -> Vec<Element<'a>> {
    let snippet = Snippet::source(excerpt.text())
        .line_start(at.line)
        .annotation(kind.span(excerpt.marked()).label(label));
    let before = excerpt
        .text()
        .get(..excerpt.marked().start)
        .unwrap_or_default();
    // The renderer counts the column in the excerpt, which is wrong where a line was cut or
    // escaped.
    if before.chars().count() + 1 == at.column {
        vec![snippet.path(printable(&file.to_string_lossy())).into()]
    } else {
        vec![origin(file, at), snippet.into()]
    }
}
