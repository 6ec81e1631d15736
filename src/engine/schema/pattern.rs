//! Runs the Go regular expressions of a CRD with the `regex` crate.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use regex::Regex;

/// CRDs come and go while a server runs.
const CACHED_PATTERNS: usize = 2_000;

type Cache = HashMap<String, Arc<Pattern>>;

fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Compiled on first use: an object reaches few of its schema's patterns.
#[derive(Debug)]
pub struct Pattern {
    source: String,
    regex: OnceLock<Option<Regex>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Pattern {
    fn new(source: &str) -> Arc<Self> {
        Arc::new(Self {
            source: source.to_owned(),
            regex: OnceLock::new(),
        })
    }

    /// For a pattern that is written in a CRD, which is kept.
    pub fn shared(source: &str) -> Arc<Self> {
        let mut cache = cache();
        if let Some(pattern) = cache.get(source) {
            return pattern.clone();
        }
        let pattern = Self::new(source);
        if cache.len() < CACHED_PATTERNS && source.len() < 4_096 {
            cache.insert(source.to_owned(), pattern.clone());
        }
        pattern
    }

    /// For a pattern that may come from the object under review. One can take megabytes, so a
    /// thread keeps only its latest, which spares a loop from compiling it each time round.
    pub fn transient(source: &str) -> Arc<Self> {
        thread_local! {
            static LATEST: Cell<Option<Arc<Pattern>>> = const { Cell::new(None) };
        }
        if let Some(pattern) = cache().get(source) {
            return pattern.clone();
        }
        let latest = LATEST.take().filter(|latest| latest.source == source);
        let pattern = latest.unwrap_or_else(|| Self::new(source));
        LATEST.set(Some(pattern.clone()));
        pattern
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// `None` for a pattern that we cannot run.
    pub fn regex(&self) -> Option<&Regex> {
        self.regex
            .get_or_init(|| Regex::new(&translate(&self.source)).ok())
            .as_ref()
    }
}

/// Rewrites what the two dialects read differently.
fn translate(go: &str) -> String {
    let mut out = String::new();
    let mut rest = go;
    // Where the open character class's members start in `out`.
    let mut class: Option<usize> = None;
    while let Some(c) = take(&mut rest) {
        match (c, class) {
            ('\\', _) => escape(&mut rest, class.is_some(), &mut out),
            ('[', None) => {
                out.push('[');
                if let Some(after) = rest.strip_prefix('^') {
                    out.push('^');
                    rest = after;
                }
                class = Some(out.len());
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class = None;
            }
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                let (name, after) = rest.split_once(":]").unwrap_or_default();
                out.extend(["[", name, ":]"]);
                rest = after;
            }
            // Next to a class or another dash, Rust would read a bad range or a set difference.
            ('-', Some(start))
                if out.len() == start || out.ends_with(":]") || out.ends_with('-') =>
            {
                out.push_str(r"\x2D")
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', c]),
            ('{', None) if !starts_repetition(rest) => out.push_str(r"\{"),
            _ => out.push(c),
        }
    }
    out
}

fn take(text: &mut &str) -> Option<char> {
    let mut chars = text.chars();
    let first = chars.next();
    *text = chars.as_str();
    first
}

fn starts_repetition(after_brace: &str) -> bool {
    let length = after_brace
        .find(|c: char| !c.is_ascii_digit() && c != ',')
        .unwrap_or_default();
    let (bounds, after) = after_brace.split_at(length);
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    let is_padded = |count: &str| count.len() > 1 && count.starts_with('0');
    after.starts_with('}')
        && !least.is_empty()
        && !most.contains(',')
        && !is_padded(least)
        && !is_padded(most)
}

fn escape(rest: &mut &str, in_class: bool, out: &mut String) {
    let Some(c) = take(rest) else {
        return out.push('\\');
    };
    let mut ascii_class = |name: &str| {
        let negation = if c.is_ascii_uppercase() { "^" } else { "" };
        let (open, close) = if in_class { ("", "") } else { ("[", "]") };
        out.extend([open, "[:", negation, name, ":]", close]);
    };
    match c {
        'd' | 'D' => ascii_class("digit"),
        'w' | 'W' => ascii_class("word"),
        's' => out.push_str(r"[\t\n\f\r ]"),
        'S' => out.push_str(r"[^\t\n\f\r ]"),
        'b' | 'B' => out.extend(["(?-u:\\", if c == 'b' { "b" } else { "B" }, ")"]),
        'Q' => {
            let (literal, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            out.push_str(&regex::escape(literal));
            *rest = after;
        }
        'p' | 'P' | 'x' if rest.starts_with('{') && rest.contains('}') => {
            let (name, after) = rest.split_once('}').unwrap_or_default();
            out.extend(['\\', c].into_iter().chain(name.chars()).chain(['}']));
            *rest = after;
        }
        // Go's class C leaves out the code points that are not assigned.
        'P' if rest.starts_with('C') => {
            take(rest);
            out.push_str(r"[^\p{Cc}\p{Cf}\p{Co}]");
        }
        '<' | '>' => out.push(c),
        '-' => out.push_str(r"\x2D"),
        _ => out.extend(['\\', c]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_go() {
        let cases = [
            (r"^\d+$", "12", "٣"),
            (r"^[\w-.]+$", "a-b.c", "é"),
            (r"^/a/{id}$", "/a/{id}", "/a/"),
            (r"^a{01}b{1,2,3}$", "a{01}b{1,2,3}", "ab"),
            (r"^a{2,3}$", "aa", "a"),
            (r"^[[a]&&]$", "[&&]", "b&&]"),
            (r"^[]a]$", "]", "b"),
            (r"^[+\-.^]$", "-", ","),
            (r"^[^\s]$", "\u{a0}", " "),
            (r"^\Qa.b\E$", "a.b", "axb"),
            (r"^\PC*$", "héllo", "a\tb"),
            (r"^\p{Greek}[[:alpha:]]\<$", "αa<", "aa<"),
        ];
        for (pattern, matching, other) in cases {
            let pattern = Pattern::shared(pattern);
            let regex = pattern.regex().unwrap();
            assert!(
                regex.is_match(matching) && !regex.is_match(other),
                "{}",
                pattern.source()
            );
        }
    }
}
