//! Type inference: which types fit each other, and what that says about parameters.

use std::mem::discriminant;

use crate::types::Type;

/// What is known of each type parameter.
#[derive(Default)]
pub(super) struct Inference {
    bindings: Vec<Option<Type>>,
    /// The earlier bindings that the running attempt has replaced.
    replaced: Vec<(u32, Option<Type>)>,
}

impl Inference {
    /// Makes `count` parameters and gives the number of the first.
    pub fn allocate(&mut self, count: u32) -> u32 {
        let first = self.bindings.len();
        self.bindings.resize(first + count as usize, None);
        first as u32
    }

    pub fn fresh(&mut self) -> Type {
        Type::Parameter(self.allocate(1))
    }

    fn binding(&self, parameter: u32) -> Option<&Type> {
        self.bindings.get(parameter as usize)?.as_ref()
    }

    fn replace(&mut self, parameter: u32, binding: Option<Type>) -> Option<Type> {
        std::mem::replace(self.bindings.get_mut(parameter as usize)?, binding)
    }

    /// Puts in what is known so far.
    pub fn resolve(&self, ty: &Type) -> Type {
        ty.substitute(&|it| self.binding(it).map_or(Type::Parameter(it), |bound| self.resolve(bound)))
    }

    /// Puts in what is known, and `dyn` for the rest.
    pub fn settle(&self, ty: &Type) -> Type {
        self.resolve(ty).substitute(&|_| Type::Dyn)
    }

    /// Whether the type, once resolved, has at most `room` parts.
    pub fn is_small(&self, ty: &Type, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(1) else { return false };
        *room = left;
        match ty {
            Type::Parameter(parameter) => self.binding(*parameter).is_none_or(|bound| self.is_small(bound, room)),
            _ => ty.parts().all(|part| self.is_small(part, room)),
        }
    }

    pub fn unify(&mut self, left: &Type, right: &Type) -> bool {
        self.unify_all([(left, right.clone())])
    }

    /// Whether all pairs fit. If not, nothing is learned from any of them.
    pub fn unify_all<'t>(&mut self, pairs: impl IntoIterator<Item = (&'t Type, Type)>) -> bool {
        self.replaced.clear();
        let fits = pairs.into_iter().all(|(left, right)| self.fits(left, &right));
        while !fits && let Some((parameter, earlier)) = self.replaced.pop() {
            self.replace(parameter, earlier);
        }
        fits
    }

    fn fits(&mut self, left: &Type, right: &Type) -> bool {
        if let Type::Parameter(parameter) = *right {
            let fits = self.widen(parameter, left);
            if fits || self.binding(parameter).is_some() {
                return fits;
            }
        }
        match (left, right) {
            (Type::Parameter(parameter), _) => self.widen(*parameter, right),
            _ if left.is_dynamic() || right.is_dynamic() => true,
            (Type::Null, other) | (other, Type::Null) => is_nullable(other),
            (Type::Meta(_), Type::Meta(_)) => true,
            _ => have_one_shape(left, right) && left.parts().zip(right.parts()).all(|(l, r)| self.fits(l, r)),
        }
    }

    /// Lets a parameter stand for `ty` too.
    fn widen(&mut self, parameter: u32, ty: &Type) -> bool {
        let bound = self.binding(parameter).cloned();
        if *ty == Type::Parameter(parameter) || bound.as_ref() == Some(ty) {
            return true;
        }
        let wider = match &bound {
            Some(bound) if !self.fits(ty, bound) => return false,
            Some(bound) => more_general(ty, bound),
            None => ty,
        };
        if self.occurs(parameter, wider) {
            return bound.is_some();
        }
        let earlier = self.replace(parameter, Some(wider.clone()));
        self.replaced.push((parameter, earlier));
        true
    }

    fn occurs(&self, parameter: u32, ty: &Type) -> bool {
        match ty {
            Type::Parameter(it) => *it == parameter || self.binding(*it).is_some_and(|ty| self.occurs(parameter, ty)),
            _ => ty.parts().any(|part| self.occurs(parameter, part)),
        }
    }
}

fn is_nullable(ty: &Type) -> bool {
    matches!(ty, Type::Null | Type::Duration | Type::Timestamp | Type::Optional(_) | Type::Object(_) | Type::Opaque(_))
}

/// Whether they are equal but for their parts.
fn have_one_shape(left: &Type, right: &Type) -> bool {
    if left.parts().next().is_some() { discriminant(left) == discriminant(right) } else { left == right }
}

/// Of two types that fit each other.
pub(super) fn more_general<'t>(left: &'t Type, right: &'t Type) -> &'t Type {
    if covers(left, right) { left } else { right }
}

fn covers(left: &Type, right: &Type) -> bool {
    matches!(left, Type::Dyn | Type::Any | Type::Parameter(_))
        || have_one_shape(left, right)
            && (matches!(left, Type::Meta(_)) || left.parts().zip(right.parts()).all(|(l, r)| covers(l, r)))
}
