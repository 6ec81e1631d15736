//! Go's templates, as ApplicationSets and ResourceSets use them. What is not known here, such as a
//! function that reads the clock, gives `None`, and never a guess.

mod functions;

use std::collections::HashMap;

use serde_json::Value;

pub use self::functions::{as_text, normalized};
use self::functions::{call, is_true};

const MOST_NESTING: usize = 32;
const MOST_STEPS: usize = 200_000;
const MOST_BYTES: usize = 1 << 20;

pub struct Template<'a> {
    pub open: &'a str,
    pub close: &'a str,
    /// A function with no arguments that gives the data, as `inputs` does in a ResourceSet.
    pub data_function: Option<&'a str>,
}

enum Piece<'a> {
    Text(&'a str),
    Action(&'a str),
    /// `if`, `with` or `range`.
    Block {
        keyword: &'a str,
        pipeline: &'a str,
        body: Vec<Piece<'a>>,
        otherwise: Vec<Piece<'a>>,
    },
}

impl Template<'_> {
    pub fn render(&self, text: &str, data: &Value) -> Option<String> {
        let mut flat = self.split(text)?.into_iter();
        let (pieces, None) = nest(&mut flat, 0)? else {
            return None;
        };
        let mut run = Evaluation {
            variables: HashMap::from([("$".to_owned(), data.clone())]),
            data_function: self.data_function,
            output: String::new(),
            steps: 0,
        };
        run.write(&pieces, data)?;
        Some(run.output)
    }

    fn split<'t>(&self, mut text: &'t str) -> Option<Vec<Piece<'t>>> {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once(self.open) {
            let (action, after) = rest.split_once(self.close)?;
            let trims_before = action.starts_with("- ");
            pieces.push(Piece::Text(if trims_before {
                before.trim_end()
            } else {
                before
            }));
            text = if action.ends_with(" -") {
                after.trim_start()
            } else {
                after
            };
            let action = action.strip_prefix("- ").unwrap_or(action);
            let action = action.strip_suffix(" -").unwrap_or(action).trim();
            pieces.extend((!action.starts_with("/*")).then_some(Piece::Action(action)));
        }
        pieces.push(Piece::Text(text));
        Some(pieces)
    }
}

/// The pieces up to the next `else` or `end`, and that action.
fn nest<'t>(
    flat: &mut std::vec::IntoIter<Piece<'t>>,
    depth: usize,
) -> Option<(Vec<Piece<'t>>, Option<&'t str>)> {
    let mut pieces = Vec::new();
    while let Some(piece) = flat.next() {
        let Piece::Action(action) = piece else {
            pieces.push(piece);
            continue;
        };
        match action.split_whitespace().next()? {
            "else" | "end" => return Some((pieces, Some(action))),
            "if" | "with" | "range" => pieces.push(block(action, flat, depth + 1)?),
            _ => pieces.push(piece),
        }
    }
    Some((pieces, None))
}

fn block<'t>(
    action: &'t str,
    flat: &mut std::vec::IntoIter<Piece<'t>>,
    depth: usize,
) -> Option<Piece<'t>> {
    let (keyword, pipeline) = action
        .split_once(char::is_whitespace)
        .filter(|_| depth < MOST_NESTING)?;
    let (body, ending) = nest(flat, depth)?;
    let otherwise = match ending?.strip_prefix("else").map(str::trim) {
        None => Vec::new(),
        Some("") => nest(flat, depth)?.0,
        Some(chained) => vec![block(chained, flat, depth + 1)?],
    };
    Some(Piece::Block {
        keyword,
        pipeline,
        body,
        otherwise,
    })
}

struct Evaluation<'a> {
    variables: HashMap<String, Value>,
    data_function: Option<&'a str>,
    output: String,
    steps: usize,
}

impl Evaluation<'_> {
    fn write(&mut self, pieces: &[Piece<'_>], dot: &Value) -> Option<()> {
        self.steps += pieces.len() + 1;
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.output += text,
                Piece::Action(action) => {
                    let (names, value) = self.declare(action, dot)?;
                    if names.is_empty() {
                        // Go would print `<no value>`, or stop.
                        self.output += &as_text(Some(&value).filter(|value| !value.is_null())?);
                    }
                }
                Piece::Block {
                    keyword,
                    pipeline,
                    body,
                    otherwise,
                } => match self.declare(pipeline, dot)? {
                    (_, value) if !is_true(&value) => self.write(otherwise, dot)?,
                    (names, value) if *keyword == "range" => self.repeat(&names, value, body)?,
                    (_, value) => {
                        self.write(body, if *keyword == "with" { &value } else { dot })?
                    }
                },
            }
        }
        (self.steps < MOST_STEPS && self.output.len() < MOST_BYTES).then_some(())
    }

    fn repeat(&mut self, names: &[String], collection: Value, body: &[Piece<'_>]) -> Option<()> {
        let entries: Vec<(Value, Value)> = match collection {
            Value::Array(items) => (0_u64..).map(Value::from).zip(items).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(name, field)| (name.into(), field))
                .collect(),
            _ => return None,
        };
        for (key, item) in entries {
            self.variables
                .extend(names.iter().rev().cloned().zip([item.clone(), key]));
            self.write(body, &item)?;
        }
        Some(())
    }

    /// Evaluates `$a, $b := PIPELINE`, in which the names may be left out.
    fn declare(&mut self, action: &str, dot: &Value) -> Option<(Vec<String>, Value)> {
        let words = words_of(action)?;
        let assignment = words.iter().position(|word| matches!(*word, ":=" | "="));
        let (names, pipeline) = words.split_at_checked(assignment.map_or(0, |at| at + 1))?;
        let value = self.pipeline(pipeline, dot, 0)?;
        let names = names.iter().filter(|word| word.starts_with('$'));
        let names: Vec<_> = names
            .map(|name| name.trim_end_matches(',').to_owned())
            .collect();
        self.variables
            .extend(names.iter().map(|name| (name.clone(), value.clone())));
        Some((names, value))
    }

    fn pipeline(&mut self, words: &[&str], dot: &Value, depth: usize) -> Option<Value> {
        let mut piped = None;
        for command in words.split(|word| *word == "|") {
            let (first, rest) = command.split_first()?;
            let arguments = rest.iter().map(|word| self.operand(word, dot, depth));
            let mut arguments: Vec<_> = arguments.collect::<Option<_>>()?;
            arguments.extend(piped);
            let value = if arguments.is_empty() {
                self.operand(first, dot, depth)?
            } else {
                call(first, &arguments)?
            };
            // A text that is doubled at each step would soon fill the memory.
            self.steps += 1 + value.to_string().len() / 64;
            piped = Some(Some(value).filter(|_| self.steps < MOST_STEPS)?);
        }
        piped
    }

    fn operand(&mut self, word: &str, dot: &Value, depth: usize) -> Option<Value> {
        if let Some(raw) = word.strip_prefix('`') {
            return Some(raw.trim_end_matches('`').into());
        }
        if let Ok(literal) = serde_json::from_str(word) {
            return Some(literal);
        }
        let (start, fields) = match word.strip_prefix('(') {
            Some(rest) if depth < MOST_NESTING => {
                let (inside, fields) = rest.rsplit_once(')')?;
                (self.pipeline(&words_of(inside)?, dot, depth + 1)?, fields)
            }
            _ => match word.split_once('.').unwrap_or((word, "")) {
                ("", fields) => (dot.clone(), fields),
                (name, fields) if Some(name) == self.data_function => {
                    (self.variables.get("$")?.clone(), fields)
                }
                (name, fields) if name.starts_with('$') => {
                    (self.variables.get(name)?.clone(), fields)
                }
                (name, _) => (call(name, &[])?, ""),
            },
        };
        let fields = fields.split('.').filter(|field| !field.is_empty());
        Some(fields.fold(&start, |value, field| &value[field]).clone())
    }
}

/// Splits an action at the spaces and bars outside quotes and brackets.
fn words_of(action: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    let (mut start, mut depth, mut quote, mut is_escaped) = (0, 0_usize, None, false);
    for (at, c) in action.char_indices() {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) => quote = Some(open).filter(|open| *open != c),
            (None, '"' | '`') => quote = Some(c),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.checked_sub(1)?,
            (None, _) if depth == 0 && (c == '|' || c.is_whitespace()) => {
                words.push(action.get(start..at)?);
                words.extend((c == '|').then_some("|"));
                start = at + c.len_utf8();
            }
            (None, _) => {}
        }
    }
    words.push(action.get(start..)?);
    words.retain(|word| !word.is_empty());
    (depth == 0 && quote.is_none()).then_some(words)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn render(text: &str) -> Option<String> {
        let data =
            json!({"path": {"segments": ["apps", "Shop_1"]}, "on": true, "map": {"a": 1, "b": 2}});
        Template {
            open: "{{",
            close: "}}",
            data_function: Some("inputs"),
        }
        .render(text, &data)
    }

    #[test]
    fn fields_pipes_and_blocks_are_evaluated() {
        for (text, expected) in [
            ("{{index .path.segments 1|normalize}}", "shop-1"),
            ("{{ .gone | default \"a b\" | upper }}", "A B"),
            (
                "a {{- if not .on }}b{{ else if eq (len .map) 2 -}} c{{ else }}d{{ end }}",
                "ac",
            ),
            (
                "{{ range $k, $v := .map }}{{ printf \"%s=%d \" $k $v }}{{ end }}",
                "a=1 b=2 ",
            ),
            (
                "{{ with inputs.map }}{{ .a }}{{ $.on }}{{ end }}{{/* c */}}",
                "1true",
            ),
        ] {
            assert_eq!(render(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_is_not_known_gives_nothing() {
        let doubling = "{{ $a := \"x\" }}".to_owned() + &"{{ $a = print $a $a }}".repeat(64);
        for text in [
            "{{ now }}",
            "{{ env \"HOME\" }}",
            "{{ .gone }}",
            "{{ if .on }}",
            "{{ end }}",
            &doubling,
        ] {
            assert_eq!(render(text), None, "{text}");
        }
    }
}
