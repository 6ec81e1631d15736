//! The functions that Kubernetes adds to CEL, and those that the `cel` crate runs differently.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};

use cel::common::ast::CallExpr;
use cel::common::functions::Function;
use cel::common::types::{
    CelBool, CelDouble, CelDuration, CelInt, CelList, CelOptional, CelString, CelTimestamp,
    DOUBLE_TYPE, DYN_TYPE, INT_TYPE, Kind, LIST_TYPE, STRING_TYPE, Type,
};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};

use super::view::{each, equal};
use super::{meter, text};
use crate::engine::model::grammars;
use crate::engine::schema::pattern::Pattern;

/// Standard functions that calls are redirected from, to ours with an `@` before the name.
pub const REPLACED: [&str; 5] = ["matches", "duration", "join", "replace", "split"];

/// Functions whose errors are the API server's too.
pub const EXACT: [&str; 4] = ["duration", "quantity", "int", "substring"];

/// What the `cel` crate brings.
const STANDARD: &str = "\
    all bool bytes charAt contains distinct double duration dyn endsWith exists existsOne \
    exists_one flatten format getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear \
    getHours getMilliseconds getMinutes getMonth getSeconds hasValue indexOf int join \
    lastIndexOf lowerAscii matches none of ofNonZeroValue or orValue quote replace reverse size \
    slice sort split startsWith string substring timestamp trim type uint upperAscii value";

pub type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
pub type Returned<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

/// Each is callable both as `f(a, b)` and as `a.f(b)`.
const ADDED: [(&str, &[Type], Function); 34] = [
    (meter::COPIED, &[DYN_TYPE], meter::copied),
    (meter::EXPANDED, &[DYN_TYPE], meter::expanded),
    (meter::TEMPLATE, &[DYN_TYPE], meter::template),
    ("@join", &[DYN_TYPE], text::join),
    ("@join", &[DYN_TYPE, STRING_TYPE], text::join),
    (
        "@replace",
        &[STRING_TYPE, STRING_TYPE, STRING_TYPE],
        text::replace,
    ),
    (
        "@replace",
        &[STRING_TYPE, STRING_TYPE, STRING_TYPE, INT_TYPE],
        text::replace,
    ),
    ("@split", &[STRING_TYPE, STRING_TYPE], text::split),
    ("@split", &[STRING_TYPE, STRING_TYPE, INT_TYPE], text::split),
    ("@without_exponent", &[DYN_TYPE], without_exponent),
    ("@_==_", &[DYN_TYPE, DYN_TYPE], |args| {
        truth(equal(argument(&args, 0)?, argument(&args, 1)?))
    }),
    ("@_!=_", &[DYN_TYPE, DYN_TYPE], |args| {
        truth(!equal(argument(&args, 0)?, argument(&args, 1)?))
    }),
    ("@@in", &[DYN_TYPE, DYN_TYPE], |args| {
        truth(holds(argument(&args, 1)?, argument(&args, 0)?)?)
    }),
    ("@matches", &[STRING_TYPE, STRING_TYPE], |args| {
        truth(find(&args)?.is_some())
    }),
    ("@duration", &[DYN_TYPE], duration),
    ("@utc", &[DYN_TYPE], in_utc),
    ("entries", &[DYN_TYPE], entries),
    ("find", &[STRING_TYPE, STRING_TYPE], |args| {
        Ok(CowVal::owned(CelString::from(
            find(&args)?.unwrap_or("").to_owned(),
        )))
    }),
    ("isIP", &[STRING_TYPE], |args| truth(is_ip(text(&args, 0)?))),
    ("isCIDR", &[STRING_TYPE], |args| {
        truth(is_cidr(text(&args, 0)?))
    }),
    ("isQuantity", &[STRING_TYPE], |args| {
        truth(grammars::parse_quantity(text(&args, 0)?).is_some())
    }),
    ("quantity", &[STRING_TYPE], quantity),
    ("isLessThan", &[DOUBLE_TYPE, DOUBLE_TYPE], |args| {
        truth(compare(&args)?.is_lt())
    }),
    ("isGreaterThan", &[DOUBLE_TYPE, DOUBLE_TYPE], |args| {
        truth(compare(&args)?.is_gt())
    }),
    ("compareTo", &[DOUBLE_TYPE, DOUBLE_TYPE], |args| {
        Ok(CowVal::owned(CelInt::from(compare(&args)? as i64)))
    }),
    ("isSorted", &[LIST_TYPE], is_sorted),
    ("sets.contains", &[LIST_TYPE, LIST_TYPE], |args| {
        truth(holds_all(&args, 0, 1)?)
    }),
    ("sets.equivalent", &[LIST_TYPE, LIST_TYPE], |args| {
        truth(holds_all(&args, 0, 1)? && holds_all(&args, 1, 0)?)
    }),
    ("format.dns1123Label", &[], |_| named_format("dns1123Label")),
    ("format.dns1123Subdomain", &[], |_| {
        named_format("dns1123Subdomain")
    }),
    ("format.dns1035Label", &[], |_| named_format("dns1035Label")),
    ("format.qualifiedName", &[], |_| {
        named_format("qualifiedName")
    }),
    ("format.labelValue", &[], |_| named_format("labelValue")),
    ("validate", &[STRING_TYPE, STRING_TYPE], validate),
];

pub fn environment() -> Arc<Env> {
    static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
        let mut env = Env::stdlib();
        // A declaration fails only if its name is taken. A rule that calls it would then be
        // skipped.
        _ = env.add_extension(cel::extensions::strings);
        _ = env.add_extension(cel::extensions::lists);
        let owned = |types: &[Type]| types.iter().map(Type::to_owned).collect();
        for (name, types, function) in ADDED {
            let id = format!("{name} of {}", types.len());
            _ = env.add_overload(name, &id, owned(types), function);
            if let [target, rest @ ..] = types {
                _ = env.add_member_overload(
                    name,
                    &format!("member {id}"),
                    target.to_owned(),
                    owned(rest),
                    function,
                );
            }
        }
        Arc::new(env)
    });
    ENVIRONMENT.clone()
}

pub fn is_known(call: &CallExpr) -> bool {
    let name = call.func_name.as_str();
    let is_operator = !name.starts_with(|c: char| c.is_ascii_alphabetic());
    is_operator
        || STANDARD.split(' ').any(|known| known == name)
        || ADDED
            .iter()
            .any(|(known, ..)| known.rsplit('.').next() == Some(name))
}

fn truth<'b, 'v>(value: bool) -> Returned<'b, 'v> {
    Ok(CowVal::owned(CelBool::from(value)))
}

pub fn gap(what: &str) -> ExecutionError {
    ExecutionError::InternalError(format!("crdgate cannot run {what}"))
}

pub fn argument<'a, 'v>(
    args: &'a [CowVal<'_, 'v>],
    position: usize,
) -> Result<&'a (dyn Val + 'v), ExecutionError> {
    args.get(position)
        .map(AsRef::as_ref)
        .ok_or_else(|| gap("a call with these arguments"))
}

pub fn text<'a>(args: &'a [CowVal<'_, '_>], position: usize) -> Result<&'a str, ExecutionError> {
    let text = argument(args, position)?.downcast_ref::<CelString>();
    text.map(|text| text.inner())
        .ok_or_else(|| gap("a call with these arguments"))
}

fn find<'a>(args: &'a [CowVal<'_, '_>]) -> Result<Option<&'a str>, ExecutionError> {
    let pattern = Pattern::transient(text(args, 1)?);
    Ok(pattern
        .regex()
        .ok_or_else(|| gap("this pattern"))?
        .find(text(args, 0)?)
        .map(|found| found.as_str()))
}

fn duration<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let Ok(text) = text(&args, 0) else {
        return Ok(CowVal::Owned(argument(&args, 0)?.clone_as_boxed()));
    };
    let invalid = || {
        ExecutionError::function_error(
            "duration",
            format!("{text:?} is not a duration such as 1h30m"),
        )
    };
    Ok(CowVal::owned(CelDuration::from(
        chrono::Duration::nanoseconds(grammars::parse_duration(text).ok_or_else(invalid)?),
    )))
}

fn in_utc<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let value = argument(&args, 0)?;
    Ok(match value.downcast_ref::<CelTimestamp>() {
        Some(time) => CowVal::owned(CelTimestamp::from(time.inner().to_utc().fixed_offset())),
        None => CowVal::Owned(value.clone_as_boxed()),
    })
}

fn quantity<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let text = text(&args, 0)?;
    let invalid = || {
        ExecutionError::function_error(
            "quantity",
            format!("{text:?} is not a quantity such as 512Mi"),
        )
    };
    let amount = grammars::parse_quantity(text).ok_or_else(invalid)?;
    // Kubernetes keeps every digit down to a billionth, and rounds up what is smaller.
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_exact = digits <= f64::DIGITS as usize
        && amount.abs() < 2_f64.powi(53)
        && (amount * 1e9 - (amount * 1e9).round()).abs() <= amount.abs() * 1e-6;
    if !is_exact {
        return Err(gap("a quantity with this many digits"));
    }
    Ok(CowVal::owned(CelDouble::from(amount)))
}

/// For the argument of `string`. Go gives a large or small double an exponent, and Rust does not.
fn without_exponent<'b, 'v>(mut args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let double = argument(&args, 0)?.downcast_ref::<CelDouble>();
    let size = double.map_or(0.0, |double| double.inner().abs());
    if size != 0.0 && !(1e-4..1e6).contains(&size) {
        return Err(gap("string() on a very large or small double"));
    }
    args.pop().ok_or_else(|| gap("a call with no argument"))
}

fn order(left: &dyn Val, right: &dyn Val) -> Result<std::cmp::Ordering, ExecutionError> {
    left.as_comparer()
        .ok_or_else(|| gap("this comparison"))?
        .compare(right)
}

fn compare(args: &[CowVal<'_, '_>]) -> Result<std::cmp::Ordering, ExecutionError> {
    order(argument(args, 0)?, argument(args, 1)?)
}

fn is_sorted<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let items: Vec<_> = each(argument(&args, 0)?).collect();
    let orders = items
        .iter()
        .zip(items.iter().skip(1))
        .map(|(left, right)| order(*left, *right));
    truth(
        orders
            .collect::<Result<Vec<_>, _>>()?
            .iter()
            .all(|order| order.is_le()),
    )
}

fn holds(collection: &dyn Val, member: &dyn Val) -> Result<bool, ExecutionError> {
    match collection.downcast_ref::<CelList>() {
        Some(_) => Ok(each(collection).any(|item| equal(member, item))),
        None => collection
            .as_container()
            .ok_or_else(|| gap("this membership test"))?
            .contains(member),
    }
}

fn holds_all(args: &[CowVal<'_, '_>], set: usize, subset: usize) -> Result<bool, ExecutionError> {
    let set = argument(args, set)?;
    each(argument(args, subset)?).try_fold(true, |held, item| Ok(held && holds(set, item)?))
}

/// `[key, value]` for each member of a list or map.
fn entries<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let range = argument(&args, 0)?;
    let pair =
        |(index, member): (i64, &(dyn Val + 'v))| -> Result<Box<dyn Val + 'v>, ExecutionError> {
            let pair: Vec<Box<dyn Val + 'v>> = match range
                .as_indexer()
                .filter(|_| range.get_type().kind() == Kind::Map)
            {
                Some(map) => vec![member.clone_as_boxed(), map.get(member)?.into_owned()],
                None => vec![Box::new(CelInt::from(index)), member.clone_as_boxed()],
            };
            Ok(Box::new(CelList::from(pair)))
        };
    Ok(CowVal::owned(CelList::from(
        (0..)
            .zip(each(range))
            .map(pair)
            .collect::<Result<Vec<_>, _>>()?,
    )))
}

fn is_ip(text: &str) -> bool {
    text.parse::<IpAddr>()
        .is_ok_and(|address| address.to_canonical() == address)
}

fn is_cidr(text: &str) -> bool {
    grammars::parse_prefix(text).is_some_and(|prefix| prefix.addr().to_canonical() == prefix.addr())
}

fn named_format<'b, 'v>(name: &'static str) -> Returned<'b, 'v> {
    Ok(CowVal::owned(CelString::from(name)))
}

fn validate<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let format = text(&args, 0)?;
    let text = text(&args, 1)?;
    let valid = match format {
        "dns1123Label" => grammars::is_dns_label(text),
        "dns1123Subdomain" => grammars::is_dns_subdomain(text),
        "dns1035Label" => {
            grammars::is_dns_label(text) && !text.starts_with(|c: char| c.is_ascii_digit())
        }
        "qualifiedName" => grammars::is_qualified_name(text),
        "labelValue" => grammars::is_label_value(text),
        _ => return Err(gap("this format")),
    };
    let problems =
        || vec![Box::new(CelString::from(format!("not a valid {format}"))) as Box<dyn Val>];
    Ok(CowVal::owned(if valid {
        CelOptional::none()
    } else {
        CelOptional::of(Box::new(CelList::from(problems())))
    }))
}
