//! The output of `crdgate diff`. Users' scripts depend on the names in its JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstyle::AnsiColor;
use serde_json::{Value, json};

use super::ways::{Tables, WaysFormat, file_of, outcome_json, place_text, request_json, widths};
use crate::analysis::{Changed, NotSeen, PlacedChange, ScopeChanges};
use crate::engine::model::finding::printable;
use crate::engine::traffic::trace::difference::ChangeKind;
use crate::engine::views::ways_in::changes::WayChange;
use crate::workspace::origin::Pinpoint;

pub struct Comparison<'a> {
    pub scopes: &'a [ScopeChanges],
    pub not_seen: &'a NotSeen,
}

impl Comparison<'_> {
    pub fn changes(&self) -> impl Iterator<Item = &PlacedChange> + Clone {
        self.scopes.iter().flat_map(|scope| &scope.changes)
    }

    fn ways_compared(&self) -> usize {
        self.scopes.iter().map(|scope| scope.ways_compared).sum()
    }

    fn not_compared(&self) -> BTreeSet<&str> {
        self.scopes
            .iter()
            .flat_map(|scope| &scope.not_compared)
            .map(String::as_str)
            .collect()
    }

    fn notes(&self) -> impl Iterator<Item = &str> {
        self.not_compared()
            .into_iter()
            .chain(self.not_seen.sentences())
    }

    fn summary(&self) -> String {
        let count = |kind| {
            self.changes()
                .filter(|it| it.changed.kind() == kind)
                .count()
        };
        let counts = ChangeKind::ALL.map(|kind| (count(kind), kind));
        let present = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = present
            .map(|(count, kind)| format!("{count} {kind}"))
            .collect();
        let compared = match self.ways_compared() {
            1 => "1 URL or port was compared".to_owned(),
            count => format!("{count} URLs and ports were compared"),
        };
        let counts = counts.join(", ");
        let keeps_behaviour = self
            .changes()
            .all(|it| it.changed.kind() == ChangeKind::Moved && it.changed.is_sure());
        match self.changes().filter(|it| !it.changed.is_sure()).count() {
            _ if counts.is_empty() => format!("No change. {compared}."),
            _ if keeps_behaviour => format!("{counts}, and each behaves as before. {compared}."),
            0 => format!("{counts}. {compared}."),
            doubtful => format!("{counts}, of which {doubtful} not sure (?). {compared}."),
        }
    }
}

pub fn write(
    format: WaysFormat,
    comparison: &Comparison<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        WaysFormat::Text => write_text(comparison, out),
        WaysFormat::Markdown => write_markdown(comparison, out),
        WaysFormat::Json => writeln!(out, "{}", as_json(comparison)),
    }
}

fn as_json(comparison: &Comparison<'_>) -> Value {
    let of_scope = |scope: &ScopeChanges| {
        scope
            .changes
            .iter()
            .map(|it| change_json(&scope.scope, it))
            .collect::<Vec<_>>()
    };
    json!({
        "changes": comparison.scopes.iter().flat_map(of_scope).collect::<Value>(),
        "scopes": comparison.scopes.iter().map(|it| it.scope.as_str()).collect::<Value>(),
        "compared": comparison.ways_compared(),
        "notCompared": comparison.not_compared(),
        "notSeen": comparison.not_seen,
    })
}

fn change_json(scope: &str, change: &PlacedChange) -> Value {
    let mut fields = match &change.changed {
        Changed::Way(way) => way_json(way),
        Changed::Connection(it) => {
            json!({"from": it.from, "to": it.to, "ports": it.ports, "summary": it.text})
        }
    };
    fields["scope"] = json!(scope);
    fields["change"] = json!(change.changed.kind());
    fields["sure"] = json!(change.changed.is_sure());
    fields["file"] = json!(file_of(change.place.as_ref()));
    fields["line"] = json!(change.place.as_ref().and_then(Pinpoint::line));
    fields
}

fn way_json(way: &WayChange) -> Value {
    json!({
        "url": way.url,
        "summary": way.difference.summary,
        "before": outcome_json(&way.before),
        "after": outcome_json(&way.after),
        "request": way.request.as_ref().map(|it| request_json(it, way.front_on_both_sides.as_ref())),
        "advice": way.advice,
    })
}

fn label(change: &Changed) -> String {
    let doubt = if change.is_sure() { "" } else { "?" };
    format!("{}{doubt}", change.kind().name().to_ascii_uppercase())
}

/// What has changed, and how.
fn cells(change: &Changed) -> [&str; 2] {
    match change {
        Changed::Way(way) => [&way.url, &way.difference.summary],
        Changed::Connection(connection) => [&connection.text, ""],
    }
}

/// A request that shows it, unless its URL says as much, and any advice.
fn remarks(change: &Changed) -> Vec<String> {
    let Changed::Way(way) = change else {
        return Vec::new();
    };
    let example = way.request.as_ref().and_then(|request| {
        // Values are only in the JSON, as a header or a parameter may hold a token.
        let headers = request
            .headers
            .iter()
            .map(|it| format!(", with the header {}", it.name));
        let pairs = request.url.query.split_terminator('&');
        let parameters = pairs
            .filter_map(|it| it.split('=').next())
            .map(|it| format!(", with the parameter {it}"));
        let more: String = headers.chain(parameters).collect();
        let text = format!("{} {}{more}", request.method, request.url);
        let is_plain =
            request.method == "GET" && more.is_empty() && request.url.to_string() == way.url;
        (!is_plain).then(|| format!("For example, {text}"))
    });
    example.into_iter().chain(way.advice.clone()).collect()
}

fn write_text(comparison: &Comparison<'_>, out: &mut dyn Write) -> io::Result<()> {
    const QUIET_SCOPES_NAMED: usize = 8;
    let (quiet, changed): (Vec<_>, Vec<_>) = comparison
        .scopes
        .iter()
        .partition(|it| it.changes.is_empty());
    for scope in &changed {
        if comparison.scopes.len() > 1 {
            writeln!(out, "{}", printable(&scope.scope))?;
        }
        write_scope(scope, out)?;
    }
    match quiet.len() {
        _ if changed.is_empty() => {}
        0..=QUIET_SCOPES_NAMED => quiet
            .iter()
            .try_for_each(|it| writeln!(out, "{}: no change", printable(&it.scope)))?,
        count => writeln!(out, "{count} other scopes: no change")?,
    }
    writeln!(out, "{}", comparison.summary())?;
    comparison
        .notes()
        .try_for_each(|it| writeln!(out, "{}", printable(it)))
}

fn write_scope(scope: &ScopeChanges, out: &mut dyn Write) -> io::Result<()> {
    const LABEL: usize = "UNGUARDED?".len();
    let ways = scope
        .changes
        .iter()
        .filter(|it| matches!(it.changed, Changed::Way(_)));
    let [subject_width, summary_width] =
        widths(ways.map(|it| cells(&it.changed).map(|it| it.chars().count())));
    for PlacedChange { changed, place } in &scope.changes {
        let colour = match changed.kind() {
            ChangeKind::Unguarded | ChangeKind::Opened => AnsiColor::Red,
            ChangeKind::Moved | ChangeKind::Closed | ChangeKind::Rerouted => AnsiColor::Yellow,
            ChangeKind::Guarded => AnsiColor::Green,
        };
        let style = colour.on_default().bold();
        let what = match cells(changed).map(printable) {
            [subject, summary] if summary.is_empty() => subject,
            [subject, summary] => format!("{subject:subject_width$}  {summary}"),
        };
        let width = subject_width + 2 + summary_width;
        let line = format!("{what:width$}  {}", printable(&place_text(place.as_ref())));
        writeln!(
            out,
            "  {style}{:LABEL$}{style:#} {}",
            label(changed),
            line.trim_end()
        )?;
        for remark in remarks(changed) {
            writeln!(out, "  {:LABEL$} {}", "", printable(&remark))?;
        }
    }
    Ok(())
}

fn write_markdown(comparison: &Comparison<'_>, out: &mut dyn Write) -> io::Result<()> {
    const HEADER: [&str; 5] = ["Change", "What", "How", "Place", "Note"];
    writeln!(out, "### crdgate diff: {}", comparison.summary())?;
    let row = |it: &PlacedChange| {
        let [subject, summary] = cells(&it.changed).map(str::to_owned);
        vec![
            label(&it.changed),
            subject,
            summary,
            place_text(it.place.as_ref()),
            remarks(&it.changed).join(". "),
        ]
    };
    let mut tables = Tables::new(out);
    for scope in comparison.scopes {
        tables.add(
            &scope.scope,
            &HEADER,
            &scope.changes.iter().map(row).collect::<Vec<_>>(),
        )?;
    }
    tables.finish(comparison.notes())
}
