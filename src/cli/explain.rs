//! `crdgate explain`

use std::io::{self, Write};

use anyhow::Result;

use super::Verdict;
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::model::rule::Rule;
use crate::engine::rules::examples::{self, Example};
use crate::engine::rules::table;

const PAGE_HEAD: &str = "\
# Rules

<!-- Made by `crdgate explain --markdown`. Edit the rule, not this page. -->

`crdgate explain RULE` also prints a failing and a passing example with their neighbours. The severities here are the
defaults, which [the configuration](configuration.md) can change. [Not checked](not-checked.md) lists what is left out.";

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A rule id, or a family to list
    #[arg(value_name = "RULE")]
    rule: Option<RuleSelector>,
    /// Print every rule as a Markdown page
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: ExplainArgs) -> Result<Verdict> {
    let is_selected = |rule: &&Rule| args.rule.is_none_or(|selector| selector.covers(rule.id));
    let selected: Vec<_> = table::rules().filter(is_selected).collect();
    super::print(|out| match selected.as_slice() {
        _ if args.markdown => write_page(&selected, out),
        [rule] => write_rule(rule, out),
        _ => write_list(&selected, out),
    })?;
    Ok(Verdict::Clean)
}

fn kinds(rule: &Rule) -> String {
    let Some(check) = table::checks().find(|check| check.rule.id == rule.id) else {
        return "any".to_owned();
    };
    let names: Vec<_> = check.kinds.iter().map(|kind| kind.name()).collect();
    names.join(", ")
}

fn write_list(rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    for rule in rules {
        writeln!(
            out,
            "{:<42} {:<8} {}",
            rule.id,
            rule.severity.as_str(),
            rule.summary
        )?;
    }
    Ok(())
}

fn write_rule(rule: &Rule, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} ({})\n", rule.id, rule.severity.as_str())?;
    writeln!(out, "{}\n", rule.summary)?;
    writeln!(out, "Effect:   {}", rule.effect)?;
    writeln!(out, "Fix:      {}", rule.fix)?;
    writeln!(out, "Kinds:    {}", kinds(rule))?;
    writeln!(out, "Upstream: {}", rule.upstream)?;
    let examples = examples::of(rule);
    if let Some(failing) = examples.iter().find(|example| example.expected.is_some()) {
        write_example("Fails", failing, out)?;
    }
    if let Some(passing) = examples.iter().find(|example| example.expected.is_none()) {
        write_example("Passes", passing, out)?;
    }
    Ok(())
}

fn write_example(heading: &str, example: &Example, out: &mut dyn Write) -> io::Result<()> {
    let others = example.surroundings();
    let surroundings = if others.is_empty() {
        ""
    } else {
        " (the first object, beside the others)"
    };
    writeln!(out, "\n{heading}{surroundings}:\n\n    # {}", example.title)?;
    let documents = [vec![example.object], others].concat();
    for line in documents.join("\n---\n").lines() {
        writeln!(out, "    {line}")?;
    }
    if !example.configuration.is_empty() {
        writeln!(
            out,
            "\n    # With the configuration: {}",
            example.configuration.replace('\n', "; ")
        )?;
    }
    Ok(())
}

fn write_page(rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{PAGE_HEAD}")?;
    let mut family = "";
    for rule in rules {
        if rule.family() != family {
            family = rule.family();
            writeln!(out, "\n## {family}")?;
        }
        writeln!(out, "\n### {}\n", rule.id)?;
        writeln!(out, "**{}.** {}\n", rule.severity.as_str(), rule.summary)?;
        writeln!(out, "- Effect: {}", rule.effect)?;
        writeln!(out, "- Fix: {}", rule.fix)?;
        writeln!(out, "- Kinds: {}", kinds(rule))?;
        writeln!(out, "- Upstream: {}", rule.upstream)?;
        if let Some(failing) = examples::of(rule)
            .iter()
            .find(|example| example.expected.is_some())
        {
            let file = examples::path_of(rule);
            writeln!(
                out,
                "- [Example](../examples/rules/{file}): {}\n",
                failing.title
            )?;
            writeln!(out, "```yaml\n{}\n```", failing.object)?;
        }
    }
    Ok(())
}
