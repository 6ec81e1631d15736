//! `crdgate explain`

use std::io::{self, Write};

use anyhow::Result;

use super::Verdict;
use crate::engine::rules::{self, Rule, Run, Selector};

#[derive(clap::Args)]
pub struct Args {
    /// A rule id, or a family to list
    #[arg(value_name = "RULE")]
    rule: Option<Selector>,
    /// Print every rule as a Markdown page
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: Args) -> Result<Verdict> {
    let selected: Vec<_> =
        rules::all().filter(|rule| args.rule.is_none_or(|selector| selector.covers(rule.id))).collect();
    super::print(|out| match selected.as_slice() {
        _ if args.markdown => write_page(&selected, out),
        [rule] => write_rule(rule, out),
        _ => selected
            .iter()
            .try_for_each(|rule| writeln!(out, "{:<42} {:<8} {}", rule.id, rule.severity.as_str(), rule.summary)),
    })?;
    Ok(Verdict::Clean)
}

fn kinds(rule: &Rule) -> String {
    match rule.run {
        Run::On(kinds, _) => kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", "),
        Run::ByEngine | Run::OnStored => "any".to_owned(),
    }
}

fn write_rule(rule: &Rule, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} ({})\n\n{}\n", rule.id, rule.severity.as_str(), rule.summary)?;
    writeln!(
        out,
        "Effect:   {}\nFix:      {}\nKinds:    {}\nUpstream: {}",
        rule.effect,
        rule.fix,
        kinds(rule),
        rule.upstream
    )?;
    for (title, example) in [("Fails", rule.failing), ("Passes", rule.passing)] {
        let example = example.trim().trim_end_matches("\n---");
        let surroundings = if example.contains("\n---\n") { " (the first object, beside the others)" } else { "" };
        writeln!(out, "\n{title}{surroundings}:\n")?;
        example.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
    }
    Ok(())
}

fn write_page(rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Rules\n\n<!-- Made by `crdgate explain --markdown`. Edit the rule, not this page. -->\n")?;
    writeln!(
        out,
        "`crdgate explain RULE` also prints a failing and a passing example. The severities here are the defaults,"
    )?;
    writeln!(
        out,
        "which [the configuration](configuration.md) can change. [Not checked](not-checked.md) lists what is left out."
    )?;
    for family in rules.chunk_by(|a, b| a.family() == b.family()) {
        family.first().map_or(Ok(()), |first| writeln!(out, "\n## {}", first.family()))?;
        for rule in family {
            writeln!(out, "\n### {}\n\n**{}.** {}\n", rule.id, rule.severity.as_str(), rule.summary)?;
            writeln!(
                out,
                "- Effect: {}\n- Fix: {}\n- Kinds: {}\n- Upstream: {}",
                rule.effect,
                rule.fix,
                kinds(rule),
                rule.upstream
            )?;
        }
    }
    Ok(())
}
