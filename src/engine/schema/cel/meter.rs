//! Bounds the values that one object's rules build, which the evaluator does not.
//!
//! Every operand that could end up in a larger value passes through a function here first. The
//! evaluator's functions can hold no state, so the allowance is the thread's.

use std::cell::Cell;

use cel::ExecutionError;
use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, operators};
use cel::common::types::{CelBytes, CelList, CelMap, CelOptional, CelString, Kind};
use cel::common::value::Val;

use super::functions::{Arguments, Returned, argument, gap, text};
use super::view::each;
use crate::engine::model::budget::VALUE_BYTES;

pub const COPIED: &str = "@copied";
pub const EXPANDED: &str = "@expanded";
pub const TEMPLATE: &str = "@template";

thread_local! {
    /// `None` once a charge did not fit.
    static BYTES_LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

pub fn start(allowance: usize) {
    BYTES_LEFT.set(Some(allowance));
}

pub fn is_spent() -> bool {
    BYTES_LEFT.get().is_none()
}

pub fn charge(bytes: usize) -> Result<(), ExecutionError> {
    let left = BYTES_LEFT.get().and_then(|left| left.checked_sub(bytes));
    BYTES_LEFT.set(left);
    left.map(drop)
        .ok_or_else(|| gap("a rule that builds this much"))
}

/// What becomes of the object's own lists and maps inside a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Views {
    StayBorrowed,
    AreWrittenOut,
}

fn charge_for(value: &dyn Val, views: Views) -> Result<(), ExecutionError> {
    let own_bytes = match (
        value.downcast_ref::<CelString>(),
        value.downcast_ref::<CelBytes>(),
    ) {
        (Some(text), _) => text.inner().len(),
        (_, Some(bytes)) => bytes.inner().len(),
        _ => 0,
    };
    charge(VALUE_BYTES + own_bytes)?;
    if let Some(inner) = value
        .downcast_ref::<CelOptional>()
        .and_then(CelOptional::option)
    {
        return charge_for(inner, views);
    }
    let is_built =
        value.downcast_ref::<CelList>().is_some() || value.downcast_ref::<CelMap>().is_some();
    if !is_built && views == Views::StayBorrowed {
        return Ok(());
    }
    let map = value
        .as_indexer()
        .filter(|_| value.get_type().kind() == Kind::Map);
    for member in each(value) {
        charge_for(member, views)?;
        if let Some(Ok(field)) = map.map(|map| map.get(member)) {
            charge_for(field.as_ref(), views)?;
        }
    }
    Ok(())
}

fn unchanged<'b, 'v>(mut args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    args.pop().ok_or_else(|| gap("a call with no argument"))
}

pub fn copied<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let value = argument(&args, 0)?;
    // A sum of numbers takes no more room than its terms.
    if !matches!(
        value.get_type().kind(),
        Kind::Int | Kind::UInt | Kind::Double
    ) {
        charge_for(value, Views::StayBorrowed)?;
    }
    unchanged(args)
}

pub fn expanded<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    charge_for(argument(&args, 0)?, Views::AreWrittenOut)?;
    unchanged(args)
}

/// For text that `format` fills in, where `%.9999f` writes as many digits.
pub fn template<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    for clause in text(&args, 0)?.split("%.").skip(1) {
        let digits = clause.split(|c: char| !c.is_ascii_digit()).next();
        charge(digits.and_then(|digits| digits.parse().ok()).unwrap_or(0))?;
    }
    copied(args)
}

fn pass_through(function: &str, operand: &mut IdedExpr) {
    let original = std::mem::take(operand);
    operand.expr = Expr::Call(CallExpr {
        func_name: function.to_owned(),
        target: None,
        args: vec![original],
    });
}

fn is_accumulator(operand: &IdedExpr) -> bool {
    matches!(&operand.expr, Expr::Ident(name) if name.starts_with('@'))
}

/// Meters the operands of one expression. `builds` is whether the rule makes lists or maps at all.
pub fn install(expr: &mut Expr, builds: bool) {
    match expr {
        // A literal inside a list is no larger than the rule.
        Expr::List(list) => {
            let elements = list.elements.iter_mut();
            for element in elements.filter(|element| !matches!(element.expr, Expr::Literal(_))) {
                pass_through(COPIED, element);
            }
        }
        Expr::Map(map) => {
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    pass_through(COPIED, &mut entry.key);
                    pass_through(COPIED, &mut entry.value);
                }
            }
        }
        // Loops over the object's own lists are bounded by their cost instead.
        Expr::Comprehension(fold) if builds => pass_through(COPIED, &mut fold.iter_range),
        Expr::Call(call) if is_comparison_with_literal(call) => {
            call.args.iter_mut().for_each(exempt_plain_sum);
        }
        Expr::Call(call) => install_in_call(call),
        _ => {}
    }
}

fn is_comparison_with_literal(call: &CallExpr) -> bool {
    use operators::{EQUALS, GREATER, GREATER_EQUALS, LESS, LESS_EQUALS, NOT_EQUALS};
    let is_literal = |operand: &IdedExpr| matches!(operand.expr, Expr::Literal(_));
    [
        EQUALS,
        NOT_EQUALS,
        LESS,
        LESS_EQUALS,
        GREATER,
        GREATER_EQUALS,
    ]
    .contains(&&*call.func_name)
        && call.args.iter().any(is_literal)
}

/// In `a + b > 0` the sum is dropped at once, and metering it would double a loop's time.
fn exempt_plain_sum(operand: &mut IdedExpr) {
    let Expr::Call(sum) = &mut operand.expr else {
        return;
    };
    if sum.func_name != operators::ADD {
        return;
    }
    for term in &mut sum.args {
        if let Expr::Call(metered) = &mut term.expr
            && metered.func_name == COPIED
            && let Some(variable) = metered
                .args
                .pop_if(|inner| matches!(inner.expr, Expr::Ident(_)))
        {
            *term = variable;
        }
    }
}

fn install_in_call(call: &mut CallExpr) {
    match (call.func_name.as_str(), call.target.as_deref_mut()) {
        // The step of `map` and `filter` appends in place, and its new element is metered.
        (operators::ADD, _) if call.args.first().is_some_and(is_accumulator) => {}
        (operators::ADD | "quote", _) => {
            call.args
                .iter_mut()
                .for_each(|operand| pass_through(COPIED, operand));
        }
        ("flatten" | "distinct" | "reverse" | "slice" | "sort", Some(list)) => {
            pass_through(EXPANDED, list);
        }
        ("format", Some(text)) => {
            pass_through(TEMPLATE, text);
            call.args
                .iter_mut()
                .for_each(|values| pass_through(EXPANDED, values));
        }
        _ => {}
    }
}
