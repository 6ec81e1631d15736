//! A patch's `path` and `jsonPath`, as steps.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep<'a> {
    /// A field, an index or a key.
    Name(Cow<'a, str>),
    /// A wildcard, an index or a filter of a `jsonPath`.
    Selector,
    /// `..name`
    Anywhere(&'a str),
}

pub fn pointer_steps(pointer: &str) -> impl Iterator<Item = PathStep<'_>> {
    let segments = pointer.strip_prefix('/').unwrap_or(pointer).split('/');
    segments.filter(|_| !pointer.is_empty()).map(|segment| {
        PathStep::Name(if segment.contains('~') {
            segment.replace("~1", "/").replace("~0", "~").into()
        } else {
            segment.into()
        })
    })
}

/// `None` for a query with more than names and selectors.
pub fn query_steps(query: &str) -> Option<Vec<PathStep<'_>>> {
    let mut rest = query.strip_prefix('$').unwrap_or(query);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if rest.starts_with('[') {
            let (inside, after) = bracketed(rest)?;
            steps.push(selector(inside)?);
            rest = after;
            continue;
        }
        let is_anywhere = rest.starts_with("..");
        let start = rest.trim_start_matches('.');
        let (name, after) = start.split_at(start.find(['.', '[']).unwrap_or(start.len()));
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        steps.push(match name {
            "*" if !is_anywhere => PathStep::Selector,
            _ if !is_name => return None,
            _ if is_anywhere => PathStep::Anywhere(name),
            _ => PathStep::Name(name.into()),
        });
        rest = after;
    }
    Some(steps)
}

/// What is inside the brackets that `text` starts with, and what follows them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let mut quote = None;
    for (index, character) in text.char_indices() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(character),
            (None, '[') => depth += 1,
            (None, ']') if depth == 1 => return text.get(1..index).zip(text.get(index + 1..)),
            (None, ']') => depth -= 1,
            (None, _) => {}
        }
    }
    None
}

fn selector(inside: &str) -> Option<PathStep<'_>> {
    let Some(quoted) = inside.trim().strip_prefix(['\'', '"']) else {
        return Some(PathStep::Selector);
    };
    let name = quoted.strip_suffix(['\'', '"'])?;
    (!name.contains(['\'', '"', '\\'])).then(|| PathStep::Name(name.into()))
}

pub fn is_index(segment: &str) -> bool {
    segment == "-" || segment.parse::<i64>().is_ok()
}
