//! Cuts the descriptions out of a CRD's text. They are most of its bytes, and parsing them is most of a run.

/// Leaves alone whatever it is not sure of, so the rest parses to the same schema.
pub fn remove(text: &str) -> String {
    let mut kept = String::with_capacity(text.len() / 2);
    let mut lines = lines(text).peekable();
    while let Some(first) = lines.next() {
        let holds_data =
            first.has_value() || ["default:", "enum:", "example:"].iter().any(|key| first.content.starts_with(key));
        let mut end = first.start + first.length;
        while let Some(line) =
            lines.next_if(|line| holds_data && (line.content.is_empty() || line.column > first.column))
        {
            end = line.start + line.length;
        }
        // A field that is itself named `description` has a map below it, and no value on its line.
        let is_description = first.content.starts_with("description: ") && holds_data && !first.opens_item;
        let has_sibling = lines
            .peek()
            .is_some_and(|next| next.column == first.column && !next.opens_item && !next.content.starts_with('#'));
        if !(is_description && has_sibling) {
            kept.push_str(text.get(first.start..end).unwrap_or_default());
        }
    }
    kept
}

struct Line<'a> {
    start: usize,
    length: usize,
    /// Where `content` starts, after the indentation and any list dashes.
    column: usize,
    opens_item: bool,
    content: &'a str,
}

impl Line<'_> {
    /// Text that deeper lines continue, as opposed to a key whose map they are.
    fn has_value(&self) -> bool {
        let value = self.content.strip_prefix("description:").map_or(self.content, str::trim_start);
        !value.is_empty() && !self.content.ends_with(':') && !value.starts_with(['#', '&', '*', '!', '{'])
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]).filter_map(move |end| {
        let start = std::mem::replace(&mut next, end);
        let line = text.get(start..end)?;
        let indented = line.get(line.bytes().position(|byte| byte != b' ').unwrap_or(line.len())..)?;
        let content = indented.trim_start_matches("- ");
        let opens_item = content.len() < indented.len();
        Some(Line {
            start,
            length: line.len(),
            column: line.len() - content.len(),
            opens_item,
            content: content.trim_ascii_end(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_descriptions_of_schemas_go() {
        let gone = ["  description: |-\n    One.\n\n    - two: 2\n", "      description: wrapped\n        text\n"];
        let text = format!(
            "spec:\n{}  properties:\n    description:\n{}      type: string\n    alone:\n      description: the only key\n  \
             default:\n    description: data\n    other: 1\n  rules:\n  - rule: |\n      description: text\n      more\n",
            gone[0], gone[1]
        );
        assert_eq!(remove(&text), text.replace(gone[0], "").replace(gone[1], ""));
    }

    #[test]
    fn a_field_named_description_stays_in_every_spelling() {
        for value in ["{type: string}", "*text", "&text\n  type: string", "# why\n  type: string"] {
            let text = format!("description: {value}\nname: {{}}\n");
            assert_eq!(remove(&text), text);
        }
    }
}
