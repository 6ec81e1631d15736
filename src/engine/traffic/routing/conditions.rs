//! What a request must be like for an entry to get it.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use regex::bytes::{Regex, RegexBuilder};

use crate::engine::graph::nodes::route::{Match, RequestCondition, TextMatch};
use crate::engine::model::behaviour::Anchoring;
use crate::engine::model::key::Name;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::HttpRequest;

const REGEX_BYTES: usize = 1 << 20;

/// A regular expression, compiled when it is first needed.
pub struct Expression {
    pub source: String,
    compiled: OnceCell<Option<Regex>>,
}

impl Expression {
    pub fn new(source: String) -> Rc<Self> {
        let compiled = OnceCell::new();
        Rc::new(Self { source, compiled })
    }

    /// `None` for one that uses what this dialect lacks, such as look-around.
    pub fn regex(&self) -> Option<&Regex> {
        // Classes such as `\w` are ASCII in every controller's dialect.
        let compile = || {
            RegexBuilder::new(&self.source)
                .unicode(false)
                .size_limit(REGEX_BYTES)
                .build()
                .ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    fn is_in(&self, text: &str) -> Truth {
        self.regex().map(|it| it.is_match(text.as_bytes())).into()
    }
}

/// How a text in a request is compared.
#[derive(Clone)]
pub enum ValueTest {
    Exact(Name),
    /// Whole segments only: `/v2` takes `/v2/x`, and not `/v2x`.
    Segments(Name),
    /// Characters: `/v2` takes `/v2x` too.
    Starts(Name),
    Regex {
        written: Name,
        sure: Rc<Expression>,
        /// What it may match besides, where the controller's anchoring is not known.
        perhaps: Option<Rc<Expression>>,
    },
    Unknown,
}

impl ValueTest {
    pub fn of(pattern: &TextMatch, anchoring: Anchoring) -> Self {
        match pattern {
            TextMatch::Exact(text) => Self::Exact(text.clone()),
            TextMatch::Prefix(text) => Self::Segments(text.clone()),
            TextMatch::Regex(text) => Self::regex(text, anchoring),
            TextMatch::Unknown => Self::Unknown,
        }
    }

    pub fn regex(text: &str, anchoring: Anchoring) -> Self {
        let whole = || Expression::new(format!("^(?:{text})$"));
        let anywhere = || Expression::new(text.to_owned());
        let (sure, perhaps) = match anchoring {
            Anchoring::Whole => (whole(), None),
            Anchoring::Anywhere => (anywhere(), None),
            Anchoring::Unknown => (whole(), Some(anywhere())),
        };
        Self::Regex {
            written: text.into(),
            sure,
            perhaps,
        }
    }

    pub fn passes(&self, text: &str) -> Truth {
        match self {
            Self::Exact(value) => (value == text).into(),
            Self::Segments(prefix) => {
                let rest = text.strip_prefix(prefix.trim_end_matches('/'));
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                    .into()
            }
            Self::Starts(prefix) => text.starts_with(prefix.as_str()).into(),
            Self::Regex { sure, perhaps, .. } => {
                let may_match = perhaps.as_ref().map_or(Truth::No, |it| it.is_in(text));
                sure.is_in(text).max(may_match.min(Truth::Unknown))
            }
            Self::Unknown => Truth::Unknown,
        }
    }

    /// As it was written.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Exact(text) | Self::Segments(text) | Self::Starts(text) => Some(text),
            Self::Regex { written, .. } => Some(written),
            Self::Unknown => None,
        }
    }
}

/// Of a path.
impl fmt::Display for ValueTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(path) => write!(f, "Exact {path}"),
            Self::Segments(path) => write!(f, "PathPrefix {path}"),
            Self::Starts(path) => write!(f, "any path that starts with {path}"),
            Self::Regex { written, .. } => write!(f, "RegularExpression {written}"),
            Self::Unknown => f.write_str("a path that is not known"),
        }
    }
}

/// A part of a request besides its host and path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RequestPart {
    Method,
    /// In lower case.
    Header(Name),
    Parameter(Name),
    Cookie(Name),
}

impl RequestPart {
    pub fn header(name: &str) -> Self {
        Self::Header(name.to_ascii_lowercase().into())
    }

    /// Empty when it is not known.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Method => None,
            Self::Header(name) | Self::Parameter(name) | Self::Cookie(name) => Some(name),
        }
    }

    fn of<'r>(&self, request: &'r HttpRequest) -> Option<&'r str> {
        match self {
            Self::Method => Some(&request.method),
            Self::Header(name) if name.eq_ignore_ascii_case("host") => {
                request.header(name).or(Some(&request.url.host))
            }
            Self::Header(name) => request.header(name),
            Self::Parameter(name) => request.url.parameter(name),
            Self::Cookie(name) => request.cookie(name),
        }
    }
}

#[derive(Clone)]
pub struct Conditions {
    pub path: ValueTest,
    pub others: Vec<(RequestPart, ValueTest)>,
}

impl Conditions {
    pub fn of_path(path: ValueTest) -> Self {
        let others = Vec::new();
        Self { path, others }
    }

    pub fn any() -> Self {
        Self::of_path(ValueTest::Segments("/".into()))
    }

    pub fn of_match(one: &Match, cookies: &[RequestCondition], anchoring: Anchoring) -> Self {
        let mut others = Vec::new();
        if !one.method.is_absent() {
            let method = one.method.clone().found();
            others.push((
                RequestPart::Method,
                method.map_or(ValueTest::Unknown, ValueTest::Exact),
            ));
        }
        let test = |it: &RequestCondition| ValueTest::of(&it.value, anchoring);
        others.extend(
            one.headers
                .iter()
                .map(|it| (RequestPart::header(&it.name), test(it))),
        );
        others.extend(
            one.query
                .iter()
                .map(|it| (RequestPart::Parameter(it.name.clone()), test(it))),
        );
        others.extend(
            cookies
                .iter()
                .map(|it| (RequestPart::Cookie(it.name.clone()), test(it))),
        );
        Self {
            path: ValueTest::of(&one.path, anchoring),
            others,
        }
    }

    /// `path` is the request's, as the proxy has tidied it.
    pub fn fit(&self, request: &HttpRequest, path: &str) -> Truth {
        let holds = |(attribute, test): &(RequestPart, ValueTest)| match attribute.of(request) {
            Some(text) => test.passes(text),
            None if attribute.name() == Some("") => Truth::Unknown,
            None => Truth::No,
        };
        self.path
            .passes(path)
            .and(|| Truth::all(self.others.iter().map(holds)))
    }

    /// All but the text of the path.
    pub fn describe(&self) -> Vec<String> {
        let path = match self.path {
            ValueTest::Exact(_) => Some("exactly"),
            ValueTest::Starts(_) => Some("and whatever follows"),
            ValueTest::Regex { .. } => Some("as a regular expression"),
            ValueTest::Segments(_) | ValueTest::Unknown => None,
        };
        let others = self
            .describe_others()
            .into_iter()
            .map(|it| format!("with {it}"));
        path.map(str::to_owned).into_iter().chain(others).collect()
    }

    /// Values are left out, as a header may hold a token.
    pub fn describe_others(&self) -> Vec<String> {
        let describe = |(attribute, test): &(RequestPart, ValueTest)| match attribute {
            RequestPart::Method => format!("the method {}", test.text().unwrap_or("?")),
            RequestPart::Header(name) => format!("the header {name}"),
            RequestPart::Parameter(name) => format!("the parameter {name}"),
            RequestPart::Cookie(name) => format!("the cookie {name}"),
        };
        self.others.iter().map(describe).collect()
    }
}
