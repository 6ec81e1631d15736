//! What the outputs of `exposure` and `diff` share. Users' scripts depend on the names in its JSON.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::markdown::code;
use super::on_disk;
use crate::engine::model::finding::shortened;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::trace::outcome::{Arrival, Outcome, Portion, Target};
use crate::workspace::origin::Pinpoint;

/// Half of what GitHub takes in a comment, which may hold the findings too.
const MOST_MARKDOWN_BYTES: usize = 30_000;

/// A table with more rows is folded.
const UNFOLDED_ROWS: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum WaysFormat {
    #[default]
    Text,
    Json,
    Markdown,
}

pub fn file_of(place: Option<&Pinpoint>) -> Option<String> {
    Some(on_disk(&place?.file)?.to_string_lossy().into_owned())
}

/// `apps/shop.yaml:7`, or nothing.
pub fn place_text(place: Option<&Pinpoint>) -> String {
    match (file_of(place), place.and_then(Pinpoint::line)) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (file, _) => file.unwrap_or_default(),
    }
}

fn name_if(key: &Key, kind: Kind) -> Option<String> {
    (key.kind == kind).then(|| key.short_name())
}

pub fn outcome_json(outcome: &Outcome) -> Value {
    let portions = outcome.portions();
    let share = |it: &Portion| {
        json!({
            "backend": it.backend.as_ref().map(Key::short_name),
            "port": it.port,
            "percent": it.part as f64 / 100.0,
        })
    };
    let backends = portions.iter().filter_map(|it| it.backend.as_ref());
    let (redirect, path, host) = match &outcome.target {
        Target::Redirect(_, to) => (Some(to), None, None),
        Target::Backends { path, host, .. } => (None, path.as_ref(), host.as_deref()),
        Target::Nothing | Target::Status(_) => (None, None, None),
    };
    let ranges = outcome.clients.as_ref().found().map(|it| it.prefixes());
    let front = Some(&outcome.front).filter(|_| outcome.sources.rule.is_some());
    json!({
        "gateway": front.and_then(|it| name_if(it, Kind::Gateway)),
        "ingressClass": front.and_then(|it| name_if(it, Kind::IngressClass)),
        "rule": outcome.sources.rule.as_ref().map(|(key, _)| key),
        "arrives": match outcome.arrival {
            Arrival::Yes => Some(true),
            Arrival::No => Some(false),
            Arrival::Partly | Arrival::Unknown => None,
        },
        "reason": outcome.reason,
        "status": outcome.status,
        "backends": backends.map(Key::short_name).collect::<Vec<_>>(),
        "shares": portions.iter().map(share).collect::<Value>(),
        "redirect": redirect,
        "rewrittenPath": path,
        "rewrittenHost": host,
        "guards": outcome.sure_guards().collect::<Vec<_>>(),
        "sourceRanges": ranges.map(|it| it.iter().map(ToString::to_string).collect::<Vec<_>>()),
    })
}

/// As `trace` takes it. `front` is `None` where `trace` is to pick one.
pub fn request_json(request: &HttpRequest, front: Option<&Key>) -> Value {
    let url = &request.url;
    let query = if url.query.is_empty() {
        String::new()
    } else {
        format!("?{}", url.query)
    };
    let headers = request
        .headers
        .iter()
        .map(|it| (it.name.clone(), Value::from(it.value.as_str())));
    json!({
        "url": format!("{url}{query}"),
        "method": request.method,
        "headers": headers.collect::<Map<_, _>>(),
        "gateway": front.and_then(|it| name_if(it, Kind::Gateway)),
        "ingressClass": front.and_then(|it| name_if(it, Kind::IngressClass)),
    })
}

/// Writes tables of users' text until the output would be too long for a comment.
pub struct Tables<'w> {
    out: &'w mut dyn Write,
    bytes: usize,
    left_out: usize,
}

impl<'w> Tables<'w> {
    pub fn new(out: &'w mut dyn Write) -> Self {
        Self {
            out,
            bytes: 0,
            left_out: 0,
        }
    }

    /// The first cell of each row is crdgate's own word, and the others are kept as text.
    pub fn add(&mut self, scope: &str, header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
        let is_folded = rows.len() > UNFOLDED_ROWS;
        // The one scope of a plain folder has no name to speak of.
        let mut text = match scope {
            "." => "\n".to_owned(),
            name => format!("\n{}\n\n", code(name)),
        };
        if is_folded {
            text += &format!("<details><summary>{} rows</summary>\n\n", rows.len());
        }
        text += &format!(
            "| {} |\n|{}\n",
            header.join(" | "),
            "---|".repeat(header.len())
        );
        let mut shown = 0;
        for row in rows {
            let line = row_text(row);
            if self.bytes + text.len() + line.len() > MOST_MARKDOWN_BYTES {
                break;
            }
            text += &line;
            shown += 1;
        }
        self.left_out += rows.len() - shown;
        if shown == 0 {
            return Ok(());
        }
        if is_folded {
            text += "\n</details>\n";
        }
        self.bytes += text.len();
        self.out.write_all(text.as_bytes())
    }

    /// Ends with what was not seen or compared.
    pub fn finish<'n>(self, notes: impl Iterator<Item = &'n str>) -> io::Result<()> {
        const MOST_NOTES: usize = 10;
        if self.left_out > 0 {
            writeln!(self.out, "\n{} more rows are not shown.", self.left_out)?;
        }
        for note in notes.take(MOST_NOTES) {
            writeln!(self.out, "\n{}", cell(note))?;
        }
        Ok(())
    }
}

fn cell(text: &str) -> String {
    const LONGEST: usize = 300;
    match text {
        "" => String::new(),
        _ => code(&shortened(text, LONGEST)),
    }
}

fn row_text(row: &[String]) -> String {
    let mut cells = row.iter();
    let own = cells.next().cloned();
    let cells: Vec<_> = own.into_iter().chain(cells.map(|it| cell(it))).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// The width of each column, but for cells so long that they would push every other row apart.
pub fn widths<const N: usize>(rows: impl Iterator<Item = [usize; N]>) -> [usize; N] {
    const WIDEST: usize = 56;
    let mut widths = [0; N];
    for row in rows {
        for (width, length) in widths.iter_mut().zip(row) {
            *width = if length <= WIDEST {
                length.max(*width)
            } else {
                *width
            };
        }
    }
    widths
}
