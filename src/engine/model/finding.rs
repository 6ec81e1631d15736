use serde::Serialize;
use serde_json::Value;

use super::key::Key;
use super::message::sentence;
use super::path::FieldPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub path: FieldPath,
    /// One thought: what will happen, and to what.
    pub message: String,
    /// What to do about this one. Without it, reports give the rule's general advice.
    pub help: Option<String>,
    /// The check could not be sure, so no configuration turns this finding into an error.
    pub doubtful: bool,
    /// The other objects involved, whether or not they exist.
    pub related: Vec<Key>,
    pub repair: Option<Box<Repair>>,
}

/// A change that surely mends a finding.
#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    /// Another value for the scalar that the finding points at.
    Replace(Value),
    /// A further object, in the file of an existing one.
    Add { object: Value, beside: Key },
}

impl Finding {
    pub fn doubted(self) -> Self {
        Self {
            severity: Severity::Warning,
            doubtful: true,
            ..self
        }
    }

    /// For a fault that an update did not bring in, and so is not refused for.
    pub fn already_stored(self) -> Self {
        Self {
            message: format!("{} (already so in the stored object)", self.message),
            ..self.doubted()
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(sentence(&help.into())),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A user's value as a message shows it.
pub fn quoted(value: &Value) -> String {
    match value {
        Value::Object(_) => "a map".to_owned(),
        Value::Array(_) => "a list".to_owned(),
        Value::String(text) => format!("{:?}", shortened(text, 80)),
        other => other.to_string(),
    }
}

pub fn shortened(text: &str, chars: usize) -> String {
    match text
        .char_indices()
        .nth(chars)
        .and_then(|(end, _)| text.get(..end))
    {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}

/// Text that stays one line of text in a terminal, log or header, whatever a user put in it.
pub fn printable(text: &str) -> String {
    let is_harmless = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'#';
    if text.bytes().all(is_harmless) {
        return text.to_owned();
    }
    let reorders_or_breaks = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || reorders_or_breaks(c) {
            out.extend(c.escape_default())
        } else {
            out.push(c)
        }
    }
    // GitHub's runner takes this for the start of a command anywhere in a line.
    out.replace("##[", "##\\u{5b}")
}
