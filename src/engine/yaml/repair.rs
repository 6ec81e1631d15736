//! Respells what kubectl's parser takes and YAML 1.2 does not. Lines keep their numbers.

use granit_parser::{ErrorKind, ScanError};

use super::token::events;

/// `text` without the cause of `error`. `None` if kubectl would refuse it too.
pub fn repaired(text: &str, error: &ScanError) -> Option<String> {
    let (before, after) = text.split_at_checked(error.marker().byte_offset()?)?;
    match error.kind() {
        ErrorKind::CommentNotSeparated if after.starts_with('#') => {
            Some(format!("{before} {after}"))
        }
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => {
            Some(format!("{before}'-'{}", after.strip_prefix('-')?))
        }
        ErrorKind::UnknownQuotedScalarEscape => {
            Some(format!("{before}{}", without_apostrophe_escape(after)?))
        }
        ErrorKind::TabInBlockIndentation => {
            let lines = before.trim_end_matches([' ', '\t']);
            let spaces = " ".repeat(before.len() - lines.len());
            ends_inside_brackets(lines).then(|| format!("{lines}{spaces}{after}"))
        }
        _ => None,
    }
}

/// Turns the first `\'` of the double-quoted scalar that `text` starts with into `'`.
fn without_apostrophe_escape(text: &str) -> Option<String> {
    let mut chars = text
        .char_indices()
        .skip(1)
        .take_while(|_| text.starts_with('"'));
    loop {
        match chars.next()? {
            (_, '"') => return None,
            (at, '\\') if chars.next()?.1 == '\'' => {
                return Some([text.get(..at)?, text.get(at + 1..)?].concat());
            }
            _ => {}
        }
    }
}

fn ends_inside_brackets(text: &str) -> bool {
    let error = events(text).find_map(Result::err);
    error.is_some_and(|error| matches!(error.kind(), ErrorKind::UnclosedFlowCollection { .. }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::yaml::parse;

    #[test]
    fn what_only_kubectl_takes_is_read() {
        let cases = [
            ("a: [cat, -]", json!(["cat", "-"])),
            ("a: [-, {b: -}]#c", json!(["-", {"b": "-"}])),
            ("a: \"é\"#c", json!("é")),
            ("a: |#c\n  b\n", json!("b\n")),
            (r#"a: "\"it\'s\\' \'""#, json!(r#""it's\' '"#)),
            (
                "a: {\n\tb: [\n\t\t1,\n\t\t'c'\n\t]\n}",
                json!({"b": [1, "c"]}),
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(parse(text).unwrap()["a"], expected, "{text}");
        }
    }

    #[test]
    fn what_kubectl_refuses_is_refused_on_its_own_line() {
        for (text, line) in [
            ("a:\n\tb: 1", 2),
            ("a: [-]\nb: \"\\d\"\nc: \"\\'\"", 2),
            ("a: [-]#c\nb:\n  c:\n\td: 1", 4),
        ] {
            assert_eq!(parse(text).unwrap_err().position.line, line, "{text}");
        }
    }
}
