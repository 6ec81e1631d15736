//! Finding the places in an object that rules look at.

use super::prelude::*;

/// The values that exist at a dotted path, in which `*` is every item of a list.
pub fn select<'a>(from: Cursor<'a>, path: &'a str) -> Vec<Cursor<'a>> {
    let mut found = Vec::new();
    visit(from, path, &mut |at| found.push(at));
    found
}

/// As [`select`], for several paths.
pub fn select_all<'a>(from: Cursor<'a>, paths: &[&'a str]) -> Vec<Cursor<'a>> {
    paths.iter().flat_map(|path| select(from, path)).collect()
}

pub fn visit<'a>(from: Cursor<'a>, path: &'a str, found: &mut impl FnMut(Cursor<'a>)) {
    if !from.exists() {
        return;
    }
    match path.split_once('.').unwrap_or((path, "")) {
        ("", _) => found(from),
        ("*", rest) => from.items().for_each(|item| visit(item, rest, found)),
        (field, rest) => visit(from.get(field), rest, found),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FilterOwner {
    Rule,
    Backend,
}

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub at: Cursor<'a>,
    pub owner: FilterOwner,
}

/// Every filter of the route under review.
pub fn filters<'s, 'a>(subject: &'s Subject<'a>) -> &'s [Filter<'a>] {
    subject.resolved.filters.get_or_init(|| {
        let mut filters = Vec::new();
        for rule in subject.spec.get("rules").items() {
            filters.extend(rule.get("filters").items().map(|at| Filter {
                at,
                owner: FilterOwner::Rule,
            }));
            let of_backends = rule
                .get("backendRefs")
                .items()
                .flat_map(|backend| backend.get("filters").items());
            filters.extend(of_backends.map(|at| Filter {
                at,
                owner: FilterOwner::Backend,
            }));
        }
        filters
    })
}
