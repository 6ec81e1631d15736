//! Envoy's format strings: text with `%OPERATOR(arguments):length%` in it.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError<'a> {
    #[error("the \"%\" at {0:?} starts no operator")]
    StrayPercent(&'a str),
    #[error("{0} names no header")]
    NoHeader(&'a str),
    #[error("{0} has more than one alternative header")]
    TooManyAlternatives(&'a str),
}

/// Characters of the text that an error quotes.
const EXCERPT_CHARS: usize = 24;

/// The names of the operators in `format`, in linear time.
pub fn parse(format: &str) -> Result<Vec<&str>, FormatError<'_>> {
    let mut operators = Vec::new();
    let mut rest = format;
    while let Some(start) = rest.find('%').and_then(|index| rest.get(index..)) {
        if let Some(after) = start.strip_prefix("%%") {
            rest = after;
            continue;
        }
        let (name, arguments, after) =
            operator(start).ok_or_else(|| FormatError::StrayPercent(excerpt(start)))?;
        if matches!(name, "REQ" | "RESP" | "TRAILER") {
            if arguments.is_empty() {
                return Err(FormatError::NoHeader(name));
            }
            if arguments.matches('?').count() > 1 {
                return Err(FormatError::TooManyAlternatives(name));
            }
        }
        operators.push(name);
        rest = after;
    }
    Ok(operators)
}

fn excerpt(text: &str) -> &str {
    text.char_indices()
        .nth(EXCERPT_CHARS)
        .and_then(|(end, _)| text.get(..end))
        .unwrap_or(text)
}

/// The name and the arguments of the operator that `text` starts with, and the text after it.
fn operator(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.strip_prefix('%')?;
    let length = text
        .find(|c: char| !matches!(c, 'A'..='Z' | '0'..='9' | '_'))
        .filter(|length| *length > 0)?;
    let (name, rest) = text.split_at_checked(length)?;
    let Some(inside) = rest.strip_prefix('(') else {
        return Some((name, "", after_closing(rest)?));
    };
    // Arguments may hold any character but a newline, so they end at the first ")" that the
    // operator can end after.
    let mut ends = inside
        .match_indices([')', '\n'])
        .take_while(|(_, found)| *found == ")");
    ends.find_map(|(index, _)| {
        let (arguments, rest) = inside.split_at_checked(index)?;
        Some((name, arguments, after_closing(rest.strip_prefix(')')?)?))
    })
}

/// Skips an optional `:length` and the final `%`.
fn after_closing(text: &str) -> Option<&str> {
    let Some(length) = text.strip_prefix(':') else {
        return text.strip_prefix('%');
    };
    let rest = length.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix('%').filter(|_| rest.len() < length.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percent_signs_are_fine_doubled_or_inside_arguments() {
        assert_eq!(
            parse("100%% in %START_TIME(%s.%3f)%"),
            Ok(vec!["START_TIME"])
        );
        assert_eq!(
            parse("%CEL(size(request.path)):8%%REQ(a?b)%"),
            Ok(vec!["CEL", "REQ"])
        );
        assert_eq!(parse("100%"), Err(FormatError::StrayPercent("%")));
        assert_eq!(parse("a%20b"), Err(FormatError::StrayPercent("%20b")));
        assert_eq!(parse("%REQ()%"), Err(FormatError::NoHeader("REQ")));
        assert_eq!(
            parse("%REQ(a?b?c)%"),
            Err(FormatError::TooManyAlternatives("REQ"))
        );
    }

    #[test]
    fn the_scanner_agrees_with_the_grammar_and_doubling_always_escapes() {
        let token =
            regex::Regex::new(r"^(?:[^%]|%%|%[A-Z0-9_]+(?:\(.*?\))?(?::[0-9]+)?%)").unwrap();
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let pieces = ["%", "%", "A", "1", "(", ")", ":", "é", "\n", "%A(", ")%"];
            let format: String = (0..random.usize(..10))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            let mut rest = format.as_str();
            while let Some(found) = token.find(rest) {
                rest = &rest[found.end()..];
            }
            assert_eq!(parse(&format).is_ok(), rest.is_empty(), "{format:?}");
            assert_eq!(parse(&format.replace('%', "%%")), Ok(vec![]));
        }
    }
}
