//! Port numbers and names as Cilium reads them.

pub const NAME_SYNTAX: &str =
    "up to 15 letters, digits and single inner hyphens, with at least one letter";

/// Whether `text` is an IANA service name.
pub fn is_name(text: &str) -> bool {
    text.len() <= 15
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
        && text
            .split('-')
            .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Reads a Go integer literal, in which a leading zero picks the base and underscores may part
/// digits.
pub fn number(text: &str) -> Option<u16> {
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if text.starts_with('0') => (8, text),
        _ => (10, text),
    };
    if digits.is_empty() || text.starts_with('_') || text.ends_with('_') || text.contains("__") {
        return None;
    }
    let append = |value: u16, digit: char| {
        u16::try_from(u32::from(value) * radix + digit.to_digit(radix)?).ok()
    };
    digits.chars().filter(|c| *c != '_').try_fold(0, append)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_go_literals() {
        for (text, value) in [
            ("0", 0),
            ("00", 0),
            ("017", 15),
            ("0_17", 15),
            ("8_443", 8443),
            ("0x_ff", 255),
        ] {
            assert_eq!(number(text), Some(value), "{text}");
        }
        for text in [
            "", "0x", "09", "+1", "-1", "_1", "1_", "1__0", "65536", "1.0", " 1", "é",
        ] {
            assert_eq!(number(text), None, "{text}");
        }
        assert!(
            (0..=u16::MAX)
                .step_by(85)
                .all(|port| number(&port.to_string()) == Some(port))
        );
    }

    #[test]
    fn names_need_a_letter_and_single_inner_hyphens() {
        for (valid, invalid) in [
            ("8-a", "8-9"),
            ("a-b", "a--b"),
            ("A", "a-"),
            ("fifteen-letters", "sixteen-lettersx"),
        ] {
            assert!(is_name(valid) && !is_name(invalid), "{valid} {invalid}");
        }
    }
}
