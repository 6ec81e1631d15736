//! `--output junit`: a suite for each file, and a test case for each object.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Entry, Located};
use crate::engine::model::finding::printable;

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(entries: &[Entry<'_>], out: &mut dyn Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_group(&mut xml, "testsuites", "crdgate", entries, |xml| {
        entries
            .chunk_by(|a, b| a.file.map(|file| file.path) == b.file.map(|file| file.path))
            .try_for_each(|suite| {
                let file = suite.first().and_then(|entry| entry.file);
                let name = file.map_or_else(
                    || "cluster".to_owned(),
                    |file| printable(&file.path.to_string_lossy()),
                );
                write_group(xml, "testsuite", &name, suite, |xml| {
                    suite
                        .iter()
                        .try_for_each(|entry| write_case(xml, &name, entry))
                })
            })
    })?;
    writeln!(xml.into_inner())
}

fn first_error<'a>(entry: &'a Entry<'_>) -> Option<&'a Located> {
    entry
        .findings
        .iter()
        .find(|located| located.finding.is_error())
}

fn write_group(
    xml: &mut Xml<'_>,
    element: &str,
    name: &str,
    entries: &[Entry<'_>],
    content: impl FnOnce(&mut Xml<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let count = |counts: fn(&Entry<'_>) -> bool| {
        entries
            .iter()
            .filter(|entry| counts(entry))
            .count()
            .to_string()
    };
    let (tests, failures, skipped) = (
        count(|_| true),
        count(|entry| first_error(entry).is_some()),
        count(|entry| entry.skipped),
    );
    let attributes = [
        ("name", name),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", "0"),
        ("skipped", &skipped),
    ];
    xml.create_element(element)
        .with_attributes(attributes)
        .write_inner_content(content)
        .map(drop)
}

/// Warnings go to the case's output, since JUnit has nothing between passing and failing.
fn write_case(xml: &mut Xml<'_>, suite: &str, entry: &Entry<'_>) -> io::Result<()> {
    let name = entry
        .identity
        .label()
        .unwrap_or_else(|| format!("document at line {}", entry.line.unwrap_or(1)));
    let case = xml
        .create_element("testcase")
        .with_attributes([("classname", suite), ("name", &name)]);
    if entry.findings.is_empty() && !entry.skipped {
        return case.write_empty().map(drop);
    }
    let line = |Located {
                    finding, position, ..
                }: &Located| {
        let place = position
            .map(|at| format!("{suite}:{}:{}: ", at.line, at.column))
            .unwrap_or_default();
        format!(
            "{place}{}[{}]: {}",
            finding.severity.as_str(),
            finding.rule,
            entry.sentence(finding)
        )
    };
    let lines = entry
        .findings
        .iter()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n");
    let content = |xml: &mut Xml<'_>| {
        let element = match first_error(entry) {
            Some(Located { finding, .. }) => xml.create_element("failure").with_attributes([
                ("type", finding.rule),
                ("message", &printable(&finding.message)),
            ]),
            None if entry.skipped => xml
                .create_element("skipped")
                .with_attribute(("message", "unknown kind")),
            None => xml.create_element("system-out"),
        };
        element.write_text_content(BytesText::new(&lines)).map(drop)
    };
    case.write_inner_content(content).map(drop)
}
