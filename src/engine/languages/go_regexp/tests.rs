use super::{PatternFault, check};

fn fault(pattern: &str) -> Option<PatternFault> {
    check(pattern).err().map(|error| error.fault)
}

#[test]
fn a_small_change_turns_a_valid_pattern_into_each_fault() {
    for (valid, invalid, expected) in [
        ("/orders/.*", "*/orders", PatternFault::NothingToRepeat),
        ("x|{,3}", "x|{3}", PatternFault::NothingToRepeat),
        (r"\Qx\E+", r"\Q\E+", PatternFault::NothingToRepeat),
        ("x+?", "x++", PatternFault::DoubleRepeat),
        ("x*(?i)*", "/**", PatternFault::DoubleRepeat),
        ("x{1000}", "x{1001}", PatternFault::RepeatCount),
        ("x{01001}", "x{99999999999999}", PatternFault::RepeatCount),
        ("x{2,2}", "x{3,2}", PatternFault::RepeatCount),
        ("(x{50}|y){20}", "(x{50}|y){21}", PatternFault::RepeatCount),
        (
            "((x{50}){0}){21}",
            "((x{50}){0,}){21}",
            PatternFault::RepeatCount,
        ),
        (r"\Q(", "(", PatternFault::UnclosedGroup),
        ("[)]", "x)", PatternFault::UnopenedGroup),
        ("[]]", "[]", PatternFault::UnclosedClass),
        ("[[]", "[^]", PatternFault::UnclosedClass),
        (r"[\d-a]", "[z-a]", PatternFault::ReversedRange),
        ("[[:^word:]]", "[[:words:]]", PatternFault::UnknownClass),
        (r"\p{^Han}", r"\p{Script=Han}", PatternFault::UnknownClass),
        (r"(x)\11", r"(x)\1", PatternFault::UnknownEscape),
        (r"\x{10FFFF}", r"\x{110000}", PatternFault::UnknownEscape),
        (r"\b", r"[\b]", PatternFault::UnknownEscape),
        (r"\_", "\\", PatternFault::UnknownEscape),
        ("(?i-s:x)", "(?i-:x)", PatternFault::UnknownGroup),
        ("(?<x>y)", "(?<=x)y", PatternFault::UnknownGroup),
        ("(?P<id>x)(?P<id>y)", "(?P<a-b>x)", PatternFault::GroupName),
    ] {
        assert_eq!(fault(valid), None, "{valid}");
        assert_eq!(fault(invalid), Some(expected), "{invalid}");
    }
}

#[test]
fn the_message_quotes_the_offending_part() {
    let message = check("/v1/**/x").err().map(|error| error.to_string());
    assert_eq!(
        message.as_deref(),
        Some(r#"one repetition follows another at "**""#)
    );
}

#[test]
fn only_capturing_groups_are_counted() {
    let groups = check(r"(a(?:b))(?P<c>\()[(](?i)").map(|pattern| pattern.capture_groups);
    assert_eq!(groups, Ok(2));
}

#[test]
fn re2_wants_short_exact_class_names() {
    let refused = |pattern| check(pattern).map(|pattern| pattern.refused_by_re2);
    assert_eq!(refused(r"\pL\p{Lu}[\P{Thai}]\p{Any}"), Ok(None));
    assert_eq!(refused(r"x[\p{Letter}]"), Ok(Some(r"\p{Letter}".into())));
    assert_eq!(refused(r"\p{thai}"), Ok(Some(r"\p{thai}".into())));
}

#[test]
fn huge_patterns_need_no_recursion_or_rescanning() {
    let nested = |open: &str, depth| format!("{}x{}", open.repeat(depth), ")".repeat(depth));
    assert_eq!(fault(&nested("(", 999)), None);
    assert_eq!(fault(&nested("(", 1000)), Some(PatternFault::TooDeep));
    assert_eq!(fault(&nested("(?:", 100_000)), None);
    assert_eq!(fault(&format!("[{}x]", "[:".repeat(100_000))), None);
}

#[test]
fn any_text_is_valid_once_escaped_and_valid_patterns_compose() {
    let alphabet: Vec<char> = r"ab01,-:^$.|?*+()[]{}\<>Ppxé".chars().collect();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..5000 {
        let length = random.usize(..9);
        let text: String = (0..length)
            .filter_map(|_| random.choice(&alphabet))
            .collect();
        assert_eq!(fault(&regex::escape(&text)), None, "{text}");
        if let Ok(pattern) = check(&text) {
            let wrapped = check(&format!("x|({text})?")).map(|wrapped| wrapped.capture_groups);
            assert_eq!(wrapped, Ok(pattern.capture_groups + 1), "{text}");
        }
    }
}
