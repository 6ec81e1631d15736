//! Parses a rule once, and rewrites it into the forms that the evaluator runs rightly and fast.

use std::collections::HashMap;
use std::mem::take;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use cel::common::ast::{CallExpr, Expr, IdedExpr, LiteralValue, operators};
use cel::common::value::CowVal;
use cel::{Context, ExecutionError};

use super::reads::Reads;
use super::syntax::{parse, text_of, unescape, visit};
use super::{functions, meter};
use crate::engine::schema::pattern::Pattern;

#[derive(Debug)]
pub struct Program {
    expression: IdedExpr,
    pub reads_old_self: bool,
    /// `.?field` turns any error into "none", even the one that stands for "unknown".
    pub uses_optionals: bool,
    /// `self.all(x, ...)` with no other use of `self`: more items cannot make it true.
    pub is_itemwise: bool,
    /// Names a field as `a__dash__b`, which stands for `a-b` in an object but not in a map.
    pub has_escapes: bool,
    pub reads: Reads,
}

type Compiled = Result<Arc<Program>, String>;

impl Program {
    /// CRDs repeat the same rules across fields, versions and kinds.
    pub fn shared(source: &str) -> Compiled {
        static CACHE: LazyLock<Mutex<HashMap<String, Arc<OnceLock<Compiled>>>>> =
            LazyLock::new(Mutex::default);
        let slot = CACHE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(source.to_owned())
            .or_default()
            .clone();
        slot.get_or_init(|| Self::compile(source).map(Arc::new))
            .clone()
    }

    fn compile(source: &str) -> Result<Self, String> {
        let mut expression = parse(source)?;
        let mut uses = Uses::default();
        let mut unsupported = None;
        visit(&mut expression, &mut |expr| {
            uses.note(expr);
            keep_written_pattern(expr);
            if let Expr::Call(call) = expr
                && !functions::is_known(call)
            {
                unsupported = Some(format!("crdgate lacks the function {}", call.func_name));
            }
        });
        unsupported.map_or(Ok(()), Err)?;
        let reads = Reads::of(&expression);
        let is_itemwise = uses.selves == 1 && is_all_of_self(&expression.expr);
        visit(&mut expression, &mut |expr| {
            *expr = rewrite(take(expr), uses)
        });
        visit(&mut expression, &mut |expr| {
            meter::install(expr, uses.built_collections)
        });
        Ok(Self {
            expression,
            reads_old_self: uses.old_self,
            uses_optionals: uses.optionals,
            is_itemwise,
            has_escapes: source.contains("__"),
            reads,
        })
    }

    pub fn evaluate<'e, 'v>(
        &'e self,
        context: &'e Context<'_, 'v>,
    ) -> Result<CowVal<'e, 'v>, ExecutionError> {
        cel::Value::resolve_val(&self.expression, context)
    }
}

#[derive(Clone, Copy, Default)]
struct Uses {
    selves: usize,
    old_self: bool,
    optionals: bool,
    built_collections: bool,
}

impl Uses {
    fn note(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(name) => {
                self.selves += usize::from(name == "self");
                self.old_self |= name == "oldSelf";
            }
            Expr::List(_) | Expr::Map(_) => self.built_collections = true,
            Expr::Call(call) => match call.func_name.as_str() {
                operators::OPT_SELECT | operators::OPT_INDEX | "hasValue" | "orValue" | "of" => {
                    self.optionals = true
                }
                operators::ADD
                | "distinct"
                | "flatten"
                | "reverse"
                | "slice"
                | "sort"
                | "split" => self.built_collections = true,
                _ => {}
            },
            _ => {}
        }
    }
}

/// The evaluator cannot tell a rule's own pattern from an object's, and keeps neither.
fn keep_written_pattern(expr: &Expr) {
    if let Expr::Call(call) = expr
        && matches!(call.func_name.as_str(), "matches" | "find")
        && let Some(source) = call.args.last().and_then(text_of)
    {
        Pattern::shared(source);
    }
}

fn is_all_of_self(expr: &Expr) -> bool {
    let Expr::Comprehension(fold) = expr else {
        return false;
    };
    let Expr::Call(step) = &fold.loop_step.expr else {
        return false;
    };
    matches!(&fold.iter_range.expr, Expr::Ident(name) if name == "self")
        && step.func_name == operators::LOGICAL_AND
}

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

fn call(name: &str, args: Vec<IdedExpr>) -> Expr {
    Expr::Call(CallExpr {
        func_name: name.to_owned(),
        target: None,
        args,
    })
}

fn boolean(value: bool) -> IdedExpr {
    node(Expr::Literal(LiteralValue::Boolean(value.into())))
}

fn field_literal(escaped: &str) -> IdedExpr {
    node(Expr::Literal(LiteralValue::String(
        unescape(escaped).into(),
    )))
}

fn rewrite(expr: Expr, uses: Uses) -> Expr {
    match expr {
        // The evaluator tries `a.b` as a variable name before it selects; an index goes straight
        // there.
        Expr::Select(select) if !select.test => call(
            operators::INDEX,
            vec![*select.operand, field_literal(&select.field)],
        ),
        Expr::Select(select) if !uses.optionals => call(
            operators::IN,
            vec![field_literal(&select.field), *select.operand],
        ),
        Expr::Select(mut select) => {
            select.field = unescape(&select.field);
            Expr::Select(select)
        }
        Expr::Call(call) => rewrite_call(call, uses),
        other => other,
    }
}

/// A scalar literal, or with `as_list` a list of them.
fn is_constant(operand: &IdedExpr, as_list: bool) -> bool {
    match &operand.expr {
        Expr::List(list) => {
            as_list
                && list
                    .elements
                    .iter()
                    .all(|element| is_constant(element, false))
        }
        other => matches!(other, Expr::Literal(_)),
    }
}

fn rewrite_call(mut original: CallExpr, uses: Uses) -> Expr {
    match (original.func_name.as_str(), original.args.as_mut_slice()) {
        // The evaluator's `!` builds an error message on every use.
        (operators::LOGICAL_NOT, [operand]) => {
            return call(
                operators::CONDITIONAL,
                vec![take(operand), boolean(false), boolean(true)],
            );
        }
        // The evaluator's own lists and maps never equal ours, so where they can meet we compare
        // them ourselves.
        (name @ (operators::EQUALS | operators::NOT_EQUALS | operators::IN), [left, right])
            if uses.built_collections
                && !is_constant(left, false)
                && !is_constant(right, name == operators::IN) =>
        {
            original.func_name.insert(0, '@');
        }
        (operators::OPT_SELECT, [_, field]) => {
            if let Some(name) = text_of(field) {
                *field = field_literal(name);
            }
        }
        ("all" | "exists" | "existsOne" | "exists_one", [_, _, _]) => {
            return two_variable_loop(original);
        }
        // With no zone named, the API server reads the parts of a time in UTC, and the evaluator as
        // it is written.
        (name, []) if name.starts_with("get") => {
            original.target = original
                .target
                .map(|time| Box::new(node(call("@utc", vec![*time]))));
        }
        ("string", [value]) => *value = node(call("@without_exponent", vec![take(value)])),
        (name, _) if functions::REPLACED.contains(&name) => original.func_name.insert(0, '@'),
        _ => {}
    }
    Expr::Call(original)
}

/// `x.all(key, value, test)`, as loops of one variable.
fn two_variable_loop(mut original: CallExpr) -> Expr {
    let (
        Some(range),
        [
            IdedExpr {
                expr: Expr::Ident(key),
                ..
            },
            IdedExpr {
                expr: Expr::Ident(value),
                ..
            },
            test,
        ],
    ) = (original.target.as_deref_mut(), original.args.as_mut_slice())
    else {
        return Expr::Call(original);
    };
    let outer = original.func_name.replace("existsOne", "exists_one");
    let template = format!(
        "entries(_range).{outer}(_entry, [_entry[0]].all({key}, [_entry[1]].all({value}, _test)))"
    );
    let Ok(mut expanded) = parse(&template) else {
        return Expr::Call(original);
    };
    visit(&mut expanded, &mut |expr| match expr {
        Expr::Ident(name) if name == "_range" => *expr = take(&mut range.expr),
        Expr::Ident(name) if name == "_test" => *expr = take(&mut test.expr),
        _ => {}
    });
    expanded.expr
}
