//! What a rule says: one thought, and apart from it what to do.

use super::finding::Repair;
use super::key::Key;

/// The text of a finding, and the other objects that it names.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub help: Option<String>,
    pub repair: Option<Box<Repair>>,
    pub related: Vec<Key>,
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self {
            text,
            help: None,
            repair: None,
            related: Vec::new(),
        }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

pub trait About: Into<Message> {
    /// The message, with one more related object.
    fn about(self, object: &Key) -> Message {
        let mut message = self.into();
        if !message.related.contains(object) {
            message.related.push(object.clone());
        }
        message
    }

    /// The message, with the change that `check --fix` makes for it.
    fn repair(self, repair: Repair) -> Message {
        Message {
            repair: Some(repair.into()),
            ..self.into()
        }
    }

    /// The message, with what to do about it.
    fn help(self, help: impl Into<String>) -> Message {
        Message {
            help: Some(sentence(&help.into())),
            ..self.into()
        }
    }
}

impl<T: Into<Message>> About for T {}

/// Advice starts with a verb, so its first letter is never part of a name.
pub fn sentence(advice: &str) -> String {
    let mut letters = advice.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    let stop = (!advice.ends_with(['.', '?'])).then_some('.');
    first.into_iter().chain(letters).chain(stop).collect()
}
