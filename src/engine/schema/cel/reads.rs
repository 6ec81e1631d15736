//! What a rule can learn of the value that it is on, found from its expression.
//!
//! Most rules only ask whether a field is there, how long a list is, or how a text compares with a
//! literal. A value that is used in any other way counts as read whole.

use std::sync::Arc;

use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, IdedExpr, LiteralValue, operators};

use super::syntax::{children, operands, text_of, unescape};
use crate::engine::schema::pattern::Pattern;
use memchr::memmem;

/// The type of every value that is reached counts as read, and so does the length of a list.
#[derive(Debug, Default)]
pub struct Reads {
    pub whole: bool,
    pub size: bool,
    pub questions: Vec<TextTest>,
    pub fields: Vec<(Box<str>, Reads)>,
    /// Of each member, reached by a loop or by its position.
    pub items: Option<Box<Reads>>,
}

/// A test of a text against a literal.
#[derive(Clone, Debug, PartialEq)]
pub enum TextTest {
    Equals(Box<str>),
    Contains(Box<str>),
    StartsWith(Box<str>),
    EndsWith(Box<str>),
    Matches(Arc<Pattern>),
}

impl TextTest {
    fn of_call(function: &str, literal: &str) -> Option<Self> {
        Some(match function {
            operators::EQUALS | operators::NOT_EQUALS => Self::Equals(literal.into()),
            "contains" => Self::Contains(literal.into()),
            "startsWith" => Self::StartsWith(literal.into()),
            "endsWith" => Self::EndsWith(literal.into()),
            "matches" => Self::Matches(Pattern::shared(literal)),
            _ => return None,
        })
    }

    pub fn holds_for(&self, text: &str) -> bool {
        match self {
            Self::Equals(literal) => text == &**literal,
            // On a short text, `contains` makes a call for each position.
            Self::Contains(literal) => memmem::find(text.as_bytes(), literal.as_bytes()).is_some(),
            Self::StartsWith(literal) => text.starts_with(&**literal),
            Self::EndsWith(literal) => text.ends_with(&**literal),
            Self::Matches(pattern) => pattern.regex().is_some_and(|regex| regex.is_match(text)),
        }
    }
}

impl Reads {
    /// `rule` is as the parser gave it.
    pub fn of(rule: &IdedExpr) -> Self {
        let mut finder = Finder {
            reads: Self::default(),
            variables: vec![("self", Some(Vec::new()))],
        };
        finder.use_freely(rule);
        finder.reads
    }

    pub fn add(&mut self, other: &Self) {
        self.whole |= other.whole;
        self.size |= other.size;
        for question in &other.questions {
            self.ask(question.clone());
        }
        for (name, reads) in &other.fields {
            self.field(name).add(reads);
        }
        if let Some(reads) = &other.items {
            self.items.get_or_insert_default().add(reads);
        }
    }

    fn ask(&mut self, question: TextTest) {
        if !self.questions.contains(&question) {
            self.questions.push(question);
        }
    }

    fn field(&mut self, name: &str) -> &mut Self {
        let known = self.fields.iter().position(|(known, _)| **known == *name);
        let position = known.unwrap_or_else(|| {
            self.fields.push((name.into(), Self::default()));
            self.fields.len() - 1
        });
        &mut self.fields[position].1
    }

    fn at(&mut self, path: &[Step]) -> &mut Self {
        path.iter().fold(self, |reads, step| match step {
            Step::Field(name) => reads.field(name),
            Step::Item => reads.items.get_or_insert_default(),
        })
    }
}

#[derive(Clone)]
enum Step {
    Field(String),
    Item,
}

/// From `self` down.
type Path = Vec<Step>;

struct Finder<'e> {
    reads: Reads,
    /// Innermost last. A variable with no path holds something that the rule built.
    variables: Vec<(&'e str, Option<Path>)>,
}

impl<'e> Finder<'e> {
    /// Where in the value this expression leads, if it does nothing else.
    fn path_of(&self, expr: &IdedExpr) -> Option<Path> {
        let (parent, step) = match &expr.expr {
            Expr::Ident(name) => {
                let mut variables = self.variables.iter();
                return variables.rfind(|(known, _)| known == name)?.1.clone();
            }
            Expr::Select(select) if !select.test => {
                (&*select.operand, Step::Field(unescape(&select.field)))
            }
            Expr::Call(call) if call.func_name == operators::INDEX => {
                let [parent, index] = call.args.as_slice() else {
                    return None;
                };
                (parent, step_of_index(index)?)
            }
            _ => return None,
        };
        let mut path = self.path_of(parent)?;
        path.push(step);
        Some(path)
    }

    fn reads_of(&mut self, expr: &IdedExpr) -> Option<&mut Reads> {
        let path = self.path_of(expr)?;
        Some(self.reads.at(&path))
    }

    /// Anything may become of this expression's result.
    fn use_freely(&mut self, expr: &'e IdedExpr) {
        if let Some(reads) = self.reads_of(expr) {
            reads.whole = true;
        } else if self.use_narrowly(expr).is_none() {
            children(&expr.expr).for_each(|child| self.use_freely(child));
        }
    }

    /// `None`, with nothing noted, for an expression that has no narrower reading.
    fn use_narrowly(&mut self, expr: &'e IdedExpr) -> Option<()> {
        match &expr.expr {
            Expr::Select(select) if select.test => {
                let parent = self.reads_of(&select.operand)?;
                parent.field(&unescape(&select.field));
            }
            Expr::Comprehension(fold) => self.use_loop(fold, &fold.loop_step),
            Expr::Call(call) => self.use_call(call)?,
            _ => return None,
        }
        Some(())
    }

    fn use_call(&mut self, call: &'e CallExpr) -> Option<()> {
        let operands: Vec<_> = operands(call).collect();
        match (call.func_name.as_str(), operands.as_slice()) {
            ("size", [operand]) => self.use_size(operand)?,
            (operators::IN, [operand, list]) => {
                let literals = texts_of(list)?;
                let reads = self.reads_of(operand)?;
                for literal in literals {
                    reads.ask(TextTest::Equals(literal.into()));
                }
            }
            (function, [operand, literal]) => {
                let question = TextTest::of_call(function, text_of(literal)?)?;
                self.reads_of(operand)?.ask(question);
            }
            _ => return None,
        }
        Some(())
    }

    fn use_size(&mut self, operand: &'e IdedExpr) -> Option<()> {
        match &operand.expr {
            // The items that `filter` keeps are only counted.
            Expr::Comprehension(fold) => self.use_loop(fold, test_of_filter(fold)?),
            _ => self.reads_of(operand)?.size = true,
        }
        Some(())
    }

    fn use_loop(&mut self, fold: &'e ComprehensionExpr, step: &'e IdedExpr) {
        let range = self.path_of(&fold.iter_range);
        let mut item = range.filter(|_| fold.iter_var2.is_none());
        match &mut item {
            Some(path) => {
                path.push(Step::Item);
                self.reads.at(path);
            }
            None => self.use_freely(&fold.iter_range),
        }
        self.use_freely(&fold.accu_init);
        self.variables.push((&fold.iter_var, item));
        self.use_freely(&fold.loop_cond);
        self.use_freely(step);
        self.variables.pop();
        self.use_freely(&fold.result);
    }
}

fn step_of_index(index: &IdedExpr) -> Option<Step> {
    match &index.expr {
        Expr::Literal(LiteralValue::Int(_)) => Some(Step::Item),
        _ => Some(Step::Field(text_of(index)?.to_owned())),
    }
}

fn texts_of(expr: &IdedExpr) -> Option<Vec<&str>> {
    match &expr.expr {
        Expr::List(list) => list.elements.iter().map(text_of).collect(),
        _ => None,
    }
}

/// The parser writes `list.filter(x, test)` as a loop of `test ? result + [x] : result`.
fn test_of_filter(fold: &ComprehensionExpr) -> Option<&IdedExpr> {
    let [test, append, _] = arguments_of(&fold.loop_step, operators::CONDITIONAL)? else {
        return None;
    };
    let Expr::List(appended) = &arguments_of(append, operators::ADD)?.last()?.expr else {
        return None;
    };
    let is_item = |it: &IdedExpr| matches!(&it.expr, Expr::Ident(name) if *name == fold.iter_var);
    appended.elements.iter().all(is_item).then_some(test)
}

fn arguments_of<'e>(expr: &'e IdedExpr, function: &str) -> Option<&'e [IdedExpr]> {
    match &expr.expr {
        Expr::Call(call) if call.func_name == function => Some(&call.args),
        _ => None,
    }
}
