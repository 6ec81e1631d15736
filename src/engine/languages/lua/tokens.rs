//! Splits a script that compiles into names and punctuation.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LuaToken<'a> {
    /// A whole name, number or string, or one character.
    pub text: &'a str,
    pub line: usize,
}

/// Without comments and white space.
pub fn tokens(script: &str) -> impl Iterator<Item = LuaToken<'_>> {
    let mut rest = script;
    let mut line = 1;
    let pieces = std::iter::from_fn(move || {
        let (text, after) = rest.split_at_checked(length_of_first(rest)?)?;
        let token = LuaToken { text, line };
        line += text.matches('\n').count();
        rest = after;
        Some(token)
    });
    pieces.filter(|token| !token.text.starts_with("--") && !token.text.trim().is_empty())
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

fn length_of_first(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let length = match first {
        _ if text.starts_with("--") => {
            let long = text.get(2..).and_then(long_bracket);
            long.map(|length| length + 2)
                .or_else(|| text.find(['\n', '\r']))
        }
        '[' => long_bracket(text).or(Some(1)),
        '"' | '\'' => quoted(text, first),
        _ if is_name_character(first) => text.find(|c| !is_name_character(c)),
        _ if text.starts_with("==") || text.starts_with("::") => Some(2),
        _ => Some(1),
    };
    Some(length.unwrap_or(text.len()))
}

/// The length of the `[==[ ... ]==]` that `text` starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let after = text.strip_prefix('[')?;
    let inside = after.trim_start_matches('=');
    let content = inside.strip_prefix('[')?;
    let closer = format!("]{}]", "=".repeat(after.len() - inside.len()));
    // One that is never closed takes the rest, so that nothing is searched twice.
    let end = content
        .find(&closer)
        .map_or(content.len(), |at| at + closer.len());
    Some(text.len() - content.len() + end)
}

fn quoted(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == quote {
            return Some(index + 1);
        } else if character == '\\' {
            characters.next();
        }
    }
    None
}
