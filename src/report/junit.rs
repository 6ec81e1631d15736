//! `--output junit`: a suite for each file, and a test case for each object.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Entry, Located};
use crate::engine::model::finding::printable;

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(entries: &[Entry], out: &mut dyn Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let mut suites = entries.chunk_by(|a, b| a.file == b.file);
    write_group(&mut xml, "testsuites", "crdgate", entries, |xml| {
        suites.try_for_each(|suite| write_suite(xml, suite))
    })?;
    writeln!(xml.into_inner())
}

fn write_suite(xml: &mut Xml<'_>, suite: &[Entry]) -> io::Result<()> {
    let name = match suite.first().and_then(|entry| entry.file.as_ref()) {
        Some(file) => printable(&file.to_string_lossy()),
        None => "cluster".to_owned(),
    };
    write_group(xml, "testsuite", &name, suite, |xml| {
        suite
            .iter()
            .try_for_each(|entry| write_case(xml, &name, entry))
    })
}

fn first_error(entry: &Entry) -> Option<&Located> {
    entry
        .findings
        .iter()
        .find(|located| located.finding.is_error())
}

fn write_group(
    xml: &mut Xml<'_>,
    element: &str,
    name: &str,
    entries: &[Entry],
    content: impl FnOnce(&mut Xml<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let count = |counts: fn(&Entry) -> bool| {
        entries
            .iter()
            .filter(|entry| counts(entry))
            .count()
            .to_string()
    };
    let tests = entries.len().to_string();
    let failures = count(|entry| first_error(entry).is_some());
    let skipped = count(|entry| entry.skipped);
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
fn write_case(xml: &mut Xml<'_>, suite: &str, entry: &Entry) -> io::Result<()> {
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
    let lines = entry
        .findings
        .iter()
        .map(|located| line(suite, entry, located))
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

fn line(suite: &str, entry: &Entry, located: &Located) -> String {
    let finding = &located.finding;
    let place = located
        .position
        .map(|at| format!("{suite}:{}:{}: ", at.line, at.column));
    let severity = finding.severity.as_str();
    let sentence = entry.sentence(located);
    format!(
        "{}{severity}[{}]: {sentence}",
        place.unwrap_or_default(),
        finding.rule
    )
}
