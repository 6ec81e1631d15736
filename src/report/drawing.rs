//! The output of `crdgate graph`. Names are labels only, never identifiers, so they stay text.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::engine::graph::edge::Role;
use crate::engine::model::finding::printable;
use crate::engine::model::key::Key;
use crate::engine::model::truth::Truth;
use crate::engine::views::drawing::{Arrow, Drawing, DrawnNode};

const RED: &str = "#d1242f";
const HOSTNAMES_SHOWN: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DrawingFormat {
    #[default]
    Mermaid,
    Dot,
    Json,
}

pub fn write(format: DrawingFormat, drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    match format {
        DrawingFormat::Mermaid => write_mermaid(drawing, out),
        DrawingFormat::Dot => write_dot(drawing, out),
        DrawingFormat::Json => write_json(drawing, out),
    }
}

fn box_lines(key: &Key, shape: &DrawnNode) -> Vec<String> {
    let mut lines = vec![key.kind.to_string(), printable(&key.short_name())];
    lines.extend(
        shape
            .hostnames
            .iter()
            .take(HOSTNAMES_SHOWN)
            .map(|it| printable(it)),
    );
    if let more @ 1.. = shape.hostnames.len().saturating_sub(HOSTNAMES_SHOWN) {
        lines.push(format!("and {more} more"));
    }
    lines.extend(shape.guards.iter().map(|kind| format!("behind {kind}")));
    if shape.exists.is_no() {
        lines.push("(missing)".to_owned());
    }
    lines.extend(shape.faults.iter().map(ToString::to_string));
    lines
}

fn is_red(shape: &DrawnNode) -> bool {
    shape.exists.is_no() || !shape.faults.is_empty()
}

/// An arrow as it is drawn, between the numbers of two boxes.
struct Line<'a> {
    tail: usize,
    head: usize,
    arrow: &'a Arrow,
}

impl Line<'_> {
    fn carries_traffic(&self) -> bool {
        matches!(
            self.arrow.role,
            Role::Parent | Role::Backend | Role::Endpoints
        )
    }

    fn labels(&self) -> Vec<&str> {
        let shares = self.arrow.shares.iter().map(String::as_str);
        shares.chain(self.arrow.faults.iter().copied()).collect()
    }
}

/// Traffic runs from left to right, and settings point at what they apply to.
fn lines(drawing: &Drawing) -> Vec<Line<'_>> {
    let numbers: HashMap<_, _> = drawing.boxes.keys().zip(0..).collect();
    let mut lines = Vec::new();
    for ((from, to), arrow) in &drawing.arrows {
        let (Some(&from), Some(&to)) = (numbers.get(from), numbers.get(to)) else {
            continue;
        };
        let (tail, head) = match arrow.role {
            Role::Backend | Role::Endpoints | Role::PolicyTarget | Role::Selects | Role::Grant => {
                (from, to)
            }
            _ => (to, from),
        };
        lines.push(Line { tail, head, arrow });
    }
    lines
}

/// Mermaid reads HTML, Markdown and its own entities in a label, so only plain characters stay.
pub(super) fn mermaid_label(lines: &[impl AsRef<str>]) -> String {
    let escape = |c: char| match c {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        ' ' | '-' | '.' | '/' | '(' | ')' => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    let escaped = lines
        .iter()
        .map(|line| line.as_ref().chars().map(escape).collect::<String>());
    escaped.collect::<Vec<_>>().join("<br>")
}

fn write_mermaid(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "flowchart LR")?;
    writeln!(
        out,
        "  classDef broken stroke:{RED},stroke-width:2px,color:{RED}"
    )?;
    writeln!(out, "  classDef unseen stroke-dasharray:4")?;
    for (number, (key, shape)) in drawing.boxes.iter().enumerate() {
        let class = match shape.exists {
            _ if is_red(shape) => ":::broken",
            Truth::Unknown => ":::unseen",
            _ => "",
        };
        writeln!(
            out,
            "  n{number}[\"{}\"]{class}",
            mermaid_label(&box_lines(key, shape))
        )?;
    }
    for (number, line) in lines(drawing).iter().enumerate() {
        let Line { tail, head, arrow } = line;
        let stroke = if line.carries_traffic() {
            "-->"
        } else {
            "-.->"
        };
        match line.labels().as_slice() {
            [] => writeln!(out, "  n{tail} {stroke} n{head}")?,
            labels => writeln!(
                out,
                "  n{tail} {stroke}|\"{}\"| n{head}",
                mermaid_label(labels)
            )?,
        }
        if !arrow.faults.is_empty() {
            writeln!(
                out,
                "  linkStyle {number} stroke:{RED},stroke-width:2px,color:{RED}"
            )?;
        }
    }
    Ok(())
}

/// Graphviz reads backslashes and HTML entities in a label.
pub(super) fn dot_label(lines: &[impl AsRef<str>]) -> String {
    let escape = |line: &str| {
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    let escaped: Vec<_> = lines.iter().map(|line| escape(line.as_ref())).collect();
    escaped.join("\\n")
}

fn write_dot(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let red = format!(", color=\"{RED}\", fontcolor=\"{RED}\", penwidth=2");
    writeln!(out, "digraph crdgate {{")?;
    writeln!(out, "  rankdir=LR")?;
    writeln!(out, "  node [shape=box, fontname=\"sans-serif\"]")?;
    writeln!(out, "  edge [fontname=\"sans-serif\"]")?;
    for (number, (key, shape)) in drawing.boxes.iter().enumerate() {
        let style = match shape.exists {
            _ if is_red(shape) => red.as_str(),
            Truth::Unknown => ", style=dashed",
            _ => "",
        };
        writeln!(
            out,
            "  n{number} [label=\"{}\"{style}]",
            dot_label(&box_lines(key, shape))
        )?;
    }
    for line in lines(drawing) {
        let Line { tail, head, arrow } = line;
        let label = dot_label(&line.labels());
        let stroke = if line.carries_traffic() {
            ""
        } else {
            ", style=dotted"
        };
        let colour = if arrow.faults.is_empty() { "" } else { &red };
        writeln!(
            out,
            "  n{tail} -> n{head} [label=\"{label}\"{stroke}{colour}]"
        )?;
    }
    writeln!(out, "}}")
}

fn write_json(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let nodes = drawing.boxes.iter().map(|(key, shape)| {
        json!({
            "object": key,
            "exists": shape.exists,
            "hostnames": shape.hostnames,
            "guards": shape.guards,
            "rules": shape.faults,
        })
    });
    let edges = drawing.arrows.iter().map(|((from, to), arrow)| {
        json!({
            "from": from,
            "to": to,
            "role": arrow.role,
            "shares": arrow.shares,
            "rules": arrow.faults,
        })
    });
    let graph = json!({"nodes": nodes.collect::<Value>(), "edges": edges.collect::<Value>()});
    writeln!(out, "{graph}")
}
