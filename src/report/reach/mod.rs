//! The output of `crdgate reach`.

mod picture;

use std::io::{self, Write};

use anstyle::Style;
use serde::Serialize;

use super::markdown::code;
use crate::analysis::{NotSeen, ScopedListing};
use crate::engine::model::finding::printable;
use crate::engine::model::key::Key;
use crate::engine::model::port_set::PortSet;
use crate::engine::traffic::connections::{Confidence, Connection, ConnectionListing};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

const POLICIES_NAMED: usize = 3;

/// GitHub refuses a comment of over 65,536 characters.
const MARKDOWN_BYTES: usize = 55_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ReachFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Mermaid,
    Dot,
}

pub fn write(
    format: ReachFormat,
    listings: &[ScopedListing],
    not_seen: &NotSeen,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        ReachFormat::Text => write_text(listings, not_seen, out),
        ReachFormat::Json => write_json(listings, not_seen, out),
        ReachFormat::Markdown => write_markdown(listings, not_seen, out),
        ReachFormat::Mermaid => picture::write_mermaid(listings, not_seen, out),
        ReachFormat::Dot => picture::write_dot(listings, not_seen, out),
    }
}

fn heading(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::Sure => "Open",
        Confidence::AsSeen => "Open, unless a policy that was not seen closes it",
        Confidence::Possible | Confidence::ShutAsSeen => {
            "Perhaps open, as it depends on labels, addresses or requests that are not known"
        }
    }
}

fn deciders(connection: &Connection) -> String {
    let named = connection.policies.iter().take(POLICIES_NAMED);
    let named: Vec<_> = named
        .map(|key| format!("{} {}", key.kind, key.short_name()))
        .collect();
    match connection.policies.len() {
        0 if connection.confidence == Confidence::Possible => "a policy may restrict it".to_owned(),
        0 => "no policy restricts it".to_owned(),
        1..=POLICIES_NAMED => named.join(", "),
        count => format!("{} and {} more", named.join(", "), count - POLICIES_NAMED),
    }
}

/// What ends each scope's list, as a title and a set of workloads.
fn closing_lines(listing: &ConnectionListing) -> Vec<(&'static str, String)> {
    let directory = &listing.directory;
    let mut lines = Vec::new();
    if !listing.in_doubt.is_clear() {
        let title = "Policies that were not seen may open more to or from";
        lines.push((title, directory.describe(&listing.in_doubt)));
    }
    if !listing.unprotected.is_clear() {
        let is_sure = listing.unprotected.is_disjoint(&listing.in_doubt);
        let title = if is_sure {
            "No policy protects"
        } else {
            "No policy that was seen protects"
        };
        lines.push((title, directory.describe_all(&listing.unprotected)));
    }
    lines
}

fn write_text(
    listings: &[ScopedListing],
    not_seen: &NotSeen,
    out: &mut dyn Write,
) -> io::Result<()> {
    for ScopedListing { scope, listing } in listings {
        if listings.len() > 1 {
            writeln!(out, "{BOLD}== {}{BOLD:#}", printable(scope))?;
        }
        write_connections(listing, out)?;
        for (title, workloads) in closing_lines(listing) {
            writeln!(out, "{BOLD}{title}:{BOLD:#} {}", printable(&workloads))?;
        }
    }
    if listings.is_empty() {
        writeln!(out, "There is no workload among the objects.")?;
    }
    not_seen
        .sentences()
        .try_for_each(|sentence| writeln!(out, "{sentence}"))
}

fn write_connections(listing: &ConnectionListing, out: &mut dyn Write) -> io::Result<()> {
    let describe = |ends| printable(&listing.directory.describe(ends));
    let told: Vec<_> = listing
        .connections
        .iter()
        .filter(|it| listing.is_news(it))
        .collect();
    if told.is_empty() {
        return writeln!(out, "The policies that were seen allow no such connection.");
    }
    for section in told.chunk_by(|a, b| a.confidence == b.confidence) {
        let confidence = section.first().map_or(Confidence::Sure, |it| it.confidence);
        writeln!(out, "{BOLD}{}{BOLD:#}", heading(confidence))?;
        let mut destination = None;
        for connection in section {
            if destination.replace(&connection.to) != Some(&connection.to) {
                writeln!(out, "  to {}", describe(&connection.to))?;
            }
            let (from, why) = (describe(&connection.from), printable(&deciders(connection)));
            writeln!(
                out,
                "    {} from {from}  {DIM}({why}){DIM:#}",
                connection.ports
            )?;
        }
    }
    Ok(())
}

fn write_markdown(
    listings: &[ScopedListing],
    not_seen: &NotSeen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut lines = Vec::new();
    for ScopedListing { scope, listing } in listings {
        let describe = |ends| code(&listing.directory.describe(ends));
        lines.push(format!("### Connections in {}", code(scope)));
        let mut section = None;
        for connection in listing.connections.iter().filter(|it| listing.is_news(it)) {
            if section.replace(connection.confidence) != Some(connection.confidence) {
                let title = heading(connection.confidence);
                lines.push(format!(
                    "\n**{title}**\n\n| To | Ports | From | Allowed by |\n|---|---|---|---|"
                ));
            }
            let (to, from) = (describe(&connection.to), describe(&connection.from));
            lines.push(format!(
                "| {to} | {} | {from} | {} |",
                connection.ports,
                code(&deciders(connection))
            ));
        }
        for (title, workloads) in closing_lines(listing) {
            lines.push(format!("\n**{title}:** {}\n", code(&workloads)));
        }
    }
    let mut bytes = 0;
    for (shown, line) in lines.iter().enumerate() {
        bytes += line.len() + 1;
        if bytes > MARKDOWN_BYTES {
            writeln!(out, "\n{} more lines are not shown.", lines.len() - shown)?;
            break;
        }
        writeln!(out, "{line}")?;
    }
    not_seen
        .sentences()
        .try_for_each(|sentence| writeln!(out, "\n{}", code(sentence)))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonReport<'a> {
    scopes: Vec<JsonScope<'a>>,
    not_seen: &'a NotSeen,
}

#[derive(Serialize)]
struct JsonScope<'a> {
    name: &'a str,
    #[serde(serialize_with = "each_connection")]
    connections: &'a ConnectionListing,
    unprotected: Vec<String>,
}

#[derive(Serialize)]
struct JsonConnection<'a> {
    from: Vec<String>,
    to: Vec<String>,
    ports: &'a PortSet,
    sure: bool,
    confidence: Confidence,
    policies: &'a [Key],
}

/// One at a time, since the names of all together can take far more memory than the sets do.
fn each_connection<S: serde::Serializer>(
    listing: &&ConnectionListing,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(listing.connections.iter().map(|connection| JsonConnection {
        from: listing.directory.spelled(&connection.from),
        to: listing.directory.spelled(&connection.to),
        ports: &connection.ports,
        sure: connection.confidence == Confidence::Sure,
        confidence: connection.confidence,
        policies: &connection.policies,
    }))
}

fn write_json(
    listings: &[ScopedListing],
    not_seen: &NotSeen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let scopes = listings
        .iter()
        .map(|ScopedListing { scope, listing }| JsonScope {
            name: scope,
            connections: listing,
            unprotected: listing.directory.spelled(&listing.unprotected),
        });
    let report = JsonReport {
        scopes: scopes.collect(),
        not_seen,
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
