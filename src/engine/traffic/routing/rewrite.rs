//! What becomes of a URL: the path that a backend gets, and where a redirect leads.

use std::rc::Rc;

use super::conditions::{Expression, ValueTest};
use crate::engine::graph::nodes::route::PathChange;
use crate::engine::model::key::Name;
use crate::engine::model::lookup::Lookup;
use crate::engine::traffic::question::Url;

/// Stands for a part of a URL that is not known.
pub const NOT_KNOWN: &str = "${?}";

#[derive(Clone)]
pub enum PathRewrite {
    Whole(Name),
    /// By whole segments.
    Prefix {
        old: Name,
        new: Name,
    },
    /// Each match is replaced. The template writes a group as `${1}`.
    Substitute(Rc<Expression>, String),
}

impl PathRewrite {
    /// `path` is the condition of the rule that it is in.
    pub fn of(change: Lookup<&PathChange>, path: &ValueTest) -> Option<Self> {
        Some(match change {
            Lookup::Absent => return None,
            Lookup::Unknown => Self::Whole(NOT_KNOWN.into()),
            Lookup::Found(PathChange::Whole(new)) => Self::Whole(new.clone()),
            Lookup::Found(PathChange::Prefix(new)) => Self::Prefix {
                old: path.text().unwrap_or_default().into(),
                new: new.clone(),
            },
            Lookup::Found(PathChange::Regex {
                pattern,
                substitution,
            }) => Self::Substitute(
                Expression::new(pattern.to_string()),
                template(substitution, '\\'),
            ),
        })
    }

    fn apply(&self, path: &str) -> String {
        match self {
            Self::Whole(new) => new.to_string(),
            Self::Prefix { old, new } => {
                let rest = path.strip_prefix(old.trim_end_matches('/')).unwrap_or(path);
                format!("{}{rest}", new.trim_end_matches('/'))
            }
            Self::Substitute(pattern, template) => substitute(pattern, template, path),
        }
    }
}

fn substitute(pattern: &Expression, template: &str, text: &str) -> String {
    match pattern.regex() {
        Some(regex) => {
            let replaced = regex.replace_all(text.as_bytes(), template.as_bytes());
            String::from_utf8_lossy(&replaced).into_owned()
        }
        None => NOT_KNOWN.to_owned(),
    }
}

/// Of a substitution that writes a group as `sign` and one digit.
pub fn template(substitution: &str, sign: char) -> String {
    let mut template = String::new();
    let mut characters = substitution.chars().peekable();
    while let Some(character) = characters.next() {
        match characters.next_if(|next| character == sign && next.is_ascii_digit()) {
            Some(digit) => template.push_str(&format!("${{{digit}}}")),
            None if character == '$' => template.push_str("$$"),
            None => template.push(character),
        }
    }
    template
}

pub fn rewritten(rewrites: &[PathRewrite], path: &str) -> String {
    let mut path = path.to_owned();
    for rewrite in rewrites {
        path = rewrite.apply(&path);
        if !path.starts_with('/') {
            path.insert(0, '/');
        }
    }
    path
}

/// A part that is `None` stays as the request has it.
#[derive(Clone, Default)]
pub struct Redirect {
    pub status: i64,
    pub is_https: Option<bool>,
    pub host: Option<Name>,
    pub port: Option<i64>,
    pub rewrites: Vec<PathRewrite>,
}

impl Redirect {
    pub fn location(&self, asked: &Url) -> Url {
        // With a scheme, the port is that scheme's well-known one. With none, it is the request's.
        let usual_port = self
            .is_https
            .map(|is_https| if is_https { 443 } else { 80 });
        Url {
            is_https: self.is_https.unwrap_or(asked.is_https),
            host: self.host.as_deref().unwrap_or(&asked.host).to_owned(),
            port: self.port.or(usual_port).unwrap_or(asked.port),
            path: rewritten(&self.rewrites, &asked.path),
            query: String::new(),
        }
    }
}
