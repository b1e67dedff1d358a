//! Finds the signatures that fit a call.

use kratchet_core::did_you_mean;

use super::{Checked, Checker};
use crate::environment::Feature;
use crate::error::CompileError;
use crate::library::{self, Overload};
use crate::syntax::Call;
use crate::types::Type;

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &mut Call, offset: usize) -> Checked {
        self.join_namespace(call);
        for argument in &mut call.arguments {
            self.check(argument)?;
        }
        self.resolve(call, offset)
    }

    /// `sets.contains(a, b)` parses as a method of `sets`.
    fn join_namespace(&self, call: &mut Call) {
        let Some(first) = call.arguments.first().and_then(|it| it.name()).filter(|_| call.is_method) else { return };
        let name = kratchet_syntax::Text::from_iter([first, ".", &call.name]);
        let is_local = self.locals.iter().any(|(local, _)| local == first);
        if library::overloads(&name).iter().any(|it| !is_local || self.environment.has(it.function.feature)) {
            call.arguments.remove(0);
            (call.name, call.is_method) = (name, false);
        }
    }

    fn resolve(&mut self, call: &mut Call, offset: usize) -> Checked {
        let mut result: Option<Type> = None;
        for overload in library::overloads(&call.name) {
            let feature = overload.function.feature;
            if (self.environment.has(feature)
                || matches!(feature, Feature::InMacrosOrSince(_)) && !self.locals.is_empty())
                && let Some(ty) = self.try_overload(overload, call)
            {
                call.candidates.push(overload.function);
                result = Some(match result {
                    Some(earlier) if earlier.is_dynamic() || earlier == ty => earlier,
                    Some(_) => Type::Dyn,
                    None => ty,
                });
            }
        }
        result.ok_or_else(|| self.no_overload(call, offset))
    }

    /// The result type, if the arguments fit.
    fn try_overload(&mut self, overload: &Overload, call: &Call) -> Option<Type> {
        if overload.is_method != call.is_method || overload.parameters.len() != call.arguments.len() {
            return None;
        }
        let first = self.inference.allocate(overload.generics);
        let instance = |ty: &Type| ty.substitute(&|generic| Type::Parameter(first + generic));
        let pairs = call.arguments.iter().map(|argument| &argument.ty).zip(overload.parameters.iter().map(instance));
        self.inference.unify_all(pairs).then(|| self.inference.resolve(&instance(&overload.result)))
    }

    fn no_overload(&mut self, call: &Call, offset: usize) -> CompileError {
        let (name, overloads) = (call.name.trim_start_matches('@'), library::overloads(&call.name));
        let types: Vec<_> = call.arguments.iter().map(|it| self.inference.settle(&it.ty).to_string()).collect();
        let written = match types.split_first() {
            Some((target, rest)) if call.is_method => format!("`{target}.{name}({})`", rest.join(", ")),
            Some((target, [index])) if name.starts_with('[') => format!("`{target}[{index}]`"),
            Some((left, [right])) if is_operator(name) => format!("`{left} {name} {right}`"),
            Some((operand, [])) if is_operator(name) => format!("`{name}{operand}`"),
            _ => format!("`{name}({})`", types.join(", ")),
        };
        let later = overloads.iter().find(|overload| self.try_overload(overload, call).is_some());
        if let Some(Err(error)) = later.map(|it| self.environment.require(it.function.feature, &written, offset)) {
            return error;
        }
        let message = match overloads.first() {
            None => format!("there is no function `{name}`{}", did_you_mean(name, library::names())),
            Some(_) if is_operator(name) => format!("{written} is not defined for these types"),
            Some(first) => format!("{written} is not defined; one form of it is `{}`", first.describe(name)),
        };
        CompileError::new(offset, message)
    }
}

fn is_operator(name: &str) -> bool {
    name == "in" || !name.starts_with(char::is_alphabetic)
}
