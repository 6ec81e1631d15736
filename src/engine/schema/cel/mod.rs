//! `x-kubernetes-validations`: our walk over the object, with the `cel` crate as the evaluator.

mod functions;
mod memo;
mod meter;
mod program;
mod reads;
mod run;
mod syntax;
mod text;
mod view;

use std::sync::{Arc, OnceLock};

use cel::common::types::{CelBool, CelOptional, CelString};
use cel::common::value::Val;
use cel::{Context, ExecutionError};
use serde_json::Value;

pub use self::memo::PassMemo;
use self::program::Program;
use self::run::Run;
use self::view::TypedValue;
use super::node::SchemaNode;
use super::table::{CEL, NOT_CHECKED};
use crate::engine::model::Shape;
use crate::engine::model::budget::{self, Budget};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::path::{FieldPath, Trail};

/// A thousandth of what the API server allows an object.
const CHEAP_COST: u64 = 10_000;

#[derive(Debug)]
pub struct CelRule {
    source: Box<str>,
    message: Option<Box<str>>,
    message_expression: Option<Box<str>>,
    field_path: FieldPath,
    optional_old_self: bool,
    program: OnceLock<Result<Arc<Program>, String>>,
}

impl CelRule {
    pub fn new(rule: Cursor<'_>) -> Option<Self> {
        let text = |name| {
            rule.get(name)
                .str()
                .map(str::trim)
                .filter(|text| !text.is_empty())
                .map(Box::from)
        };
        Some(Self {
            source: text("rule")?,
            message: text("message"),
            message_expression: text("messageExpression"),
            field_path: parse_field_path(rule.get("fieldPath").str().unwrap_or_default()),
            optional_old_self: rule.get("optionalOldSelf").bool() == Some(true),
            program: OnceLock::new(),
        })
    }

    fn program(&self) -> Result<&Program, &String> {
        self.program
            .get_or_init(|| Program::shared(&self.source))
            .as_deref()
    }

    fn message(&self, context: &Context<'_, '_>) -> String {
        let computed = self.message_expression.as_deref().and_then(|source| {
            let program = Program::shared(source).ok()?;
            let message = program
                .evaluate(context)
                .ok()?
                .downcast_ref::<CelString>()?
                .inner()
                .trim()
                .to_owned();
            Some(message).filter(|message| !message.is_empty())
        });
        let written = || self.message.as_deref().map(str::to_owned);
        computed
            .or_else(written)
            .unwrap_or_else(|| format!("failed rule: {}", self.source))
    }
}

/// `.a['b.c']`
fn parse_field_path(text: &str) -> FieldPath {
    let names = text
        .split('\'')
        .enumerate()
        .flat_map(|(position, part)| match position % 2 {
            0 => part
                .split(['.', '[', ']'])
                .filter(|name| !name.is_empty())
                .collect(),
            _ => vec![part],
        });
    names.fold(FieldPath::default(), FieldPath::field)
}

pub struct RuleFailure {
    pub finding: Finding,
    /// The value that the rule is on, if an update that leaves it unchanged is let through.
    pub ratchets_on: Option<FieldPath>,
}

/// `skipped` is a top-level field that the write does not change.
pub fn check(
    root: &SchemaNode,
    object: &Value,
    old: Option<&Value>,
    shape: Shape,
    skipped: Option<&str>,
    budget: &Budget,
) -> Vec<RuleFailure> {
    if !root.has_rules {
        return Vec::new();
    }
    let run = Run::default();
    // What a rule builds is freed when it ends, so it needs room but takes none.
    meter::start(budget.left());
    let mut walk = Walk {
        context: Context::with_env(functions::environment()),
        budget,
        skipped,
        failures: Vec::new(),
    };
    let old = old.filter(|_| shape == Shape::Whole);
    walk.visit(
        TypedValue {
            value: object,
            node: root,
            partial: shape == Shape::Patch,
            run: &run,
        },
        old,
        shape,
        Trail::Root,
    );
    walk.failures
}

struct Walk<'v> {
    context: Context<'v, 'v>,
    budget: &'v Budget,
    skipped: Option<&'v str>,
    failures: Vec<RuleFailure>,
}

impl<'v> Walk<'v> {
    fn must_stop(&self, run: &Run) -> bool {
        run.is_spent() || meter::is_spent() || self.budget.ran_out()
    }

    fn visit(
        &mut self,
        place: TypedValue<'v>,
        old: Option<&'v Value>,
        shape: Shape,
        trail: Trail<'_>,
    ) {
        let TypedValue {
            node, value, run, ..
        } = place;
        if !node.has_rules || value.is_null() || self.must_stop(run) {
            return;
        }
        let old = old.filter(|old| !old.is_null());
        if !node.rules.is_empty() {
            self.run_rules(place, old, shape, trail);
        }
        match value {
            Value::Object(fields) => {
                for (name, value) in fields {
                    let is_skipped = matches!(trail, Trail::Root) && self.skipped == Some(name);
                    if let Some(child) = node
                        .field(name)
                        .filter(|child| child.has_rules && !is_skipped)
                    {
                        let old = old.and_then(|old| old.get(name));
                        self.visit(
                            place.child(child, value),
                            old,
                            shape,
                            Trail::Field(&trail, name),
                        );
                    }
                }
            }
            Value::Array(items) if node.item().has_rules => {
                let pairable = old
                    .map(|old| node.list.pairable(Some(old)))
                    .filter(|items| !items.is_empty());
                for (index, item) in items.iter().enumerate() {
                    let old = pairable
                        .as_ref()
                        .and_then(|items| items.get(&node.list.identity(item)).copied());
                    self.visit(
                        place.child(node.item(), item),
                        old,
                        shape,
                        Trail::Index(&trail, index),
                    );
                }
            }
            _ => {}
        }
    }

    fn run_rules(
        &mut self,
        place: TypedValue<'v>,
        old: Option<&'v Value>,
        shape: Shape,
        trail: Trail<'_>,
    ) {
        let TypedValue {
            node,
            value,
            partial,
            run,
        } = place;
        let memo = node.memo.get_or_init(|| {
            let programs = node.rules.iter().filter_map(|rule| rule.program().ok());
            PassMemo::new(programs)
        });
        // What a transition rule or a rule on part of a patch says depends on more than the value.
        let is_create = old.is_none() && shape == Shape::Whole;
        let is_repeatable = !partial && (is_create || !memo.reads_old_self);
        let input = is_repeatable.then(|| memo.input(node, value));
        if input.is_some_and(memo::Input::has_passed) {
            return;
        }
        let failures = self.failures.len();
        let cost_before = run.cost();
        self.evaluate_rules(place, old, shape, trail);
        let has_passed = self.failures.len() == failures && !self.must_stop(run);
        // A remembered pass costs nothing, and costly ones must add up to the object's limit.
        let is_cheap = run.cost() - cost_before <= CHEAP_COST;
        if let Some(input) = input.filter(|_| has_passed && is_cheap) {
            input.note_passed();
        }
    }

    fn evaluate_rules(
        &mut self,
        place: TypedValue<'v>,
        old: Option<&'v Value>,
        shape: Shape,
        trail: Trail<'_>,
    ) {
        match place.checked_val() {
            Ok(value) => self.context.add_variable_as_val("self", value),
            Err(error) => return self.fail(error.to_string(), trail),
        }
        for rule in &place.node.rules {
            let program = match rule.program() {
                Ok(program) => program,
                Err(cause) => {
                    self.skip(rule, cause, trail);
                    continue;
                }
            };
            if program.reads_old_self {
                let old = old.map(|value| TypedValue { value, ..place }.val());
                let old: Box<dyn Val + 'v> = match old {
                    _ if shape == Shape::Patch => continue,
                    _ if rule.optional_old_self => {
                        Box::new(old.map_or_else(CelOptional::none, CelOptional::of))
                    }
                    Some(old) => old,
                    None => continue,
                };
                self.context.add_variable_as_val("oldSelf", old);
            }
            self.run_rule(rule, program, place.run, trail);
            if self.must_stop(place.run) {
                return;
            }
        }
    }

    fn run_rule(&mut self, rule: &CelRule, program: &Program, run: &Run, trail: Trail<'_>) {
        run.start_rule();
        let result = program
            .evaluate(&self.context)
            .map(|result| result.downcast_ref::<CelBool>().map(|held| *held.inner()));
        if meter::is_spent() {
            return self.skip(rule, "the values that it builds are too large", trail);
        }
        if run.is_spent() {
            let message = format!(
                "this rule costs more than the API server allows; shorten the list: {}",
                rule.source
            );
            return self.fail(message, trail);
        }
        match result {
            Ok(Some(true)) => {}
            _ if run.saw_part_of_a_collection() && !program.is_itemwise => {}
            Ok(_) if run.saw_unknown_field() && program.uses_optionals => {}
            Err(_) if run.saw_unknown_field() => {}
            _ if program.has_escapes && run.read_map_key() => {
                self.skip(rule, "it may read an escaped name as a key of a map", trail);
            }
            _ if run.tested_empty_collection() => {
                self.skip(rule, "it takes an empty list or map as a zero value", trail);
            }
            Ok(Some(false)) => self.fail_rule(rule, program, trail),
            Ok(None) => self.skip(rule, "its result is not a boolean", trail),
            Err(error) if fails_on_the_server_too(&error) => {
                let message = format!(
                    "{error}, in the rule: {}",
                    rule.message.as_deref().unwrap_or(&rule.source)
                );
                self.fail(message, trail);
            }
            Err(error) => self.skip(rule, &error.to_string(), trail),
        }
    }

    /// The rule is false.
    fn fail_rule(&mut self, rule: &CelRule, program: &Program, trail: Trail<'_>) {
        let finding = || {
            let path = trail.to_path().join(&rule.field_path);
            CEL.finding(path, rule.message(&self.context))
        };
        // The second path is the one that the failure ratchets on.
        if self.budget.draw(budget::path_bytes(trail)).is_ok()
            && let Some(finding) = self.budget.finding(trail, finding)
        {
            self.failures.push(RuleFailure {
                finding,
                ratchets_on: (!program.reads_old_self).then(|| trail.to_path()),
            });
        }
    }

    /// The rule cannot be evaluated on the API server either.
    fn fail(&mut self, message: String, trail: Trail<'_>) {
        self.add(trail, || CEL.finding(trail.to_path(), message));
    }

    fn skip(&mut self, rule: &CelRule, cause: &str, trail: Trail<'_>) {
        let message = format!(
            "a CEL rule was not checked, because {cause}: {}",
            rule.source
        );
        self.add(trail, || {
            NOT_CHECKED.finding(trail.to_path(), message).doubted()
        });
    }

    fn add(&mut self, trail: Trail<'_>, build: impl FnOnce() -> Finding) {
        if let Some(finding) = self.budget.finding(trail, build) {
            self.failures.push(RuleFailure {
                finding,
                ratchets_on: None,
            });
        }
    }
}

/// Errors that come from the data. Any other may be a gap in our evaluator, so it never refuses.
fn fails_on_the_server_too(error: &ExecutionError) -> bool {
    match error {
        ExecutionError::FunctionError { function, .. } => {
            functions::EXACT.contains(&function.as_str())
        }
        _ => matches!(
            error,
            ExecutionError::NoSuchKey(_)
                | ExecutionError::IndexOutOfBounds(_)
                | ExecutionError::DivisionByZero(_)
                | ExecutionError::RemainderByZero(_)
                | ExecutionError::Overflow(..)
        ),
    }
}
