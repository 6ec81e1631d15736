//! JSON parsing with the nesting limit that real traffic needs: serde_json stops at 128 levels.

use serde::Deserialize;

use super::limits::NESTING;

pub fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> serde_json::Result<T> {
    if is_too_deep(bytes) {
        return Err(serde::de::Error::custom(format_args!(
            "nesting is deeper than the limit of {NESTING} levels"
        )));
    }
    let mut deserializer = serde_json::Deserializer::from_slice(bytes);
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(value)
}

fn is_too_deep(bytes: &[u8]) -> bool {
    // Counting is vectorised, and settles nearly every input.
    bytes
        .iter()
        .filter(|byte| matches!(byte, b'{' | b'['))
        .count()
        > NESTING
        && measure(bytes).depth > NESTING
}

#[derive(Default)]
pub struct Extent {
    pub depth: usize,
    /// Maps, lists and further members. A parsed tree's memory follows this, not the length of the text.
    pub values: usize,
}

pub fn measure(bytes: &[u8]) -> Extent {
    let mut extent = Extent::default();
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, bytes.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            b'{' | b'[' if !in_string => {
                depth += 1;
                extent = Extent {
                    depth: extent.depth.max(depth),
                    values: extent.values + 1,
                };
            }
            b',' if !in_string => extent.values += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    extent
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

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
