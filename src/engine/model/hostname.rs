//! Hostnames as Gateway API matches them.

use super::cursor::Cursor;
use super::key::Name;
use super::truth::Truth;

/// A hostname or wildcard as it was written, which may have variables. The empty one takes all.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct HostPattern {
    text: Name,
    /// With variables: the text before the first, and after the last.
    known_ends: Option<(Name, Name)>,
}

/// What a `*` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wildcard {
    OneLabel,
    AnyLabels,
}

impl HostPattern {
    pub fn read(at: Cursor<'_>) -> Self {
        match (at.str_or(""), at.unknown()) {
            (Some(text), _) => Self::known(text),
            (None, Some(unknown)) => Self {
                text: unknown.spelling().into(),
                known_ends: Some((unknown.known_start().into(), unknown.known_end().into())),
            },
            (None, None) => Self::unknown(),
        }
    }

    /// Of which nothing is known.
    pub fn unknown() -> Self {
        Self {
            text: "${?}".into(),
            known_ends: Some(Default::default()),
        }
    }

    pub fn known(text: &str) -> Self {
        Self {
            text: text.into(),
            known_ends: None,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn has_variable(&self) -> bool {
        self.known_ends.is_some()
    }

    pub fn starts_with_variable(&self) -> bool {
        self.variable_end() == Some(self.as_str())
    }

    /// An exact name beats every wildcard, and a longer wildcard a shorter one.
    pub fn specificity(&self) -> (bool, usize) {
        let is_exact = !self.text.is_empty() && !self.text.starts_with('*');
        (is_exact, self.text.len())
    }

    /// A host that is itself spelt with variables is compared by its spelling alone.
    pub fn takes(&self, host: &str, wildcard: Wildcard) -> Truth {
        let is_one_label = || host.matches('.').count() == self.text.matches('.').count();
        if covers(&self.text, host) {
            return (wildcard == Wildcard::AnyLabels || self.text.is_empty() || is_one_label())
                .into();
        }
        match &self.known_ends {
            Some((start, end)) if is_plain(host) && host.ends_with(end.as_str()) => {
                let may_fit = match start.strip_prefix('*') {
                    Some(inner) => host.contains(inner),
                    None => host.starts_with(start.as_str()),
                };
                Truth::from(may_fit).min(Truth::Unknown)
            }
            _ => Truth::No,
        }
    }

    /// Whether one of them has variables, and they share no name whatever those stand for.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let cannot_be = |open: &Self, known: &Self| {
            known.specificity().0 && open.takes(&known.text, Wildcard::AnyLabels).is_no()
        };
        match (self.variable_end(), other.variable_end()) {
            (Some(own), Some(theirs)) => {
                own == theirs && common_hostname(&self.text, &other.text).is_none()
            }
            (Some(_), None) => cannot_be(self, other),
            (None, Some(_)) => cannot_be(other, self),
            (None, None) => false,
        }
    }

    /// The text from its first variable on.
    fn variable_end(&self) -> Option<&str> {
        let (start, _) = self.known_ends.as_ref()?;
        self.text.strip_prefix(start.as_str())
    }

    /// The names that both a listener with this hostname and a route have, and whether surely so.
    pub fn narrowed_to<'a>(&'a self, route: &'a Self) -> Option<(&'a Self, Truth)> {
        if covers(&self.text, &route.text) {
            return Some((route, Truth::Yes));
        }
        if covers(&route.text, &self.text) {
            return Some((self, Truth::Yes));
        }
        let ends = [self, route].map(|it| match &it.known_ends {
            Some((_, end)) => end.as_str(),
            None => it.text.trim_start_matches('*'),
        });
        let may_meet = ends[0].ends_with(ends[1]) || ends[1].ends_with(ends[0]);
        // Two exact names that are spelt apart are taken to differ.
        let is_open = match (self.has_variable(), route.has_variable()) {
            (false, false) => false,
            (true, true) => !self.specificity().0,
            _ => true,
        };
        (is_open && may_meet).then_some((route, Truth::Unknown))
    }
}

/// Whether a text has only the characters of a DNS name or an address, and so no variable.
pub fn is_plain(host: &str) -> bool {
    host.chars()
        .all(|it| it.is_ascii_alphanumeric() || "-._:[]".contains(it))
}

/// Whether `wide` is a wildcard over `narrow`. `*.a.example` covers any number of labels before
/// `.a.example`, but not `a.example` itself.
fn is_wildcard_over(wide: &str, narrow: &str) -> bool {
    let labels = wide
        .strip_prefix('*')
        .and_then(|suffix| narrow.strip_suffix(suffix));
    labels.is_some_and(|labels| !labels.is_empty())
}

/// The wildcards that cover a host, the narrowest first. None is longer than a DNS name can be,
/// or else those of an overlong host would take the square of its length.
pub fn wildcards_over(host: &str) -> impl Iterator<Item = String> {
    const LONGEST_NAME: usize = 253;
    let dots = host.match_indices('.');
    let domains = dots.filter_map(|(dot, _)| host.get(dot..));
    let possible = domains.filter(|domain| domain.len() < LONGEST_NAME);
    possible.map(|domain| format!("*{domain}"))
}

/// Whether a pattern takes every name that `host` stands for. An empty pattern takes all.
pub fn covers(pattern: &str, host: &str) -> bool {
    pattern.is_empty() || pattern == host || is_wildcard_over(pattern, host)
}

/// The narrower of a listener's hostname and a route's, if some name matches both.
pub fn common_hostname<'a>(listener: &'a str, route: &'a str) -> Option<&'a str> {
    if covers(listener, route) {
        return Some(route);
    }
    is_wildcard_over(route, listener).then_some(listener)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_covers_several_labels_but_not_its_own_domain() {
        assert_eq!(
            common_hostname("*.a.example", "x.y.a.example"),
            Some("x.y.a.example")
        );
        assert_eq!(
            common_hostname("*.y.a.example", "*.a.example"),
            Some("*.y.a.example")
        );
        assert_eq!(common_hostname("*.a.example", "a.example"), None);
        assert_eq!(common_hostname("*.a.example", "xa.example"), None);
    }

    #[test]
    fn a_host_has_only_the_wildcards_that_a_name_has_room_for() {
        assert!(wildcards_over("x.a.example").eq(["*.a.example", "*.example"]));
        let overlong = "a.".repeat(100_000) + "org";
        let lengths = wildcards_over(&overlong).map(|wildcard| wildcard.len());
        assert!(lengths.eq((5..=253).rev().step_by(2)));
    }

    #[test]
    fn the_common_hostname_does_not_depend_on_which_side_names_it() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut hostname = || {
            let labels: Vec<_> = (0..random.usize(1..4))
                .map(|_| random.choice(["a", "b", "ab"]).unwrap())
                .collect();
            format!("{}{}", random.choice(["", "*."]).unwrap(), labels.join("."))
        };
        for _ in 0..2000 {
            let (a, b) = (hostname(), hostname());
            assert_eq!(
                common_hostname(&a, &b),
                common_hostname(&b, &a),
                "{a} and {b}"
            );
        }
    }
}
