//! Regular expressions that are too large for Cilium's Envoy, which keeps Envoy's default limit.

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look};

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::network_policy::validation::walk;
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;

/// The default of `re2.max_program_size.error_level`.
const LIMIT: usize = 100;
/// Every program fails, matches, and skips to where a match starts.
const FIXED_INSTRUCTIONS: usize = 4;
/// Longer patterns are not parsed, which bounds the work.
const LONGEST: usize = 4096;

const KINDS: &[Kind] = &[
    Kind::CiliumNetworkPolicy,
    Kind::CiliumClusterwideNetworkPolicy,
    Kind::HTTPRoute,
];

pub static CHECKS: &[Check] = &[Check::on(&REGEX_TOO_LARGE, KINDS, too_large)];

static REGEX_TOO_LARGE: Rule = Rule {
    id: "cilium/regex-too-large",
    severity: Severity::Warning,
    summary: "A regular expression in an HTTP rule, or in a route of a Cilium Gateway, compiles \
              to more than 100 RE2 instructions.",
    effect: "Envoy refuses the whole update: every policy of the endpoint, or every route of the \
             Gateway.",
    fix: "Split it into several rules, or raise `re2.max_program_size.error_level` in the \
          bootstrap of Cilium's Envoy.",
    upstream: "Cilium up to 1.20 (pre-release), as its maintainers describe it.",
};

fn patterns<'a>(subject: &Subject<'a>) -> Vec<Cursor<'a>> {
    if subject.kind != Kind::HTTPRoute {
        let rules =
            walk::items(subject.root).flat_map(|item| select(item.at, "toPorts.*.rules.http.*"));
        return rules
            .flat_map(|rule| select_all(rule, &["path", "method", "host"]))
            .collect();
    }
    if subject.linked.served_by(Controller::Cilium) != Certainty::Sure {
        return Vec::new();
    }
    let matchers = select_all(
        subject.spec,
        &[
            "rules.*.matches.*.path",
            "rules.*.matches.*.headers.*",
            "rules.*.matches.*.queryParams.*",
        ],
    );
    matchers
        .into_iter()
        .filter(|matcher| matcher.get("type").str() == Some("RegularExpression"))
        .map(|matcher| matcher.get("value"))
        .collect()
}

fn too_large<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in patterns(subject).into_iter().take(CANDIDATES) {
        if let Some(size) = at.str().and_then(program_size).filter(|size| *size > LIMIT) {
            let message = format!(
                "this compiles to about {size} RE2 instructions and Envoy takes {LIMIT}, so it \
                 would refuse the whole update"
            )
            .help("Split it into shorter expressions.");
            report.add(at, message);
        }
    }
}

/// An estimate of RE2's `ProgramSize` that errs on the low side.
fn program_size(pattern: &str) -> Option<usize> {
    // Case folding would make classes of letters, which cost RE2 nothing more.
    let pattern = pattern.trim_start_matches("(?i)");
    if pattern.len() > LONGEST || pattern.contains("(?i") || pattern.contains("\\p") {
        return None;
    }
    // To RE2 these are ASCII only.
    let ascii = pattern
        .replace("\\d", "[0-9]")
        .replace("\\w", "[0-9A-Za-z_]");
    let tree = regex_syntax::parse(&ascii).ok()?;
    let parts = match tree.kind() {
        HirKind::Concat(parts) => parts.as_slice(),
        _ => std::slice::from_ref(&tree),
    };
    // RE2 compares the text after a `^` by itself, outside the program.
    let compiled = match parts {
        [start, text, rest @ ..]
            if *start.kind() == HirKind::Look(Look::Start)
                && matches!(text.kind(), HirKind::Literal(_)) =>
        {
            rest
        }
        all => all,
    };
    Some(total(compiled).saturating_add(FIXED_INSTRUCTIONS))
}

fn total(parts: &[Hir]) -> usize {
    parts.iter().map(size).fold(0, usize::saturating_add)
}

fn size(tree: &Hir) -> usize {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => 0,
        HirKind::Literal(text) => text.0.len(),
        HirKind::Class(Class::Unicode(class)) => class_size(class),
        HirKind::Class(Class::Bytes(_)) => 1,
        HirKind::Capture(group) => size(&group.sub).saturating_add(2),
        HirKind::Concat(parts) => total(parts),
        HirKind::Repetition(repeat) => {
            let copies = repeat.max.unwrap_or(repeat.min.max(1));
            // Each optional copy needs a branch too.
            let branches = repeat
                .max
                .map_or(0, |max| max.saturating_sub(repeat.min.max(1)));
            let repeated = size(&repeat.sub).saturating_mul(copies as usize);
            repeated.saturating_add(branches as usize)
        }
        HirKind::Alternation(branches) => {
            let neighbours = branches.iter().zip(branches.iter().skip(1));
            let shared = neighbours.map(|(one, next)| shared_start(one, next)).sum();
            total(branches).saturating_sub(shared)
        }
    }
}

/// One instruction for each ASCII range, with capitals folded, and six for the rest of UTF-8.
fn class_size(class: &ClassUnicode) -> usize {
    const BEYOND_ASCII: usize = 6;
    let ranges = class.ranges().iter();
    let is_counted = |start: char| start.is_ascii() && !start.is_ascii_uppercase();
    let ascii = ranges
        .clone()
        .filter(|range| is_counted(range.start()))
        .count();
    let is_wide = ranges.clone().any(|range| range.end() == char::MAX);
    ascii.max(1) + if is_wide { BEYOND_ASCII } else { 0 }
}

/// The bytes that RE2 factors out of two branches that follow each other.
fn shared_start(one: &Hir, next: &Hir) -> usize {
    let pairs = leading_text(one).iter().zip(leading_text(next));
    pairs.take_while(|(a, b)| a == b).count()
}

fn leading_text(tree: &Hir) -> &[u8] {
    match tree.kind() {
        HirKind::Literal(text) => &text.0,
        HirKind::Concat(parts) => parts.first().map(leading_text).unwrap_or_default(),
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_just_below_what_re2_reports() {
        let sizes = [
            (r"/shop/carts/items", 21),
            (r"/a/[a-z0-9]+/b", 12),
            (r"/a/.*", 15),
            (r"/[^/]+/[^/]+/x", 26),
            (r"^/orders/[0-9a-f-]{36}/copy$", 117),
            (r"/(carts|cards|orders|offers)/.*", 34),
            (r"/\d{1,10}/\w+", 29),
            (r"/[A-Za-z0-9]{20}", 45),
        ];
        for (pattern, real) in sizes {
            let estimate = program_size(pattern).unwrap();
            assert!(
                (real * 3 / 4..=real).contains(&estimate),
                "{pattern}: {estimate}"
            );
        }
    }
}
