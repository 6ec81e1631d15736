//! Rules about one JSON patch operation, in an EnvoyPatchPolicy or in a bootstrap.

use crate::engine::graph::nodes::policy_settings;
use crate::engine::rules::prelude::*;

const KINDS: &[Kind] = &[Kind::EnvoyPatchPolicy, Kind::EnvoyProxy];

pub static CHECKS: &[Check] = &[
    Check::on(&JSON_PATCH_OPERANDS, KINDS, operands),
    Check::on(&JSON_PATCH_PATH_SYNTAX, KINDS, path_syntax),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Add,
    Remove,
    Replace,
    Move,
    Copy,
    Test,
}

#[derive(Clone, Copy)]
pub struct WrittenOperation<'a> {
    pub at: Cursor<'a>,
    pub verb: Verb,
}

type Fault<'a> = (Cursor<'a>, String);

impl<'a> WrittenOperation<'a> {
    pub fn new(at: Cursor<'a>) -> Option<Self> {
        let verb = match at.get("op").str()? {
            "add" => Verb::Add,
            "remove" => Verb::Remove,
            "replace" => Verb::Replace,
            "move" => Verb::Move,
            "copy" => Verb::Copy,
            "test" => Verb::Test,
            _ => return None,
        };
        Some(Self { at, verb })
    }

    /// The path from the root of the document. `None` when a `jsonPath` picks the place.
    pub fn pointer(self) -> Option<&'a str> {
        self.at
            .get("path")
            .str()
            .filter(|_| !self.at.get("jsonPath").exists())
    }

    /// Whether this adds a whole resource, which only an EnvoyPatchPolicy can.
    pub fn creates_resource(self) -> bool {
        policy_settings::creates_resource(self.at)
    }

    /// The value that this puts into the document.
    pub fn written(self) -> Option<Cursor<'a>> {
        Some(self.at.get("value"))
            .filter(|value| value.exists() && matches!(self.verb, Verb::Add | Verb::Replace))
    }

    pub fn is_well_formed(self) -> bool {
        self.operand_fault().is_none()
            && self
                .pointer()
                .is_none_or(|path| path.is_empty() || path.starts_with('/'))
    }

    fn operand_fault(self) -> Option<Fault<'a>> {
        let needed = self.needed_operand();
        let name = self.at.get("op").str()?;
        if !self.at.get("path").exists() && !self.at.get("jsonPath").exists() {
            return Some((
                self.at.get("path"),
                "there is neither path nor jsonPath (add one; path: \"\" is the whole resource)"
                    .to_owned(),
            ));
        }
        ["value", "from"].into_iter().find_map(|field| {
            let at = self.at.get(field);
            match (needed == Some(field), at.exists()) {
                (true, false) => Some((at, format!("{name} has no {field} (add it)"))),
                (false, true) => Some((at, format!("{name} takes no {field} (remove it)"))),
                _ => None,
            }
        })
    }

    fn needed_operand(self) -> Option<&'static str> {
        match self.verb {
            Verb::Add | Verb::Replace | Verb::Test => Some("value"),
            Verb::Move | Verb::Copy => Some("from"),
            Verb::Remove => None,
        }
    }
}

/// The operations that Envoy Gateway would apply, and what a failing one leads to.
fn operations<'a>(
    subject: &Subject<'a>,
) -> (impl Iterator<Item = WrittenOperation<'a>>, &'static str) {
    let bootstrap = subject.spec.get("bootstrap");
    let (places, outcome) = match subject.kind {
        Kind::EnvoyPatchPolicy => (
            select(subject.spec, "jsonPatches.*.operation"),
            "the patch would be skipped",
        ),
        _ if bootstrap.get("type").str() == Some("JSONPatch") => (
            select(bootstrap, "jsonPatches.*"),
            super::bootstrap::REFUSED,
        ),
        _ => (Vec::new(), ""),
    };
    (
        places.into_iter().filter_map(WrittenOperation::new),
        outcome,
    )
}

static JSON_PATCH_OPERANDS: Rule = Rule {
    id: "envoy/json-patch-operands",
    severity: Severity::Error,
    summary: "A patch operation lacks a path, or has the wrong one of `value` and `from`.",
    effect: "An EnvoyPatchPolicy skips the patch and is not programmed. In a bootstrap, the \
             EnvoyProxy is refused.",
    fix: "Give add, replace and test a `value`; move and copy a `from`; and remove neither.",
    upstream: ENVOY_GATEWAY,
};

fn operands<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let (operations, outcome) = operations(subject);
    for (at, fault) in operations.filter_map(WrittenOperation::operand_fault) {
        report.add(at, format!("{fault}, so {outcome}"));
    }
}

/// Whether every bracket and quote is closed. After a regular expression between slashes, anything
/// goes.
fn is_balanced(query: &str) -> bool {
    let mut open = Vec::new();
    let mut characters = query.chars();
    while let Some(character) = characters.next() {
        match (open.last(), character) {
            (Some('\'' | '"'), '\\') => _ = characters.next(),
            (Some(closer), _) if *closer == character => _ = open.pop(),
            (Some('\'' | '"'), _) => {}
            (Some(_), '/') => return true,
            (_, '\'' | '"') => open.push(character),
            (_, '[') => open.push(']'),
            (_, '(') => open.push(')'),
            (_, ']' | ')') => return false,
            _ => {}
        }
    }
    open.is_empty()
}

static JSON_PATCH_PATH_SYNTAX: Rule = Rule {
    id: "envoy/json-patch-path-syntax",
    severity: Severity::Error,
    summary: "`path` is not a JSON pointer, or `jsonPath` is only `$` or leaves a bracket or \
              quote open.",
    effect: "An EnvoyPatchPolicy skips the patch and is not programmed. In a bootstrap, the \
             EnvoyProxy is refused.",
    fix: "Start `path` with a slash, unless it follows a `jsonPath`.",
    upstream: ENVOY_GATEWAY,
};

fn path_syntax<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let (operations, outcome) = operations(subject);
    for operation in operations {
        if let Some(path) = operation
            .pointer()
            .filter(|path| !path.is_empty() && !path.starts_with('/'))
        {
            // The patch library drops whatever precedes the first slash, so "$/name" happens to
            // work.
            let may_work = path
                .split_once('/')
                .is_some_and(|(first, _)| !first.contains(char::is_alphanumeric));
            add_or_warn(
                report,
                !may_work,
                operation.at.get("path"),
                format!("{path:?} is not a JSON pointer, so {outcome}")
                    .help("Write it as /field/0/field, or use jsonPath."),
            );
        }
        let at = operation.at.get("jsonPath");
        match at.str() {
            Some("$") => report.add(
                at,
                format!("jsonPath cannot pick the root, so {outcome}")
                    .help("Remove it, and use path alone."),
            ),
            Some(query) if !is_balanced(query) => report.add(
                at,
                format!("the brackets or quotes of {query:?} do not pair up, so {outcome}")
                    .help("Close each one."),
            ),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_balanced;

    #[test]
    fn brackets_count_only_outside_quotes_and_regular_expressions() {
        for query in [
            "..routes[?(@.name == 'a]')]",
            r#"a[?(@.b == "\"(")]"#,
            "a[?(@.b =~ /[(]/)]",
            "a.b[*]",
        ] {
            assert!(is_balanced(query), "{query}");
        }
        for query in ["a[0", "a]", "a[?(@.b == 'c)]", "a[?(@.b])"] {
            assert!(!is_balanced(query), "{query}");
        }
    }
}
