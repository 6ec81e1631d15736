//! `audit --summary`: the findings by rule, with repeats folded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::Found;
use super::urgency::Urgency;
use crate::analysis::Entry;
use crate::engine::config::enforcement::BREAK_GLASS_LABEL;
use crate::engine::model::finding::Severity;

const MESSAGES_SHOWN: usize = 3;
const OBJECTS_SHOWN: usize = 3;

/// All that one rule found.
#[derive(Default)]
struct Group<'a> {
    has_error: bool,
    objects: BTreeSet<String>,
    objects_by_message: BTreeMap<&'a str, BTreeSet<String>>,
}

pub fn write(found: &Found, out: &mut dyn Write) -> io::Result<()> {
    let mut groups = Vec::from_iter(by_rule(&found.entries));
    groups.sort_by_key(|(rule, group)| {
        let objects = Reverse(group.objects.len());
        (Urgency::of(rule), !group.has_error, objects)
    });
    let mut last_urgency = None;
    for (rule, group) in &groups {
        let urgency = Urgency::of(rule);
        if last_urgency.replace(urgency) != Some(urgency) {
            writeln!(out, "{}", heading(urgency))?;
        }
        write_group(rule, group, out)?;
    }
    if !found.breaking_glass.is_empty() {
        writeln!(out, "Labelled {BREAK_GLASS_LABEL}")?;
        for identity in &found.breaking_glass {
            writeln!(out, "  {}", identity.label().unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    let entries = &found.entries;
    let faulty = entries.iter().filter(|entry| !entry.findings.is_empty());
    let all = count(entries.len(), "object");
    writeln!(out, "{all}, {} with findings", faulty.count())
}

fn by_rule<'a>(entries: &'a [Entry]) -> BTreeMap<&'static str, Group<'a>> {
    let mut groups = BTreeMap::<_, Group<'_>>::new();
    for entry in entries {
        let object = entry.identity.label().unwrap_or_default();
        for finding in entry.findings.iter().map(|located| &located.finding) {
            let group = groups.entry(finding.rule).or_default();
            group.has_error |= finding.is_error();
            group.objects.insert(object.clone());
            let alike = group.objects_by_message.entry(&finding.message);
            alike.or_default().insert(object.clone());
        }
    }
    groups
}

fn heading(urgency: Urgency) -> &'static str {
    match urgency {
        Urgency::StopsTraffic => "Stops traffic",
        Urgency::OtherFault => "Other faults",
        Urgency::BeforeUpgrade => "Before an upgrade",
    }
}

fn write_group(rule: &str, group: &Group<'_>, out: &mut dyn Write) -> io::Result<()> {
    let severity = if group.has_error {
        Severity::Error
    } else {
        Severity::Warning
    };
    let objects = count(group.objects.len(), "object");
    writeln!(out, "  {}[{rule}]: {objects}", severity.as_str())?;
    let mut messages = Vec::from_iter(&group.objects_by_message);
    messages.sort_by_key(|(_, objects)| Reverse(objects.len()));
    for (message, objects) in messages.iter().take(MESSAGES_SHOWN) {
        writeln!(out, "    {message}\n      {}", first_few(objects))?;
    }
    if messages.len() > MESSAGES_SHOWN {
        let more = count(messages.len() - MESSAGES_SHOWN, "other message");
        writeln!(out, "    and {more}: see --only {rule}, without --summary")?;
    }
    writeln!(out)
}

fn first_few(objects: &BTreeSet<String>) -> String {
    let shown = Vec::from_iter(objects.iter().take(OBJECTS_SHOWN).cloned()).join(", ");
    match objects.len().saturating_sub(OBJECTS_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::super::testing::{entry, identity};
    use super::*;

    #[test]
    fn what_stops_traffic_comes_first_and_repeats_fold() {
        let mut entries = vec![
            entry("shop/old", "deprecated/writer", "an old writer"),
            entry("shop/clean", "", ""),
        ];
        for name in ["a", "b", "c", "d", "e"] {
            let name = format!("shop/{name}");
            entries.push(entry(&name, "envoy/regex-invalid", &name));
        }
        for name in ["web/a", "web/b", "web/c", "web/d"] {
            entries.push(entry(name, "gateway/parent-missing", "no Gateway"));
        }
        let found = Found {
            entries,
            breaking_glass: vec![identity("shop/clean")],
        };
        let mut out = Vec::new();
        write(&found, &mut out).unwrap();
        let expected = "\
Stops traffic
  warning[gateway/parent-missing]: 4 objects
    no Gateway
      HTTPRoute web/a, HTTPRoute web/b, HTTPRoute web/c and 1 more

Other faults
  error[envoy/regex-invalid]: 5 objects
    shop/a
      HTTPRoute shop/a
    shop/b
      HTTPRoute shop/b
    shop/c
      HTTPRoute shop/c
    and 2 other messages: see --only envoy/regex-invalid, without --summary

Before an upgrade
  warning[deprecated/writer]: 1 object
    an old writer
      HTTPRoute shop/old

Labelled crdgate.dev/break-glass
  HTTPRoute shop/clean

11 objects, 10 with findings
";
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
