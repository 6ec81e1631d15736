//! The OpenAPI keywords, checked by the `jsonschema` crate, and what to say when one fails.

use std::sync::Arc;

use jsonschema::error::{TypeKind, ValidationErrorKind as Failure};
use jsonschema::{Draft, Keyword, ValidationError, Validator};
use serde_json::{Value, json};

use super::formats::FORMATS;
use super::lower::{Audience, json_schema};
use super::pattern::Pattern;
use super::table::{REQUIRED, TYPE, VALUE};
use crate::engine::model::Shape;
use crate::engine::model::budget::{Budget, FINDING_BYTES};
use crate::engine::model::finding::{Finding, quoted};
use crate::engine::model::path::FieldPath;
use crate::engine::model::spelling::closest;

pub struct Keywords(Validator);

pub struct Violation {
    pub finding: Finding,
    /// The value that failed: for a missing field, the object that lacks it.
    pub subject: FieldPath,
    /// After such an error the API server runs no CEL rule, which is what bounds their cost.
    pub blocks_cel: bool,
}

/// The first schema to be compiled pays for the meta-schema, which takes as long as it does.
pub fn prepare_compiler() {
    _ = Keywords::compile(&json!({"type": "object"}), Shape::Whole);
}

impl Keywords {
    pub fn compile(schema: &Value, shape: Shape) -> Result<Self, String> {
        let options = jsonschema::options()
            .with_draft(Draft::Draft202012)
            .should_validate_formats(true);
        let options = FORMATS.into_iter().fold(options, |options, (name, check)| {
            options.with_format(name, check)
        });
        let options = options.with_keyword("pattern", |_, source, _| {
            Ok(Box::new(GoPattern(Pattern::shared(
                source.as_str().unwrap_or_default(),
            ))))
        });
        options
            .build(&json_schema(schema, shape, Audience::Validator))
            .map(Self)
            .map_err(|error| error.to_string())
    }

    pub fn check(&self, object: &Value, budget: &Budget) -> Vec<Violation> {
        if self.0.is_valid(object) {
            return Vec::new();
        }
        // The validator builds all its errors before it hands over the first.
        let errors: Vec<_> = match budget.has_room_for(most_error_bytes(object, 0)) {
            Ok(()) => self.0.iter_errors(object).collect(),
            Err(_) => self.0.validate(object).err().into_iter().collect(),
        };
        let mut violations = Vec::new();
        for error in errors {
            let violation = violation(&error, object);
            let paths = 2 * error.instance_path().as_str().len();
            let bytes = 4 * FINDING_BYTES + paths + violation.finding.message.len();
            if budget.draw(bytes).is_err() {
                break;
            }
            violations.push(violation);
        }
        // A value of the wrong type fails its enum too; one finding says enough.
        violations.sort_by(|a, b| {
            (&a.finding.path, a.finding.rule != TYPE.id)
                .cmp(&(&b.finding.path, b.finding.rule != TYPE.id))
        });
        violations.dedup_by(|later, first| {
            first.finding.rule == TYPE.id && later.finding.path == first.finding.path
        });
        violations
    }
}

/// What the validator's errors would take if every value had one. Each holds its whole path.
fn most_error_bytes(value: &Value, path_bytes: usize) -> usize {
    const INDEX_BYTES: usize = 8;
    let below: usize = match value {
        Value::Array(items) => items
            .iter()
            .map(|item| most_error_bytes(item, path_bytes + INDEX_BYTES))
            .sum(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, field)| most_error_bytes(field, path_bytes + name.len()))
            .sum(),
        _ => 0,
    };
    2 * FINDING_BYTES + path_bytes + below
}

struct GoPattern(Arc<Pattern>);

impl<'i> Keyword<'i> for GoPattern {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) {
            Ok(())
        } else {
            Err(ValidationError::custom(self.0.source()))
        }
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        instance
            .as_str()
            .is_none_or(|text| self.0.regex().is_none_or(|regex| regex.is_match(text)))
    }
}

fn violation(error: &ValidationError<'_>, object: &Value) -> Violation {
    let subject = FieldPath::from_pointer(error.instance_path().as_str(), object);
    let finding = match error.kind() {
        Failure::Required { property } => {
            let name = property.as_str().unwrap_or_default();
            REQUIRED.finding(
                subject.clone().field(name),
                format!("the required field {name:?} is missing"),
            )
        }
        Failure::Type { kind } => TYPE.finding(subject.clone(), wrong_type(kind, error.instance())),
        failure => VALUE.finding(subject.clone(), explain(failure, error.instance())),
    };
    let finding = if may_pass_on_the_server(error.kind(), error.instance()) {
        finding.doubted()
    } else {
        finding
    };
    let blocks_cel = matches!(
        error.kind(),
        Failure::Required { .. }
            | Failure::Type { .. }
            | Failure::Format { .. }
            | Failure::Enum { .. }
            | Failure::MaxLength { .. }
            | Failure::MaxItems { .. }
            | Failure::MaxProperties { .. }
    );
    Violation {
        finding,
        subject,
        blocks_cel,
    }
}

/// The API server cuts the fraction off whichever number it compares with an integer, and divides
/// with a tolerance.
fn may_pass_on_the_server(failure: &Failure, value: &Value) -> bool {
    let cuts_to = |number: &Value, whole: &Value| {
        whole.is_i64() && number.is_f64() && number.as_f64().map(f64::trunc) == whole.as_f64()
    };
    match failure {
        Failure::Minimum { limit } | Failure::Maximum { limit } => cuts_to(limit, value),
        Failure::Enum { options } => options
            .as_array()
            .into_iter()
            .flatten()
            .any(|option| cuts_to(value, option)),
        Failure::MultipleOf { multiple_of } => multiple_of.to_string().contains('.'),
        // Kubernetes 1.34 still ignores these.
        Failure::Format { format } => format.starts_with("k8s-"),
        _ => false,
    }
}

fn wrong_type(expected: &TypeKind, value: &Value) -> String {
    let names: Vec<_> = match expected {
        TypeKind::Single(one) => vec![one.to_string()],
        TypeKind::Multiple(several) => several.iter().map(|one| one.to_string()).collect(),
    };
    let wants = |name| names.iter().any(|wanted| wanted == name);
    let hint = match value {
        Value::Bool(_) if wants("string") => {
            "; quote it, since YAML reads yes, no, on and off as booleans"
        }
        Value::Number(_) if wants("string") => "; quote it",
        Value::String(text)
            if (wants("integer") || wants("number")) && text.parse::<f64>().is_ok() =>
        {
            "; remove the quotes"
        }
        _ => "",
    };
    format!(
        "expected {}, found {}{hint}",
        names.join(" or "),
        quoted(value)
    )
}

fn explain(failure: &Failure, value: &Value) -> String {
    let shown = quoted(value);
    match failure {
        Failure::Enum { options } => {
            let options = options.as_array().map_or(&[][..], Vec::as_slice);
            let nearest = value
                .as_str()
                .and_then(|text| closest(text, options.iter().filter_map(Value::as_str)));
            let hint = nearest
                .map(|nearest| format!("; did you mean {nearest:?}?"))
                .unwrap_or_default();
            format!(
                "{shown} is not one of {}{hint}",
                options.iter().map(quoted).collect::<Vec<_>>().join(", ")
            )
        }
        Failure::Custom {
            message: pattern, ..
        } => format!("{shown} does not match the pattern {pattern}"),
        Failure::Format { format } => format!("{shown} is not a valid {format}"),
        Failure::Minimum { limit } => format!("{shown} is below the minimum of {limit}"),
        Failure::Maximum { limit } => format!("{shown} is above the maximum of {limit}"),
        Failure::ExclusiveMinimum { limit } => format!("{shown} must be greater than {limit}"),
        Failure::ExclusiveMaximum { limit } => format!("{shown} must be less than {limit}"),
        Failure::MultipleOf { multiple_of } => {
            format!("{shown} is not a multiple of {multiple_of}")
        }
        Failure::MinLength { limit } => {
            format!("{shown} is shorter than the minimum length of {limit}")
        }
        Failure::MaxLength { limit } => {
            format!("{shown} is longer than the maximum length of {limit}")
        }
        Failure::MinItems { limit } => {
            format!("the list has too few items; the minimum is {limit}")
        }
        Failure::MaxItems { limit } => {
            format!("the list has too many items; the maximum is {limit}")
        }
        Failure::MinProperties { limit } => {
            format!("the map has too few entries; the minimum is {limit}")
        }
        Failure::MaxProperties { limit } => {
            format!("the map has too many entries; the maximum is {limit}")
        }
        Failure::OneOfMultipleValid { .. } => {
            let fields = value
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, _)| name.as_str())
                .take(10);
            format!(
                "some of the fields set here exclude each other; keep one ({})",
                fields.collect::<Vec<_>>().join(", ")
            )
        }
        Failure::AnyOf { context } | Failure::OneOfNotValid { context } => {
            let reasons = context.iter().filter_map(|branch| branch.first());
            let reasons: Vec<_> = reasons
                .map(|error| explain(error.kind(), error.instance()))
                .collect();
            format!("no allowed form fits: {}", reasons.join(", or "))
        }
        Failure::Required { property } => format!("{property} is missing"),
        Failure::Type { kind } => wrong_type(kind, value),
        _ => format!("{shown} is not allowed here"),
    }
}
