//! The types that need no source: Go's own, those that marshal themselves, and the commonest of Kubernetes.

use super::{Codec, Type};

const META: &str = "k8s.io/apimachinery/pkg/apis/meta/v1";

pub fn predeclared(name: &str) -> Option<Type> {
    let int = |least, most| Type::Int { least, most };
    Some(match name {
        "bool" => Type::Bool,
        "string" => Type::String,
        "any" => Type::Any,
        "float32" => Type::Float32,
        "float64" => Type::Float64,
        "int" | "int64" => int(i64::MIN, i64::MAX),
        "int32" | "rune" => int(i32::MIN.into(), i32::MAX.into()),
        "int16" => int(i16::MIN.into(), i16::MAX.into()),
        "int8" => int(i8::MIN.into(), i8::MAX.into()),
        "uint" | "uint64" | "uintptr" => int(0, i64::MAX),
        "uint32" => int(0, u32::MAX.into()),
        "uint16" => int(0, u16::MAX.into()),
        "uint8" | "byte" => int(0, u8::MAX.into()),
        _ => return None,
    })
}

/// These count even where their source is found.
pub fn known(import: &str, name: &str) -> Option<Type> {
    Some(Type::Codec(match (import, name) {
        (META, "Duration") => Codec::Duration,
        (META, "MicroTime") => Codec::MicroTime,
        (META, "Time") => Codec::Time,
        ("k8s.io/apimachinery/pkg/util/intstr", "IntOrString") => Codec::IntOrString,
        ("k8s.io/apimachinery/pkg/api/resource", "Quantity") => Codec::Quantity,
        ("k8s.io/apimachinery/pkg/runtime", "RawExtension") => Codec::Raw,
        (_, "JSON") if import.starts_with("k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1") => Codec::Raw,
        ("encoding/json", "RawMessage") => Codec::RawMessage,
        ("time", "Time") => Codec::StandardTime,
        ("time", "Duration") => return predeclared("int64"),
        ("k8s.io/apimachinery/pkg/types", "UID" | "NodeName") => return Some(Type::String),
        _ => return None,
    }))
}

/// Stands in for a package whose source is not found.
pub fn outline(import: &str) -> Option<&'static str> {
    match import {
        META => Some(include_str!("usual/meta.go")),
        "k8s.io/api/core/v1" => Some(include_str!("usual/core.go")),
        _ => None,
    }
}
