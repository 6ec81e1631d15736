//! One text for each way in which a set of tests can come out.

use std::collections::{HashMap, HashSet, VecDeque};

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Hir, HirKind};

use crate::engine::traffic::routing::conditions::ValueTest;

/// Past these, the regular expressions of one hostname are compared only by some examples.
const MOST_PATTERNS: usize = 1000;
const MOST_STATES: usize = 50_000;
const AUTOMATON_BYTES: usize = 32 << 20;

/// In the order that makes examples easy to read.
const PLAIN: &str =
    "xabcdefghijklmnopqrstuvwyz0123456789/-._~XABCDEFGHIJKLMNOPQRSTUVWYZ!$'()*+,:@=";

/// Clients should escape these, but an expression may ask for one.
const RARE: &str = "%\"<>[\\]^`{|}";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Texts {
    /// Only those that no proxy would tidy.
    Paths,
    HeaderValues,
    /// Of a query parameter or a cookie.
    Words,
}

pub struct Examples {
    pub texts: Vec<String>,
    /// Whether every class has one.
    pub is_complete: bool,
}

/// What each set of patterns gave. One rule often serves many hosts and paths.
#[derive(Default)]
pub struct Searches(HashMap<(Vec<String>, Texts), Examples>);

impl Searches {
    fn of(&mut self, tests: &[&ValueTest], sort: Texts) -> &Examples {
        let sources = tests.iter().flat_map(|test| sources(test));
        let mut patterns: Vec<_> = sources
            .map(|it| format!("(?s:.*)(?:{it})(?s:.*)"))
            .collect();
        patterns.sort();
        patterns.dedup();
        let entry = self.0.entry((patterns, sort));
        entry.or_insert_with_key(|(patterns, _)| {
            let mut texts = Vec::new();
            let is_complete = search(patterns, sort, &mut texts).is_some();
            Examples { texts, is_complete }
        })
    }
}

/// A word that is no part of any of these texts.
pub fn fresh_word<'t>(texts: impl Iterator<Item = &'t str> + Clone) -> String {
    let mut word = "any".to_owned();
    while texts.clone().any(|text| text.contains(&word)) {
        word.push('x');
    }
    word
}

pub fn examples(tests: &[&ValueTest], sort: Texts, searches: &mut Searches) -> Examples {
    let fresh = fresh_word(tests.iter().filter_map(|test| test.text()));
    let mut texts = Vec::new();
    for test in tests {
        match test {
            ValueTest::Exact(text) | ValueTest::Starts(text) => texts.push(text.to_string()),
            ValueTest::Segments(prefix) => {
                let prefix = prefix.trim_end_matches('/');
                texts.extend((!prefix.is_empty()).then(|| prefix.to_owned()));
                texts.extend([format!("{prefix}/"), format!("{prefix}/{fresh}")]);
            }
            ValueTest::Regex { .. } | ValueTest::Unknown => {}
        }
    }
    texts.push(if sort == Texts::Paths {
        format!("/{fresh}")
    } else {
        fresh
    });
    // Whole texts and whole segments nest, so the examples above are all that they need.
    let needs_search = tests
        .iter()
        .any(|it| matches!(it, ValueTest::Starts(_) | ValueTest::Regex { .. }));
    let found = needs_search.then(|| searches.of(tests, sort));
    texts.extend(found.iter().flat_map(|it| &it.texts).cloned());
    let is_complete = found.is_none_or(|it| it.is_complete);
    let mut seen = HashSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    Examples { texts, is_complete }
}

/// Each is found somewhere in a text that passes, or may.
fn sources(test: &ValueTest) -> Vec<String> {
    match test {
        ValueTest::Exact(text) => vec![format!("^{}$", regex::escape(text))],
        ValueTest::Segments(prefix) => vec![format!(
            "^{}(?:/|$)",
            regex::escape(prefix.trim_end_matches('/'))
        )],
        ValueTest::Starts(prefix) => vec![format!("^{}", regex::escape(prefix))],
        ValueTest::Regex { sure, perhaps, .. } => {
            // One that cannot be compiled may match any text, so it tells none apart.
            let readable = [sure]
                .into_iter()
                .chain(perhaps)
                .filter(|it| it.regex().is_some());
            readable.map(|it| it.source.clone()).collect()
        }
        ValueTest::Unknown => Vec::new(),
    }
}

/// Walks the automaton of all the tests, shortest texts first. `None` when it had to stop early.
fn search(patterns: &[String], sort: Texts, found: &mut Vec<String>) -> Option<()> {
    let automaton = automaton(patterns)?;
    let mut cache = automaton.create_cache();
    let anchored = start::Config::new().anchored(Anchored::Yes);
    let first = automaton.start_state(&mut cache, &anchored).ok()?;
    let extra = match sort {
        Texts::HeaderValues => " ;&?#",
        Texts::Paths => ";&",
        Texts::Words => "",
    };
    // One of each set of bytes that neither the automaton nor `Ending` tells apart.
    let mut tried = HashSet::new();
    let mut alphabet = [PLAIN, extra, RARE].concat().into_bytes();
    alphabet.retain(|&it| {
        let special = b"/. ".contains(&it).then_some(it);
        tried.insert((automaton.byte_classes().get(it), special))
    });

    let mut pending = VecDeque::from([(first, Ending::Start, String::new())]);
    let mut visited = HashSet::new();
    let mut signatures = HashSet::new();
    while let Some((state, ending, text)) = pending.pop_front() {
        if ending.can_end() && signatures.insert(matching(&automaton, &mut cache, state)?) {
            found.push(text.clone());
            // Every combination of matches has its example.
            if signatures.len().ilog2() as usize == patterns.len() {
                return Some(());
            }
        }
        for &byte in &alphabet {
            let Some(ending) = ending.after(byte, sort) else {
                continue;
            };
            let next = automaton.next_state(&mut cache, state, byte).ok()?;
            if visited.insert((next, ending)) {
                pending.push_back((next, ending, format!("{text}{}", char::from(byte))));
            }
        }
        if visited.len() > MOST_STATES {
            return None;
        }
    }
    // Only ASCII was tried.
    patterns.iter().all(|it| it.is_ascii()).then_some(())
}

fn automaton(patterns: &[String]) -> Option<DFA> {
    // Clearing the cache would give the states new numbers.
    let config = DFA::config()
        .match_kind(MatchKind::All)
        .cache_capacity(AUTOMATON_BYTES)
        .minimum_cache_clear_count(Some(0));
    if patterns.len() > MOST_PATTERNS {
        return None;
    }
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    let trees = syntax::parse_many_with(patterns, &syntax).ok()?;
    let limits = thompson::Config::new()
        .utf8(false)
        .which_captures(thompson::WhichCaptures::None)
        .nfa_size_limit(Some(AUTOMATON_BYTES));
    let states = thompson::Compiler::new()
        .configure(limits)
        .build_many_from_hir(&trees.iter().map(factored).collect::<Vec<_>>());
    DFA::builder()
        .configure(config)
        .build_from_nfa(states.ok()?)
        .ok()
}

/// Turns `a.*|b.*` into `(a|b).*`. As lists of user agents are written, the automaton would have a
/// state for each set of names that a text can hold.
fn factored(tree: &Hir) -> Hir {
    fn with_tail(branch: &Hir) -> Option<(&Hir, &[Hir])> {
        let HirKind::Concat(parts) = branch.kind() else {
            return None;
        };
        parts
            .split_last()
            .filter(|(last, _)| matches!(last.kind(), HirKind::Repetition(_)))
    }
    match tree.kind() {
        HirKind::Capture(group) => factored(&group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(factored).collect()),
        HirKind::Alternation(branches) => {
            let Some((tail, _)) = branches.iter().find_map(with_tail) else {
                return tree.clone();
            };
            let (mut heads, mut others) = (Vec::new(), Vec::new());
            for branch in branches {
                match with_tail(branch).filter(|(own, _)| *own == tail) {
                    Some((_, head)) => heads.push(Hir::concat(head.to_vec())),
                    None => others.push(branch.clone()),
                }
            }
            others.push(Hir::concat(vec![Hir::alternation(heads), tail.clone()]));
            Hir::alternation(others)
        }
        _ => tree.clone(),
    }
}

/// The patterns that match a text which ends in this state.
fn matching(automaton: &DFA, cache: &mut Cache, state: LazyStateID) -> Option<Vec<usize>> {
    let end = automaton.next_eoi_state(cache, state).ok()?;
    let count = if end.is_match() {
        automaton.match_len(cache, end)
    } else {
        0
    };
    let mut patterns: Vec<_> = (0..count)
        .map(|it| automaton.match_pattern(cache, end, it).as_usize())
        .collect();
    patterns.sort_unstable();
    Some(patterns)
}

/// How a text ends, as far as that limits what may follow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ending {
    Start,
    Slash,
    /// A path's last segment is `.`
    Dot,
    TwoDots,
    Space,
    Other,
}

impl Ending {
    fn after(self, byte: u8, sort: Texts) -> Option<Self> {
        match (sort, self, byte) {
            (Texts::Paths, Self::Start | Self::Other, b'/') => Some(Self::Slash),
            (Texts::Paths, Self::Start, _) | (Texts::Paths, _, b'/') => None,
            (Texts::Paths, Self::Slash, b'.') => Some(Self::Dot),
            (Texts::Paths, Self::Dot, b'.') => Some(Self::TwoDots),
            (_, Self::Start, b' ') => None,
            (_, _, b' ') => Some(Self::Space),
            _ => Some(Self::Other),
        }
    }

    fn can_end(self) -> bool {
        matches!(self, Self::Slash | Self::Other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::model::behaviour::Anchoring;
    use crate::engine::traffic::routing::select::tidied;

    #[test]
    fn every_tidy_path_is_in_the_class_of_some_example() {
        let mut random = fastrand::Rng::with_seed(11);
        let path = |random: &mut fastrand::Rng| {
            let parts =
                (0..random.usize(..5)).map(|_| random.choice(["/", "a", "b", "A", "1"]).unwrap());
            tidied(&format!("/{}", parts.collect::<String>()))
        };
        for _ in 0..60 {
            let mut test = || match (random.u8(..6), path(&mut random)) {
                (0, path) => ValueTest::Exact(path.into()),
                (1, path) => ValueTest::Starts(path.into()),
                (2, path) => ValueTest::regex(&format!("(?i){path}[0-9]+.*"), Anchoring::Unknown),
                (_, path) => ValueTest::Segments(path.into()),
            };
            let tests = [test(), test(), test()];
            let class = |text: &str| tests.each_ref().map(|it| it.passes(text));
            let examples = examples(&tests.each_ref(), Texts::Paths, &mut Searches::default());
            assert!(examples.is_complete);
            assert!(examples.texts.iter().all(|it| *it == tidied(it)));
            for _ in 0..50 {
                let asked = path(&mut random);
                assert!(
                    examples.texts.iter().any(|it| class(it) == class(&asked)),
                    "{asked}"
                );
            }
        }
    }

    #[test]
    fn an_expression_with_rare_characters_gets_an_example_or_is_said_to_lack_one() {
        for (source, is_complete) in [("/a%20b", true), ("/<[0-9]>", true), ("/é+", false)] {
            let test = ValueTest::regex(source, Anchoring::Whole);
            let examples = examples(&[&test], Texts::Paths, &mut Searches::default());
            let has_one = examples.texts.iter().any(|it| test.passes(it).is_yes());
            assert_eq!(
                (has_one, examples.is_complete),
                (is_complete, is_complete),
                "{source}"
            );
        }
    }

    #[test]
    fn a_long_list_of_names_is_searched_to_its_end() {
        let names: Vec<_> = (0..40).map(|it| format!(".*{it}bot{it}.*")).collect();
        let test = ValueTest::regex(&format!("{}|curl", names.join("|")), Anchoring::Whole);
        let all = ValueTest::regex(".*", Anchoring::Whole);
        let examples = examples(
            &[&test, &all],
            Texts::HeaderValues,
            &mut Searches::default(),
        );
        assert!(examples.is_complete);
        assert!(examples.texts.iter().any(|it| test.passes(it).is_yes()));
    }

    #[test]
    fn an_automaton_that_grows_too_large_is_given_up() {
        let test = ValueTest::regex(".*a.{20}", Anchoring::Whole);
        assert!(!examples(&[&test], Texts::Paths, &mut Searches::default()).is_complete);
    }
}
