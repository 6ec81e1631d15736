//! A rule's text as a tree, and the ways through one.

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue};
use cel::parser::PrattParser;

use super::functions;

/// Longer than any rule of the four families, and too short for its parsing to pass the stack.
const SHORT_BYTES: usize = 2_048;

/// The evaluator recurses, with frames so large that a chain of 1,000 sums can pass the stack.
const DEEPEST: usize = 250;

pub fn parse(source: &str) -> Result<IdedExpr, String> {
    // The default parser takes a third of a short run to warm up. The quick one does not bound a
    // chain's depth, and lacks the one macro that is not standard.
    let parsed = if source.len() <= SHORT_BYTES && !source.contains("sortBy") {
        PrattParser::new()
            .enable_optional_syntax(true)
            .parse(source)
    } else {
        functions::environment().parser().parse(source)
    };
    let rule = parsed.map_err(|_| "crdgate cannot parse it".to_owned())?;
    if nests_deeper_than(DEEPEST, &rule) {
        return Err(format!("it nests deeper than {DEEPEST} levels"));
    }
    Ok(rule)
}

fn nests_deeper_than(levels: usize, node: &IdedExpr) -> bool {
    children(&node.expr).any(|child| levels == 0 || nests_deeper_than(levels - 1, child))
}

/// The text of a literal.
pub fn text_of(expr: &IdedExpr) -> Option<&str> {
    match &expr.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

/// The same for `f(a, b)` and `a.f(b)`.
pub fn operands(call: &CallExpr) -> impl Iterator<Item = &IdedExpr> {
    call.target.as_deref().into_iter().chain(&call.args)
}

pub fn children(expr: &Expr) -> impl Iterator<Item = &IdedExpr> {
    let children: Vec<&IdedExpr> = match expr {
        Expr::Call(call) => operands(call).collect(),
        Expr::Select(select) => vec![&select.operand],
        Expr::List(list) => list.elements.iter().collect(),
        Expr::Comprehension(fold) => vec![
            &fold.iter_range,
            &fold.accu_init,
            &fold.loop_cond,
            &fold.loop_step,
            &fold.result,
        ],
        Expr::Map(map) => (map.entries.iter())
            .flat_map(|entry| match &entry.expr {
                EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                EntryExpr::StructField(field) => vec![&field.value],
            })
            .collect(),
        _ => Vec::new(),
    };
    children.into_iter()
}

/// Children first.
pub fn visit(node: &mut IdedExpr, action: &mut dyn FnMut(&mut Expr)) {
    let children: Vec<&mut IdedExpr> = match &mut node.expr {
        Expr::Call(call) => call
            .target
            .as_deref_mut()
            .into_iter()
            .chain(&mut call.args)
            .collect(),
        Expr::Select(select) => vec![&mut select.operand],
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Comprehension(fold) => {
            let fold = &mut **fold;
            vec![
                &mut fold.iter_range,
                &mut fold.accu_init,
                &mut fold.loop_cond,
                &mut fold.loop_step,
                &mut fold.result,
            ]
        }
        Expr::Map(map) => (map.entries.iter_mut())
            .flat_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                EntryExpr::StructField(field) => vec![&mut field.value],
            })
            .collect(),
        _ => Vec::new(),
    };
    children.into_iter().for_each(|child| visit(child, action));
    action(&mut node.expr);
}

/// Kubernetes spells field names that are not CEL identifiers as `a__dash__b` and `__namespace__`.
pub fn unescape(name: &str) -> String {
    let mut out = String::new();
    let mut rest = name;
    while let Some((before, after)) = rest.split_once("__")
        && let Some((word, after)) = after.split_once("__")
    {
        let replacement = match word {
            "underscores" => "__",
            "dot" => ".",
            "dash" => "-",
            "slash" => "/",
            keyword if before.is_empty() && after.is_empty() && out.is_empty() => keyword,
            _ => return name.to_owned(),
        };
        out.extend([before, replacement]);
        rest = after;
    }
    out + rest
}
