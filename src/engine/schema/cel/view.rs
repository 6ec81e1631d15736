//! JSON as CEL values, borrowed and typed by the schema as they are read.

use std::sync::OnceLock;

use cel::ExecutionError;
use cel::common::traits::{self, Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelList, CelMap, CelNull, CelString,
    CelTimestamp, Kind, LIST_TYPE, MAP_TYPE,
};
use cel::common::value::{CowVal, Val};
use serde_json::Value;

use super::meter;
use super::run::Run;
use crate::engine::model::budget::VALUE_BYTES;
use crate::engine::model::cursor::whole_number;
use crate::engine::schema::formats::{decode_bytes, parse_date, parse_duration};
use crate::engine::schema::node::{ListType, SchemaNode, TextFormat, Type, UNDECLARED};

static LIST: cel::common::types::Type = LIST_TYPE;
static MAP: cel::common::types::Type = MAP_TYPE;

/// The least that the API server charges for one turn of a loop.
const ITERATION_COST: u64 = 2;

#[derive(Clone, Copy, Debug)]
pub struct TypedValue<'v> {
    pub value: &'v Value,
    pub node: &'v SchemaNode,
    /// Part of a patch that merges into the stored value, which may have more fields or items.
    pub partial: bool,
    pub run: &'v Run,
}

impl<'v> TypedValue<'v> {
    pub fn child(self, node: &'v SchemaNode, value: &'v Value) -> Self {
        Self {
            value,
            node,
            partial: self.partial && node.merges(),
            run: self.run,
        }
    }

    pub fn checked_val(self) -> Result<Box<dyn Val + 'v>, ExecutionError> {
        // OpenAPI validation takes 1.0 as an integer, but the API server's CEL does not.
        if self.node.ty == Type::Integer && self.value.is_f64() {
            return Err(ExecutionError::function_error(
                "int",
                "write the integer without a decimal point",
            ));
        }
        Ok(self.val())
    }

    pub fn val(self) -> Box<dyn Val + 'v> {
        match self.value {
            Value::Null => Box::new(CelNull),
            Value::Bool(value) => Box::new(CelBool::from(*value)),
            Value::Number(number) => {
                match whole_number(self.value).filter(|_| self.node.ty != Type::Number) {
                    Some(integer) => Box::new(CelInt::from(integer)),
                    None => Box::new(CelDouble::from(number.as_f64().unwrap_or_default())),
                }
            }
            Value::String(text) => formatted(self.node.ty, text)
                .unwrap_or_else(|| Box::new(CelString::from(text.as_str()))),
            Value::Array(_) | Value::Object(_) => Box::new(View {
                place: self,
                members: OnceLock::new(),
            }),
        }
    }
}

fn formatted(ty: Type, text: &str) -> Option<Box<dyn Val>> {
    let Type::Text(format) = ty else { return None };
    Some(match format {
        TextFormat::Plain => return None,
        TextFormat::Bytes => Box::new(CelBytes::from(decode_bytes(text)?)),
        TextFormat::Duration => Box::new(CelDuration::from(chrono::Duration::nanoseconds(
            parse_duration(text)?,
        ))),
        TextFormat::DateTime => Box::new(CelTimestamp::from(
            chrono::DateTime::parse_from_rfc3339(text).ok()?,
        )),
        TextFormat::Date => Box::new(CelTimestamp::from(
            parse_date(text)?
                .and_hms_opt(0, 0, 0)?
                .and_utc()
                .fixed_offset(),
        )),
    })
}

/// A list or a map.
#[derive(Debug)]
struct View<'v> {
    place: TypedValue<'v>,
    /// A list's items or a map's keys, made when it is first iterated.
    members: OnceLock<Vec<Box<dyn Val + 'v>>>,
}

impl<'v> View<'v> {
    fn len(&self) -> usize {
        self.note_reading_all();
        match self.place.value {
            Value::Array(items) => items.len(),
            other => other.as_object().map_or(0, serde_json::Map::len),
        }
    }

    fn note_reading_all(&self) {
        if self.place.partial {
            self.place.run.note_part_of_a_collection();
        }
    }

    fn members(&self) -> &[Box<dyn Val + 'v>] {
        self.note_reading_all();
        let TypedValue { value, node, .. } = self.place;
        self.members.get_or_init(|| match value {
            Value::Array(items) => items
                .iter()
                .map(|item| self.place.child(node.item(), item).val())
                .collect(),
            _ => {
                let keys = value
                    .as_object()
                    .into_iter()
                    .flat_map(serde_json::Map::keys);
                keys.map(|key| Box::new(CelString::from(key.as_str())) as Box<dyn Val + 'v>)
                    .collect()
            }
        })
    }

    /// A declared field that is null counts as missing.
    fn field(&self, key: &dyn Val) -> Result<Option<(&'v Value, &'v str)>, ExecutionError> {
        let TypedValue {
            value,
            node,
            partial,
            run,
        } = self.place;
        let name = key
            .downcast_ref::<CelString>()
            .ok_or_else(|| unexpected(key, "string"))?
            .inner();
        if node.additional.is_some() {
            run.note_map_key();
        }
        let found = value
            .as_object()
            .and_then(|fields| fields.get_key_value(name));
        match found.filter(|(_, value)| !value.is_null() || node.properties.is_empty()) {
            None if partial => {
                run.note_unknown_field();
                Err(ExecutionError::InternalError(String::new()))
            }
            found => Ok(found.map(|(name, value)| (value, name.as_str()))),
        }
    }
}

fn unexpected(value: &dyn Val, want: &str) -> ExecutionError {
    ExecutionError::UnexpectedType {
        got: value.get_type().name().to_owned(),
        want: want.to_owned(),
    }
}

/// Each item of a list, or each key of a map.
pub fn each<'b, 'v>(
    value: &'b (dyn Val + 'v),
) -> impl Iterator<Item = &'b (dyn Val + 'v)> + use<'b, 'v> {
    let mut members = value.as_iterable().map(Iterable::iter);
    std::iter::from_fn(move || members.as_mut()?.next())
}

/// Equality between any mix of our lists and maps and the evaluator's.
pub fn equal(left: &dyn Val, right: &dyn Val) -> bool {
    let is_built = |value: &dyn Val| {
        value.downcast_ref::<CelList>().is_some() || value.downcast_ref::<CelMap>().is_some()
    };
    match (is_built(left), is_built(right)) {
        (false, _) => left.equals(right),
        // The left side decides how to compare, and a list that the rule built has an order.
        (true, false) => right.equals(left) && has_same_members_in_order(left, right),
        (true, true) => {
            is_same_kind_and_size(left, right) && has_same_members_in_order(left, right)
        }
    }
}

fn is_same_kind_and_size(left: &dyn Val, right: &dyn Val) -> bool {
    let size = |value: &dyn Val| value.as_sizer().map(|sized| *sized.size().inner());
    left.get_type().kind() == right.get_type().kind() && size(left) == size(right)
}

fn has_same_members_in_order(left: &dyn Val, right: &dyn Val) -> bool {
    let maps = left
        .as_indexer()
        .zip(right.as_indexer())
        .filter(|_| left.get_type().kind() == Kind::Map);
    let Some((ours, theirs)) = maps else {
        return each(left)
            .zip(each(right))
            .all(|(ours, theirs)| equal(ours, theirs));
    };
    each(left).all(|key| match (ours.get(key), theirs.get(key)) {
        (Ok(ours), Ok(theirs)) => equal(ours.as_ref(), theirs.as_ref()),
        (ours, theirs) => ours.is_err() && theirs.is_err(),
    })
}

/// Equal for equal values, so that two sets compare by sorting.
fn fingerprint(value: &dyn Val) -> String {
    let entry = |key: &dyn Val| {
        let field = value.as_indexer().and_then(|map| map.get(key).ok());
        format!(
            "{key:?}:{}",
            field
                .map(|field| fingerprint(field.as_ref()))
                .unwrap_or_default()
        )
    };
    match value.get_type().kind() {
        Kind::Map => format!("{{{}}}", sorted(each(value).map(entry)).join(",")),
        Kind::List => format!(
            "[{}]",
            each(value).map(fingerprint).collect::<Vec<_>>().join(",")
        ),
        _ => format!("{value:?}"),
    }
}

fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.collect();
    texts.sort_unstable();
    texts
}

impl<'v> Val for View<'v> {
    fn get_type(&self) -> &cel::common::types::Type {
        if self.place.value.is_array() {
            &LIST
        } else {
            &MAP
        }
    }

    fn cel_type() -> &'static cel::common::types::Type {
        &MAP
    }

    fn as_adder<'b, 'w>(&'b self) -> Option<&'b (dyn Adder + 'w)>
    where
        Self: 'w,
    {
        // Adding to a set or a map list merges, which we leave to the API server.
        (self.place.value.is_array() && self.place.node.list == ListType::Atomic).then_some(self)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn as_indexer<'b, 'w>(&'b self) -> Option<&'b (dyn Indexer + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_iterable<'b, 'w>(&'b self) -> Option<&'b (dyn Iterable + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        Some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let as_sets =
            || sorted(each(self).map(fingerprint)) == sorted(each(other).map(fingerprint));
        let is_unordered = self.place.node.list != ListType::Atomic;
        is_same_kind_and_size(self, other)
            && self.place.run.free_of_charge(|| {
                has_same_members_in_order(self, other) || is_unordered && as_sets()
            })
    }

    fn clone_as_boxed<'w>(&self) -> Box<dyn Val + 'w>
    where
        Self: 'w,
    {
        self.place.val()
    }
}

impl Sizer for View<'_> {
    fn size(&self) -> CelInt {
        i64::try_from(self.len()).unwrap_or(i64::MAX).into()
    }
}

impl Zeroer for View<'_> {
    fn is_zero_value(&self) -> bool {
        let is_empty = self.len() == 0;
        if is_empty {
            self.place.run.note_empty_collection();
        }
        is_empty
    }
}

impl Container for View<'_> {
    fn contains(&self, value: &dyn Val) -> Result<bool, ExecutionError> {
        if self.place.value.is_object() {
            return Ok(self.field(value)?.is_some());
        }
        self.place.run.charge(self.members().len() as u64);
        Ok(self
            .members()
            .iter()
            .any(|item| equal(value, item.as_ref())))
    }
}

impl Indexer for View<'_> {
    fn get<'b, 'w>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'w>, ExecutionError>
    where
        Self: 'w,
    {
        let node = self.place.node;
        self.place.run.charge(1);
        let child = if let Value::Array(items) = self.place.value {
            self.note_reading_all();
            let index = *key
                .downcast_ref::<CelInt>()
                .ok_or_else(|| unexpected(key, "int"))?
                .inner();
            let item = usize::try_from(index)
                .ok()
                .and_then(|index| items.get(index));
            self.place.child(
                node.item(),
                item.ok_or(ExecutionError::IndexOutOfBounds(index.into()))?,
            )
        } else {
            let missing = || {
                ExecutionError::no_such_key(
                    key.downcast_ref::<CelString>()
                        .map_or("", |key| key.inner()),
                )
            };
            let (value, name) = self.field(key)?.ok_or_else(missing)?;
            self.place
                .child(node.field(name).unwrap_or(&UNDECLARED), value)
        };
        Ok(CowVal::Owned(child.checked_val()?))
    }

    fn steal<'w>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'w>, ExecutionError>
    where
        Self: 'w,
    {
        self.get(key).map(CowVal::into_owned)
    }
}

impl Adder for View<'_> {
    fn add<'b, 'w>(&'b self, other: &(dyn Val + 'w)) -> Result<CowVal<'b, 'w>, ExecutionError>
    where
        Self: 'w,
    {
        let theirs = other.as_sizer().map_or(0, |list| *list.size().inner());
        let length = self.len() + usize::try_from(theirs).unwrap_or(0);
        meter::charge(length * VALUE_BYTES)?;
        let ours = self.members().iter().map(|item| item.clone_as_boxed());
        let items = self.place.run.free_of_charge(|| {
            ours.chain(each(other).map(Val::clone_as_boxed))
                .collect::<Vec<_>>()
        });
        Ok(CowVal::owned(CelList::from(items)))
    }
}

impl Iterable for View<'_> {
    fn iter<'b, 'w>(&'b self) -> Box<dyn traits::Iterator<'b, 'w> + 'b>
    where
        Self: 'w,
    {
        Box::new(Members {
            members: self.members().iter(),
            run: self.place.run,
        })
    }
}

struct Members<'b, 'v> {
    members: std::slice::Iter<'b, Box<dyn Val + 'v>>,
    run: &'b Run,
}

impl<'b, 'v: 'w, 'w> traits::Iterator<'b, 'w> for Members<'b, 'v> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'w)> {
        let member = self.members.next().filter(|_| !self.run.is_spent())?;
        self.run.charge(ITERATION_COST);
        Some(member.as_ref())
    }
}
