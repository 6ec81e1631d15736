//! Hostnames as Gateway API matches them.

/// Whether `wide` is a wildcard over `narrow`. `*.a.example` covers any number of labels before
/// `.a.example`, but not `a.example` itself.
fn is_wildcard_over(wide: &str, narrow: &str) -> bool {
    let labels = wide
        .strip_prefix('*')
        .and_then(|suffix| narrow.strip_suffix(suffix));
    labels.is_some_and(|labels| !labels.is_empty())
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
