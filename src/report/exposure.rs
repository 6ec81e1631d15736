//! The output of `crdgate exposure`.

use std::io::{self, Write};

use anstyle::AnsiColor;
use serde_json::{Value, json};

use super::ways::{Tables, WaysFormat, file_of, outcome_json, place_text, request_json, widths};
use crate::analysis::{NotSeen, ScopeWays};
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::model::finding::printable;
use crate::engine::model::kind::Kind;
use crate::engine::traffic::trace::difference::front_title;
use crate::engine::traffic::trace::outcome::{Arrival, Target};
use crate::engine::views::ways_in::listing::Way;
use crate::workspace::origin::Pinpoint;

pub struct WaysIn<'a> {
    pub scopes: &'a [ScopeWays],
    pub not_seen: &'a NotSeen,
}

pub fn write(format: WaysFormat, listing: &WaysIn<'_>, out: &mut dyn Write) -> io::Result<()> {
    match format {
        WaysFormat::Text => write_text(listing, out),
        WaysFormat::Markdown => write_markdown(listing, out),
        WaysFormat::Json => {
            let scopes: Value = listing.scopes.iter().map(scope_json).collect();
            writeln!(
                out,
                "{}",
                json!({"scopes": scopes, "notSeen": listing.not_seen})
            )
        }
    }
}

fn scope_json(scope: &ScopeWays) -> Value {
    let ways = scope
        .ways
        .iter()
        .map(|(way, place)| way_json(way, place.as_ref()));
    json!({"name": scope.scope, "ways": ways.collect::<Value>()})
}

fn way_json(way: &Way, place: Option<&Pinpoint>) -> Value {
    let mut fields = outcome_json(&way.outcome);
    fields["url"] = json!(way.url);
    fields["conditions"] = json!(way.conditions);
    fields["addresses"] = json!(way.addresses);
    fields["request"] = json!(
        way.request
            .as_ref()
            .map(|it| request_json(it, Some(&way.outcome.front)))
    );
    fields["file"] = json!(file_of(place));
    fields["line"] = json!(place.and_then(Pinpoint::line));
    fields
}

fn counts(listing: &WaysIn<'_>) -> String {
    let ways = listing
        .scopes
        .iter()
        .flat_map(|it| &it.ways)
        .map(|(way, _)| way);
    let without_login = ways.clone().filter(|it| it.lacks_login()).count();
    let shut = ways.clone().filter(|it| !it.outcome.is_open()).count();
    match ways.count() {
        0 => "no way in".to_owned(),
        1 => format!("1 way in: {without_login} with no login, {shut} dropped"),
        all => format!("{all} ways in: {without_login} with no login, {shut} dropped"),
    }
}

fn mark(way: &Way) -> (&'static str, AnsiColor) {
    match way.outcome.arrival {
        Arrival::Yes => ("ok", AnsiColor::Green),
        Arrival::Unknown => ("?", AnsiColor::Yellow),
        Arrival::Partly => ("PART", AnsiColor::Red),
        Arrival::No => ("DROP", AnsiColor::Red),
    }
}

/// With the addresses. Services come under one heading.
fn heading(way: &Way) -> String {
    match way.outcome.front.kind {
        Kind::Service => "Services".to_owned(),
        _ => [front_title(&way.outcome)]
            .into_iter()
            .chain(addresses(way))
            .collect::<Vec<_>>()
            .join(", "),
    }
}

fn addresses(way: &Way) -> impl Iterator<Item = String> {
    way.addresses.iter().map(ToString::to_string)
}

/// Its URL, its guards and its target.
fn cells(way: &Way) -> [String; 3] {
    let outcome = &way.outcome;
    let mut details = way.conditions.clone();
    details.extend(addresses(way).filter(|_| outcome.front.kind == Kind::Service));
    let url = match details.as_slice() {
        [] => way.url.clone(),
        _ => format!("{} ({})", way.url, details.join(", ")),
    };
    let guard = |(kind, is_sure): (&GuardKind, &bool)| match outcome.clients.as_ref().found() {
        _ if !is_sure => format!("perhaps {kind}"),
        Some(clients) if *kind == GuardKind::SourceRanges => format!("from {clients}"),
        _ => kind.to_string(),
    };
    let guards: Vec<_> = outcome.guards.iter().map(guard).collect();
    let guards = match outcome.target {
        _ if !guards.is_empty() => guards.join(", "),
        Target::Backends { .. } if !outcome.unread.is_empty() => "guards not known".to_owned(),
        Target::Backends { .. } => "no guard".to_owned(),
        _ => String::new(),
    };
    let target = if outcome.is_served() {
        outcome.target.to_string()
    } else {
        String::new()
    };
    [url, guards, target].map(|it| printable(&it))
}

fn write_text(listing: &WaysIn<'_>, out: &mut dyn Write) -> io::Result<()> {
    for scope in listing.scopes.iter().filter(|it| !it.ways.is_empty()) {
        if listing.scopes.len() > 1 {
            writeln!(out, "In {}:", printable(&scope.scope))?;
        }
        for group in scope
            .ways
            .chunk_by(|(a, _), (b, _)| heading(a) == heading(b))
        {
            write_group(group, out)?;
        }
    }
    writeln!(out, "{}", counts(listing))?;
    listing
        .not_seen
        .sentences()
        .try_for_each(|it| writeln!(out, "{it}"))
}

fn write_group(ways: &[(Way, Option<Pinpoint>)], out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<_> = ways.iter().map(|(way, _)| cells(way)).collect();
    let [url_width, guards_width, target_width] = widths(
        rows.iter()
            .map(|row| row.each_ref().map(|it| it.chars().count())),
    );
    if let Some((first, _)) = ways.first() {
        writeln!(out, "{}", printable(&heading(first)))?;
    }
    let mut told = None;
    for ((way, place), [url, guards, target]) in ways.iter().zip(&rows) {
        let (mark, colour) = mark(way);
        let style = colour.on_default().bold();
        let place = printable(&place_text(place.as_ref()));
        let line =
            format!("{url:url_width$}  {guards:guards_width$}  {target:target_width$}  {place}");
        writeln!(out, "  {style}{mark:4}{style:#} {}", line.trim_end())?;
        // One that holds for a whole Gateway is said once.
        if let Some(reason) = way.outcome.reason.as_ref().filter(|it| told != Some(*it)) {
            writeln!(out, "       {}", printable(reason))?;
            told = Some(reason);
        }
    }
    Ok(())
}

fn write_markdown(listing: &WaysIn<'_>, out: &mut dyn Write) -> io::Result<()> {
    const HEADER: [&str; 7] = [
        "Arrives", "URL", "Through", "Guards", "To", "Place", "Why not",
    ];
    writeln!(out, "### crdgate exposure: {}", counts(listing))?;
    let row = |(way, place): &(Way, Option<Pinpoint>)| {
        let [url, guards, target] = cells(way);
        let reason = way.outcome.reason.clone().unwrap_or_default();
        vec![
            mark(way).0.to_owned(),
            url,
            heading(way),
            guards,
            target,
            place_text(place.as_ref()),
            reason,
        ]
    };
    let mut tables = Tables::new(out);
    for scope in listing.scopes {
        tables.add(
            &scope.scope,
            &HEADER,
            &scope.ways.iter().map(row).collect::<Vec<_>>(),
        )?;
    }
    tables.finish(listing.not_seen.sentences())
}
