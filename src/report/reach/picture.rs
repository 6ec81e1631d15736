//! Connections as Mermaid and DOT. Names are labels only, never identifiers, so they stay text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::analysis::{NotSeen, ScopedListing};
use crate::engine::model::finding::printable;
use crate::engine::views::connection_map::{ConnectionMap, MapArrow, MapBox};
use crate::report::drawing::{dot_label, mermaid_label};

const AMBER: &str = "#bf8700";

/// The map of one scope, with an identifier for each part.
struct Layout {
    map: ConnectionMap,
    prefix: String,
}

struct Drawn {
    id: String,
    lines: Vec<String>,
    is_unprotected: bool,
}

impl Layout {
    fn of(index: usize, scoped: &ScopedListing) -> Self {
        Self {
            map: ConnectionMap::of(&scoped.listing),
            prefix: format!("s{index}"),
        }
    }

    fn ids(&self) -> BTreeMap<&MapBox, String> {
        let ids = (0..).map(|number| format!("{}n{number}", self.prefix));
        self.map.boxes.keys().zip(ids).collect()
    }

    /// The boxes of each namespace, and first those of none.
    fn frames(&self) -> BTreeMap<Option<&str>, Vec<Drawn>> {
        let mut frames = BTreeMap::<_, Vec<_>>::new();
        for ((own, notes), id) in self.map.boxes.iter().zip(self.ids().into_values()) {
            let title = match own.is_namespace {
                true => format!("some or all of {}", own.title),
                false => own.title.clone(),
            };
            let lines = [&title].into_iter().chain(notes);
            frames
                .entry(own.namespace.as_deref())
                .or_default()
                .push(Drawn {
                    id,
                    lines: lines.map(|line| printable(line)).collect(),
                    is_unprotected: self.map.unprotected.contains(own),
                });
        }
        frames
    }

    fn arrows(&self) -> Vec<(String, String, &MapArrow)> {
        let ids = self.ids();
        let arrows = self.map.arrows.iter();
        arrows
            .filter_map(|((tail, head), it)| {
                Some((ids.get(tail)?.clone(), ids.get(head)?.clone(), it))
            })
            .collect()
    }
}

pub fn write_mermaid(
    listings: &[ScopedListing],
    not_seen: &NotSeen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = |text: &str| mermaid_label(&[printable(text)]);
    writeln!(out, "flowchart LR")?;
    writeln!(
        out,
        "  classDef unprotected stroke:{AMBER},stroke-width:3px"
    )?;
    for (index, scoped) in listings.iter().enumerate() {
        let layout = Layout::of(index, scoped);
        if listings.len() > 1 {
            writeln!(
                out,
                "  subgraph {}[\"{}\"]",
                layout.prefix,
                title(&scoped.scope)
            )?;
        }
        for (number, (namespace, boxes)) in layout.frames().into_iter().enumerate() {
            if let Some(namespace) = namespace {
                writeln!(
                    out,
                    "  subgraph {}f{number}[\"{}\"]",
                    layout.prefix,
                    title(namespace)
                )?;
            }
            for Drawn {
                id,
                lines,
                is_unprotected,
            } in boxes
            {
                let class = if is_unprotected { ":::unprotected" } else { "" };
                writeln!(out, "    {id}[\"{}\"]{class}", mermaid_label(&lines))?;
            }
            if namespace.is_some() {
                writeln!(out, "  end")?;
            }
        }
        for (tail, head, arrow) in layout.arrows() {
            let back = if arrow.is_mutual { "<" } else { "" };
            let stroke = if arrow.is_sure { "-->" } else { "-.->" };
            writeln!(
                out,
                "  {tail} {back}{stroke}|\"{}\"| {head}",
                title(&arrow.ports.to_string())
            )?;
        }
        if listings.len() > 1 {
            writeln!(out, "  end")?;
        }
    }
    for (number, sentence) in not_seen.sentences().enumerate() {
        writeln!(out, "  unseen{number}>\"{}\"]", title(sentence))?;
    }
    Ok(())
}

pub fn write_dot(
    listings: &[ScopedListing],
    not_seen: &NotSeen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = |text: &str| dot_label(&[printable(text)]);
    writeln!(out, "digraph crdgate {{")?;
    writeln!(out, "  graph [rankdir=LR, fontname=\"sans-serif\"]")?;
    writeln!(out, "  node [shape=box, fontname=\"sans-serif\"]")?;
    writeln!(out, "  edge [fontname=\"sans-serif\", fontsize=10]")?;
    for (index, scoped) in listings.iter().enumerate() {
        let layout = Layout::of(index, scoped);
        if listings.len() > 1 {
            writeln!(
                out,
                "  subgraph cluster_{} {{ label=\"{}\"",
                layout.prefix,
                title(&scoped.scope)
            )?;
        }
        for (number, (namespace, boxes)) in layout.frames().into_iter().enumerate() {
            if let Some(namespace) = namespace {
                writeln!(
                    out,
                    "  subgraph cluster_{}f{number} {{ label=\"{}\"",
                    layout.prefix,
                    title(namespace)
                )?;
            }
            for Drawn {
                id,
                lines,
                is_unprotected,
            } in boxes
            {
                let style = if is_unprotected {
                    format!(", color=\"{AMBER}\", penwidth=3")
                } else {
                    String::new()
                };
                writeln!(out, "    {id} [label=\"{}\"{style}]", dot_label(&lines))?;
            }
            if namespace.is_some() {
                writeln!(out, "  }}")?;
            }
        }
        for (tail, head, arrow) in layout.arrows() {
            let way = if arrow.is_mutual { ", dir=both" } else { "" };
            let stroke = if arrow.is_sure { "" } else { ", style=dashed" };
            writeln!(
                out,
                "  {tail} -> {head} [label=\"{}\"{way}{stroke}]",
                arrow.ports
            )?;
        }
        if listings.len() > 1 {
            writeln!(out, "  }}")?;
        }
    }
    let sentences: Vec<_> = not_seen.sentences().collect();
    writeln!(out, "  label=\"{}\"", dot_label(&sentences))?;
    writeln!(out, "}}")
}
