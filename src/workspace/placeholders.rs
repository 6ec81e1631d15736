//! Finds the texts of an object that some tool fills in later.

use std::ops::Range;

use serde_json::Value;

use crate::engine::model::unknown::{Unknown, Unknowns};

/// What Pulumi writes for an output that is not computed yet, and for a secret.
const PULUMI_UNKNOWNS: [&str; 2] = ["04da6b54-80e4-46f7-96ec-b56ff0331ba9", "[secret]"];
/// A placeholder is short. The bound keeps a text full of openings from being searched over and over.
const LONGEST: usize = 1024;

/// Which spellings count. `${NAME}`, `<path:…>` and what SOPS encrypted always do.
#[derive(Clone, Copy, Default)]
pub struct Placeholders {
    /// Nothing says how the object is applied, so any tool may come first: `{{ }}`, `$( )`, `$NAME`.
    pub of_any_tool: bool,
    /// `<name>`, which the Argo CD Vault plugin fills in where an annotation gives it a path.
    of_vault: bool,
    pub of_pulumi: bool,
}

impl Placeholders {
    pub fn of_any_tool() -> Self {
        Self {
            of_any_tool: true,
            ..Self::default()
        }
    }

    /// `None` if the object has none. `text` is the object in any spelling.
    pub fn find(mut self, object: &Value, text: &str) -> Option<Unknowns> {
        let has = |mark: &str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
        let has_sign = memchr::memchr2(b'$', b'<', text.as_bytes()).is_some();
        if !(has_sign || has("ENC[") || self.of_any_tool && has("{{") || self.of_pulumi) {
            return None;
        }
        self.of_vault = object["metadata"]["annotations"]
            .get("avp.kubernetes.io/path")
            .is_some();
        let mut unknowns = Unknowns::default();
        for (name, field) in object.as_object()? {
            if name != "apiVersion" && name != "kind" {
                self.collect(field, &mut unknowns);
            }
        }
        Some(unknowns).filter(|unknowns| !unknowns.is_empty())
    }

    fn collect(self, value: &Value, unknowns: &mut Unknowns) {
        match value {
            Value::String(text) => self
                .read(text)
                .into_iter()
                .for_each(|one| unknowns.add(one)),
            Value::Array(items) => items.iter().for_each(|item| self.collect(item, unknowns)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    if self.read(name).is_some() {
                        unknowns.add_key(name);
                    }
                    self.collect(field, unknowns);
                }
            }
            _ => {}
        }
    }

    /// `None` for a text that is known.
    pub fn read(self, text: &str) -> Option<Unknown> {
        if self.of_pulumi && PULUMI_UNKNOWNS.contains(&text) {
            return Some(Unknown::anything(text));
        }
        let mut gaps: Vec<Range<usize>> = Vec::new();
        if text.starts_with("ENC[") {
            gaps.push(0..text.len());
        }
        for start in memchr::memchr3_iter(b'$', b'<', b'{', text.as_bytes()) {
            if gaps.last().is_some_and(|gap| start < gap.end) {
                continue;
            }
            let rest = text.get(start..text.floor_char_boundary(start + LONGEST))?;
            gaps.extend(
                self.length_at(rest, start == 0)
                    .map(|length| start..start + length),
            );
        }
        (!gaps.is_empty()).then(|| Unknown::with_gaps(text, gaps))
    }

    /// The bytes of the placeholder that `text` starts with.
    fn length_at(self, text: &str, is_first: bool) -> Option<usize> {
        let through = |end: &str| Some(text.find(end)? + end.len());
        if let Some(inside) = text.strip_prefix("${") {
            // `${1}` is a group of a regular expression.
            return starts_name(inside).then(|| Some(until_brace(inside)?.0.len() + 3))?;
        }
        if text.starts_with("<path:") || self.of_vault && text.starts_with('<') {
            return through(">");
        }
        if !self.of_any_tool {
            return None;
        }
        if text.starts_with("{{") {
            return through("}}").or(Some(text.len()));
        }
        if text.starts_with("$(") {
            return through(")");
        }
        let name = text.strip_prefix('$').filter(|name| starts_name(name))?;
        // Inside a text, `$host` is more likely meant for nginx or a shell.
        let is_variable = is_first || !name.starts_with(char::is_lowercase);
        is_variable.then(|| text.len() - name.trim_start_matches(is_name_part).len())
    }
}

pub fn starts_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The text up to the brace that closes a variable, and the text after it.
pub fn until_brace(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate().take(LONGEST) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some((text.get(..at)?, text.get(at + 1..)?)),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether a setting of a build, such as a path or a version, is not known.
pub fn is_unknown(text: &str) -> bool {
    Placeholders::of_any_tool().read(text).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_around_each_spelling_is_kept() {
        for text in [
            "a.${B:=${C}}.z",
            "a.<path:v#k>.z",
            "a.{{ .B }}.z",
            "a.$(B).z",
            "a.$B.z",
        ] {
            let unknown = Placeholders::of_any_tool().read(text).unwrap();
            assert_eq!((unknown.known_start(), unknown.known_end()), ("a.", ".z"));
        }
        for known in ["/${1}", "/$1", "^a$", "a<b>c"] {
            assert_eq!(Placeholders::of_any_tool().read(known), None, "{known}");
        }
        assert_eq!(Placeholders::default().read("{{ a }} $B"), None);
    }
}
