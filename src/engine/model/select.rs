//! Finding values by a dotted path, in which `*` is every item of a list.

use super::cursor::Cursor;

/// The values that exist at a path.
pub fn select<'a>(from: Cursor<'a>, path: &'a str) -> Vec<Cursor<'a>> {
    select_all(from, &[path])
}

/// The values that exist at each of several paths.
pub fn select_all<'a>(from: Cursor<'a>, paths: &[&'a str]) -> Vec<Cursor<'a>> {
    let mut found = Vec::new();
    for path in paths {
        visit(from, path, &mut found);
    }
    found
}

fn visit<'a>(from: Cursor<'a>, path: &'a str, found: &mut Vec<Cursor<'a>>) {
    if !from.exists() {
        return;
    }
    match first_step(path) {
        ("", _) => found.push(from),
        ("*", rest) => from.items().for_each(|item| visit(item, rest, found)),
        (field, rest) => visit(from.get(field), rest, found),
    }
}

/// On texts this short, a plain scan is several times as quick as `split_once`.
fn first_step(path: &str) -> (&str, &str) {
    match path.bytes().position(|byte| byte == b'.') {
        Some(dot) => (&path[..dot], &path[dot + 1..]),
        None => (path, ""),
    }
}
