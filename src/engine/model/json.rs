//! JSON parsing with the nesting limit that real traffic needs: serde_json stops at 128 levels.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::limits::NESTING;

/// As `Value::get`, which compares the bytes of every name on its way. Most maps are small, and
/// their names differ in length.
pub fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    field_of(value.as_object()?, name)
}

/// [`field`], for a map.
pub fn field_of<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    const SMALL: usize = 11;
    if fields.len() > SMALL {
        return fields.get(name);
    }
    let found = fields.iter().find(|(own, _)| is_same_name(own, name));
    found.map(|(_, field)| field)
}

/// As `==`, without a call to `memcmp` for the lengths that most names have. Two words that overlap
/// cover such a name.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fn ends<const BYTES: usize>(name: &str) -> [Option<&[u8; BYTES]>; 2] {
        [name.as_bytes().first_chunk(), name.as_bytes().last_chunk()]
    }
    match one.len() {
        length if length != other.len() => false,
        4..=8 => ends::<4>(one) == ends::<4>(other),
        9..=16 => ends::<8>(one) == ends::<8>(other),
        _ => one == other,
    }
}

pub fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> serde_json::Result<T> {
    if is_too_deep(bytes) {
        return Err(serde::de::Error::custom(format_args!(
            "nesting is deeper than the limit of {NESTING} levels"
        )));
    }
    parse_shallow(bytes)
}

/// For bytes that are known to be within the limit.
pub fn parse_shallow<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> serde_json::Result<T> {
    // Quicker once for the whole than for each string.
    parse_own(str::from_utf8(bytes).map_err(serde::de::Error::custom)?)
}

/// For a text that is known to be within the limit, as one written from a parsed value is.
pub fn parse_own<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(value)
}

/// The text with null in place of whatever lies past the limit. `None` if nothing does.
///
/// The API server stores objects ten times as deep as the limit, and their names must stay
/// readable.
pub fn cut_to_limit(bytes: &[u8]) -> Option<Vec<u8>> {
    if !is_too_deep(bytes) {
        return None;
    }
    let mut cut = Vec::new();
    let mut depth = 0_usize;
    let mut kept_from = 0;
    for (at, byte) in structure(bytes) {
        match byte {
            b'{' | b'[' => {
                depth += 1;
                if depth == NESTING + 1 {
                    cut.extend(bytes.get(kept_from..at)?);
                    cut.extend(b"null");
                    kept_from = bytes.len();
                }
            }
            b'}' | b']' => {
                if depth == NESTING + 1 {
                    kept_from = at + 1;
                }
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
    }
    cut.extend(bytes.get(kept_from..)?);
    Some(cut)
}

pub fn is_too_deep(bytes: &[u8]) -> bool {
    // Counting one byte at a time is vectorised, and settles nearly every input.
    let count = |byte| memchr::memchr_iter(byte, bytes).count();
    count(b'{') + count(b'[') > NESTING && measure(bytes).depth > NESTING
}

#[derive(Default)]
pub struct Extent {
    pub depth: usize,
    /// Maps, lists and further members. A parsed tree's memory follows this, not the length of the
    /// text.
    pub values: usize,
}

pub fn measure(bytes: &[u8]) -> Extent {
    let mut extent = Extent::default();
    let mut depth = 0_usize;
    for (_, byte) in structure(bytes) {
        match byte {
            b'{' | b'[' => {
                depth += 1;
                extent.depth = extent.depth.max(depth);
                extent.values += 1;
            }
            b',' => extent.values += 1,
            _ => depth = depth.saturating_sub(1),
        }
    }
    extent
}

/// The brackets and commas outside strings, with their places.
fn structure(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = bytes.iter().copied().enumerate();
    std::iter::from_fn(move || {
        let mut in_string = false;
        loop {
            let (at, byte) = bytes.next()?;
            match byte {
                b'"' => in_string = !in_string,
                b'\\' if in_string => _ = bytes.next(),
                b'{' | b'[' | b'}' | b']' | b',' if !in_string => return Some((at, byte)),
                _ => {}
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_any_byte_are_told_apart() {
        for length in 0..20 {
            let name = "a".repeat(length);
            assert!(is_same_name(&name, &name.clone()));
            assert!(!is_same_name(&name, &"a".repeat(length + 1)));
            for at in 0..length {
                let other = format!("{}b{}", &name[..at], &name[at + 1..]);
                assert!(!is_same_name(&name, &other), "{other}");
            }
        }
    }

    #[test]
    fn only_what_is_too_deep_is_cut() {
        let nested = |inner: &str| "[".repeat(NESTING) + inner + &"]".repeat(NESTING);
        assert_eq!(cut_to_limit(nested("1").as_bytes()), None);
        let cut = cut_to_limit(nested(r#"[["]"]],"[",{}"#).as_bytes());
        assert_eq!(cut, Some(nested(r#"null,"[",null"#).into_bytes()));
    }

    #[test]
    fn nesting_is_counted_outside_strings_only() {
        let nested = |levels| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
        assert!(parse::<Value>(nested(200).as_bytes()).is_ok());
        assert!(
            parse::<Value>(nested(NESTING + 1).as_bytes())
                .unwrap_err()
                .to_string()
                .contains("limit of 1000")
        );
        assert!(parse::<Value>(format!(r#""\"{}""#, "[".repeat(5000)).as_bytes()).is_ok());
    }
}
