//! Turns Envoy's protobuf descriptors into the table that `src/engine/languages/protobuf` embeds.
//!
//! The descriptors are a file in the source of the `envoy-types` crate. Compiling that crate takes
//! two minutes and does not export the file, so it is an optional dependency that nothing turns on,
//! and only its source is read. A vendored build finds that source in `vendor/`, or in the folder
//! that `ENVOY_TYPES_DIR` names, and runs no other program. Any other build asks cargo, which
//! downloads the crate if need be and checks it against `Cargo.lock`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use prost_reflect::{
    DescriptorPool, DynamicMessage, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor,
    SerializeOptions,
};
use serde_json::{Map, Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=ENVOY_TYPES_DIR");
    let source = match vendored_source() {
        Some(folder) => folder,
        None => downloaded_source()?,
    };
    let file = source.join("src/generated/types.bin");
    let descriptors = fs::read(&file).map_err(|cause| format!("{}: {cause}", file.display()))?;
    let pool = DescriptorPool::decode(descriptors.as_slice())?;
    let mut messages = Map::new();
    for message in pool.all_messages().filter(|it| !it.is_map_entry()) {
        messages.insert(message.full_name().to_owned(), message_entry(&message)?);
    }
    let enums = pool.all_enums().map(|it| enum_entry(&it));
    let table = json!({"messages": messages, "enums": Map::from_iter(enums)});
    let out = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out.join("envoy.json"), table.to_string())?)
}

/// A second cargo would not see the `--config` and `--offline` that the first one was given.
fn vendored_source() -> Option<PathBuf> {
    if let Some(folder) = env::var_os("ENVOY_TYPES_DIR") {
        return Some(folder.into());
    }
    // `cargo vendor` adds the version under `--versioned-dirs`.
    let folders = ["vendor/envoy-types", "vendor/envoy-types-0.7.7"].map(PathBuf::from);
    folders.into_iter().find(|folder| folder.is_dir())
}

fn downloaded_source() -> Result<PathBuf> {
    let output = Command::new(env::var("CARGO")?)
        .args([
            "metadata",
            "--format-version=1",
            "--locked",
            "--all-features",
        ])
        .args(["--filter-platform", &env::var("HOST")?])
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        let advice = "run `cargo fetch`, or set ENVOY_TYPES_DIR to its folder";
        return Err(format!("cargo could not get the source of envoy-types: {advice}").into());
    }
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let folder = packages
        .find(|package| package["name"] == "envoy-types")
        .and_then(|package| Path::new(package["manifest_path"].as_str()?).parent())
        .ok_or("envoy-types is not among the dependencies")?;
    Ok(folder.to_owned())
}

/// An option such as `validate.rules`, as JSON. Null when it is not set.
fn option(options: &DynamicMessage, name: &str) -> Result<Value> {
    let mut extensions = options.extensions();
    let Some((_, value)) = extensions.find(|(extension, _)| extension.full_name() == name) else {
        return Ok(Value::Null);
    };
    let Some(message) = value.as_message() else {
        return Ok(value.as_bool().into());
    };
    let style = SerializeOptions::new()
        .use_proto_field_name(true)
        .stringify_64_bit_integers(false);
    Ok(message.serialize_with_options(serde_json::value::Serializer, &style)?)
}

fn message_entry(message: &MessageDescriptor) -> Result<Value> {
    let fields = message.fields().map(|field| field_entry(&field));
    let mut required_oneofs = Vec::new();
    for oneof in message.oneofs() {
        if option(&oneof.options(), "validate.required")? == true {
            required_oneofs.push(oneof.name().to_owned());
        }
    }
    Ok(without_defaults(json!({
        "fields": fields.collect::<Result<Vec<_>>>()?,
        "required_oneofs": required_oneofs,
        "reserved": message.reserved_names().collect::<Vec<_>>(),
    })))
}

fn field_entry(field: &FieldDescriptor) -> Result<Value> {
    let (count, kind) = match field.kind() {
        Kind::Message(entry) if field.is_map() => ("map", entry.map_entry_value_field().kind()),
        kind if field.is_list() => ("list", kind),
        kind => ("", kind),
    };
    // The rules of a scalar are under the name of its type, which the field already gives.
    let rules = option(&field.options(), "validate.rules")?;
    Ok(without_defaults(json!({
        "name": field.name(),
        "json_name": (field.json_name() != field.name()).then(|| field.json_name()),
        "count": count,
        "kind": kind_entry(&kind),
        "oneof": field.containing_oneof().map(|oneof| oneof.name().to_owned()),
        "rules": flattened(rules),
    })))
}

/// `{"uint32": {"gt": 0}, "message": {"required": true}}` as `{"gt": 0, "required": true}`.
fn flattened(rules: Value) -> Value {
    let Value::Object(by_type) = rules else {
        return rules;
    };
    let mut flat = Map::new();
    for (_, rules) in by_type {
        let Value::Object(rules) = rules else {
            continue;
        };
        for (name, rule) in rules {
            let is_nested = matches!(name.as_str(), "items" | "keys" | "values");
            flat.insert(name, if is_nested { flattened(rule) } else { rule });
        }
    }
    flat.into()
}

fn kind_entry(kind: &Kind) -> Value {
    match kind {
        Kind::Double | Kind::Float => json!("float"),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => json!("int32"),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => json!("int64"),
        Kind::Uint32 | Kind::Fixed32 => json!("uint32"),
        Kind::Uint64 | Kind::Fixed64 => json!("uint64"),
        Kind::Bool => json!("bool"),
        Kind::String => json!("string"),
        Kind::Bytes => json!("bytes"),
        Kind::Message(message) => json!({"message": message.full_name()}),
        Kind::Enum(values) => json!({"enum": values.full_name()}),
    }
}

fn enum_entry(values: &EnumDescriptor) -> (String, Value) {
    let numbers = values
        .values()
        .map(|value| json!([value.name(), value.number()]));
    let entry = json!({
        "values": numbers.collect::<Vec<_>>(),
        "reserved": values.reserved_names().collect::<Vec<_>>(),
    });
    (values.full_name().to_owned(), without_defaults(entry))
}

fn without_defaults(mut entry: Value) -> Value {
    if let Value::Object(fields) = &mut entry {
        fields.retain(|_, value| !(value.is_null() || *value == "" || *value == json!([])));
    }
    entry
}
